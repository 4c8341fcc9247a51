//! Generated levels, against a visibility graph that knows only their blocked cells.

use glam::{DVec2, IVec2, Quat, ivec2};

use super::*;

const SIDE: i32 = 14;

struct Level(Vec<bool>);

impl Level {
    fn random(random: &mut fastrand::Rng) -> Self {
        let share = random.f32() * 0.4;
        Self((0..SIDE * SIDE).map(|_| random.f32() >= share).collect())
    }

    fn is_open(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0
            && cell.max_element() < SIDE
            && self.0[(cell.y * SIDE + cell.x) as usize]
    }

    fn cells(&self, are_open: bool) -> impl Iterator<Item = IVec2> {
        let all = (-1..=SIDE).flat_map(|y| (-1..=SIDE).map(move |x| ivec2(x, y)));
        all.filter(move |cell| self.is_open(*cell) == are_open)
    }

    /// Each wall is grown a little, which shuts the gaps between those that touch.
    fn sees(walls: &[IVec2], from: DVec2, to: DVec2, growth: f64) -> bool {
        walls.iter().all(|cell| {
            let [low, high] =
                [-growth, 1.0 + growth].map(|it| (cell.as_dvec2() + it - from) / (to - from));
            low.min(high).max_element().max(0.0) > low.max(high).min_element().min(1.0)
        })
    }

    /// The length of the shortest way from the first of `places` to each.
    fn distances(&self, places: &[DVec2]) -> Vec<f64> {
        let (walls, mut points) = (Vec::from_iter(self.cells(false)), places.to_vec());
        for cell in &walls {
            for way in [ivec2(1, 1), ivec2(1, -1), ivec2(-1, 1), ivec2(-1, -1)] {
                let around = [way, way.with_x(0), way.with_y(0)];
                if around.iter().all(|it| self.is_open(cell + it)) {
                    points.push(cell.as_dvec2() + 0.5 + way.as_dvec2() * (0.5 + 2e-7));
                }
            }
        }
        let (mut best, mut open) = (
            vec![f64::INFINITY; points.len()],
            Vec::from_iter(0..points.len()),
        );
        best[0] = 0.0;
        while !open.is_empty() {
            open.sort_by(|a, b| best[*b].total_cmp(&best[*a]));
            let from = open.pop().unwrap();
            for &to in &open {
                let length = best[from] + points[from].distance(points[to]);
                if length < best[to] && Self::sees(&walls, points[from], points[to], 1e-7) {
                    best[to] = length;
                }
            }
        }
        best.truncate(places.len());
        best
    }

    fn tiles(&self, _: &mut fastrand::Rng) -> Vec<Region> {
        let tile = region(&[rect([0.0, 1.0], [0.0, 1.0], 0.0)]);
        let place = |cell: IVec2| Region {
            transform: Affine3A::from_translation(at(cell.x as f32, cell.y as f32)),
            ..tile.clone()
        };
        self.cells(true).map(place).collect()
    }

    /// They wind both ways.
    fn triangles(&self, random: &mut fastrand::Rng) -> Vec<Region> {
        let mut triangles = Vec::new();
        for cell in self.cells(true).map(|cell| cell.as_vec2()) {
            let mut square = rect([cell.x, cell.x + 1.0], [cell.y, cell.y + 1.0], 0.0);
            square.rotate_left(random.usize(..4));
            triangles.extend([[0, 1, 2], [0, 3, 2]].map(|it| it.map(|it| square[it]).to_vec()));
        }
        random.shuffle(&mut triangles);
        vec![region(&triangles)]
    }

    /// Each run of a row is a region, so few of their edges match.
    fn strips(&self, _: &mut fastrand::Rng) -> Vec<Region> {
        let cells = Vec::from_iter(self.cells(true).map(|cell| cell.as_vec2()));
        let runs = cells.chunk_by(|a, b| a.y == b.y && a.x + 1.0 == b.x);
        let strip = |run: &[glam::Vec2]| {
            rect(
                [run[0].x, run[0].x + run.len() as f32],
                [run[0].y, run[0].y + 1.0],
                0.0,
            )
        };
        runs.map(|run| region(&[strip(run)])).collect()
    }
}

