//! Which viewport shows a node, and through what lens.

use glam::{Affine2, Mat4, Vec2, Vec3};
use godot::classes::{CanvasLayer, Viewport, World3D};
use godot::prelude::*;
use wits_core::debug::Lens;

use super::probe::Probe;
use crate::scene::{Dim3, Dimension, World, live};

/// What a node is drawn in. Several viewports may show one world.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    World2D(InstanceId),
    World3D(InstanceId),
    Layer(Probe),
}

impl Stage {
    pub fn of_world(world: World) -> Self {
        match live::<World3D>(world.0) {
            Some(_) => Self::World3D(world.0),
            None => Self::World2D(world.0),
        }
    }

    /// `None` for a hidden node.
    pub fn of(body: Probe) -> Option<Self> {
        if let Some(node) = body.node::<Node3D>() {
            let world = node.is_visible_in_tree().then(|| node.get_world_3d())??;
            return Some(Self::World3D(world.instance_id()));
        }
        let node = body.node::<Node2D>().filter(|n| n.is_visible_in_tree())?;
        Some(match node.get_canvas_layer_node() {
            Some(layer) => Self::Layer(Probe::of(&layer)),
            None => Self::World2D(node.get_world_2d()?.instance_id()),
        })
    }
}

/// One stage as one viewport shows it.
#[derive(Clone, Copy)]
pub struct View {
    pub lens: Lens,
    pub is_3d: bool,
    /// The world direction of the top of the screen.
    pub up: Vec3,
    /// A point and a direction: the line through the middle of the screen.
    pub gaze: (Vec3, Vec3),
    /// The canvas layer that the nodes are in, if they are in one.
    pub layer: Option<i32>,
}

impl View {
    pub fn of(stage: Stage, viewport: &Gd<Viewport>) -> Option<Self> {
        let size = pixels(viewport.get_visible_rect().size);
        match stage {
            Stage::World3D(world) => {
                let shows_it = viewport.find_world_3d()?.instance_id() == world;
                Self::deep(viewport, size).filter(|_| shows_it)
            }
            Stage::World2D(world) => (viewport.find_world_2d()?.instance_id() == world)
                .then(|| Self::flat(viewport.get_canvas_transform(), size, None)),
            Stage::Layer(layer) => {
                let layer = layer.node::<CanvasLayer>()?;
                (layer.get_viewport()? == *viewport)
                    .then(|| Self::flat(layer.get_final_transform(), size, Some(layer.get_layer())))
            }
        }
    }

    fn flat(to_screen: Transform2D, size: Vec2, layer: Option<i32>) -> Self {
        let [x, y, origin] = [to_screen.a, to_screen.b, to_screen.origin].map(pixels);
        let to_screen = Affine2::from_cols(x, y, origin);
        let on_ground = |point: Vec2| Vec3::new(point.x, 0.0, point.y);
        let middle = to_screen.inverse().transform_point2(size / 2.0);
        let up = to_screen.inverse().transform_vector2(Vec2::NEG_Y);
        Self {
            lens: Lens::flat(to_screen, size),
            is_3d: false,
            up: on_ground(up).normalize_or_zero(),
            gaze: (on_ground(middle), Vec3::NEG_Y),
            layer,
        }
    }

    fn deep(viewport: &Gd<Viewport>, size: Vec2) -> Option<Self> {
        let camera = viewport.get_camera_3d().filter(|c| c.is_inside_tree())?;
        if viewport.is_3d_disabled() || size.min_element() <= 0.0 {
            return None;
        }
        let place = camera.get_camera_transform();
        let [right, up, back] = place.basis.to_cols().map(Dim3::to_core);
        let eye = Dim3::to_core(place.origin);
        let [x, y, z] = [right, up, back].map(|axis| axis.extend(0.0));
        let to_world = Mat4::from_cols(x, y, z, eye.extend(1.0));
        let columns = camera.get_camera_projection().cols;
        let to_clip = Mat4::from_cols_array_2d(&columns.map(|c| [c.x, c.y, c.z, c.w]));
        Some(Self {
            lens: Lens::deep(to_clip * to_world.inverse(), size),
            is_3d: true,
            up,
            gaze: (eye, -back),
            layer: None,
        })
    }
}

pub fn pixels(vector: Vector2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}
