//! The cells of a nav grid.

use glam::{IVec2, Vec3Swizzles};
use wits_core::legs::level::{Block, Kind};

use super::probe::Probe;
use super::sketch::{ALERT, CALM, Sketch, Style, WARY, faded};
use crate::legs::level::nav_map_of;

/// The most cells drawn along each axis.
const WINDOW: i32 = 96;

pub fn draw_grid(sketch: &mut Sketch, grid: Probe) {
    let Some(map) = grid.node().and_then(|node| nav_map_of(&node)) else {
        return;
    };
    let (cells, lattice) = (map.cells(), map.cells().lattice());
    let (eye, ahead) = sketch.view.gaze;
    // Toward the horizon, the cells near the camera matter more than those looked at.
    let height = (eye.y - map.style().height).abs();
    let distance = height / ahead.y.abs().max(0.25);
    let middle = lattice.cell_at((eye + ahead * distance).xz());
    let all = cells.block();
    let start = middle.saturating_sub(IVec2::splat(WINDOW / 2));
    let start = start.min(all.end - WINDOW).max(all.start);
    let end = start + WINDOW;

    let (mut edges, mut walls, mut costly) = (Vec::new(), Vec::new(), Vec::new());
    let outline = lattice.outline();
    for cell in all.intersection(Block { start, end }).cells() {
        let centre = lattice.center(cell);
        let corner = |index: usize| map.lift(centre + outline[index % outline.len()]);
        let corners = (0..outline.len()).map(corner);
        match cells.kind(cell) {
            Kind::Pit => {}
            Kind::Wall => walls.extend(corners),
            Kind::Floor => {
                if cells.weight(cell) != 1.0 {
                    costly.extend(corners);
                }
                for side in 0..outline.len() {
                    // Of two floor cells, only one draws the edge between them.
                    let across = outline[side] + outline[(side + 1) % outline.len()];
                    if side < outline.len() / 2 || !cells.is_floor_at(centre + across) {
                        edges.extend([corner(side), corner(side + 1)]);
                    }
                }
            }
        }
    }
    let tiles = Style::Tiles(outline.len());
    sketch.mark("wall_cells", tiles, faded(ALERT, 0.25), walls);
    sketch.mark("costly_cells", tiles, faded(WARY, 0.25), costly);
    sketch.mark("floor_cells", Style::Pairs(0.5), faded(CALM, 0.35), edges);
}