fn compare(cut: fn(&Level, &mut fastrand::Rng) -> Vec<Region>) {
    let seeds = std::env::var("WITS_SEEDS").map_or(60, |it| it.parse().unwrap());
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let level = Level::random(&mut random);
        let (scale, turn, origin) = match seed % 3 {
            0 => (1.0, 0.0, Vec3::ZERO),
            1 => (16.0, 0.0, at(-3000.0, 9000.0)),
            _ => (2.5, random.f32() * 6.0, vec3(40.0, 7.0, -90.0)),
        };
        let pose = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            Quat::from_rotation_y(turn),
            origin,
        );
        let mut regions = cut(&level, &mut random);
        (regions.iter_mut()).for_each(|it| it.transform = pose * it.transform);
        let (mesh, cells) = (mesh_of(regions), Vec::from_iter(level.cells(true)));
        // The centres of cells line up with many corners, and the lower left of one may be a vertex.
        let mut place = |index: usize| {
            let cell = cells[random.usize(..cells.len())];
            let is_inner = [ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)]
                .iter()
                .all(|it| level.is_open(cell - it));
            cell.as_dvec2()
                + match (index + seed as usize / 3) % 3 {
                    0 if is_inner => DVec2::ZERO,
                    1 => DVec2::new(random.f64(), random.f64()) * 0.98 + 0.01,
                    _ => DVec2::splat(0.5),
                }
        };
        let places = Vec::from_iter((0..24).map(&mut place));
        let points = Vec::from_iter(
            places
                .iter()
                .map(|it| pose.transform_point3(at(it.x as f32, it.y as f32))),
        );
        let (walls, limit) = (Vec::from_iter(level.cells(false)), 9.3);
        let all_at_once = mesh.distances(points[0], &points, limit * scale);
        // Another limit makes another flood, which has to go on from place to place.
        let one_by_one =
            |point: &Vec3| mesh.distances(points[0], &[*point], limit * scale * 1.0001)[0];
        let one_by_one = Vec::from_iter(points.iter().map(one_by_one));
        for (index, expected) in level.distances(&places).into_iter().enumerate().skip(1) {
            let expected = if places[0] == places[index] {
                0.0
            } else {
                expected as f32
            };
            let agrees = |found: Option<f32>, most: f32| match found {
                Some(found) => (found / scale - expected).abs() < 0.01,
                None => expected > most,
            };
            let way = mesh.way(points[0], points[index], None);
            let found = way.is_whole.then(|| length_of(&way.points));
            let trip = format!(
                "seed {seed}, {} to {}: {expected}",
                places[0], places[index]
            );
            assert!(agrees(found, f32::MAX), "{trip}, not {way:?}");
            assert!(
                agrees(all_at_once[index], limit - 0.01),
                "{trip}, not {:?}",
                all_at_once[index]
            );
            assert!(
                agrees(one_by_one[index], limit - 0.01),
                "{trip}, not {one_by_one:?}"
            );
            let back = |point: Vec3| pose.inverse().transform_point3(point).as_dvec3();
            for leg in way.points.windows(2).filter(|leg| leg[0] != leg[1]) {
                let [a, b] = [leg[0].0, leg[1].0]
                    .map(back)
                    .map(|it| DVec2::new(it.x, it.z));
                assert!(Level::sees(&walls, a, b, -0.01), "{trip}: through a wall");
            }
            let is_clear = mesh.is_clear(points[0], points[index]);
            let [surely, maybe] =
                [0.01, -0.01].map(|it| Level::sees(&walls, places[0], places[index], it));
            assert!(
                expected == 0.0 || is_clear == surely || is_clear == maybe,
                "{trip}: clear is {is_clear}"
            );
        }
    }
}

#[test]
fn ways_on_tiles_are_the_shortest() {
    compare(Level::tiles);
}

#[test]
fn ways_on_triangles_are_the_shortest() {
    compare(Level::triangles);
}

#[test]
fn ways_across_seams_are_the_shortest() {
    compare(Level::strips);
}

#[test]
fn polygons_of_random_vertices_give_finite_ways() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let vertex = |random: &mut fastrand::Rng| match random.u8(..40) {
            0 => Vec3::NAN,
            1 => Vec3::splat(1e30),
            _ => vec3(
                random.u8(..4).into(),
                random.u8(..2).into(),
                random.u8(..4).into(),
            ),
        };
        let polygon = |random: &mut fastrand::Rng| {
            Vec::from_iter((0..random.u8(..7)).map(|_| vertex(random)))
        };
        let regions = (0..3).map(|cost| Region {
            costs: Costs::new(cost.max(1) as f32, 0.0),
            ..region(&Vec::from_iter((0..12).map(|_| polygon(&mut random))))
        });
        let mesh = mesh_of(regions.collect());
        for _ in 0..10 {
            let [from, to] = [0; 2].map(|_| at(random.f32(), random.f32()) * 4.0);
            let way = mesh.way(from, to, None).points;
            assert!(way.len() >= 2 && way.iter().all(|point| point.0.is_finite()));
        }
    }
}
