//! What a root sees in one polygon: goals, hops, corners, and the portals to look on through.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{CHEAPER, Look, Root, Search, Via};
use crate::nav::mesh::cone::{Cone, for_each_chosen};
use crate::nav::mesh::estimate::best_crossing;
use crate::nav::mesh::hops::{Hop, HopKind};
use crate::nav::mesh::surface::{Place, Portal};

impl Search<'_> {
    pub(super) fn look_around(&mut self, number: u32) {
        let (root, surface) = (self.scratch.roots[number as usize], self.terms.surface);
        let (touching, mut cone) = (std::cell::OnceCell::new(), Cone::default());
        let polygons: &[u32] = match root.via {
            Via::Hop(kind, index) if !self.may_take(self.hop(kind, index)) => {
                self.scratch.labels[root.label as usize] = f32::NEG_INFINITY;
                return;
            }
            Via::Corner(corner) => {
                let before = self.scratch.roots[root.before as usize].place.point;
                let walls = surface.corners[corner as usize].walls;
                cone = Cone::behind(walls, (root.place.point - before).xz()).unwrap_or(cone);
                surface.polygons_of_corner.of(corner)
            }
            _ => touching.get_or_init(|| surface.touching(root.place, surface.tolerance * 2.0)),
        };
        for &polygon in polygons {
            let root = number;
            self.look(Look {
                root,
                polygon,
                cone,
            });
        }
    }

    fn may_take(&mut self, hop: &Hop) -> bool {
        let answer = (self.terms.check).map_or(Some(true), |check| hop.is_allowed(check));
        self.lacks_an_answer |= answer.is_none();
        self.has_refused_link |= answer != Some(true);
        answer == Some(true)
    }

    pub(super) fn look(&mut self, look: Look) {
        let Look { polygon, cone, .. } = look;
        if self.is_flood {
            self.scratch.sights.add(look);
        }
        let (surface, root) = (self.terms.surface, self.scratch.roots[look.root as usize]);
        let (eye, travel) = (root.place.point, surface.polygon(polygon).costs.travel);
        let sees = |point: Vec3| cone.holds((point - eye).xz(), surface.tolerance);
        let cost_to = |point: Vec3| root.cost + eye.distance(point) * travel;
        let first_goal = self.goals.partition_point(|goal| goal.polygon < polygon);
        for (index, goal) in self.goals.iter().enumerate().skip(first_goal) {
            if goal.polygon != polygon {
                break;
            } else if sees(goal.point) {
                self.reach_goal(index, cost_to(goal.point), look.root);
            }
        }
        let has_hops = self.first_labels[3] > self.first_labels[0];
        let mut next = Root {
            before: look.root,
            ..root
        };
        for (hops, kind) in self.terms.hops.into_iter().zip(0..).filter(|_| has_hops) {
            for index in hops.by_polygon.range(polygon) {
                let hop = &hops.by_polygon.all[index];
                let mut entrance = hop.from.point;
                next.place = hop.to;
                if let (HopKind::SlidingGate(ends), [goal]) = (hop.kind, self.goals) {
                    let pulls = [(eye, travel), (goal.point, self.terms.least_travel_cost)];
                    entrance = best_crossing(ends, pulls);
                    next.place.point = entrance;
                }
                if sees(entrance) {
                    next.cost = cost_to(entrance) + hop.cost;
                    next.via = Via::Hop(kind, index as u32);
                    let mut score = next.cost;
                    if matches!(hop.kind, HopKind::SlidingGate(_)) {
                        score += self.estimate.from(entrance);
                    }
                    let label = self.first_labels[usize::from(kind)] + index;
                    self.offer(label, Root { score, ..next }, true);
                }
            }
        }
        if self.terms.is_careful {
            for index in surface.portals.range(polygon) {
                let Portal { right, left, to } = surface.portals.all[index];
                let (point, polygon) = (right.midpoint(left), to);
                next.place = Place { point, polygon };
                (next.cost, next.via) = (cost_to(point), Via::Point);
                next.score = next.cost;
                self.offer(self.first_labels[3] + index, next, true);
            }
            return;
        }
        let corners = surface.corners_of_polygon.of(polygon);
        for_each_chosen(
            corners,
            |it| cone.holds(it.1 - eye.xz(), surface.tolerance),
            |at| {
                let index = corners[at].0;
                let corner = &surface.corners[index as usize];
                let (point, cost) = (corner.point, cost_to(corner.point));
                let may_turn =
                    || Cone::may_turn(corner.walls, (point - eye).xz(), surface.tolerance);
                if cost < self.scratch.labels[index as usize] * CHEAPER {
                    next.place = Place { point, polygon };
                    (next.cost, next.score, next.via) = (cost, cost, Via::Corner(index));
                    self.offer(index as usize, next, may_turn());
                }
            },
        );
        let (first, portals) = (
            surface.portals.range(polygon).start,
            surface.portals.of(polygon),
        );
        let ends_of = |portal: &Portal| [(portal.right - eye).xz(), (portal.left - eye).xz()];
        for_each_chosen(
            portals,
            |it| cone.may_pass(ends_of(it)),
            |at| {
                if let Some((cone, ends)) = cone.through(ends_of(&portals[at]), surface.tolerance)
                    && !self.is_beaten(&root, first + at, ends, travel)
                {
                    let least = root.cost + self.estimate.through(eye, ends, travel);
                    let (root, polygon) = (look.root, portals[at].to);
                    self.enqueue(
                        least,
                        Look {
                            root,
                            polygon,
                            cone,
                        },
                    );
                }
            },
        );
    }

    /// Whether a walk along the portal, from a corner at one of its ends, is a cheaper way to all
    /// that the root sees of it. If that is so for the farthest point, it is for the nearer ones.
    #[inline]
    fn is_beaten(&self, root: &Root, portal: usize, seen: [Vec2; 2], travel: f32) -> bool {
        let surface = self.terms.surface;
        let Portal { right, left, .. } = surface.portals.all[portal];
        let margin = (right.y - left.y).abs() + surface.tolerance * 4.0;
        let [at_right, at_left] = surface.corners_of_portal[portal];
        let beats = |corner: u32, end: Vec3, farthest: Vec2| {
            (self.scratch.labels.get(corner as usize)).is_some_and(|cost| {
                let along = (end - root.place.point).xz().distance(farthest) + margin;
                cost + along * travel < root.cost + farthest.length() * travel
            })
        };
        beats(at_right, right, seen[1]) || beats(at_left, left, seen[0])
    }
}
