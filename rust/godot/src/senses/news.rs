//! The latest noises and hits, which are kept only while the debug drawing asks for them.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;

use crate::engine;
use crate::scene::{self, World};

/// How many physics ticks one stays on the screen.
const TICKS_SHOWN: u64 = 60;
/// The drawing asks in each frame, and a slow frame has several ticks.
const TICKS_WATCHED: u64 = 10;
const MOST_KEPT: usize = 256;

pub struct News {
    pub world: World,
    pub position: Vec3,
    pub happening: Happening,
}

pub enum Happening {
    Noise {
        loudness: f32,
        tag: String,
        /// These are the sensors that heard it.
        hearers: Vec<InstanceId>,
    },
    Hit {
        damage: f64,
        sensor: InstanceId,
    },
}

#[derive(Default)]
struct Kept {
    until: Cell<u64>,
    news: RefCell<VecDeque<(Rc<News>, u64)>>,
}

/// Returns them newest first, each with its age from 0 to 1, and has the next ones kept too.
pub fn watch_news() -> Vec<(Rc<News>, f32)> {
    let (kept, tick) = (engine::global::<Kept>(), scene::physics_ticks());
    kept.until.set(tick + TICKS_WATCHED);
    let mut news = kept.news.borrow_mut();
    news.retain(|(_, at)| tick < at + TICKS_SHOWN);
    let aged = |(it, at): &(Rc<News>, u64)| (it.clone(), (tick - at) as f32 / TICKS_SHOWN as f32);
    news.iter().map(aged).collect()
}

pub(super) fn is_watched() -> bool {
    scene::physics_ticks() < engine::global::<Kept>().until.get()
}

pub(super) fn tell(world: World, position: Vec3, happening: Happening) {
    let new = Rc::new(News {
        world,
        position,
        happening,
    });
    let kept = engine::global::<Kept>();
    let mut news = kept.news.borrow_mut();
    news.push_front((new, scene::physics_ticks()));
    news.truncate(MOST_KEPT);
}
