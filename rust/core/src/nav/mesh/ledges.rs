//! Ways round what the mesh does not show: ledges that a body cannot get up, and plugs.
//!
//! A ledge lies across polygons and bars one direction only, which cones of sight cannot express.
//! So a way that meets one is searched again from point to point, and then pulled straight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::hops::{Hop, HopKind};
use super::search::Terms;
use super::surface::{PREFER_BELOW, Place, Portal};
use super::tree::Bounds;
use super::way::Stop;
use super::{Way, Waypoint};
use crate::nav::jumper::LinkCheck;
use crate::nav::plug::Plug;

/// How far ahead a way is looked at for a straight line, in points.
const MOST_SKIPPED: usize = 32;

/// Whether a ledge is in the way of any walk between these points.
pub(super) fn is_barred(points: &[Waypoint], check: &dyn LinkCheck) -> bool {
    (points.windows(2)).any(|leg| leg[0].1.is_none() && check.bars(leg[0].0, leg[1].0))
}

/// Ends a way that another has searched before the first link that the body cannot cross.
/// Returns whether the check had no answer yet.
pub fn cut_short(points: &mut Vec<Waypoint>, check: &dyn LinkCheck) -> bool {
    let refusal = points.windows(2).enumerate().find_map(|(index, leg)| {
        let answer = leg[0].1.map(|_| check.allows(leg[0].0, leg[1].0, true))?;
        (answer != Some(true)).then_some((index, answer))
    });
    refusal.is_some_and(|(index, answer)| {
        points.truncate(index + 1);
        points[index].1 = None;
        answer.is_none()
    })
}

#[derive(Clone, Copy)]
struct Node<'a> {
    place: Place,
    cost: f32,
    before: usize,
    hop: Option<&'a Hop>,
}

struct Detour<'a> {
    terms: Terms<'a>,
    check: Option<&'a dyn LinkCheck>,
    plugs: &'a [Plug],
    goal: Place,
    /// For each polygon near a ledge: the places beside ledges, and those ledges' outlines.
    near_ledges: FxHashMap<u32, (Vec<Vec3>, Vec<[Vec3; 4]>)>,
    nodes: Vec<Node<'a>>,
    /// The least cost of each place, which is negative once it is final.
    costs: FxHashMap<(u32, [u32; 3]), f32>,
    queue: BinaryHeap<Reverse<(u32, usize)>>,
}

/// A way that keeps clear of the check's ledges and of `plugs`, or leads as near to `goal` as one can get.
pub(super) fn way_round<'a>(
    terms: Terms<'a>,
    check: Option<&'a dyn LinkCheck>,
    plugs: &'a [Plug],
    [start, goal]: [Place; 2],
) -> Way {
    let mut detour = Detour {
        terms,
        check,
        plugs,
        goal,
        near_ledges: FxHashMap::default(),
        nodes: Vec::new(),
        costs: FxHashMap::default(),
        queue: BinaryHeap::new(),
    };
    detour.mark_outlines();
    detour.offer(Node {
        place: start,
        cost: 0.0,
        before: 0,
        hop: None,
    });
    let (mut nearest, mut way) = ((f32::INFINITY, 0), Way::default());
    while let Some(Reverse((_, number))) = detour.queue.pop() {
        let node = detour.nodes[number];
        if detour.is_final(node.place) {
            continue;
        }
        let answer = (node.hop.zip(check)).map_or(Some(true), |(hop, check)| hop.is_allowed(check));
        way.is_tentative |= answer.is_none();
        if answer != Some(true) {
            continue;
        }
        detour.costs.insert(key_of(node.place), -1.0);
        let distance = ((node.place.point - goal.point) * PREFER_BELOW).length();
        if distance < nearest.0 {
            nearest = (distance, number);
        }
        way.is_whole = distance <= terms.surface.tolerance;
        if way.is_whole {
            break;
        }
        detour.go_on_from(number);
    }
    way.points = terms.surface.points_of(detour.stops_to(nearest.1), false);
    way
}

fn key_of(place: Place) -> (u32, [u32; 3]) {
    (place.polygon, place.point.to_array().map(f32::to_bits))
}

impl<'a> Detour<'a> {
    fn mark_outlines(&mut self) {
        for ledge in self.check.map_or(&[][..], |check| check.ledges()) {
            let foot = ledge.foot_near(self.goal.point);
            self.mark(ledge.corners(), Some(foot), |it| ledge.is_at_height(it));
        }
        for plug in self.plugs {
            self.mark(plug.corners(), None, |it| plug.is_at_height(it));
        }
    }

    fn mark(&mut self, corners: [Vec3; 4], foot: Option<Vec3>, is_at_height: impl Fn(f32) -> bool) {
        let (surface, near) = (self.terms.surface, Bounds::around(corners).grown(Vec3::Y));
        surface.tree.overlapping(near, |polygon| {
            let (places, outlines) = self.near_ledges.entry(polygon).or_default();
            let inside = (corners.iter().chain(&foot))
                .filter_map(|point| surface.inside(polygon, point.xz()));
            places.extend(inside.filter(|point| is_at_height(point.y)));
            outlines.push(corners);
        });
    }

