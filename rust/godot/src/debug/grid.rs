//! The cells of a nav grid, for the game's drawing and the editor's preview.

use glam::{IVec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use wits_core::nav::level::{Block, Kind, NavMap};

use super::probe::Probe;
use super::side;
use super::sketch::{ALERT, CALM, Sketch, Style, WARY, faded};
use crate::nav::{self, NavGrid};
use crate::scene::{self, Dim2, Dim3, Dimension};

/// The most cells along each axis: in the game they are drawn anew each frame.
const GAME_WINDOW: i32 = 96;
const EDITOR_WINDOW: i32 = 256;

pub fn draw_grid(sketch: &mut Sketch, grid: Probe) {
    let Some(map) = nav::map_of(grid.0) else {
        return;
    };
    let (eye, ahead) = sketch.view.gaze;
    // Toward the horizon, the cells near the camera matter more than those looked at.
    let distance =
        (map.placement().to_map(eye).y - map.style().height).abs() / ahead.y.abs().max(0.25);
    let Outline {
        edges,
        walls,
        costly,
    } = Outline::new(&map, eye + ahead * distance, GAME_WINDOW);
    let side_view = scene::instance::<NavGrid<Dim2>>(grid.0).filter(|it| it.is_side_view());
    if let Some(grid) = side_view {
        sketch.mark("wall_cells", Style::Triangles, faded(ALERT, 0.12), walls);
        return side::draw_side_view(sketch, &grid.side_level(), map.placement());
    }
    sketch.mark("wall_cells", Style::Triangles, faded(ALERT, 0.25), walls);
    sketch.mark("costly_cells", Style::Triangles, faded(WARY, 0.25), costly);
    sketch.mark("floor_cells", Style::Pairs(0.5), faded(CALM, 0.35), edges);
}

/// The parts of an [`Outline`] as packed arrays, or nothing before the first bake.
pub fn preview(grid: Probe, middle: Vec3) -> Option<VarDictionary> {
    let outline = Outline::new(&*nav::map_of(grid.0)?, middle, EDITOR_WINDOW);
    let pack = |points: Vec<Vec3>| match grid.node::<Node3D>() {
        Some(_) => Dim3::points(points).to_variant(),
        None => Dim2::points(points).to_variant(),
    };
    Some(vdict! {
        "edges" => &pack(outline.edges),
        "walls" => &pack(outline.walls),
        "costly" => &pack(outline.costly),
    })
}

/// The cells near one place, in global coordinates.
#[derive(Default)]
struct Outline {
    /// Pairs of points, around the floor cells.
    edges: Vec<Vec3>,
    /// Triangles.
    walls: Vec<Vec3>,
    /// Triangles, over floor whose cost is not 1 and over breakable walls.
    costly: Vec<Vec3>,
}

impl Outline {
    fn new(map: &NavMap, middle: Vec3, window: i32) -> Self {
        let (cells, lattice) = (map.cells(), map.cells().lattice());
        let (all, placement) = (cells.block(), map.placement());
        let middle = placement.to_map(middle);
        let start = (lattice.cell_at(middle.xz())).saturating_sub(IVec2::splat(window / 2));
        let start = start.min(all.end - window).max(all.start);
        let end = start + window;
        let (shape, sides) = (lattice.outline(), lattice.outline().len());
        let mut outline = Self::default();
        for cell in all.intersection(Block { start, end }).cells() {
            let centre = lattice.center(cell);
            let corner = |index: usize| placement.to_world(map.lift(centre + shape[index % sides]));
            let triangles = (2..sides).flat_map(|last| [0, last - 1, last].map(corner));
            match cells.kind(cell) {
                Kind::Pit => {}
                Kind::Wall if cells.is_breakable(cell) => {
                    outline.walls.extend(triangles.clone());
                    outline.costly.extend(triangles);
                }
                Kind::Wall => outline.walls.extend(triangles),
                Kind::Floor => {
                    if cells.weight(cell) != 1.0 {
                        outline.costly.extend(triangles);
                    }
                    for side in 0..sides {
                        // Of two floor cells, only one draws the edge between them.
                        let neighbour = centre + shape[side] + shape[(side + 1) % sides];
                        if side < sides / 2 || !cells.is_floor_at(neighbour) {
                            outline.edges.extend([corner(side), corner(side + 1)]);
                        }
                    }
                }
            }
        }
        outline
    }
}
