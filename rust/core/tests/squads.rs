//! The formations of squads, and who gets which place.

use fastrand::Rng;
use glam::{Vec2, vec2};
use wits_core::tactics::squad::{Formation, assign};

fn scatter(rng: &mut Rng, count: usize, corner: Vec2, size: f32) -> Vec<Vec2> {
    Vec::from_iter((0..count).map(|_| corner + vec2(rng.f32(), rng.f32()) * size))
}

/// The reference tries every way of giving out the places.
fn least_sum(members: &[Vec2], places: &[Vec2]) -> f32 {
    let Some((first, others)) = members.split_first() else {
        return 0.0;
    };
    let with_place = |index: usize| {
        let mut left = places.to_vec();
        first.distance_squared(left.swap_remove(index)) + least_sum(others, &left)
    };
    (0..places.len()).map(with_place).fold(f32::MAX, f32::min)
}

fn is_permutation(choices: &[usize]) -> bool {
    (0..choices.len()).all(|place| choices.contains(&place))
}

#[test]
fn places_are_given_by_the_least_sum_of_squared_distances() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let count = rng.usize(1..=7);
        let members = scatter(rng, count, Vec2::ZERO, 10.0);
        let places = scatter(rng, count, vec2(12.0, -3.0), 4.0);
        let choices = assign(&members, &places);
        let pairs = members.iter().zip(&choices);
        let sum: f32 = pairs.map(|(at, to)| at.distance_squared(places[*to])).sum();
        assert!(is_permutation(&choices), "seed {seed}");
        assert!(sum <= least_sum(&members, &places) + 0.01, "seed {seed}");
    }
}

#[test]
fn no_two_of_a_large_squad_would_gain_by_a_swap() {
    let members = scatter(&mut Rng::with_seed(1), 300, Vec2::ZERO, 40.0);
    for formation in [Formation::Box, Formation::Line, Formation::Ring] {
        let places = formation.offsets(members.len(), 1.5);
        let choices = assign(&members, &places);
        assert!(is_permutation(&choices));
        for (a, b) in (0..300).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let apart = places[choices[a]] - places[choices[b]];
            assert!((members[a] - members[b]).dot(apart) > -0.1, "{formation:?}");
        }
    }
}

#[test]
fn members_on_one_spot_each_get_a_place() {
    let spot = [Vec2::ONE; 20];
    assert!(is_permutation(&assign(&spot, &spot)));
    assert!(is_permutation(&assign(
        &spot,
        &Formation::Box.offsets(20, 1.0)
    )));
}

#[test]
fn every_formation_is_centred_and_keeps_its_spacing() {
    use Formation::*;
    for formation in [Box, Line, Wedge, Column, Ring] {
        for count in 1..40 {
            let places = formation.offsets(count, 2.0);
            assert_eq!(places.len(), count);
            assert!(places.iter().sum::<Vec2>().length() < 0.01);
            for (index, place) in places.iter().enumerate() {
                let is_apart = |other: &Vec2| other.distance(*place) > 1.999;
                assert!(
                    places[..index].iter().all(is_apart),
                    "{formation:?} of {count}"
                );
            }
        }
    }
}