    fn bars(&self, from: Vec3, to: Vec3) -> bool {
        self.check.is_some_and(|check| check.bars(from, to))
            || self.plugs.iter().any(|plug| plug.bars(from, to))
    }

    fn is_final(&self, place: Place) -> bool {
        self.costs.get(&key_of(place)).is_some_and(|it| *it < 0.0)
    }

    fn offer(&mut self, node: Node<'a>) {
        let least = (self.costs.entry(key_of(node.place))).or_insert(f32::INFINITY);
        let rest = node.place.point.distance(self.goal.point) * self.terms.least_travel_cost;
        if node.cost < *least && node.cost + rest <= self.terms.highest_cost {
            // A hop may yet be refused, so it rules out no other way.
            if node.hop.is_none() {
                *least = node.cost;
            }
            (self.queue).push(Reverse(((node.cost + rest).to_bits(), self.nodes.len())));
            self.nodes.push(node);
        }
    }

    fn go_on_from(&mut self, before: usize) {
        let (surface, Node { place, cost, .. }) = (self.terms.surface, self.nodes[before]);
        let (polygon, travel) = (place.polygon, surface.polygon(place.polygon).costs.travel);
        let near_goal = match polygon == self.goal.polygon {
            true => self.goal.point,
            false => surface.nearest_in(polygon, self.goal.point, PREFER_BELOW),
        };
        let (beside, outlines) = (self.near_ledges.get(&polygon))
            .map_or((&[][..], &[][..]), |it| (&it.0[..], &it.1[..]));
        let own = beside.iter().chain([&near_goal]);
        let mut next = Vec::from_iter(own.map(|&point| (Place { point, polygon }, None)));
        for portal in surface.portals.of(polygon) {
            let polygon = portal.to;
            next.extend(places_in(portal, outlines).map(|point| (Place { point, polygon }, None)));
        }
        let hops = (self.terms.hops.into_iter()).flat_map(|hops| hops.by_polygon.of(polygon));
        next.extend(hops.map(|hop| (hop.to, Some(hop))));
        for (to, hop) in next {
            let (end, toll) = hop.map_or((to.point, 0.0), |hop| (hop.from.point, hop.cost));
            if !self.bars(place.point, end) {
                self.offer(Node {
                    place: to,
                    cost: cost + place.point.distance(end) * travel + toll,
                    before,
                    hop,
                });
            }
        }
    }

    fn stops_to(&self, mut number: usize) -> Vec<Stop> {
        // Each place comes with the hop that begins there.
        let mut places = vec![(self.nodes[number].place, None)];
        while number > 0 {
            let node = self.nodes[number];
            places.extend(node.hop.map(|hop| (hop.from, Some(hop))));
            number = node.before;
            places.push((self.nodes[number].place, None));
        }
        places.reverse();
        let (mut stops, mut at) = (vec![Stop::at(places[0].0)], 0);
        while at + 1 < places.len() {
            let from = places[at].0;
            let ahead = (at + 1..places.len()).take(MOST_SKIPPED);
            let is_straight = |index: &usize| {
                let to = places[*index].0;
                places[at..*index].iter().all(|it| it.1.is_none())
                    && !self.bars(from.point, to.point)
                    && self.terms.surface.is_clear(from, to)
            };
            at = ahead.rev().find(is_straight).unwrap_or(at + 1);
            match places[at] {
                (_, Some(hop)) if matches!(hop.kind, HopKind::Link(_)) => {
                    stops.push(Stop::of(hop, hop.to));
                    at += 1;
                }
                (place, _) => stops.push(Stop::at(place)),
            }
        }
        if stops.len() == 1 {
            stops.push(stops[0]);
        }
        stops
    }
}

/// The ends and the middle of a portal, and where it meets the outline of a ledge.
fn places_in(portal: &Portal, outlines: &[[Vec3; 4]]) -> impl Iterator<Item = Vec3> {
    let Portal { right, left, .. } = *portal;
    let sides = (outlines.iter()).flat_map(|it| [0, 1, 2, 3].map(|at| [it[at], it[(at + 1) % 4]]));
    let crossings = sides.filter_map(move |[start, end]| {
        let (across, side, apart) = (
            (left - right).xz(),
            (end - start).xz(),
            (start - right).xz(),
        );
        let shares = [side, across].map(|way| apart.perp_dot(way) / across.perp_dot(side));
        (shares.iter().all(|it| (0.0..=1.0).contains(it))).then(|| right.lerp(left, shares[0]))
    });
    [right, right.midpoint(left), left]
        .into_iter()
        .chain(crossings)
}
