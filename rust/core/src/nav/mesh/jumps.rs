//! Places where a body might jump or drop. Whether it can is for a `LinkCheck` to say.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::BorderPoint;
use super::hops::{FOUND_LINK, Hop, HopKind, Hops};
use super::surface::{Place, Surface};
use super::tree::Bounds;
use crate::nav::jumper::Jumper;

/// The distance between two candidates along a border, in metres.
const SPACING: f32 = 1.5;
/// A jump costs this many times its length, and this many metres more, so that nobody hops over
/// what is as quickly walked round.
const COST_FACTOR: f32 = 1.25;
const EXTRA_COST: f32 = 1.0;
/// The heights of a baked mesh are off by this much.
const ROUGHNESS: f32 = 0.3;
/// Two landings of one takeoff that differ less in height are on the same floor.
const SAME_FLOOR: f32 = 0.5;
/// No candidate is longer or deeper, whatever the body can do.
const LONGEST: f32 = 64.0;

/// A jumper that can do all that this one can. Bodies of like powers get the same one.
pub(super) fn rounded_up(jumper: &Jumper) -> Jumper {
    let up = |value: f32| ((value.log2() * 2.0).ceil() / 2.0).exp2();
    Jumper {
        speed: up(jumper.speed),
        jump_height: up(jumper.jump_height),
        max_drop: up(jumper.deepest_drop()),
        radius: up(jumper.radius.max(0.5)),
        gravity: 1.0 / up(1.0 / jumper.gravity),
        delta: jumper.delta,
        ..Jumper::default()
    }
}

pub(super) fn candidates(surface: &Surface, jumper: &Jumper) -> Hops {
    let depth = jumper.deepest_drop().min(LONGEST);
    let finder = Finder {
        surface,
        margin: jumper.border_margin(),
        reach: (jumper.farthest_candidate(-depth)).map_or(LONGEST, |it| it.min(LONGEST)),
        depth: depth + ROUGHNESS,
    };
    let mut pairs = Vec::new();
    for border in surface.border_points(SPACING) {
        pairs.extend(finder.straight_out(&border).map(|to| [border.place(), to]));
    }
    pairs.extend(finder.between_islands());
    let mut hops = Vec::new();
    for [from, to] in pairs.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]) {
        let way = to.point - from.point;
        if (jumper.farthest_candidate(way.y)).is_some_and(|most| way.xz().length() <= most) {
            let [a, b] = [from, to].map(|end| surface.polygon(end.polygon).costs.travel);
            hops.push(Hop {
                from,
                to,
                cost: (way.length() * COST_FACTOR + EXTRA_COST) * a.max(b),
                kind: HopKind::Link(FOUND_LINK),
            });
        }
    }
    Hops::new(surface, hops)
}

struct Finder<'a> {
    surface: &'a Surface,
    /// How far a border may lie from the edge of the real floor.
    margin: f32,
    reach: f32,
    depth: f32,
}

impl Finder<'_> {
    /// The nearest landing on each floor that lies straight out from a border.
    fn straight_out(&self, border: &BorderPoint) -> impl Iterator<Item = Place> + use<> {
        let (start, way) = (border.point, border.outward);
        let end = start + Vec3::new(way.x, 0.0, way.y) * self.reach;
        let (near, mut found) = (Bounds::around([start, end]), Vec::new());
        let near = near.grown(Vec3::Y * self.depth);
        self.surface.tree.overlapping(near, |polygon| {
            found.extend(self.landing_in(polygon, border));
        });
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut landings, mut passed) = (Vec::new(), Vec::<(f32, f32)>::new());
        for (_, place, heights) in found {
            // A floor that the line has met already leads on to this one by a walk.
            let is_same = |&(low, high): &(f32, f32)| {
                (low - SAME_FLOOR..=high + SAME_FLOOR).contains(&place.point.y)
            };
            if !passed.iter().any(is_same) {
                landings.push(place);
            }
            passed.push(heights);
        }
        landings.into_iter()
    }

    /// How far out it lands, where, and the lowest and highest that the line is on the polygon.
    fn landing_in(&self, polygon: u32, border: &BorderPoint) -> Option<(f32, Place, (f32, f32))> {
        let (start, way) = (border.point.xz(), border.outward);
        let (mut first, mut last) = (0.0_f32, self.reach);
        for (edge, end) in self.surface.outline(polygon) {
            let along = (end - edge.start).xz();
            let (inside, gain) = (along.perp_dot(start - edge.start.xz()), along.perp_dot(way));
            if gain > 0.0 {
                first = first.max(-inside / gain);
            } else if gain < 0.0 {
                last = last.min(-inside / gain);
            } else if inside < 0.0 {
                return None;
            }
        }
        if last - first <= self.surface.tolerance * 4.0 {
            return None;
        }
        let at = |distance: f32| self.surface.on_plane(polygon, start + way * distance);
        let rise = at(first)?.y - border.point.y;
        // A floor may go on under a ledge. One lands clear of the ledge, and gets up from there.
        if rise.abs() > SAME_FLOOR && first < self.margin * 1.5 {
            match rise < 0.0 {
                true => first = (self.margin * 1.5).min(last),
                false if first < self.margin * 0.25 => return None,
                false => {}
            }
            if rise < 0.0 && first < self.margin {
                return None;
            }
        }
        let (point, far) = (at(first)?, at(last)?);
        let heights = (point.y.min(far.y), point.y.max(far.y));
        Some((first, Place { point, polygon }, heights))
    }

    /// From each outer corner of an island to the nearest point of each other island. Platforms
    /// that lie corner to corner face each other nowhere.
    fn between_islands(&self) -> Vec<[Place; 2]> {
        let (surface, mut pairs) = (self.surface, Vec::new());
        for polygon in (0..surface.polygons.len() as u32).filter(|_| surface.islands > 1) {
            for (edge, _) in surface.outline(polygon).filter(|it| it.0.is_border) {
                let from = Place {
                    point: edge.start,
                    polygon,
                };
                pairs.extend(self.nearest_islands(from).map(|to| [from, to]));
            }
        }
        pairs
    }

    fn nearest_islands(&self, from: Place) -> impl Iterator<Item = Place> + use<> {
        let (surface, mut nearest) = (self.surface, Vec::<(u32, f32, Place)>::new());
        let near =
            Bounds::around([from.point]).grown(Vec3::new(self.reach, self.depth, self.reach));
        surface.tree.overlapping(near, |polygon| {
            let island = surface.polygon(polygon).island;
            if island != surface.polygon(from.polygon).island {
                let point = surface.nearest_in(polygon, from.point, Vec3::ONE);
                nearest.push((island, point.distance(from.point), Place { point, polygon }));
            }
        });
        nearest.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        nearest.dedup_by_key(|it| it.0);
        let leads_off = |way: Vec2| {
            let step = from.point.xz() + way.normalize() * self.margin * 0.1;
            way.length() > self.margin * 0.25 && surface.inside(from.polygon, step).is_none()
        };
        nearest.retain(|it| leads_off((it.2.point - from.point).xz()));
        nearest.into_iter().map(|it| it.2)
    }
}
