//! The flood that the followers of one target share.

use glam::{IVec2, Vec2};
use wits_core::movement::Chase;
use wits_core::nav::level::{Block, Cells, Kind, Lattice, NavMap, Style};

#[test]
fn a_flood_goes_as_far_as_the_followers_and_no_farther() {
    let lattice = Lattice::new(Vec2::ZERO, Vec2::X, Vec2::Y, false).unwrap();
    let block = Block::around([IVec2::ZERO, IVec2::splat(200)]);
    let map = NavMap::new(Cells::filled(lattice, block, Kind::Floor), Style::default());
    let (walkable_area, mut chase) = (map.walkable_area(0.3), Chase::default());
    let (near, far) = (Vec2::splat(30.0), Vec2::splat(180.0));
    let knows = |chase: &Chase, at| chase.field_at(walkable_area.node_at(at).unwrap()).is_some();
    for tick in 0..100 {
        chase.update(
            &walkable_area,
            Vec2::new(10.0 + tick as f32 * 0.2, 10.0),
            &[near],
        );
        assert!(knows(&chase, near) && !knows(&chase, far));
    }
    for _ in 0..30 {
        chase.update(&walkable_area, Vec2::new(30.0, 10.0), &[near, far]);
    }
    assert!(knows(&chase, near) && knows(&chase, far));
}
