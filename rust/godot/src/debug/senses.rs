//! Ranges, cones, and what a sensor senses and remembers.

use glam::Vec3;
use godot::prelude::*;
use wits_core::debug::{Colour, fan};

use super::finder::Kind;
use super::probe::{Answer, Probe};
use super::sketch::{ALERT, CALM, Sketch, Style, WARY, faded};
use super::walls::Walls;
use crate::scene::{Dim3, Dimension};

/// The most lines from one sensor to its targets, and to those that it remembers.
const MOST_LINES: usize = 8;

/// The slice through the middle of a sensor's view.
pub struct Cone {
    pub eye: Vec3,
    pub angle: f32,
    /// Both as long as the radius.
    ahead: Vec3,
    aside: Vec3,
}

impl Cone {
    pub fn of(sensor: Probe) -> Option<Self> {
        let radius = sensor.get("radius").number()?;
        let angle = sensor.get("fov_degrees").number()?.to_radians();
        let forward = sensor.call("get_forward").point()?.try_normalize()?;
        let own_up = |node: Gd<Node3D>| Dim3::to_core(node.get_global_basis().col_b());
        let up = sensor.node().map_or(Vec3::Y, own_up);
        Some(Self {
            eye: sensor.position()?,
            angle,
            ahead: forward * radius,
            aside: forward.cross(up).try_normalize()? * radius,
        })
    }

    pub fn point(&self, tip: glam::Vec2) -> Vec3 {
        self.eye + self.ahead * tip.x + self.aside * tip.y
    }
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
    let Some(cone) = Cone::of(sensor) else { return };
    let walls = walls.filter(|_| kind == Kind::Sight);
    let cut = walls.and_then(|walls| walls.outline(sensor));
    let spokes = cut.unwrap_or_else(|| fan(cone.angle, |_| 1.0));
    let mut points = vec![eye];
    points.extend(spokes.iter().map(|spoke| cone.point(spoke.tip())));
    sketch.mark("cone", Style::Fan, faded(colour, 0.16 * strength), &*points);
    if cone.angle.to_degrees() < 359.9 {
        points.push(eye);
    } else {
        points.remove(0);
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
