//! States, health and paths.

use super::probe::{Answer, Probe};
use super::sketch::{ALERT, GOING, MUTED, PLAIN, Sketch, Style, WARY, faded};

/// The most parallel states listed for one machine.
const MOST_REGIONS: usize = 4;

/// The node that a machine thinks for.
pub fn agent_of(machine: Probe) -> Option<Probe> {
    Probe::read(&machine.get("agent")).unwrap_or(machine).body()
}

pub fn draw_state(sketch: &mut Sketch, machine: Probe, agent: Probe) {
    let paths = machine.call("get_active_paths").words();
    if paths.is_empty() {
        sketch.say(agent, "stopped", MUTED);
    }
    for path in paths.into_iter().take(MOST_REGIONS) {
        sketch.say(agent, path, PLAIN);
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
