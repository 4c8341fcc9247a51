//! Attack queues, cover points and smart objects.

use super::probe::{Answer, Probe};
use super::sketch::{ALERT, CALM, GOING, MUTED, Sketch, Style, THING, TURN, faded};

pub fn draw_queue(sketch: &mut Sketch, queue: Probe, target: Probe, most: usize) {
    let attackers = queue.call("get_attackers").nodes();
    let waiting = queue.call("get_waiting").nodes();
    let Some(centre) = target.position() else {
        return;
    };
    if attackers.is_empty() && waiting.is_empty() {
        return;
    }
    sketch.bodies.insert(target);
    let radius = queue.get("ring_radius").number().unwrap_or(0.0);
    sketch.ring("queue_ring", centre, radius, faded(TURN, 0.7));
    for &attacker in attackers.iter().take(most) {
        sketch.say(attacker, "attacks", ALERT);
        if let Some(place) = attacker.position() {
            sketch.mark("turn", Style::Line(3.0), TURN, [place, centre]);
        }
    }
    let ring_position = if sketch.view.is_3d {
        "get_ring_position_3d"
    } else {
        "get_ring_position_2d"
    };
    for (order, &waiter) in (1..).zip(waiting.iter().take(most)) {
        sketch.say(waiter, format!("queue {order}"), TURN);
        let place = queue.about(ring_position, waiter).point();
        if let Some((place, now)) = place.zip(waiter.position()) {
            sketch.mark(
                "queue_line",
                Style::Dashes(1.0),
                faded(TURN, 0.7),
                [now, place],
            );
            sketch.mark("queue_place", Style::Dots(4.5), TURN, [place]);
        }
    }
}

pub fn draw_cover(sketch: &mut Sketch, point: Probe) {
    let Some(place) = point.position() else {
        return;
    };
    let Some(occupant) = Probe::read(&point.call("get_occupant")) else {
        let colour = if point.get("enabled").is_true() {
            CALM
        } else {
            MUTED
        };
        return sketch.mark("cover", Style::Diamonds(4.0), faded(colour, 0.8), [place]);
    };
    let is_exposed = point.call("is_exposed").is_true();
    let colour = if is_exposed { ALERT } else { GOING };
    sketch.mark("cover", Style::Diamonds(7.0), colour, [place]);
    if let Some(agent) = occupant.position() {
        sketch.mark("claim", Style::Dashes(1.5), colour, [agent, place]);
    }
    if is_exposed {
        sketch.say(occupant, "exposed", ALERT);
    }
}

pub fn draw_smart_object(sketch: &mut Sketch, object: Probe) {
    let Some(place) = object.position() else {
        return;
    };
    let cooldown = object.call("get_cooldown_left").number().unwrap_or(0.0);
    let is_ready = cooldown <= 0.0 && object.get("enabled").is_true();
    let colour = if is_ready { THING } else { MUTED };
    let mut text = object.get("tags").words().join(", ");
    if text.is_empty() {
        text = object.name();
    }
    if cooldown > 0.0 {
        text += &format!(" ({:.0} s)", cooldown.ceil());
    }
    sketch.mark("object", Style::Dots(4.0), colour, [place]);
    sketch.say(object, text, colour);
    for user in object.call("get_users").nodes() {
        let slot = object.about("get_slot_position", user).point();
        if let Some((slot, now)) = slot.zip(user.position()) {
            sketch.mark("claim", Style::Dashes(1.5), THING, [now, slot]);
            sketch.mark("slot", Style::Diamonds(5.0), THING, [slot]);
        }
        let progress = object.about("get_use_progress", user).number();
        if let Some(progress) = progress.filter(|&progress| progress > 0.0) {
            sketch.label(object).bar = Some((progress, THING));
        }
    }
}
