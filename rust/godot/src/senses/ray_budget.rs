//! `WitsSenses`: the limit on rays, and their count.

use std::cell::Cell;

use crate::engine;
use crate::scene::{Base, Class, Declaration, check};

#[derive(Default)]
pub struct RayBudget {
    pub limit: Cell<usize>,
    pub spent: Cell<usize>,
}

pub fn begin_tick() {
    engine::global::<RayBudget>().spent.set(0);
}

#[derive(Default)]
pub struct Senses(Base);

impl Class for Senses {
    const NAME: &str = "WitsSenses";
    const PARENT: &str = "Object";

    fn base(&self) -> &Base {
        &self.0
    }

    fn declare(class: &mut Declaration<Self>) {
        let budget = engine::global::<RayBudget>;
        class.describe(
            "Settings and figures that all sensors share.\n\
             Its methods are static: `WitsSenses.set_ray_budget(200)`.",
        );

        class.help(
            "Limits the physics rays that ray and sight sensors cast in one tick. 0, the default, \
             is no limit. 2D and 3D each get this many.\n\
             Sensors that miss out keep what they last saw, and go first on the next tick. A \
             sensor's scan is never split, so the last one served may go over the budget.",
        );
        class.static_method("set_ray_budget(rays)", move |rays: i64| {
            let rays = check::count("the ray budget", rays, 0..=i64::MAX);
            rays.map(|rays| budget().limit.set(rays.try_into().unwrap_or(usize::MAX)))
        });

        class.help("Returns the limit given to [method set_ray_budget].");
        class.static_question("get_ray_budget()", move || budget().limit.get() as i64);

        class
            .help("Returns how many physics rays the ray and sight sensors cast in the last tick.");
        class.static_question("get_ray_count()", move || budget().spent.get() as i64);
    }
}
