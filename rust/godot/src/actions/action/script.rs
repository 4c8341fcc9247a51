//! The stage of an action that calls the game's code.

use std::cell::RefCell;

use godot::prelude::*;

use super::Stage;
use crate::brain::task::{Cx, Step, Task};
use crate::engine;
use crate::scene::{Class, report};

/// Only `succeed()`, `fail()` or the end of an `await` can end the stage, and each wakes the task.
const WAITING: Step = Step::Sleep(f64::INFINITY);

struct Names {
    run: StringName,
    per_tick: [StringName; 2],
}

impl Default for Names {
    fn default() -> Self {
        Self {
            run: "run".into(),
            per_tick: ["physics_process".into(), "process".into()],
        }
    }
}

#[derive(Default)]
pub struct Script {
    pub method: RefCell<StringName>,
}

impl Stage for Script {
    fn name(&self) -> &'static str {
        "script"
    }

    fn start(&self, cx: &Cx) -> Step {
        let (id, names) = (cx.task.base().id(), engine::global::<Names>());
        let defines = |name| engine::has_script_method(id, name);
        if defines(&names.run) {
            return match cx
                .task
                .begin_call(id, || engine::call_script(id, &names.run, &[]))
            {
                true => self.update(cx),
                false => cx.fail("run has the wrong parameters. Declare it as func run()."),
            };
        }
        let method = self.method.borrow().clone();
        match method.is_empty() {
            false => self.call_agent(cx, &method.to_string()),
            true if names.per_tick.iter().any(defines) => WAITING,
            true => Step::Succeeded,
        }
    }

    fn update(&self, cx: &Cx) -> Step {
        cx.task.call_result().map_or(WAITING, Step::from)
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        let method = self.method.borrow().to_string();
        let Some(node) = task.base().node().filter(|_| !method.is_empty()) else {
            return Vec::new();
        };
        if node.has_method("run") {
            return vec!["Its script has run(), so Method is ignored. Clear one of them.".into()];
        }
        // A brain that is edited as a scene of its own has no agent yet.
        let is_own_scene =
            |brain: Gd<Node>| godot::init::is_editor_hint() && brain.get_owner().is_none();
        let runtime = task
            .runtime()
            .filter(|it| !it.root_node().is_none_or(is_own_scene));
        let lacking = runtime
            .and_then(|it| it.agent())
            .filter(|it| !it.has_method(method.trim()));
        Vec::from_iter(lacking.map(|agent| lacks(&agent, method.trim())))
    }
}

impl Script {
    fn call_agent(&self, cx: &Cx, method: &str) -> Step {
        let (method, Some(agent)) = (method.trim(), cx.agent()) else {
            return cx.fail("its machine has no agent whose method it could call. Set agent_path.");
        };
        if !agent.has_method(method) {
            return cx.fail(lacks(&agent, method));
        }
        let agent = agent.instance_id();
        match cx
            .task
            .begin_call(agent, || engine::call(agent, method, &[]))
        {
            true => self.update(cx),
            false => cx.fail(format!(
                "the agent's method {method} needs arguments. Give each a default value."
            )),
        }
    }
}

fn lacks(agent: &Gd<Node>, method: &str) -> String {
    let agent = report::path_of(agent);
    format!("its agent {agent} has no method \"{method}\". Write only the name, with no brackets.")
}
