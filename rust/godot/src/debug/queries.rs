//! The scores of queries, and the ground that searchers have yet to see.

use std::collections::BTreeSet;

use godot::prelude::*;
use wits_core::debug::Colour;

use super::probe::Probe;
use super::sketch::{ALERT, GOING, MUTED, PLAIN, Sketch, Style, THING, WARY, faded};
use crate::actions::{unseen_around, watch_queries};
use crate::scene::{Dim2, Dim3, World};

/// Scores are drawn in this many colours and sizes, from the worst to the best.
const SHADES: usize = 7;
/// The spots of more agents than this would hide each other.
const MOST_QUERIES: usize = 3;

/// `agents` are those in view, from the middle of the screen outward.
pub fn draw(sketch: &mut Sketch, agents: &[Probe]) {
    let (mut worlds, mut drawn) = (BTreeSet::new(), 0);
    for &agent in agents {
        let Some(node) = agent.node::<Node>() else {
            continue;
        };
        worlds.extend(match sketch.view.is_3d {
            true => World::of::<Dim3>(&node),
            false => World::of::<Dim2>(&node),
        });
        if drawn < MOST_QUERIES && draw_scores(sketch, agent, node.instance_id()) {
            drawn += 1;
        }
    }
    for (centre, radius, unseen) in worlds.into_iter().flat_map(unseen_around) {
        sketch.ring("search_area", centre, radius, faded(THING, 0.6));
        sketch.mark("unseen", Style::Diamonds(3.0), THING, unseen);
    }
}

fn draw_scores(sketch: &mut Sketch, agent: Probe, id: InstanceId) -> bool {
    let Some(scores) = watch_queries(id) else {
        return false;
    };
    sketch.mark(
        "dropped",
        Style::Dots(1.5),
        faded(MUTED, 0.6),
        scores.dropped.clone(),
    );
    let Some((&(best, most), &(_, least))) = scores.passed.first().zip(scores.passed.last()) else {
        sketch.say(agent, "found nothing", MUTED);
        return true;
    };
    let mut shades: [Vec<_>; SHADES] = Default::default();
    for &(place, score) in &scores.passed {
        let share = if most > least {
            (score - least) / (most - least)
        } else {
            1.0
        };
        shades[((share * SHADES as f64) as usize).min(SHADES - 1)].push(place);
    }
    for (nth, places) in shades.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
        let share = nth as f32 / (SHADES - 1) as f32;
        sketch.mark(
            "score",
            Style::Dots(2.5 + 2.0 * share),
            shade(share),
            places,
        );
    }
    if let Some(from) = agent.position() {
        sketch.mark("pick_line", Style::Dashes(1.5), PLAIN, [from, best]);
    }
    sketch.mark("pick", Style::Diamonds(8.0), PLAIN, [best]);
    sketch.say(
        agent,
        format!("best of {}: {most:.1}", scores.passed.len()),
        GOING,
    );
    true
}

/// From red through yellow to green.
fn shade(share: f32) -> Colour {
    let (from, to, along) = match share < 0.5 {
        true => (ALERT, WARY, 2.0 * share),
        false => (WARY, GOING, 2.0 * share - 1.0),
    };
    std::array::from_fn(|at| from[at] + (to[at] - from[at]) * along)
}
