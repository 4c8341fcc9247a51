//! The floors of a side view, and the jumps, drops and climbs between them.

use glam::{Vec2, Vec3};
use wits_core::nav::level::Placement;
use wits_core::nav::side::{EdgeKind, SideLevel};

use super::sketch::{CALM, GOING, Sketch, Style, THING, TURN, faded};

/// It shows them for the kind of platformer that has come last, since several would be a tangle.
pub fn draw_side_view(sketch: &mut Sketch, level: &SideLevel, placement: Placement) {
    let Some(graph) = level.latest_graph() else {
        return;
    };
    let lift = |at: Vec2| placement.to_world(Vec3::new(at.x, 0.0, at.y));
    let lens = &sketch.view.lens;
    let pairs = |points: &[Vec2]| {
        let legs = points.windows(2).map(|leg| [lift(leg[0]), lift(leg[1])]);
        let shown = legs.filter(|[a, b]| lens.may_show(*a, a.distance(*b)));
        Vec::from_iter(shown.flatten())
    };
    let floors = Vec::from_iter(graph.floors().iter().flat_map(|it| pairs(it.points())));
    let mut kinds = [("jumps", GOING), ("drops", TURN), ("climbs", THING)]
        .map(|(name, colour)| (name, colour, Vec::new(), Vec::new()));
    for edge in (graph.edges().iter()).filter(|it| lens.may_show(lift(it.from.at), it.length)) {
        let (_, _, lines, ends) = match edge.kind {
            EdgeKind::Walk => continue,
            EdgeKind::Jump => &mut kinds[0],
            EdgeKind::Drop | EdgeKind::DropThrough => &mut kinds[1],
            EdgeKind::Climb => &mut kinds[2],
        };
        lines.extend(pairs(&Vec::from_iter(edge.points())));
        ends.push(lift(edge.to.at));
    }
    sketch.mark("floors", Style::Pairs(2.5), CALM, floors);
    for (name, colour, lines, ends) in kinds {
        sketch.mark(name, Style::Pairs(1.0), faded(colour, 0.7), lines);
        sketch.mark("landings", Style::Dots(2.5), colour, ends);
    }
}
