//! Giving each member a place, so that the sum of the squared distances is least.
//!
//! With squares, no two walks cross at the same time, and nobody has to pass the whole line. The
//! method is that of shortest augmenting paths. It is written here because the crates for it need a
//! matrix, which takes longer to fill than this takes to finish for a squad that is in formation.

use std::array::from_fn;

use glam::Vec2;

const NOBODY: usize = usize::MAX;
/// This many places are worked on at once, which lets the compiler use vector instructions.
const LANES: usize = 8;

type Lanes = [f32; LANES];

/// A member whose offers a search has taken in.
struct Bidder {
    member: usize,
    /// What each of its offers costs, beside the place's price and the walk.
    base: f32,
    /// The place that it holds, and the cost at which the search got there.
    from: Option<(usize, f32)>,
}

/// For each of `members`, the index of its place. There must be as many places as members.
pub fn assign(members: &[Vec2], places: &[Vec2]) -> Vec<usize> {
    let (members, places) = (normalized(members), normalized(places));
    let count = members.len();
    // Of a squared distance, only the product of both ends depends on who goes where.
    let xs = in_lanes(places.iter().map(|it| it.x), 0.0);
    let ys = in_lanes(places.iter().map(|it| it.y), 0.0);
    let halved_squares = places.iter().map(|it| it.length_squared() / 2.0);
    let mut prices = in_lanes(halved_squares, f32::INFINITY);
    let (mut costs, mut open_prices) = (prices.clone(), prices.clone());
    let (mut place_of, mut holder) = (vec![NOBODY; count], vec![NOBODY; count]);
    let mut bidders = Vec::new();
    for newcomer in 0..count {
        costs.fill([f32::INFINITY; LANES]);
        // A closed place gets an infinite price, which keeps branches out of the inner loop.
        open_prices.copy_from_slice(&prices);
        let (mut member, mut base, mut from) = (newcomer, 0.0, None);
        bidders.clear();
        let (mut place, total) = loop {
            bidders.push(Bidder { member, base, from });
            let (place, cost) = offer(members[member], base, [&xs, &ys, &open_prices], &mut costs);
            if holder[place] == NOBODY {
                break (place, cost);
            }
            costs.as_flattened_mut()[place] = f32::INFINITY;
            open_prices.as_flattened_mut()[place] = f32::INFINITY;
            (member, from) = (holder[place], Some((place, cost)));
            base = cost + members[member].dot(places[place]) - prices.as_flattened()[place];
        };
        for (place, cost) in bidders.iter().filter_map(|it| it.from) {
            prices.as_flattened_mut()[place] += total - cost;
        }
        // Each place of the path goes to whoever had made the best offer for it by then.
        let mut earlier = &bidders[..];
        while place != NOBODY {
            let bid =
                |nth: usize| earlier[nth].base - members[earlier[nth].member].dot(places[place]);
            let best = (0..earlier.len()).min_by(|a, b| bid(*a).total_cmp(&bid(*b)));
            let best = best.unwrap_or(0);
            holder[place] = earlier[best].member;
            place = std::mem::replace(&mut place_of[holder[place]], place);
            earlier = &earlier[..best];
        }
    }
    place_of
}

fn in_lanes(values: impl Iterator<Item = f32>, padding: f32) -> Vec<Lanes> {
    let mut values = Vec::from_iter(values);
    values.resize(values.len().next_multiple_of(LANES), padding);
    values.as_chunks().0.to_vec()
}

/// Lowers the costs to what the member `at` offers, and returns the cheapest place with its cost.
fn offer(
    at: Vec2,
    base: f32,
    [xs, ys, prices]: [&[Lanes]; 3],
    costs: &mut [Lanes],
) -> (usize, f32) {
    let lesser = |a: f32, b: f32| if b < a { b } else { a };
    let mut least = [f32::INFINITY; LANES];
    for (((x, y), price), cost) in xs.iter().zip(ys).zip(prices).zip(&mut *costs) {
        *cost = from_fn(|n| lesser(cost[n], base + price[n] - at.x * x[n] - at.y * y[n]));
        least = from_fn(|n| lesser(least[n], cost[n]));
    }
    let lane = (1..LANES).fold(0, |best, n| if least[n] < least[best] { n } else { best });
    let row = costs.iter().position(|it| it[lane] == least[lane]);
    (row.unwrap_or(0) * LANES + lane, least[lane])
}

/// Moving or scaling either set changes no answer. When they overlap, most get their first choice.
fn normalized(points: &[Vec2]) -> Vec<Vec2> {
    let count = points.len() as f32;
    let middle = points.iter().sum::<Vec2>() / count;
    let spread = points.iter().map(|it| it.distance_squared(middle));
    let size = (spread.sum::<f32>() / count).sqrt().max(1e-6);
    points.iter().map(|it| (*it - middle) / size).collect()
}
