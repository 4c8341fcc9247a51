//! Ranges, cones, and what a sensor senses and remembers.

use wits_core::debug::{Colour, fan};

use super::finder::Kind;
use super::probe::{Answer, Probe};
use super::sketch::{ALERT, CALM, Sketch, Style, WARY, faded};
use super::walls::Walls;
use crate::scene::{self, Dim2, Dim3, Dimension};
use crate::senses::{Cone, Sensor};

/// The most lines from one sensor to its targets, and to those that it remembers.
const MOST_LINES: usize = 8;

fn cone_of<D: Dimension>(sensor: Probe) -> Option<Cone> {
    scene::instance::<Sensor<D>>(sensor.0)?.cone()
}

/// Draws where a sensor senses. `strength` thins a crowd's fills, which would add up to a wall.
pub fn draw_reach(
    sketch: &mut Sketch,
    sensor: Probe,
    kind: Kind,
    strength: f32,
    walls: Option<&mut Walls>,
) {
    let (Some(eye), Some(radius)) = (sensor.position(), sensor.get("radius").number()) else {
        return;
    };
    if !sketch.view.lens.may_show(eye, radius) {
        return;
    }
    let colour = mood(sensor, kind);
    let edge = faded(colour, 0.75 * strength.sqrt());
    if kind == Kind::Range {
        return sketch.ring("range", eye, radius, faded(edge, 0.7));
    }
    let Some(cone) = cone_of::<Dim3>(sensor).or_else(|| cone_of::<Dim2>(sensor)) else {
        return;
    };
    let walls = walls.filter(|_| kind == Kind::Sight);
    let cut = walls.and_then(|walls| walls.outline(sensor));
    let spokes = cut.unwrap_or_else(|| fan(cone.angle, |_| 1.0));
    let mut points = vec![eye];
    points.extend(spokes.iter().map(|spoke| cone.point(spoke.tip())));
    sketch.mark("cone", Style::Fan, faded(colour, 0.16 * strength), &*points);
    if cone.is_all_round() {
        points.remove(0);
    } else {
        points.push(eye);
    }
    sketch.mark("cone_edge", Style::Line(1.3), edge, points);
    let close = sensor.get("close_radius").number().unwrap_or(0.0);
    sketch.ring("close_range", eye, close.min(radius), edge);
}

pub fn draw_targets(sketch: &mut Sketch, sensor: Probe, kind: Kind, strength: f32) {
    let Some(eye) = sensor.position() else { return };
    let sensed = sensor.call("get_targets").nodes();
    sketch.bodies.extend(sensed.iter().take(MOST_LINES));
    let line = |colour| faded(colour, 0.9 * strength.sqrt());
    for place in sensed.iter().take(MOST_LINES).filter_map(|t| t.position()) {
        sketch.mark("target", Style::Line(1.5), line(ALERT), [eye, place]);
        sketch.mark("target_end", Style::Dots(3.5), ALERT, [place]);
    }
    if kind != Kind::Sight {
        return;
    }
    let remembered = sensor.call("get_remembered_targets").nodes();
    let lost = remembered.iter().filter(|target| !sensed.contains(target));
    for &target in lost.take(MOST_LINES) {
        if let Some(place) = sensor.about("get_last_known_position", target).point() {
            sketch.mark("memory", Style::Dashes(1.5), line(WARY), [eye, place]);
            sketch.mark("memory_end", Style::Diamonds(7.0), WARY, [place]);
        }
    }
    // The line to a target that is being noticed grows with the awareness.
    let glimpsed = sensor.call("get_glimpsed_targets").nodes();
    let new = glimpsed
        .iter()
        .filter(|target| !remembered.contains(target));
    for &target in new.take(MOST_LINES) {
        let awareness = sensor.about("get_awareness", target).number();
        if let Some((place, awareness)) = target.position().zip(awareness) {
            sketch.mark(
                "glimpse",
                Style::Line(2.5),
                line(WARY),
                [eye, eye.lerp(place, awareness)],
            );
        }
    }
}

fn mood(sensor: Probe, kind: Kind) -> Colour {
    let any = |method| sensor.call(method).is_true();
    if any("get_nearest_target") {
        ALERT
    } else if kind == Kind::Sight && (any("get_remembered_targets") || any("get_glimpsed_targets"))
    {
        WARY
    } else {
        CALM
    }
}
