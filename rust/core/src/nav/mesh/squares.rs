//! A grid over a mesh, which names the few polygons near a point without a walk down the tree.

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::surface::{Lists, Surface};

const SQUARES_FOR_A_POLYGON: f32 = 2.0;
/// The tree is quicker than a longer list, as where many floors lie over each other.
const LONGEST_LIST: usize = 24;
/// A fan of long, thin polygons would fill the memory, so it gets no grid.
const MOST_ENTRIES_FOR_A_POLYGON: usize = 64;

#[derive(Default)]
pub(super) struct Squares {
    origin: Vec2,
    /// Squares in a unit of length.
    density: f32,
    size: IVec2,
    polygons: Lists<u32>,
    /// A square lists every polygon that comes this near to it, as seen from above.
    pub margin: f32,
}

impl Squares {
    pub fn of(surface: &Surface) -> Option<Self> {
        let count = surface.polygons.len();
        let corners = surface.edges.all.iter().map(|edge| edge.start.xz());
        let (low, high) = (
            corners.clone().reduce(Vec2::min)?,
            corners.reduce(Vec2::max)?,
        );
        let (extent, squares) = (high - low, count as f32 * SQUARES_FOR_A_POLYGON);
        let side = (extent.element_product() / squares).sqrt();
        let side = Some(side.max(extent.max_element() / squares)).filter(|it| it.is_normal())?;
        let mut grid = Self {
            origin: low - side / 2.0,
            density: side.recip(),
            size: (extent / side).as_ivec2() + 2,
            polygons: Lists::default(),
            // It is a little less than what is listed, for the sake of rounding.
            margin: side * 0.45 - surface.tolerance,
        };
        let mut entries = Vec::new();
        for polygon in 0..count as u32 {
            grid.add(surface, polygon, &mut entries);
            (entries.len() <= count * MOST_ENTRIES_FOR_A_POLYGON).then_some(())?;
        }
        grid.polygons = Lists::of_copies(grid.size.element_product() as usize, &entries);
        (grid.margin > 0.0).then_some(grid)
    }

    /// Lists it in each square within half a side of it, row by row.
    fn add(&self, surface: &Surface, polygon: u32, entries: &mut Vec<(u32, u32)>) {
        let local = |point: glam::Vec3| (point.xz() - self.origin) * self.density;
        let edges = || (surface.outline(polygon)).map(|(edge, end)| [edge.start, end].map(local));
        let span = |values: &mut dyn Iterator<Item = f32>, count: i32| {
            let widen = |[low, high]: [f32; 2], it: f32| [low.min(it), high.max(it)];
            let [low, high] = values.fold([f32::MAX, f32::MIN], widen);
            ((low - 0.5) as i32).max(0)..=((high + 0.5) as i32).min(count - 1)
        };
        for row in span(&mut edges().map(|[start, _]| start.y), self.size.y) {
            let (top, bottom) = (row as f32 - 0.5, row as f32 + 1.5);
            let in_row = edges().filter(|[a, b]| a.y.max(b.y) >= top && a.y.min(b.y) <= bottom);
            let mut ends = in_row.flat_map(|[a, b]| {
                [a, b].map(|end| match end.y.clamp(top, bottom) {
                    y if y == end.y => end.x,
                    y => a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y),
                })
            });
            let columns = span(&mut ends, self.size.x);
            entries.extend(columns.map(|column| ((row * self.size.x + column) as u32, polygon)));
        }
    }

    /// All polygons within [`Self::margin`] of `point`, or none if it does not know them.
    #[inline]
    pub fn near(&self, point: Vec2) -> &[u32] {
        let local = (point - self.origin) * self.density;
        if !(local.cmpge(Vec2::ZERO) & local.cmplt(self.size.as_vec2())).all() {
            return &[];
        }
        let square = local.as_ivec2();
        let list = self.polygons.of((square.y * self.size.x + square.x) as u32);
        if list.len() > LONGEST_LIST { &[] } else { list }
    }
}
