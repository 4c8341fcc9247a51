//! Carries the noises of one tick to the hearing sensors.

use godot::classes::Viewport;
use godot::prelude::*;
use slotmap::{DenseSlotMap, new_key_type};
use wits_core::base::Index;
use wits_core::senses::{Ears, Id, Noise};

use super::agent::{Agent, body_id, id_of, live};
use super::arguments::{self, LARGEST};
use super::dimension::Dimension;
use super::rays::{Line, Physics, Rays, Way};
use super::roster::is_in_world_of;
use super::shared::with_registry;
use super::wiring;

const MAX_NOISES: usize = 4096;

new_key_type! {
    pub struct ListenerKey;
}

/// A hearing sensor's properties.
pub struct Listener<S: Dimension> {
    pub node: Gd<S::Node>,
    pub enabled: bool,
    pub sensitivity: f32,
    pub wall_damping: f32,
    pub occlusion_mask: u32,
    pub ignored_groups: Vec<StringName>,
    pub agent: Agent,
    pub machine: Option<InstanceId>,
    pub position_key: StringName,
    pub heard_event: StringName,
}

pub struct Hearing<S: Dimension> {
    pub listeners: DenseSlotMap<ListenerKey, Listener<S>>,
    queue: Vec<Sound>,
    index: Index,
}

/// A noise on its way.
#[derive(Clone)]
struct Sound {
    noise: Noise,
    source: InstanceId,
    /// Noted at once, like its body, since the source of an explosion is gone by the next tick.
    groups: Array<StringName>,
    body: Id,
    viewport: InstanceId,
    tag: StringName,
}

/// Queues a noise for the next tick.
pub fn make_noise<S: Dimension>(
    source: &Variant,
    position: S::Vector,
    loudness: f64,
    tag: StringName,
) -> Result<(), String> {
    let noise = Noise {
        position: arguments::point::<S>("the position of a noise", position)?,
        loudness: arguments::amount("loudness", loudness, LARGEST)? as f32,
    };
    let node = source.try_to::<Gd<Node>>().ok();
    let viewport = node.as_ref().and_then(|node| node.get_viewport());
    let Some((node, viewport)) = node.zip(viewport) else {
        let wanted = "a node that is inside the tree";
        return Err(crate::arguments::wrong_type(
            "the source of a noise",
            source,
            wanted,
        ));
    };
    let sound = Sound {
        noise,
        source: node.instance_id(),
        groups: node.get_groups(),
        body: body_id::<S>(&node),
        viewport: viewport.instance_id(),
        tag,
    };
    let queued = with_registry::<S, _>(|registry| registry.hearing.enqueue(sound));
    queued.unwrap_or_else(|| {
        Err("a noise must be made on the main thread. Use call_deferred.".into())
    })
}

pub fn tick<S: Dimension>() {
    let heard = with_registry::<S, _>(|registry| registry.hearing.carry());
    for (key, sound, strength) in heard.unwrap_or_default() {
        let wiring = |hearing: &Hearing<S>| {
            let to = hearing.listeners.get(key)?;
            let names = (to.position_key.clone(), to.heard_event.clone());
            Some((to.node.instance_id_unchecked(), to.machine, names))
        };
        let wiring = with_registry::<S, _>(|registry| wiring(&registry.hearing));
        let Some((sensor, machine, (key, event))) = wiring.flatten() else {
            continue;
        };
        let position = S::from_core(sound.noise.position).to_variant();
        wiring::tell(machine, &[(&key, position.clone())], &event, &position);
        if let Some(mut sensor) = live(Some(sensor)) {
            let (strength, source) = (f64::from(strength), live(Some(sound.source)));
            sensor.emit_signal(
                "noise_heard",
                vslice![position, strength, source, sound.tag],
            );
        }
    }
}

impl<S: Dimension> Hearing<S> {
    pub fn new() -> Self {
        Self {
            listeners: DenseSlotMap::default(),
            queue: Vec::new(),
            index: Index::default(),
        }
    }

    fn enqueue(&mut self, sound: Sound) -> Result<(), String> {
        if self.queue.len() >= MAX_NOISES {
            return Err(format!(
                "more than {MAX_NOISES} noises were made in one tick. Make fewer."
            ));
        }
        if !godot::init::is_editor_hint() {
            self.queue.push(sound);
            crate::driver::wake();
        }
        Ok(())
    }

    /// Who hears what, and how strongly, in the order the noises were made.
    fn carry(&mut self) -> Vec<(ListenerKey, Sound, f32)> {
        let mut heard = Vec::new();
        if self.queue.is_empty() {
            return heard;
        }
        let listeners = self.listeners.iter();
        let awake: Vec<_> = (listeners.filter_map(|(key, to)| Some((key, to.ears()?)))).collect();
        let keenest = awake.iter().map(|(_, e)| e.sensitivity).fold(0.0, f32::max);
        let loudness: f32 = self.queue.iter().map(|sound| sound.noise.loudness).sum();
        let usual_reach = loudness / self.queue.len() as f32 * keenest;
        (self.index).rebuild(awake.iter().map(|(_, ears)| ears.position), usual_reach);
        for sound in self.queue.drain(..) {
            let Ok(viewport) = Gd::<Viewport>::try_from_instance_id(sound.viewport) else {
                continue;
            };
            let Noise { position, loudness } = sound.noise;
            self.index.within(position, loudness * keenest, |place| {
                let (key, ears) = &awake[place];
                let strength = self.listeners[*key].hear(ears, &sound, &viewport);
                if strength > 0.0 {
                    heard.push((*key, sound.clone(), strength));
                }
            });
        }
        heard
    }
}

impl<S: Dimension> Listener<S> {
    /// `None` while it does not listen.
    fn ears(&self) -> Option<Ears> {
        let listens = self.enabled
            && self.node.is_instance_valid()
            && self.node.upcast_ref::<Node>().can_process();
        listens.then(|| Ears {
            position: S::position(&self.node),
            sensitivity: self.sensitivity,
            wall_damping: self.wall_damping,
        })
    }

    fn hear(&self, ears: &Ears, sound: &Sound, viewport: &Gd<Viewport>) -> f32 {
        let node = self.node.clone().upcast::<Node>();
        let source = live(Some(sound.source));
        if !is_in_world_of::<S>(&node, viewport)
            || (self.ignored_groups.iter()).any(|group| sound.groups.contains(group))
            || self.agent.id.map(InstanceId::to_i64) == Some(sound.body)
            || source
                .as_ref()
                .is_some_and(|from| self.ignores(&node, from))
        {
            return 0.0;
        }
        // A level that makes a noise must not have its own walls passed over.
        let maker = source.filter(|source| !source.is_ancestor_of(&node));
        let line = Line {
            eye: ears.position,
            aim: sound.noise.position,
            target: maker.map(|maker| [id_of(&maker), sound.body]),
        }
        .short_of_surface::<S>();
        ears.strength(&sound.noise, || {
            let mut rays = Rays::<S>::new(self.occlusion_mask, self.agent);
            Physics::of(viewport).is_some_and(|mut all| rays.is_clear(&mut all, line, Way::Outward))
        })
    }

    /// Its own agent's noises are ignored, but not those of the level above the agent.
    fn ignores(&self, node: &Gd<Node>, source: &Gd<Node>) -> bool {
        let is_own = self.agent.node().is_some_and(|agent| {
            id_of(&agent) == id_of(source)
                || (self.agent.is_certain && agent.is_ancestor_of(source))
        });
        is_own || id_of(node) == id_of(source) || self.agent.shell == Some(source.instance_id())
    }
}
