//! Carries the noises of one tick to the hearing sensors.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use wits_core::senses::{Ears, Id, Noise};

use super::HearingSensor;
use crate::brain::wiring::Name;
use crate::engine;
use crate::scene::{self, Dimension, Nearby, Physics, Result, World, agent, check};
use crate::senses::line_of_sight::{Direction, Line, LineOfSight};
use crate::senses::news::{self, Happening};

const MAX_NOISES: usize = 4096;

/// A noise on its way.
struct Sound {
    noise: Noise,
    source: InstanceId,
    /// Noted at once, like its body, since the source of an explosion is gone by the next tick.
    groups: Array<StringName>,
    body: Id,
    world: World,
    tag: StringName,
    tag_text: GString,
}

#[derive(Default)]
struct Sounds<D>(RefCell<Vec<Sound>>, PhantomData<D>);

/// Queues a noise for the next tick.
pub fn make_noise<D: Dimension>(
    source: Variant,
    position: D::Vector,
    loudness: f64,
    tag: StringName,
) -> Result {
    let noise = Noise {
        position: check::point::<D>("the position of a noise", position)?,
        loudness: check::number("loudness", loudness, 0.0..=check::LARGEST)? as f32,
    };
    let node = source.try_to::<Gd<Node>>().ok();
    let Some((world, node)) = node.as_ref().and_then(World::of::<D>).zip(node) else {
        let wanted = "a node that is inside the tree";
        return Err(check::wrong_type("the source of a noise", &source, wanted));
    };
    let sounds = engine::global::<Sounds<D>>();
    if sounds.0.borrow().len() >= MAX_NOISES {
        return Err(format!(
            "more than {MAX_NOISES} noises were made in one tick. Make fewer."
        ));
    }
    if !godot::init::is_editor_hint() {
        sounds.0.borrow_mut().push(Sound {
            noise,
            source: node.instance_id(),
            groups: node.get_groups(),
            body: agent::body_id::<D>(&node),
            world,
            tag_text: GString::from(&tag),
            tag,
        });
        scene::wake();
    }
    Ok(())
}

/// The highest sensitivity of any sensor, which says how far around a noise to look.
#[derive(Default)]
struct Keenest<D>(Cell<Option<f32>>, PhantomData<D>);

pub fn forget_keenest<D: Dimension>() {
    engine::global::<Keenest<D>>().0.set(None);
}

fn keenest<D: Dimension>() -> f32 {
    let known = engine::global::<Keenest<D>>();
    let keenest = known.0.get().unwrap_or_else(|| {
        let sensors = scene::nodes::<HearingSensor<D>>();
        (sensors.iter()).fold(0.0, |most, it| (it.sensitivity.get() as f32).max(most))
    });
    known.0.set(Some(keenest));
    keenest
}

/// A noise that has reached a sensor.
struct Heard<'a, D> {
    sensor: Rc<HearingSensor<D>>,
    sound: &'a Sound,
    strength: f32,
}

pub fn tick<D: Dimension>() {
    let sounds = engine::global::<Sounds<D>>().0.take();
    if sounds.is_empty() {
        return;
    }
    let heard = carry::<D>(&sounds);
    if news::is_watched() {
        tell_news(&sounds, &heard);
    }
    // Machines go first, so that a signal's handler finds their values up to date.
    for noise in strongest(&heard) {
        noise.tell_machine();
    }
    for noise in heard.iter().filter(|it| it.sensor.base.is_in_tree()) {
        let (sound, strength) = (noise.sound, f64::from(noise.strength));
        let (position, source) = (
            D::from_core(sound.noise.position),
            scene::node_or_null(sound.source),
        );
        (noise.sensor.base).emit(
            "noise_heard",
            vslice![position, strength, source, sound.tag],
        );
    }
}

fn tell_news<D: Dimension>(sounds: &[Sound], mut heard: &[Heard<D>]) {
    for sound in sounds {
        let count = heard
            .iter()
            .take_while(|it| std::ptr::eq(it.sound, sound))
            .count();
        let noise = Happening::Noise {
            loudness: sound.noise.loudness,
            tag: sound.tag_text.to_string(),
            hearers: heard[..count]
                .iter()
                .map(|it| it.sensor.base.id())
                .collect(),
        };
        heard = &heard[count..];
        news::tell(sound.world, sound.noise.position, noise);
    }
}

