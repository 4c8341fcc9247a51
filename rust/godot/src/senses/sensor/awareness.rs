//! Telling machines how aware their sight sensors are, and where they glimpsed something.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;

use super::Sensor;
use crate::brain::wiring::Name;
use crate::scene::Dimension;

/// A sensor that has an `awareness_key` or a `glimpse_key`, after its scan.
pub struct Awareness {
    /// The machine's address.
    pub machine: usize,
    /// The sensor's place in the registry's list.
    pub place: usize,
    pub highest: f32,
    /// The awareness and the place of a target in sight.
    pub glimpse: Option<(f32, Vec3)>,
}

/// Of the sensors that share a key, the most aware one decides. Runs scripts.
pub fn tell_machines<D: Dimension>(sensors: &[Rc<Sensor<D>>], mut all: Vec<Awareness>) {
    all.sort_unstable_by_key(|it| (it.machine, it.place));
    let mut changes = Vec::new();
    for team in all.chunk_by(|a, b| a.machine == b.machine) {
        let settings = |it: &Awareness| &sensors[it.place].settings;
        for own in team {
            let (awareness_key, glimpse_key) =
                (&settings(own).awareness_key, &settings(own).glimpse_key);
            let rivals = team
                .iter()
                .filter(|it| settings(it).awareness_key == *awareness_key);
            let highest = rivals.map(|it| it.highest).fold(0.0, f32::max);
            let rivals = team
                .iter()
                .filter(|it| settings(it).glimpse_key == *glimpse_key);
            let glimpse = rivals
                .filter_map(|it| it.glimpse)
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let glimpse = glimpse.map(|(_, at)| (glimpse_key, D::from_core(at).to_variant()));
            let values = glimpse
                .into_iter()
                .chain([(awareness_key, f64::from(highest).to_variant())]);
            let news = values.filter(|(key, value)| is_news(&sensors[own.place], key, value));
            changes.extend(news.map(|(key, value)| (own.place, key, value)));
        }
    }
    // Addresses differ from run to run, so they must not decide the order in which scripts run.
    changes.sort_by_key(|change| change.0);
    for (place, key, value) in changes {
        if sensors[place].base.is_in_tree() && is_news(&sensors[place], key, &value) {
            sensors[place].settings.wiring.set_value(key, value);
        }
    }
}

fn is_news<D: Dimension>(sensor: &Sensor<D>, key: &Name, value: &Variant) -> bool {
    let key = key.borrow();
    let machine = sensor
        .settings
        .wiring
        .0
        .get()
        .get()
        .filter(|_| !key.is_empty());
    machine.is_some_and(|machine| machine.value(&key.to_variant()).as_ref() != Some(value))
}
