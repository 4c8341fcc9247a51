//! Who is in a squad, and where each is to stand.

use glam::Vec3;

use super::probe::{Answer, Probe};
use super::sketch::{Sketch, Style, TEAM, faded};

/// The member that stands for the squad, which has no position of its own.
pub fn first_member(squad: Probe) -> Option<Probe> {
    let members = squad.call("get_members").nodes();
    members.into_iter().find_map(Probe::body)
}

pub fn draw_squad(sketch: &mut Sketch, squad: Probe, first: Probe, most: usize) {
    let members = squad.call("get_members").nodes().into_iter().take(most);
    let members = Vec::from_iter(members.filter_map(|it| Some((it, it.position()?))));
    let leader = Probe::read(&squad.call("get_leader"));
    let middle = members.iter().map(|it| it.1).sum::<Vec3>() / members.len().max(1) as f32;
    let hub = leader.and_then(Probe::position).unwrap_or(middle);
    let order = squad.call("get_order").to_string();
    let name = squad.name();
    let name = if name.starts_with('@') {
        "Squad"
    } else {
        &name
    };
    match order.is_empty() {
        true => sketch.say(first, name, TEAM),
        false => sketch.say(first, format!("{name}: {order}"), TEAM),
    }
    sketch.bodies.extend(leader);
    for (member, position) in members {
        sketch.bodies.insert(member);
        sketch.mark(
            "squad_tie",
            Style::Line(1.0),
            faded(TEAM, 0.45),
            [position, hub],
        );
        if let Some(place) = squad.about("get_place", member).point() {
            sketch.mark(
                "squad_way",
                Style::Dashes(1.0),
                faded(TEAM, 0.6),
                [position, place],
            );
            sketch.mark("squad_place", Style::Dots(4.0), TEAM, [place]);
        }
        let role = squad.about("get_role", member);
        if role.is_true() {
            sketch.say(member, role.to_string(), TEAM);
        }
    }
}
