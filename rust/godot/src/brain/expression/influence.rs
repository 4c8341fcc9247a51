//! `influence`: how much of a group is near a place.

use std::cell::RefCell;

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use wits_core::base::Index;

use super::world::Place;
use crate::engine;
use crate::scene::{self, World};

/// A larger group is read once in a frame, so that a crowd which asks about itself costs no square.
const FEW: i32 = 32;

#[derive(Default)]
struct Groups(RefCell<Vec<Group>>);

struct Group {
    name: String,
    world: World,
    /// The physics tick, the frame and the size of the group, when it was read.
    read_at: (u64, u64, i32),
    members: Vec<Place>,
    index: Index,
}

/// Each node of `group` but `agent` adds 1 when it is at `place`, falling to 0 at `radius`.
pub fn at(group: &str, world: World, place: Place, radius: f32, agent: Option<InstanceId>) -> f32 {
    let Some(tree) = scene::scene_tree().filter(|_| radius > 0.0) else {
        return 0.0;
    };
    let share = |member: &Place| match member.node == agent {
        true => 0.0,
        false => (1.0 - member.position.distance(place.position) / radius).max(0.0),
    };
    let size = tree.get_node_count_in_group(group);
    if size <= FEW {
        return (members_of(group, world).iter()).fold(0.0, |sum, member| sum + share(member));
    }
    let frame = Engine::singleton().get_process_frames();
    let (groups, now) = (
        engine::global::<Groups>(),
        (scene::physics_ticks(), frame, size),
    );
    let mut groups = groups.0.borrow_mut();
    let is_wanted = |known: &Group| known.name == group && known.world == world;
    groups.retain(|known| known.read_at == (now.0, now.1, known.read_at.2));
    groups.retain(|known| !is_wanted(known) || known.read_at == now);
    let at = groups.iter().position(is_wanted).unwrap_or_else(|| {
        let (members, mut index) = (members_of(group, world), Index::default());
        index.rebuild(members.iter().map(|it| it.position), radius.min(1e6));
        groups.push(Group {
            name: group.into(),
            world,
            read_at: now,
            members,
            index,
        });
        groups.len() - 1
    });
    let (group, mut sum) = (&groups[at], 0.0);
    let centre: Vec3 = place.position;
    (group.index).within(centre, radius, |at| sum += share(&group.members[at]));
    sum
}

/// The nodes of `group` that are in play in `world`, in the order of the scene tree.
pub fn members_of(group: &str, world: World) -> Vec<Place> {
    let nodes = scene::scene_tree().map(|tree| tree.get_nodes_in_group(group));
    let nodes = nodes.unwrap_or_default();
    let present = (nodes.iter_shared()).filter(|node| scene::Activity::of(node).is_present());
    let places = present.filter_map(|node| Place::of_node(node.instance_id()).ok()?);
    places.filter(|it| it.world() == Some(world)).collect()
}
