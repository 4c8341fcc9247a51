//! Jumps and drops that nobody has placed.

use wits_core::nav::jumper::{Jumper, LinkCheck};

use super::*;

const JUMPER: Jumper = Jumper {
    speed: 4.0,
    jump_height: 1.2,
    max_drop: 3.0,
    step_height: 0.25,
    gravity: 9.8,
    delta: 1.0 / 60.0,
    radius: 0.4,
    height: 1.7,
};

struct Check(fn(Vec3) -> Option<bool>);

impl LinkCheck for Check {
    fn jumper(&self) -> Jumper {
        JUMPER
    }

    fn key(&self) -> u64 {
        0
    }

    fn allows(&self, from: Vec3, _: Vec3, _: bool) -> Option<bool> {
        self.0(from)
    }
}

const ANY: Check = Check(|_| Some(true));

fn platforms(other: Vec<Vec3>) -> Rc<Mesh> {
    mesh_of(vec![region(&[rect([0.0, 6.0], [0.0, 6.0], 0.0), other])])
}

#[test]
fn gaps_ledges_and_drops_within_its_powers_are_found() {
    for (x, z, y, expected) in [
        ([9.0, 15.0], [0.0, 6.0], 0.0, [true, true]),
        ([14.0, 20.0], [0.0, 6.0], 0.0, [false, false]),
        ([8.0, 14.0], [8.0, 14.0], 0.0, [true, true]),
        ([7.0, 13.0], [0.0, 6.0], 1.0, [true, true]),
        ([7.0, 13.0], [0.0, 6.0], -2.5, [true, false]),
        ([7.0, 13.0], [0.0, 6.0], -4.0, [false, false]),
        ([-9.0, 15.0], [-9.0, 15.0], -2.5, [true, false]),
    ] {
        let (mesh, from, to) = (platforms(rect(x, z, y)), at(3.0, 3.0), vec3(x[1], y, z[1]));
        let ways = [(from, to), (to, from)].map(|(from, to)| mesh.way(from, to, Some(&ANY)));
        assert_eq!(
            ways.each_ref().map(|way| way.is_whole),
            expected,
            "{x:?} {z:?} {y}"
        );
        assert!(!ways[0].is_whole || links_in(&ways[0].points) == [FOUND_LINK]);
        assert!(!mesh.way(from, to, None).is_whole);
    }
}

#[test]
fn only_jumps_that_the_check_allows_are_taken() {
    let mesh = platforms(rect([9.0, 15.0], [0.0, 6.0], 0.0));
    let way = |check| mesh.way(at(3.0, 1.0), at(12.0, 1.0), Some(&Check(check)));
    assert!(way(|from| Some(from.z > 4.0)).points[1].0.z > 4.0);
    for (way, is_tentative) in [(way(|_| Some(false)), false), (way(|_| None), true)] {
        assert_eq!((way.is_whole, way.is_tentative), (false, is_tentative));
        assert_eq!(way.points.last(), Some(&(at(6.0, 1.0), None)));
    }
}

#[test]
fn a_pit_is_jumped_only_where_that_saves_a_walk() {
    let mesh = mesh_of(vec![
        region(&[rect([0.0, 6.0], [0.0, 30.0], 0.0)]),
        region(&[rect([6.0, 8.0], [28.0, 30.0], 0.0)]),
        region(&[rect([8.0, 14.0], [0.0, 30.0], 0.0)]),
    ]);
    let jumps = |z| links_in(&mesh.way(at(3.0, z), at(11.0, z), Some(&ANY)).points).len();
    assert_eq!([jumps(3.0), jumps(27.0)], [1, 0]);
}
