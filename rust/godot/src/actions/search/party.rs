//! Agents who search the same place share one sweep.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use glam::Vec3;
use wits_core::brain::query::{Coverage, Sweep};

use crate::actions::area::Area;
use crate::engine;
use crate::nav::AgentGround;
use crate::scene::{Result, World};

/// Two places that are nearer than this share of the radius count as the same.
pub const SAME_PLACE: f32 = 1.0 / 3.0;

/// It ends when its last searcher leaves.
pub struct Party {
    world: World,
    pub area: Area,
    pub sweep: RefCell<Sweep>,
}

#[derive(Default)]
struct Parties(RefCell<Vec<Weak<Party>>>);

fn parties() -> Vec<Rc<Party>> {
    let parties = engine::global::<Parties>();
    let mut parties = parties.0.borrow_mut();
    parties.retain(|it| it.strong_count() > 0);
    parties.iter().filter_map(Weak::upgrade).collect()
}

/// The party that searches `area`. If there is none, one is founded with what `begin` returns.
pub fn join(
    world: World,
    area: Area,
    begin: impl FnOnce() -> Result<Coverage>,
) -> Result<Rc<Party>> {
    let is_same = |it: &Rc<Party>| {
        let reach = SAME_PLACE * area.radius.min(it.area.radius);
        it.world == world && it.area.centre.distance(area.centre) < reach
    };
    if let Some(known) = parties().into_iter().find(is_same) {
        return Ok(known);
    }
    let party = Rc::new(Party {
        world,
        area,
        sweep: RefCell::new(Sweep::new(begin()?, area.radius)),
    });
    (engine::global::<Parties>().0.borrow_mut()).push(Rc::downgrade(&party));
    Ok(party)
}

/// All the ground of `area` that can be reached from its middle.
pub fn whole(area: Area, ground: &AgentGround, heading: Vec3) -> Result<Coverage> {
    let origin = ground.nearest_standable(area.centre).unwrap_or(area.centre);
    let points = area.points()?.into_iter();
    let spots: Vec<_> = points.filter_map(|it| area.spot_at(ground, it)).collect();
    let walks = ground.walking_distances(origin, &spots, area.detour());
    let reached = (spots.into_iter().zip(walks)).filter_map(|(spot, walk)| Some((spot, walk?)));
    Ok(Coverage {
        origin,
        heading: heading.with_y(0.0).normalize_or_zero(),
        unseen: reached.collect(),
        is_origin_visited: false,
    })
}

/// For the debug drawing: the middle, the radius and the unseen spots of each search in `world`.
pub fn unseen_around(world: World) -> Vec<(Vec3, f32, Vec<Vec3>)> {
    let here = parties().into_iter().filter(|it| it.world == world);
    here.map(|it| {
        (
            it.area.centre,
            it.area.radius,
            it.sweep.borrow().unseen().collect(),
        )
    })
    .collect()
}
