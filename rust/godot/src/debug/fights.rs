//! Hit boxes, hits and noises.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{
    ArrayMesh, CapsuleShape2D, CircleShape2D, CollisionPolygon2D, CollisionShape2D,
    CollisionShape3D, ConvexPolygonShape2D, SegmentShape2D, Shape2D,
};
use godot::prelude::*;

use super::probe::{Answer, Probe};
use super::sketch::{ALERT, MUTED, SOUND, Sketch, Style, faded};
use crate::scene::{self, Dim2, Dim3, Dimension};
use crate::senses::{Happening, News};

/// The most shapes of one hit box, and the most ends of lines in one shape.
const MOST_SHAPES: usize = 16;
const MOST_ENDS: usize = 2048;
/// The most hearers of one noise that get a line.
const MOST_HEARERS: usize = 8;

/// The lines of 3D shapes, by their debug meshes. Reading a mesh back waits for the graphics card.
#[derive(Default)]
pub struct Wires {
    now: HashMap<InstanceId, Rc<[Vector3]>>,
    before: HashMap<InstanceId, Rc<[Vector3]>>,
}

impl Wires {
    pub fn begin_frame(&mut self) {
        self.before = std::mem::take(&mut self.now);
    }

    fn of(&mut self, mesh: &Gd<ArrayMesh>) -> Rc<[Vector3]> {
        let read = || {
            let arrays = (mesh.get_surface_count() > 0).then(|| mesh.surface_get_arrays(0));
            let ends = arrays.and_then(|it| it.get(0)?.try_to::<PackedVector3Array>().ok());
            let ends = ends.unwrap_or_default();
            // A round shape has hundreds of tiny lines, whose far ends can be joined instead.
            match ends.len() > MOST_ENDS {
                true => ends
                    .as_slice()
                    .chunks(8)
                    .flat_map(|it| [it[0], it[it.len() - 1]])
                    .take(MOST_ENDS)
                    .collect(),
                false => Rc::from(ends.as_slice()),
            }
        };
        let id = mesh.instance_id();
        let known = self.before.get(&id).cloned();
        (self
            .now
            .entry(id)
            .or_insert_with(|| known.unwrap_or_else(read)))
        .clone()
    }
}

pub fn draw_hit_box(sketch: &mut Sketch, hit_box: Probe, wires: &mut Wires) {
    let Some(node) = hit_box.node::<Node>() else {
        return;
    };
    let is_active = hit_box.call("is_active").is_true();
    let (colour, width) = match is_active {
        true => (ALERT, 2.0),
        false => (faded(MUTED, 0.35), 1.0),
    };
    let children = node.get_children();
    for part in children
        .iter_shared()
        .take(MOST_SHAPES)
        .map(|it| Probe::of(&it))
    {
        if let Some(ends) = wires_of(part, wires) {
            if is_active {
                sketch.keep_clear(&ends);
            }
            sketch.mark("hit_box", Style::Pairs(width), colour, ends);
        } else if let Some(mut outline) = outline_of(part).filter(|it| it.len() > 1) {
            if is_active {
                sketch.keep_clear(&outline);
                sketch.mark("hit_box_fill", Style::Fan, faded(colour, 0.25), &*outline);
            }
            outline.push(outline[0]);
            sketch.mark("hit_box", Style::Line(width), colour, outline);
        }
    }
}

fn wires_of(part: Probe, wires: &mut Wires) -> Option<Vec<Vec3>> {
    let node = part
        .node::<CollisionShape3D>()
        .filter(|it| !it.is_disabled())?;
    let (ends, place) = (
        wires.of(&node.get_shape()?.get_debug_mesh()?),
        node.get_global_transform(),
    );
    Some(ends.iter().map(|&end| Dim3::to_core(place * end)).collect())
}

fn outline_of(part: Probe) -> Option<Vec<Vec3>> {
    let corners = match part.node::<CollisionShape2D>() {
        Some(node) => corners_of(node.get_shape().filter(|_| !node.is_disabled())?),
        None => part
            .node::<CollisionPolygon2D>()
            .filter(|it| !it.is_disabled())?
            .get_polygon()
            .to_vec(),
    };
    let place = part.node::<Node2D>()?.get_global_transform();
    Some(
        (corners.into_iter().take(MOST_ENDS))
            .map(|it| Dim2::to_core(place * it))
            .collect(),
    )
}

fn corners_of(shape: Gd<Shape2D>) -> Vec<Vector2> {
    let pill = |radius: f32, height: f32| {
        let around =
            (0..32_u8).map(|step| Vector2::from_angle(TAU * (f32::from(step) + 0.5) / 32.0));
        let stretch = |way: Vector2| Vector2::DOWN * way.y.signum() * (height / 2.0 - radius);
        around.map(|way| way * radius + stretch(way)).collect()
    };
    if let Ok(circle) = shape.clone().try_cast::<CircleShape2D>() {
        pill(circle.get_radius(), 2.0 * circle.get_radius())
    } else if let Ok(capsule) = shape.clone().try_cast::<CapsuleShape2D>() {
        pill(capsule.get_radius(), capsule.get_height())
    } else if let Ok(polygon) = shape.clone().try_cast::<ConvexPolygonShape2D>() {
        polygon.get_points().to_vec()
    } else if let Ok(segment) = shape.clone().try_cast::<SegmentShape2D>() {
        vec![segment.get_a(), segment.get_b()]
    } else {
        let (low, high) = (shape.get_rect().position, shape.get_rect().end());
        vec![
            low,
            Vector2::new(high.x, low.y),
            high,
            Vector2::new(low.x, high.y),
        ]
    }
}

/// `age` runs from 0 to 1, while the mark fades.
pub fn draw_news(sketch: &mut Sketch, news: &News, age: f32) {
    let (place, strength) = (news.position, 1.0 - age * age);
    match &news.happening {
        Happening::Hit { damage, sensor } => {
            sketch.mark("hit", Style::Diamonds(7.0 - 4.0 * age), ALERT, [place]);
            if let Some(victim) = owner_of(*sensor) {
                sketch.say_once(
                    victim,
                    "hit for",
                    &format!("{}", (damage * 10.0).round() / 10.0),
                    ALERT,
                );
            }
        }
        Happening::Noise {
            loudness,
            tag,
            hearers,
        } => {
            sketch.ring("noise", place, *loudness, faded(SOUND, 0.8 * strength));
            sketch.ring(
                "noise_wave",
                place,
                loudness * (3.0 * age).min(1.0),
                faded(SOUND, 0.4 * strength),
            );
            sketch.mark(
                "noise_place",
                Style::Dots(3.5),
                faded(SOUND, strength),
                [place],
            );
            for &sensor in hearers.iter().take(MOST_HEARERS) {
                if let Some((ears, hearer)) = Probe(sensor).position().zip(owner_of(sensor)) {
                    sketch.mark(
                        "heard",
                        Style::Dashes(1.5),
                        faded(SOUND, strength),
                        [ears, place],
                    );
                    sketch.say_once(
                        hearer,
                        "hears",
                        if tag.is_empty() { "a noise" } else { tag },
                        SOUND,
                    );
                }
            }
        }
    }
}

/// The body that a sensor belongs to, or else what it is attached to.
fn owner_of(sensor: InstanceId) -> Option<Probe> {
    let parent = Probe(sensor).node::<Node>()?.get_parent()?;
    let body = scene::ancestry(&parent).find(scene::agent::is_body);
    Probe::of(&body.unwrap_or(parent))
        .body()
        .or(Some(Probe(sensor)))
}
