//! The jumps and drops that searches on a navmesh have checked.

use glam::Vec3;
use godot::prelude::*;
use wits_core::nav::jumper::Jumper;
use wits_core::nav::passage::{Answers, Passage};

use super::probe::Probe;
use super::sketch::{ALERT, CALM, Sketch, Style, TURN, faded};
use crate::movement::Mover;
use crate::scene::{self, Dim3};

/// The most that are drawn for one kind of body.
const MOST_LINKS: usize = 500;

/// Movers of one kind share their jumps, which are drawn once.
pub fn draw_jumps(sketch: &mut Sketch, movers: impl Iterator<Item = Probe>) {
    let mut kinds = Vec::new();
    let ids = movers.filter_map(|mover| Some(mover.node::<Node>()?.instance_id()));
    for mover in ids.filter_map(scene::instance::<Mover<Dim3>>) {
        mover.read_known_links(|kind, jumper, answers| {
            if !kinds.contains(&kind) {
                kinds.push(kind);
                draw_kind(sketch, jumper, answers);
            }
        });
    }
}

fn draw_kind(sketch: &mut Sketch, jumper: &Jumper, answers: &Answers) {
    let mut arcs =
        [("jumps", CALM), ("drops", TURN)].map(|it| (it, Vec::<Vec3>::new(), Vec::new()));
    let mut refused = Vec::new();
    let shown = answers.iter().filter(|([from, to], is_placed, passage)| {
        (*is_placed || passage.is_some()) && sketch.view.lens.may_show(*from, from.distance(*to))
    });
    for (ends, _, passage) in shown.take(MOST_LINKS) {
        match passage {
            Some(Passage::Jump(jump)) => {
                let (_, lines, landings) = &mut arcs[usize::from(jump.is_drop())];
                lines.extend(jump.points(jumper).windows(2).flatten());
                landings.push(jump.landing);
            }
            Some(Passage::Walk) => {}
            None => refused.push(ends),
        }
    }
    for ((name, colour), lines, landings) in arcs.into_iter().filter(|it| !it.1.is_empty()) {
        sketch.mark(name, Style::Pairs(1.5), faded(colour, 0.85), lines);
        sketch.mark("landings", Style::Dots(3.0), colour, landings);
    }
    for ends in refused {
        sketch.mark("refused_links", Style::Dashes(1.5), ALERT, ends);
    }
}
