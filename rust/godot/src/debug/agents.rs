//! States, tasks, health and paths.

use godot::prelude::*;

use super::class::DebugDraw;
use super::probe::{Answer, Probe};
use super::sketch::{ALERT, GOING, MUTED, PLAIN, Sketch, Style, TASK, WARY, faded};

/// The most parallel states listed for one machine.
const MOST_REGIONS: usize = 4;
/// The most steps of a plan that are named after the running one.
const MOST_STEPS: usize = 2;

/// The node that a machine thinks for.
pub fn agent_of(machine: Probe) -> Option<Probe> {
    Probe::read(&machine.get("agent")).unwrap_or(machine).body()
}

/// A path is told in two lines: its states, and then the last two of its tasks.
pub fn draw_state(sketch: &mut Sketch, machine: Probe, agent: Probe, show: &DebugDraw) {
    let (shows_states, shows_tasks) = (show.show_states.get(), show.show_tasks.get());
    let paths = machine.call("get_active_paths").words();
    if paths.is_empty() && shows_states {
        sketch.say(agent, "stopped", MUTED);
    }
    let mut last_states = String::new();
    for path in paths.iter().take(MOST_REGIONS) {
        let (names, nodes) = (Vec::from_iter(path.split('/')), nodes_along(machine, path));
        let root = nodes.iter().position(|it| it.is_class("WitsTask"));
        // The root of a tree is a state too, but beside its tasks it would only take up room.
        let end = root.map_or(names.len(), |root| root + usize::from(!shows_tasks));
        let states = names[..end].join("/");
        if shows_states && !states.is_empty() && states != last_states {
            sketch.say(agent, &states, PLAIN);
        }
        last_states = states;
        if let Some(root) = root.filter(|_| shows_tasks) {
            let below_root = (root + 1).min(names.len() - 1);
            let first = below_root.max(names.len().saturating_sub(2));
            sketch.say(agent, names[first..].join(" > "), TASK);
            if let Some(planner) = nodes.iter().rfind(|it| it.is_class("WitsPlanner")) {
                draw_plan(sketch, Probe::of(planner), agent);
            }
        }
    }
}

fn nodes_along(machine: Probe, path: &str) -> Vec<Gd<Node>> {
    let step = |node: &mut Option<Gd<Node>>, name: &str| {
        *node = node.as_ref()?.get_node_or_null(name);
        node.clone()
    };
    path.split('/').scan(machine.node(), step).collect()
}

fn draw_plan(sketch: &mut Sketch, planner: Probe, agent: Probe) {
    let plan = planner.call("get_plan").nodes();
    let mut next = Vec::from_iter(plan.iter().skip(1).take(MOST_STEPS).map(|it| it.name()));
    if plan.len() > MOST_STEPS + 1 {
        next.push(format!("{} more", plan.len() - MOST_STEPS - 1));
    }
    if !next.is_empty() {
        sketch.say(agent, format!("then {}", next.join(", ")), MUTED);
    }
}

/// A number, and a bar too if the agent says what is full.
pub fn draw_health(sketch: &mut Sketch, agent: Probe) {
    let Some(health) = agent.get("health").number() else {
        return;
    };
    let full = agent.get("max_health").number().filter(|&full| full > 0.0);
    let share = full.map(|full| (health / full).clamp(0.0, 1.0));
    let colour = match share {
        Some(..=0.25) => ALERT,
        Some(..=0.5) => WARY,
        _ if health <= 0.0 => ALERT,
        _ => GOING,
    };
    let label = sketch.label(agent);
    if label.health.is_none() {
        label.health = Some((format!("{}", (health * 10.0).round() / 10.0), colour));
        label.bar = share.map(|share| (share, colour));
    }
}

pub fn draw_mover(sketch: &mut Sketch, mover: Probe, body: Probe, strength: f32) {
    // By the `STATUS_` constants. A path on the floor says "moving" well enough.
    let trouble = match mover.call("get_status").try_to::<i64>() {
        Ok(1) => None,
        Ok(3) => Some(("waiting", WARY)),
        Ok(4) => Some(("no path", ALERT)),
        Ok(5) => Some(("stuck", ALERT)),
        Ok(6) => Some(("crowded", WARY)),
        Ok(8) => Some(("blocked", WARY)),
        Ok(7) => return sketch.say(body, "target lost", ALERT),
        _ => return,
    };
    let colour = trouble.map_or(faded(GOING, strength), |(_, colour)| colour);
    if let Some((status, _)) = trouble {
        sketch.say(body, status, colour);
    }
    let path = mover.call("get_current_path").points();
    let Some(start) = body.position() else { return };
    let Some(&end) = path.last() else {
        if trouble.is_some()
            && let Some(goal) = mover.call("get_target_position").point()
        {
            sketch.mark(
                "goal_line",
                Style::Dashes(1.2),
                faded(colour, 0.8),
                [start, goal],
            );
            sketch.mark("goal", Style::Diamonds(5.0), colour, [goal]);
        }
        return;
    };
    let corners = path.get(1..path.len() - 1).unwrap_or_default().to_vec();
    sketch.mark("path", Style::Line(2.0), faded(colour, 0.85), path);
    sketch.mark("corners", Style::Dots(2.5), colour, corners);
    sketch.mark("goal", Style::Diamonds(5.0), colour, [end]);
}
