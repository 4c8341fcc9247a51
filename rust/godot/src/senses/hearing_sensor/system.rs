//! Carries the noises of one tick to the hearing sensors.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::base::Index;
use wits_core::senses::{Ears, Id, Noise};

use super::HearingSensor;
use crate::engine;
use crate::scene::{self, Dimension, Physics, Result, World, agent, check};
use crate::senses::line_of_sight::{Direction, Line, LineOfSight};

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
            tag,
        });
        scene::wake();
    }
    Ok(())
}

pub fn tick<D: Dimension>() {
    let sounds = engine::global::<Sounds<D>>().0.take();
    if sounds.is_empty() {
        return;
    }
    let worlds = scene::nodes_by_world::<HearingSensor<D>, D>();
    let mut heard = Vec::new();
    for (world, sensors) in &worlds {
        let here: Vec<_> = sounds.iter().filter(|it| it.world == *world).collect();
        carry(&here, sensors, &mut heard);
    }
    for (sensor, sound, strength) in heard.into_iter().filter(|it| it.0.base.is_in_tree()) {
        let position = D::from_core(sound.noise.position).to_variant();
        sensor
            .wiring
            .set_value(&sensor.position_key, position.clone());
        sensor
            .wiring
            .send_event(&sensor.heard_event, position.clone());
        let (strength, source) = (f64::from(strength), scene::node_or_null(sound.source));
        (sensor.base).emit(
            "noise_heard",
            vslice![position, strength, source, sound.tag],
        );
    }
}

/// Adds who hears what in one world, and how strongly, in the order in which the noises were made.
fn carry<'a, D: Dimension>(
    sounds: &[&'a Sound],
    sensors: &'a [Rc<HearingSensor<D>>],
    heard: &mut Vec<(&'a HearingSensor<D>, &'a Sound, f32)>,
) {
    if sounds.is_empty() {
        return;
    }
    let listening = sensors
        .iter()
        .filter(|it| it.enabled.get() && it.base.is_running());
    let listening: Vec<_> = listening.map(|it| (&**it, it.ears())).collect();
    let keenest = listening
        .iter()
        .map(|(_, ears)| ears.sensitivity)
        .fold(0.0, f32::max);
    let loudness: f32 = sounds.iter().map(|sound| sound.noise.loudness).sum();
    let (mut index, usual_reach) = (Index::default(), loudness / sounds.len() as f32 * keenest);
    index.rebuild(listening.iter().map(|(_, ears)| ears.position), usual_reach);
    for &sound in sounds {
        index.within(
            sound.noise.position,
            sound.noise.loudness * keenest,
            |place| {
                let (sensor, ears) = &listening[place];
                let strength = sensor.hear(ears, sound);
                heard.extend((strength > 0.0).then_some((*sensor, sound, strength)));
            },
        );
    }
}

impl<D: Dimension> HearingSensor<D> {
    fn ears(&self) -> Ears {
        Ears {
            position: self.base.position::<D>(),
            sensitivity: self.sensitivity.get() as f32,
            wall_damping: self.wall_damping.get() as f32,
        }
    }

    fn hear(&self, ears: &Ears, sound: &Sound) -> f32 {
        if self.ignores(sound) {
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
