//! Straight lines across the grid: line of sight, and paths pulled tight.

use glam::{DVec2, IVec2, Vec2, dvec2};

use super::topology::HEX_UNIT;
use super::{Grid, MAX_RADIUS, Topology};

/// Distances this close count as equal.
pub(super) const GRAZE: f64 = 1e-5;

impl Grid {
    /// Whether an agent can go straight between two cells' centres. See [`is_clear`](Self::is_clear).
    pub fn has_line_of_sight(&self, from: IVec2, to: IVec2, radius: f32) -> bool {
        !self.is_solid(from)
            && !self.is_solid(to)
            && self.is_open(
                self.exact_center(from),
                self.exact_center(to),
                radius,
                f32::INFINITY,
                &|_| false,
            )
    }

    /// Whether an agent can go straight between two points on the plane of [`Topology::center`].
    ///
    /// It may brush a wall with its side, but a line of no width must not touch one, even at a
    /// corner. Call this on the grid itself, not on one from [`with_radius`](Self::with_radius).
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let is_near = |point: Vec2| point.abs().cmplt(Vec2::splat(1e8)).all();
        is_near(from)
            && is_near(to)
            && self.is_open(
                from.as_dvec2(),
                to.as_dvec2(),
                radius,
                f32::INFINITY,
                &|_| false,
            )
    }

    /// The cells of a path at which an agent that walks in straight lines has to turn, and its ends.
    ///
    /// A shortcut has line of sight, and crosses no cell heavier than those that it replaces.
    pub fn smooth(&self, path: &[IVec2], radius: f32) -> Vec<IVec2> {
        self.smooth_among(path, radius, &|_| false)
    }

    /// Like [`smooth`](Self::smooth), where a cell that `blocks` counts as a wall.
    pub(super) fn smooth_among(
        &self,
        path: &[IVec2],
        radius: f32,
        blocks: &impl Fn(IVec2) -> bool,
    ) -> Vec<IVec2> {
        let is_shortcut = |from: usize, to: usize| {
            let replaced = path[from + 1..=to].iter().map(|&cell| self.weight(cell));
            let heaviest = replaced.fold(f32::INFINITY, f32::min);
            let (from, to) = (self.exact_center(path[from]), self.exact_center(path[to]));
            self.is_open(from, to, radius, heaviest, blocks)
        };
        let mut kept: Vec<usize> = Vec::from_iter((!path.is_empty()).then_some(0));
        while let Some(&from) = kept.last().filter(|&&from| from + 1 < path.len()) {
            // Doubling and then halving keeps a long straight path from costing its length squared.
            let (mut to, mut stride, mut growing) = (from + 1, 1, true);
            while stride > 0 && to + 1 < path.len() {
                let further = (to + stride).min(path.len() - 1);
                let is_open = is_shortcut(from, further);
                growing &= is_open;
                to = if is_open { further } else { to };
                stride = if growing { stride * 2 } else { stride / 2 };
            }
            while matches!(kept[..], [.., before, _] if is_shortcut(before, to)) {
                kept.pop();
            }
            kept.push(to);
        }
        kept.into_iter().map(|index| path[index]).collect()
    }

    pub(super) fn exact_center(&self, cell: IVec2) -> DVec2 {
        self.topology().exact_center(cell)
    }

    /// Visits the cells near the line, a row at a time, and measures only those that could block.
    fn is_open(
        &self,
        from: DVec2,
        to: DVec2,
        radius: f32,
        heaviest: f32,
        is_blocked: &impl Fn(IVec2) -> bool,
    ) -> bool {
        let topology = self.topology();
        let outline = Outline::of(topology);
        let radius = if radius > 0.0 {
            f64::from(radius.min(MAX_RADIUS))
        } else {
            0.0
        };
        let too_near = (radius - GRAZE).max(GRAZE);
        let reach = outline.extent + radius + GRAZE;
        let unit = if matches!(topology, Topology::Hex(_)) {
            HEX_UNIT
        } else {
            DVec2::ONE
        };
        let (low, high) = if from.y <= to.y {
            (from, to)
        } else {
            (to, from)
        };
        let span = |low: f64, high: f64, unit: f64| {
            (low / unit).ceil() as i32..=(high / unit).floor() as i32
        };
        let slope = (high.x - low.x) / (high.y - low.y);
        for row in span(low.y - reach.y, high.y + reach.y, unit.y) {
            let y = f64::from(row) * unit.y;
            let x_at = |y: f64| low.x + (y.clamp(low.y, high.y) - low.y) * slope;
            let (a, b) = if slope.is_finite() {
                (x_at(y - reach.y), x_at(y + reach.y))
            } else {
                (low.x, high.x)
            };
            for column in span(a.min(b) - reach.x, a.max(b) + reach.x, unit.x) {
                let place = IVec2::new(column, row);
                let cell = match topology {
                    Topology::Square(_) => place,
                    Topology::Hex(hex) if hex.is_center(place) => hex.cell(place),
                    Topology::Hex(_) => continue,
                };
                let center = place.as_dvec2() * unit;
                let distance = || outline.distance(from - center, to - center);
                let blocks = if self.is_solid(cell) || is_blocked(cell) {
                    distance() < too_near
                } else {
                    self.weight(cell) > heaviest && center != from && distance() < GRAZE
                };
                if blocks {
                    return false;
                }
            }
        }
        true
    }
}

/// The shape of a cell around (0, 0).
pub(super) struct Outline {
    corners: &'static [DVec2],
    extent: DVec2,
}

impl Outline {
    pub fn of(topology: Topology) -> Self {
        const TIP: f64 = 0.5 / HEX_UNIT.y;
        const SQUARE: [DVec2; 4] = [
            dvec2(0.5, -0.5),
            dvec2(0.5, 0.5),
            dvec2(-0.5, 0.5),
            dvec2(-0.5, -0.5),
        ];
        const HEXAGON: [DVec2; 6] = [
            dvec2(0.0, -TIP),
            dvec2(0.5, -TIP / 2.0),
            dvec2(0.5, TIP / 2.0),
            dvec2(0.0, TIP),
            dvec2(-0.5, TIP / 2.0),
            dvec2(-0.5, -TIP / 2.0),
        ];
        match topology {
            Topology::Square(_) => Self {
                corners: &SQUARE,
                extent: DVec2::splat(0.5),
            },
            Topology::Hex(_) => Self {
                corners: &HEXAGON,
                extent: dvec2(0.5, TIP),
            },
        }
    }

    /// The distance to a segment: 0 when they meet.
    pub fn distance(&self, from: DVec2, to: DVec2) -> f64 {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let is_beyond = |(&a, &b): (&DVec2, &DVec2)| {
            (b - a).perp_dot(from - a) < 0.0 && (b - a).perp_dot(to - a) < 0.0
        };
        let side_of = |corner: &DVec2| (to - from).perp_dot(*corner - from);
        let is_apart = sides.clone().any(is_beyond)
            || self.corners.iter().all(|corner| side_of(corner) > 0.0)
            || self.corners.iter().all(|corner| side_of(corner) < 0.0);
        if !is_apart {
            return 0.0;
        }
        let squares = sides.flat_map(|(&a, &b)| {
            [
                squared_gap(a, from, to),
                squared_gap(from, a, b),
                squared_gap(to, a, b),
            ]
        });
        squares.fold(f64::INFINITY, f64::min).sqrt()
    }
}

fn squared_gap(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let line = to - from;
    let along = (point - from).dot(line) / line.length_squared().max(f64::MIN_POSITIVE);
    point.distance_squared(from + line * along.clamp(0.0, 1.0))
}
