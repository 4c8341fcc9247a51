//! A state or a one-shot node of an AnimationTree. The tree carries out requests on its next step.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::animation::LoopMode;
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendTree, AnimationNodeOneShot,
    AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationTree, Engine,
};
use godot::prelude::*;

use super::Clip;
use crate::{engine, scene};

/// The state in which a state machine begins.
const START: &str = "Start";

pub fn clip(tree: &Gd<AnimationTree>, name: &StringName) -> Option<Rc<dyn Clip>> {
    let root = tree.get_tree_root()?.upcast::<AnimationNode>();
    clip_in(tree, &root, "parameters/", name).or_else(|| {
        // Before Godot 4.5, only the tree's parameters tell which nodes it has.
        let properties = tree.get_property_list();
        properties.iter_shared().find_map(|property| {
            let path = property.get("name")?.to_string();
            let one_shot = || {
                path.strip_suffix("request")?
                    .strip_suffix(&format!("{name}/"))
            };
            let folder = path.strip_suffix("playback").or_else(one_shot)?;
            let mut steps = folder.strip_prefix("parameters/")?.split_terminator('/');
            let parent = steps.try_fold(root.clone(), |node, step| child(&node, &step.into()))?;
            clip_in(tree, &parent, folder, name)
        })
    })
}

fn clip_in(
    tree: &Gd<AnimationTree>,
    parent: &Gd<AnimationNode>,
    folder: &str,
    name: &StringName,
) -> Option<Rc<dyn Clip>> {
    let node = child(parent, name)?;
    if node.try_cast::<AnimationNodeOneShot>().is_ok() {
        return Some(Rc::new(OneShot {
            tree: tree.instance_id(),
            request: format!("{folder}{name}/request"),
            active: format!("{folder}{name}/active"),
        }));
    }
    let machine = parent
        .clone()
        .try_cast::<AnimationNodeStateMachine>()
        .ok()?;
    Some(Rc::new(State {
        tree: tree.instance_id(),
        playback: format!("{folder}playback"),
        loops: state_loops(tree, parent, name),
        machine: machine.instance_id(),
        name: name.clone(),
        before: RefCell::default(),
        asked_at: Cell::default(),
    }))
}

fn child(parent: &Gd<AnimationNode>, name: &StringName) -> Option<Gd<AnimationNode>> {
    match_class! { parent.clone(),
        it @ AnimationNodeStateMachine => it.has_node(name).then(|| it.get_node(name))?,
        it @ AnimationNodeBlendTree => it.has_node(name).then(|| it.get_node(name))?,
        _ => None,
    }
}

/// A blend of several animations counts as a loop.
fn state_loops(tree: &Gd<AnimationTree>, machine: &Gd<AnimationNode>, state: &StringName) -> bool {
    let Some(node) = child(machine, state) else {
        return false;
    };
    let Ok(node) = node.try_cast::<AnimationNodeAnimation>() else {
        return true;
    };
    let name = node.get_animation();
    let mode = match node.is_using_custom_timeline() {
        true => Some(node.get_loop_mode()),
        false => (tree
            .has_animation(&name)
            .then(|| tree.get_animation(&name))
            .flatten())
        .map(|it| it.get_loop_mode()),
    };
    mode.is_some_and(|mode| mode != LoopMode::NONE)
}

struct State {
    tree: InstanceId,
    machine: InstanceId,
    /// The path of the tree's parameter.
    playback: String,
    name: StringName,
    loops: bool,
    /// The looping state that it came from, or else the start.
    before: RefCell<StringName>,
    asked_at: Cell<[u64; 2]>,
}

impl State {
    fn playback(&self) -> Option<Gd<AnimationNodeStateMachinePlayback>> {
        engine::get(self.tree, &self.playback).try_to().ok()
    }
}

/// A tree steps on frames or on physics ticks.
fn steps() -> [u64; 2] {
    let engine = Engine::singleton();
    [engine.get_process_frames(), engine.get_physics_frames()]
}

impl Clip for State {
    fn loops(&self) -> bool {
        self.loops
    }

    /// A tree cannot seek within a state.
    fn play(&self, _from: f64) {
        let Some(mut playback) = self.playback() else {
            return;
        };
        let current = playback.get_current_node();
        let parts = scene::live(self.tree).zip(scene::live(self.machine));
        let can_return = current != self.name
            && parts.is_some_and(|(tree, machine)| state_loops(&tree, &machine, &current));
        self.asked_at.set(steps());
        if !playback.is_playing() || (current == self.name && !self.loops) {
            playback.start(&self.name);
        } else {
            playback.travel(&self.name);
        }
        self.before
            .replace(if can_return { current } else { START.into() });
    }

    fn position(&self) -> Option<f64> {
        let (playback, now, then) = (self.playback()?, steps(), self.asked_at.get());
        let has_stepped = now[0] > then[0] + 1 && now[1] > then[1] + 1;
        if !has_stepped || playback.get_travel_path().contains(&self.name) {
            return Some(0.0);
        }
        let position = playback.get_current_play_position();
        let is_under_way = self.loops || position < playback.get_current_length() - 1e-4;
        (playback.is_playing() && playback.get_current_node() == self.name && is_under_way)
            .then_some(position.into())
    }

    fn cut(&self) {
        let Some(mut playback) = self.playback() else {
            return;
        };
        let before = self.before.borrow();
        match self.loops && *before != START {
            true => playback.travel(&*before),
            // Travel might wait for the end of the animation.
            false => playback.start(&*before),
        }
    }
}

struct OneShot {
    tree: InstanceId,
    request: String,
    active: String,
}

impl OneShot {
    fn ask(&self, request: OneShotRequest) {
        engine::set(self.tree, &self.request, &request.ord().to_variant());
    }
}

impl Clip for OneShot {
    fn loops(&self) -> bool {
        false
    }

    fn play(&self, _from: f64) {
        self.ask(OneShotRequest::FIRE);
    }

    fn position(&self) -> Option<f64> {
        let is_set = |parameter: &String| engine::get(self.tree, parameter).booleanize();
        (is_set(&self.request) || is_set(&self.active)).then_some(0.0)
    }

    fn cut(&self) {
        self.ask(OneShotRequest::FADE_OUT);
    }
}
