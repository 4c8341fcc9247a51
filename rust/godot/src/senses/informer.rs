//! Keeps the machines of range, cone, ray and sight sensors up to date.

use godot::prelude::*;

use super::agent::{id_of, node_of};
use super::batch::{SensorKey, with_sensor};
use super::dimension::Dimension;
use super::sensor::Sensor;
use super::wiring::{self, TargetWiring};
use crate::arguments::live;
use crate::brain::Resets;

#[derive(Default)]
pub struct Informer {
    /// The sensors whose machine has an outdated target.
    outdated: Vec<SensorKey>,
    /// The sensors that have a target, with their machines.
    seeing: Vec<(InstanceId, SensorKey)>,
}

impl Informer {
    /// Call it for each sensor that has a machine, after its scan.
    #[inline]
    pub fn review<S: Dimension>(&mut self, key: SensorKey, sensor: &mut Sensor<S>) {
        let Some(machine) = sensor.scan.machine else {
            return;
        };
        if sensor.is_due && sensor.resets.may_be_outdated() {
            catch_up(sensor, machine);
        }
        let nearest = sensor.watcher.memory.nearest();
        if nearest.is_some() {
            self.seeing.push((machine, key));
        }
        if nearest != sensor.told {
            self.outdated.push(key);
        }
    }

    /// Runs scripts.
    pub fn deliver<S: Dimension>(&mut self) {
        self.outdated.iter().for_each(|&key| self.tell::<S>(key));
        self.outdated.clear();
        self.seeing.clear();
    }

    fn tell<S: Dimension>(&self, key: SensorKey) {
        let update = |sensor: &mut Sensor<S>| {
            let target = sensor.nearest();
            let before = std::mem::replace(&mut sensor.told, target.as_ref().map(id_of));
            let lost = before.filter(|_| target.is_none());
            let known = lost.and_then(|id| sensor.watcher.memory.last_known(id));
            (sensor.settings.wiring.clone(), before, target, known)
        };
        let Some((wiring, before, target, known)) = with_sensor(key, update) else {
            return;
        };
        let (event, payload) = match (before, &target) {
            (None, None) => return,
            (None, Some(target)) => (&wiring.found_event, target.to_variant()),
            (Some(lost), None) => (&wiring.lost_event, node_of::<Node>(lost).to_variant()),
            (Some(_), Some(_)) => (&StringName::default(), Variant::nil()),
        };
        let other = target
            .is_none()
            .then(|| self.another_with_a_target::<S>(&wiring));
        let (target, event) = match other.flatten() {
            Some((target, lost_event)) if lost_event == *event => {
                (Some(target), StringName::default())
            }
            Some((target, _)) => (Some(target), event.clone()),
            None => (target, event.clone()),
        };
        let mut values = vec![(&wiring.target_key, target.to_variant())];
        let position = known.map(|known| S::from_core(known.position).to_variant());
        values.extend(position.map(|position| (&wiring.position_key, position)));
        wiring::tell(wiring.machine, &values, &event, &payload);
    }

    /// A value that several sensors write is null only when none of them has a target.
    /// Returns such a target, and the event for losing it.
    fn another_with_a_target<S: Dimension>(
        &self,
        wiring: &TargetWiring,
    ) -> Option<(Gd<S::Node>, StringName)> {
        let if_same_key = |other: &mut Sensor<S>| {
            let its = &other.settings.wiring;
            let target = (its.target_key == wiring.target_key).then(|| other.nearest())??;
            Some((target, its.lost_event.clone()))
        };
        let others = self.seeing.iter();
        others
            .filter(|(machine, _)| Some(*machine) == wiring.machine)
            .find_map(|&(_, other)| with_sensor(other, if_same_key)?)
    }
}

/// A machine that was loaded or started anew no longer knows what it was told.
#[cold]
fn catch_up<S: Dimension>(sensor: &mut Sensor<S>, machine: InstanceId) {
    let Some(machine) = live(machine) else {
        return;
    };
    let before = std::mem::replace(&mut sensor.resets, Resets::of(&machine));
    if sensor.resets.loads != before.loads {
        let values = machine.bind().get_db();
        let held = values.get_or_nil(&sensor.settings.wiring.target_key);
        sensor.told = held.try_to::<Gd<Node>>().ok().as_ref().map(id_of);
        let memory = &sensor.watcher.memory;
        if memory.nearest().is_none() && sensor.told.is_some_and(|id| memory.is_in_sight(id)) {
            // It is about to notice that target again. Until it has or has not, the value stands.
            (sensor.told, sensor.resets) = (None, before);
        }
    }
    if sensor.resets.starts != before.starts && sensor.watcher.memory.nearest().is_some() {
        sensor.told = None;
    }
}