/// Who hears what, in the order in which the noises were made.
fn carry<D: Dimension>(sounds: &[Sound]) -> Vec<Heard<'_, D>> {
    let (mut worlds, keenest) = (FxHashMap::default(), keenest::<D>());
    let (mut heard, mut near) = (Vec::new(), Vec::new());
    for sound in sounds {
        let find = || Nearby::<HearingSensor<D>>::of::<D>(sound.world);
        let Some(sensors) = worlds.entry(sound.world).or_insert_with(find) else {
            continue;
        };
        let (centre, reach) = (sound.noise.position, sound.noise.loudness * keenest);
        sensors.within(centre, reach, |at, position| near.push((at, position)));
        near.sort_unstable_by_key(|&(at, _)| at);
        for (at, position) in near.drain(..) {
            let sensor = &sensors.nodes()[at];
            let strength = sensor.hear(position, sound);
            if strength > 0.0 {
                let sensor = sensor.clone();
                heard.push(Heard {
                    sensor,
                    sound,
                    strength,
                });
            }
        }
    }
    heard
}

/// The strongest noise for each machine, and the latest of equals. Sensors that tell one machine
/// under the same names count as one.
fn strongest<'a, D: Dimension>(heard: &'a [Heard<'a, D>]) -> Vec<&'a Heard<'a, D>> {
    let mut winners = Vec::<&Heard<D>>::new();
    let mut by_machine = FxHashMap::<_, Vec<usize>>::default();
    for noise in heard {
        let Some(machine) = noise.sensor.wiring.0.get().id() else {
            continue;
        };
        let rivals = by_machine.entry(machine).or_default();
        match rivals
            .iter()
            .find(|&&at| winners[at].sensor.names() == noise.sensor.names())
        {
            Some(&at) if noise.strength >= winners[at].strength => winners[at] = noise,
            Some(_) => {}
            None => {
                rivals.push(winners.len());
                winners.push(noise);
            }
        }
    }
    // Sensors that share only some of their names leave the strongest in those.
    winners.sort_by(|a, b| a.strength.total_cmp(&b.strength));
    winners
}

impl<D: Dimension> Heard<'_, D> {
    fn tell_machine(&self) {
        let (sensor, wiring) = (&self.sensor, &self.sensor.wiring);
        if sensor.base.is_in_tree() {
            let position = D::from_core(self.sound.noise.position).to_variant();
            wiring.set_value(&sensor.position_key, position.clone());
            wiring.set_value(&sensor.tag_key, self.sound.tag.to_variant());
            wiring.set_value(&sensor.strength_key, f64::from(self.strength).to_variant());
            wiring.send_event(&sensor.heard_event, position);
        }
    }
}

impl<D: Dimension> HearingSensor<D> {
    fn names(&self) -> [&Name; 4] {
        [
            &self.position_key,
            &self.tag_key,
            &self.strength_key,
            &self.heard_event,
        ]
    }

    fn listens_for(&self, sound: &Sound) -> bool {
        let (heard, ignored) = (self.heard_tags.borrow(), self.ignored_tags.borrow());
        (heard.is_empty() || heard.as_slice().contains(&sound.tag_text))
            && !ignored.as_slice().contains(&sound.tag_text)
    }

    fn hear(&self, position: Vec3, sound: &Sound) -> f32 {
        let ears = Ears {
            position,
            sensitivity: self.sensitivity.get() as f32,
            wall_damping: self.wall_damping.get() as f32,
        };
        let could_hear = ears.strength(&sound.noise, || true) > 0.0
            && self.enabled.get()
            && self.base.is_running();
        if !could_hear || !self.listens_for(sound) || self.ignores(sound) {
            return 0.0;
        }
        ears.strength(&sound.noise, || {
            // A level that makes a noise must not have its own walls passed over.
            let is_maker = sound.source.lookup_validity()
                && !engine::is_ancestor_of(sound.source, self.base.id());
            let line = Line {
                eye: ears.position,
                aim: sound.noise.position,
                target: is_maker.then_some([sound.source.to_i64(), sound.body]),
            };
            let mut rays = LineOfSight::<D>::new(self.occlusion_mask.get(), self.agent.get());
            Physics::of(Some(sound.world)).is_ok_and(|mut physics| {
                rays.is_clear(
                    &mut physics,
                    line.short_of_surface::<D>(),
                    Direction::Outward,
                )
            })
        })
    }

    /// Its own agent's noises are ignored, but not those of the level above the agent.
    fn ignores(&self, sound: &Sound) -> bool {
        let (agent, groups) = (self.agent.get(), self.ignored_groups.borrow());
        let is_part = |id| agent.is_certain && engine::is_ancestor_of(id, sound.source);
        let is_ignored = |group| sound.groups.contains(&StringName::from(group));
        [agent.id, agent.enclosing, Some(self.base.id())].contains(&Some(sound.source))
            || agent
                .id
                .is_some_and(|id| id.to_i64() == sound.body || is_part(id))
            || groups.as_slice().iter().any(is_ignored)
    }
}
