//! Queries against scoring every candidate, and the order of a sweep.

use glam::Vec3;
use wits_core::brain::expression::{Reader, Scope, Usage, Value};
use wits_core::brain::query::{Candidates, Coverage, Query, Ranking, Sweep, places_around};

use crate::game::{Game, parse, reader};

const COUNT: usize = 300;

/// Candidates in a jumbled order, or else with the nearest first.
struct Numbers {
    reader: Reader<Game>,
    is_sorted: bool,
    prepared: usize,
}

impl Numbers {
    fn new(is_sorted: bool) -> Self {
        Self {
            reader: reader(&[]),
            is_sorted,
            prepared: 0,
        }
    }
}

impl Candidates for Numbers {
    fn prepare(&mut self, nth: usize) -> bool {
        self.prepared += 1;
        nth % 11 != 5
    }

    fn scope(&mut self, nth: usize) -> &mut impl Scope {
        let it = if self.is_sorted {
            nth
        } else {
            nth * 37 % COUNT
        };
        self.reader.set_candidate(Value::Int(it as i64));
        &mut self.reader
    }

    fn scope_from(&mut self, nth: usize) -> Option<&mut impl Scope> {
        self.is_sorted.then(|| self.scope(nth))
    }

    fn is_free(&mut self, nth: usize) -> bool {
        nth % 17 != 3
    }

    fn begin_batch(&mut self, _: &[usize]) {}

    fn is_reachable(&mut self, nth: usize) -> bool {
        !nth.is_multiple_of(13)
    }
}

fn rank(
    filter: &str,
    prefer: &str,
    wants_all: bool,
    is_sorted: bool,
) -> (Vec<(usize, f64)>, Numbers) {
    let query = Query::new(
        Some(&parse(filter, Usage::Query)),
        &parse(prefer, Usage::Query),
    );
    let (mut ranking, mut numbers) = (Ranking::new(COUNT, wants_all), Numbers::new(is_sorted));
    while !ranking.run(&query, &mut numbers, &mut 150) {}
    (ranking.scores, numbers)
}

fn formula(random: &mut fastrand::Rng, depth: usize) -> String {
    let leaves = [
        "walk(it)",
        "sees(it)",
        "it",
        "ramp(walk(it), 90, 5)",
        "3",
        "-2",
        "0",
        "it % 4",
    ];
    if depth == 0 {
        return leaves[random.usize(..leaves.len())].into();
    }
    let forms = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / B)",
        "min(A, B)",
        "max(A, B)",
        "(A < B)",
        "-A",
    ];
    let (form, left) = (forms[random.usize(..forms.len())], random.usize(..depth));
    (form.replace('A', &formula(random, left))).replace('B', &formula(random, depth - 1))
}

#[test]
fn the_ranking_is_that_of_scoring_every_candidate() {
    let mut random = fastrand::Rng::with_seed(1);
    for turn in 0..800 {
        let filter = [
            "true",
            "walk(it) < 200 and not sees(it) and it > 9",
            "it < 0",
        ][turn % 5 % 3];
        let prefer = formula(&mut random, turn % 4);
        let [test, score] = [filter, &prefer].map(|it| parse(it, Usage::Query));
        let is_sorted = random.bool();
        let mut numbers = Numbers::new(is_sorted);
        let judge = |nth| {
            let counts = numbers.prepare(nth) && numbers.is_free(nth) && numbers.is_reachable(nth);
            let scope = numbers.scope(nth);
            let score = score.number(scope).filter(|it| it.is_finite())?;
            (counts && test.holds(scope)).then_some((nth, score))
        };
        let mut expected: Vec<_> = (0..COUNT).filter_map(judge).collect();
        expected.sort_by(|a, b| b.1.partial_cmp(&a.1).unwrap());
        assert_eq!(
            rank(filter, &prefer, true, is_sorted).0,
            expected,
            "{prefer}"
        );
        assert_eq!(
            rank(filter, &prefer, false, is_sorted).0.first(),
            expected.first(),
            "{prefer}"
        );
    }
}

#[test]
fn cheap_tests_and_bounds_spare_most_rays_and_walks() {
    let questions = |filter, prefer, wants_all| {
        rank(filter, prefer, wants_all, false)
            .1
            .reader
            .source
            .questions
    };
    assert!(questions("sees(it) and it < 10", "it", true) <= 10);
    assert!(questions("not sees(it)", "-walk(it)", false) < 20);
}

#[test]
fn far_candidates_are_not_looked_at_when_nearer_is_better() {
    let prepared = |prefer| rank("not sees(it)", prefer, false, true).1.prepared;
    assert!(prepared("-walk(it)") <= 16);
    assert!(prepared("5 * sees(it) - walk(it) / 2") <= 32);
    assert_eq!(prepared("walk(it)"), COUNT);
}

#[test]
fn places_fill_the_circle_once() {
    let places = places_around(Vec3::ONE, 8.5, 1.0).unwrap();
    let mut cells: Vec<_> = places.iter().map(|it| it.as_ivec3().to_array()).collect();
    cells.sort_unstable();
    cells.dedup();
    assert_eq!((places.len(), cells.len()), (225, 225));
    assert!(places.iter().all(|it| it.distance(Vec3::ONE) <= 8.5));
    assert!(places.is_sorted_by_key(|it| it.distance_squared(Vec3::ONE)));
    assert_eq!(places_around(Vec3::ONE, 1e9, 1e-9), None);
}

#[test]
fn searchers_go_to_the_origin_then_along_the_heading_and_split_up() {
    let spots = places_around(Vec3::ZERO, 10.0, 2.0).unwrap();
    let spots = spots.into_iter().map(|it| (it, it.length())).collect();
    let coverage = Coverage {
        origin: Vec3::ZERO,
        heading: Vec3::X,
        unseen: spots,
        is_origin_visited: false,
    };
    let mut sweep = Sweep::new(coverage, 10.0);
    let straight = |spots: &[Vec3]| spots.iter().map(|it| Some(it.length())).collect();
    assert_eq!(sweep.choose(1, Vec3::ZERO, straight), Some(Vec3::ZERO));
    sweep.finish_goal(1);
    sweep.look(|spot| spot.length() < 5.0);
    let [first, second] = [1, 2].map(|it| sweep.choose(it, Vec3::ZERO, straight).unwrap());
    assert_eq!(first, Vec3::X * 6.0);
    assert!(first.distance(second) > 7.0, "{second}");
    sweep.look(|_| true);
    assert_eq!(sweep.choose(1, Vec3::ZERO, straight), None);
}
