//! What the bodies of one kind know of the links of their world's navmesh.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::rc::{Rc, Weak};

use glam::{Vec2, Vec3};
use godot::classes::Engine;
use godot::obj::Singleton;
use rustc_hash::{FxBuildHasher, FxHashMap};
use wits_core::movement::Navmesh;
use wits_core::nav::jumper::{Jumper, LinkCheck};
use wits_core::nav::ledge::{Ledge, Ledges};
use wits_core::nav::passage::{self, Answers, Passage};

use crate::engine;
use crate::movement::mover::Mover;
use crate::movement::mover::body::{Body, LevelProbe, Walker};
use crate::scene::{self, Dimension};

/// The [`LevelProbe::work`] after which no more links are looked at in a tick. It takes about 3 ms.
const WORK_PER_TICK: u32 = 1500;

pub(super) struct Jumpers {
    pub jumper: Jumper,
    /// A hash of all that makes the kind.
    kind: u64,
    /// The game takes them across its own links, so any of those will do.
    hand_over_links: bool,
    pub answers: RefCell<Answers>,
    ledges: RefCell<Ledges>,
    /// The build of the mesh that the answers are about.
    iteration: Cell<u32>,
}

#[derive(Default)]
struct Kinds {
    by_hash: RefCell<FxHashMap<u64, Weak<Jumpers>>>,
    /// A tick, and the work that was done in it.
    work: Cell<(u64, u32)>,
}

impl Kinds {
    fn work_done(&self) -> u32 {
        let (tick, work) = self.work.get();
        if tick == scene::physics_ticks() {
            work
        } else {
            0
        }
    }
}

impl Jumpers {
    /// The seconds of the game.
    pub fn now(&self) -> f64 {
        scene::physics_ticks() as f64 * f64::from(self.jumper.delta)
    }

    /// From now on, their routes keep off the ledge whose upper edge is at `point`.
    pub fn learn_ledge(&self, walker: &Walker, point: Vec3, outward: Vec2) {
        if let Some(mut probe) = LevelProbe::new(&walker.body, walker.shape) {
            (self.ledges.borrow_mut()).meet(&self.jumper, &mut probe, point, outward);
        }
    }

    fn find(&self, walker: &Walker, ends: [Vec3; 2], is_placed: bool) -> Option<Passage> {
        if is_placed && self.hand_over_links {
            return Some(Passage::Walk);
        }
        let (kinds, mut probe) = (
            engine::global::<Kinds>(),
            LevelProbe::new(&walker.body, walker.shape)?,
        );
        let passage = passage::find(&self.jumper, &mut probe, ends, is_placed);
        (kinds.work).set((scene::physics_ticks(), kinds.work_done() + probe.work));
        passage
    }
}

/// Answers a search for one body.
pub struct BodyCheck<'a> {
    jumpers: Rc<Jumpers>,
    walker: &'a Walker,
    ledges: Rc<Vec<Ledge>>,
}

impl LinkCheck for BodyCheck<'_> {
    fn jumper(&self) -> Jumper {
        self.jumpers.jumper
    }

    fn key(&self) -> u64 {
        let jumpers = &self.jumpers;
        let revision = jumpers.answers.borrow().revision() + jumpers.ledges.borrow().revision();
        FxBuildHasher.hash_one((jumpers.kind, revision))
    }

    fn ledges(&self) -> &[Ledge] {
        &self.ledges
    }

    fn allows(&self, from: Vec3, to: Vec3, is_placed: bool) -> Option<bool> {
        let (jumpers, ends) = (&self.jumpers, [from, to]);
        let mut answers = jumpers.answers.borrow_mut();
        if let Some(known) = answers.get(ends, is_placed) {
            return Some(known.is_some());
        }
        (engine::global::<Kinds>().work_done() < WORK_PER_TICK).then(|| {
            let passage = jumpers.find(self.walker, ends, is_placed);
            answers.insert(ends, is_placed, passage, jumpers.now());
            passage.is_some()
        })
    }
}

impl<D: Dimension> Mover<D> {
    /// For the debug drawing: a number for its kind of body, its powers, and what is known of links.
    pub fn read_known_links<R>(&self, read: impl FnOnce(u64, &Jumper, &Answers) -> R) -> Option<R> {
        let jumpers = self.drive.jumpers.borrow().clone()?;
        Some(read(
            jumpers.kind,
            &jumpers.jumper,
            &jumpers.answers.borrow(),
        ))
    }

    /// `None` for a body that needs no floor, and so takes any link.
    pub(in crate::movement::mover) fn link_check<'a>(
        &self,
        body: &'a Body<D>,
        mesh: &impl Navmesh,
    ) -> Option<BodyCheck<'a>> {
        let (jumpers, walker) = self.jumpers(body)?;
        let iteration = Some(mesh.iteration()).filter(|it| *it != 0)?;
        let mut answers = jumpers.answers.borrow_mut();
        let mut known = jumpers.ledges.borrow_mut();
        if jumpers.iteration.replace(iteration) != iteration {
            answers.clear();
            known.clear();
        }
        known.review(jumpers.now(), |ledge| {
            LevelProbe::new(&walker.body, walker.shape)
                .is_none_or(|mut probe| ledge.is_there(&jumpers.jumper, &mut probe))
        });
        if engine::global::<Kinds>().work_done() == 0 {
            answers.review(jumpers.now(), |ends, is_placed| {
                jumpers.find(walker, ends, is_placed)
            });
        }
        let ledges = known.all();
        drop((answers, known));
        Some(BodyCheck {
            jumpers,
            walker,
            ledges,
        })
    }

    pub(super) fn jumpers<'a>(&self, body: &'a Body<D>) -> Option<(Rc<Jumpers>, &'a Walker)> {
        let (walker, settings) = (
            body.walker().filter(|_| self.falls(body))?,
            &self.body_settings,
        );
        let jumper = Jumper {
            // Near speeds share their answers. The bits that are dropped are under 7% of it.
            speed: f32::from_bits(self.speed().to_bits() & !0x7_ffff),
            jump_height: settings.jump_height.get() as f32,
            max_drop: settings.max_drop.get() as f32,
            step_height: settings.step_height.get() as f32,
            gravity: Some(walker.gravity()).filter(|gravity| *gravity > 0.0)?,
            delta: 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32,
            radius: walker.shape.radius(),
            height: walker.shape.size.y,
        };
        let (mask, hand_over_links) = (
            walker.body.get_collision_mask(),
            settings.hands_over_links(),
        );
        let kind = FxBuildHasher.hash_one((jumper.key(), mask, hand_over_links, self.world.get()));
        let mut own = self.drive.jumpers.borrow_mut();
        if own.as_ref().is_none_or(|own| own.kind != kind) {
            let kinds = engine::global::<Kinds>();
            let mut by_hash = kinds.by_hash.borrow_mut();
            *own = by_hash.get(&kind).and_then(Weak::upgrade).or_else(|| {
                let new = Rc::new(Jumpers {
                    jumper,
                    kind,
                    hand_over_links,
                    answers: RefCell::default(),
                    ledges: RefCell::default(),
                    iteration: Cell::new(0),
                });
                if by_hash.len() == by_hash.capacity() {
                    by_hash.retain(|_, old| old.strong_count() > 0);
                }
                by_hash.insert(kind, Rc::downgrade(&new));
                Some(new)
            });
        }
        Some((own.clone()?, walker))
    }
}
