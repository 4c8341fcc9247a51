//! Finding the floor under a body, and the one that a goal stands for.

use glam::Vec2;

use super::columns::{NO_FLOOR, SpanKind};
use super::floors::Spot;
use super::graph::SideGraph;
use super::walker::SKIN;

impl SideGraph {
    /// How far from a floor's line the feet of a body that stands on it may be.
    #[inline]
    pub fn floor_tolerance(&self) -> f32 {
        1.0 + self.layout.columns.width * 2.0
    }

    /// The floor that these feet stand on.
    pub fn spot_of_feet(&self, feet: Vec2) -> Option<Spot> {
        let (columns, most) = (&self.layout.columns, self.floor_tolerance());
        let middle = columns.nearest(feet.x);
        [0, 1, -1, 2, -2].into_iter().find_map(|shift| {
            let spans = columns.between(middle.saturating_add(shift), feet.y - most, feet.y + most);
            let floors = spans.filter(|it| it.floor != NO_FLOOR && it.top >= feet.y - most);
            // Of two floors that nearly meet, the upper one carries the body.
            let apart = |top: f32| (top - feet.y + SKIN).abs();
            let span = floors.min_by(|a, b| apart(a.top).total_cmp(&apart(b.top)))?;
            Some(self.spot(span.floor, feet.x))
        })
    }

    /// Where to stand to be at `point` or under it. The point may be another body's middle or its
    /// feet, beside a wall or just past a ledge.
    pub fn spot_below(&self, point: Vec2) -> Option<Spot> {
        let (columns, size) = (&self.layout.columns, self.walker.outline.size);
        let (middle, mut best) = (columns.nearest(point.x), None::<(f32, u32)>);
        for shift in [0, 2, -2, 5, -5, 9, -9, 13, -13] {
            let aside = columns.x_of(shift).abs() * 3.0;
            if best.is_some_and(|(misfit, _)| misfit <= aside) {
                break;
            }
            let Some((top, floor)) = self.floor_in(middle.saturating_add(shift), point.y) else {
                continue;
            };
            let misfit = aside + (top - point.y - size.y).max(0.0) + (point.y - top).max(0.0) * 2.0;
            if best.is_none_or(|(least, _)| misfit < least) {
                best = Some((misfit, floor));
            }
        }
        best.map(|(_, floor)| self.standing_spot(floor, point.x))
    }

    /// The place nearest to `point` that a body on `from` can get to and come back from.
    pub fn nearest_in_reach(&self, from: u32, point: Vec2) -> Spot {
        let floors = &self.groups[self.group_of[from as usize] as usize];
        let nearest = self.nearest_among(floors.iter().copied(), point);
        nearest.unwrap_or_else(|| self.standing_spot(from, point.x))
    }

    /// The place nearest to `point` on any floor.
    pub fn nearest_spot(&self, point: Vec2) -> Option<Spot> {
        self.nearest_among(0..self.floors().len() as u32, point)
    }

    /// Of the goals that are nearest in a straight line, the one with the shortest way.
    pub fn nearest_of(&self, feet: Vec2, mut goals: Vec<Vec2>) -> Vec2 {
        const MOST_TRIED: usize = 8;
        goals.sort_by(|a, b| {
            a.distance_squared(feet)
                .total_cmp(&b.distance_squared(feet))
        });
        let mut best = (f32::INFINITY, goals.first().copied().unwrap_or(feet));
        let mut spots = goals
            .into_iter()
            .filter(|it| self.spot_below(*it).is_some());
        for goal in spots.by_ref().take(MOST_TRIED) {
            let length = self.distance(feet, goal).filter(|length| *length < best.0);
            best = length.map_or(best, |length| (length, goal));
        }
        best.1
    }

    /// Whether feet have fallen out of the level.
    pub fn is_below_all(&self, feet: Vec2) -> bool {
        !self.floors().is_empty() && feet.y > self.layout.lowest + self.walker.outline.size.y * 2.0
    }

    /// Whether a one-way platform would hold back feet that go down from `from` to `to`.
    pub fn is_held_by_platform(&self, from: Vec2, to: Vec2) -> bool {
        let (columns, most) = (&self.layout.columns, self.floor_tolerance());
        let mut spans = columns.between(columns.nearest(from.x), from.y, to.y + most);
        to.y > from.y && spans.any(|it| it.kind == SpanKind::OneWay)
    }

    #[inline]
    pub fn spot(&self, floor: u32, x: f32) -> Spot {
        let at = self.floor(floor).at(x);
        Spot { floor, at }
    }

    /// Like [`Self::spot`], but with the middle of the body above the floor.
    pub fn standing_spot(&self, floor: u32, x: f32) -> Spot {
        let (line, outline) = (self.floor(floor), &self.walker.outline);
        let inset = outline.size.x / 2.0 - outline.rounding * 0.25;
        let at = match line.room_at(x) < inset {
            true => line.inside(x, inset),
            false => line.at(x),
        };
        Spot { floor, at }
    }

    fn nearest_among(&self, floors: impl Iterator<Item = u32>, point: Vec2) -> Option<Spot> {
        let mut best = None::<(f32, Spot)>;
        for number in floors {
            let floor = self.floor(number);
            let least = point.clamp(floor.low, floor.high).distance_squared(point);
            if best.is_none_or(|(square, _)| least < square) {
                let spot = self.standing_spot(number, point.x);
                let square = spot.at.distance_squared(point);
                best = best.filter(|it| it.0 <= square).or(Some((square, spot)));
            }
        }
        best.map(|(_, spot)| spot)
    }

    /// The top and the number of the floor onto which a point falls in one column.
    fn floor_in(&self, column: i32, y: f32) -> Option<(f32, u32)> {
        let size = self.walker.outline.size;
        let spans = self.layout.columns.column(column);
        let next = spans.partition_point(|it| it.top < y);
        let below = spans.get(next).filter(|it| it.floor != NO_FLOOR);
        if let Some(above) = spans[..next].last() {
            // A point may be sunk into its floor, and on a slope a box stands above the ground.
            let sunk = size.x / 2.0 * above.slope.abs()
                + if above.kind == SpanKind::OneWay {
                    self.floor_tolerance()
                } else {
                    size.max_element() * 0.75
                };
            // A span reaches the body's height below a ceiling.
            let is_inside = y < above.bottom - size.y;
            if above.floor != NO_FLOOR
                && y - above.top <= sunk
                && (is_inside
                    || above.kind == SpanKind::OneWay
                    || y - above.top <= self.floor_tolerance())
            {
                return Some((above.top, above.floor));
            } else if is_inside {
                return None;
            }
        }
        below.map(|it| (it.top, it.floor))
    }
}
