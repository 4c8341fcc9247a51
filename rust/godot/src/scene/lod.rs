//! `WitsLod2D` and `WitsLod3D`: the places near which agents act on every tick.

use std::cell::Cell;
use std::marker::PhantomData;

use godot::prelude::*;
use wits_core::base::Lod;

use super::{
    Base, Class, Declaration, Dim2, Dim3, Dimension, World, check, nodes_by_world, physics_ticks,
    rule,
};

#[derive(Default)]
struct LodNode<D: Dimension> {
    base: Base,
    distance: Cell<f64>,
    enabled: Cell<bool>,
    /// The tick before it entered the tree.
    entered_at: Cell<u64>,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Class for LodNode<D> {
    const NAME: &str = ["WitsLod2D", "WitsLod3D"][D::IS_3D as usize];
    const PARENT: &str = D::NODE_CLASS;

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.keywords("level of detail, performance, crowd");
        class.describe(
            "Level of detail: agents far from this node think, look and walk less often.\n\
             Put it under the player or the camera. With several in a world, the nearest counts, so \
             one under a boss keeps that at full rate.",
        );

        class.help(
            "Agents within this distance act on every physics tick. Beyond it they act on every \
             second tick, beyond twice that on every fourth, and beyond four times on every eighth. \
             They keep their speed, and take longer steps.",
        );
        let distance = rule::length::<D>(D::pick(1000.0, 30.0), D::pick(4000.0, 200.0));
        class.setting("distance", |it| &it.distance, distance);

        class.help("When off, it is as if this node were not there.");
        class.setting("enabled", |it| &it.enabled, rule::enabled());
    }

    fn on_enter_tree(&self) {
        self.entered_at.set(physics_ticks());
    }

    fn warnings(&self) -> Vec<String> {
        let parent = self.base.node().and_then(|node| node.get_parent());
        let stays =
            parent.is_some_and(|it| !it.is_class(D::NODE_CLASS) && !it.is_class("Viewport"));
        let class = D::NODE_CLASS;
        Vec::from_iter(stays.then(|| {
            format!("The parent is not a {class}, so this does not move with it. Put it under the player or the camera.")
        }))
    }
}

pub fn register_lod() {
    super::register::<LodNode<Dim2>>();
    super::register::<LodNode<Dim3>>();
}

/// The level of detail in each world of one dimension that has one, as it is now.
pub struct Lods {
    worlds: Vec<(World, Lod)>,
    age: Option<u64>,
    /// The viewport that was asked about last, and its place among the worlds.
    last: Cell<Option<(InstanceId, Option<usize>)>>,
}

impl Lods {
    pub fn of<D: Dimension>() -> Self {
        let (mut worlds, mut age) = (Vec::new(), None);
        for (world, nodes) in nodes_by_world::<LodNode<D>, D>() {
            let mut lod = Lod::default();
            for node in nodes
                .iter()
                .filter(|it| it.enabled.get() && it.base.activity().is_present())
            {
                let position =
                    Some(node.base.position::<D>()).filter(|it| check::is_in_bounds(*it));
                lod.0
                    .extend(position.map(|it| (it, node.distance.get() as f32)));
                age = age.max(Some(physics_ticks() - node.entered_at.get()));
            }
            worlds.extend((!lod.0.is_empty()).then_some((world, lod)));
        }
        Self {
            worlds,
            age,
            last: Cell::new(None),
        }
    }

    /// The ticks since the oldest node came, which a restarted scene counts the same.
    pub fn age(&self) -> Option<u64> {
        self.age
    }

    pub fn in_world(&self, world: World) -> Option<&Lod> {
        Some(&self.worlds[self.place_of(world)?].1)
    }

    #[inline]
    pub fn in_viewport<D: Dimension>(&self, viewport: InstanceId) -> Option<&Lod> {
        self.worlds.first()?;
        let known = self.last.get().filter(|(last, _)| *last == viewport);
        let find = || {
            (
                viewport,
                World::of_viewport::<D>(viewport).and_then(|it| self.place_of(it)),
            )
        };
        let (_, place) = known.unwrap_or_else(find);
        self.last.set(Some((viewport, place)));
        Some(&self.worlds[place?].1)
    }

    fn place_of(&self, world: World) -> Option<usize> {
        self.worlds.iter().position(|(other, _)| *other == world)
    }
}
