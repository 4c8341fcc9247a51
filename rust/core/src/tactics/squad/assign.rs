//! Giving each member a place, so that the sum of the squared distances is least.
//!
//! With squares, no two walks cross at the same time, and nobody has to pass the whole line. The
//! method is that of shortest augmenting paths. It is written here because the crates for it need a
//! matrix, which takes longer to fill than this takes to finish for a squad that is in formation.

use glam::Vec2;

const NOBODY: usize = usize::MAX;

/// For each of `members`, the index of its place. There must be as many places as members.
pub fn assign(members: &[Vec2], places: &[Vec2]) -> Vec<usize> {
    let (members, places) = (normalized(members), normalized(places));
    let count = members.len();
    let (xs, ys): (Vec<_>, Vec<_>) = places.iter().map(|it| (it.x, it.y)).unzip();
    let (mut place_of, mut holder) = (vec![NOBODY; count], vec![NOBODY; count]);
    let mut prices = vec![0.0; count];
    let (mut costs, mut came_from) = (vec![0.0; count], vec![0u32; count]);
    let (mut open_prices, mut closed) = (prices.clone(), Vec::new());
    for newcomer in 0..count {
        costs.fill(f32::INFINITY);
        // A closed place gets an infinite price, which keeps branches out of the inner loop.
        open_prices.copy_from_slice(&prices);
        let (mut member, mut base) = (newcomer, 0.0);
        let (mut place, total) = loop {
            let at = members[member];
            let columns = xs.iter().zip(&ys).zip(&open_prices);
            for (((x, y), price), (cost, from)) in columns.zip(costs.iter_mut().zip(&mut came_from))
            {
                let offer = base + (at.x - x) * (at.x - x) + (at.y - y) * (at.y - y) + price;
                *from = if offer < *cost { member as u32 } else { *from };
                *cost = if offer < *cost { offer } else { *cost };
            }
            let (place, cost) = least(&costs);
            if holder[place] == NOBODY {
                break (place, cost);
            }
            closed.push((place, cost));
            (costs[place], open_prices[place]) = (f32::INFINITY, f32::INFINITY);
            member = holder[place];
            base = cost - members[member].distance_squared(places[place]) - prices[place];
        };
        for (place, cost) in closed.drain(..) {
            prices[place] += total - cost;
        }
        while place != NOBODY {
            holder[place] = came_from[place] as usize;
            place = std::mem::replace(&mut place_of[holder[place]], place);
        }
    }
    place_of
}

/// Moving or scaling either set changes no answer. When they overlap, most get their first choice.
fn normalized(points: &[Vec2]) -> Vec<Vec2> {
    let count = points.len() as f32;
    let middle = points.iter().sum::<Vec2>() / count;
    let spread = points.iter().map(|it| it.distance_squared(middle));
    let size = (spread.sum::<f32>() / count).sqrt().max(1e-6);
    points.iter().map(|it| (*it - middle) / size).collect()
}

/// Eight running minimums let the compiler use vector instructions.
fn least(costs: &[f32]) -> (usize, f32) {
    let lesser = |a: f32, b: f32| if b < a { b } else { a };
    let (chunks, rest) = costs.as_chunks::<8>();
    let lanes = chunks.iter().fold([f32::INFINITY; 8], |lanes, chunk| {
        std::array::from_fn(|lane| lesser(lanes[lane], chunk[lane]))
    });
    let least = lanes
        .iter()
        .chain(rest)
        .copied()
        .fold(f32::INFINITY, lesser);
    (costs.iter().position(|it| *it == least).unwrap_or(0), least)
}
