//! The collision of a level, in upright strips, so that an edit replaces only a few of them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use glam::Vec2;

use super::convex::Convex;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Material {
    Solid,
    /// It holds only what comes from above, and lets go of what has sunk in by `margin`.
    OneWay {
        margin: f32,
    },
    /// Nothing holds a body there, but it must keep out, as of spikes.
    Forbidden,
}

/// A convex part of the level.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub(super) shape: Convex,
    pub(super) material: Material,
    pub(super) layers: u32,
}

impl Piece {
    /// The hull of `corners`, on these physics layers.
    pub fn new(
        corners: impl IntoIterator<Item = Vec2>,
        material: Material,
        layers: u32,
    ) -> Option<Self> {
        let shape = Convex::around(corners)?;
        Some(Self {
            shape,
            material,
            layers,
        })
    }

    /// Where it begins and ends.
    pub fn sides(&self) -> (f32, f32) {
        (self.shape.left(), self.shape.right())
    }

    pub fn shifted(&self, by: Vec2) -> Self {
        let mut piece = self.clone();
        let Convex { top, bottom } = &mut piece.shape;
        top.iter_mut().chain(bottom).for_each(|at| *at += by);
        piece
    }

    /// Takes in a piece that lies right under it, if the two are one box. Most of a level is such.
    fn absorb(&mut self, below: &Self) -> bool {
        let is_level = |chain: &[Vec2]| matches!(chain, [a, b] if a.y == b.y);
        let fits = self.shape.bottom == below.shape.top
            && is_level(&below.shape.top)
            && (self.material, self.layers) == (below.material, below.layers)
            && self.material == Material::Solid;
        if fits {
            self.shape.bottom.clone_from(&below.shape.bottom);
        }
        fits
    }
}

/// One ladder tile, or several above each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ladder {
    pub x: f32,
    pub top: f32,
    pub bottom: f32,
    /// The size of one of its tiles.
    pub tile: Vec2,
}

/// What lies between two upright lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Strip {
    left: f32,
    right: f32,
    pieces: Vec<Piece>,
    ladders: Vec<Ladder>,
}

impl Strip {
    /// Keeps the part of `piece` that is in the strip. Pieces that come from the top down merge.
    pub fn add(&mut self, piece: &Piece) {
        let Some(shape) = piece.shape.between(self.left, self.right) else {
            return;
        };
        let piece = Piece { shape, ..*piece };
        if !self.pieces.last_mut().is_some_and(|it| it.absorb(&piece)) {
            self.pieces.push(piece);
        }
    }

    pub fn add_ladder(&mut self, ladder: Ladder) {
        if (self.left..self.right).contains(&ladder.x) {
            self.ladders.push(ladder);
        }
    }

    fn join_ladders(&mut self) {
        (self.ladders).sort_by(|a, b| a.x.total_cmp(&b.x).then(a.top.total_cmp(&b.top)));
        self.ladders.dedup_by(|below, above| {
            let slack = above.tile * 0.01;
            let joins = below.x - above.x <= slack.x
                && (above.top..=above.bottom + slack.y).contains(&below.top);
            if joins {
                above.bottom = above.bottom.max(below.bottom);
            }
            joins
        });
    }
}

/// A clone shares its strips.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    strip_width: f32,
    strips: BTreeMap<i32, Rc<Strip>>,
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl Terrain {
    pub fn new(strip_width: f32) -> Self {
        Self {
            strip_width,
            strips: BTreeMap::new(),
        }
    }

    /// The numbers of the strips between two places.
    pub fn strips_between(&self, left: f32, right: f32) -> RangeInclusive<i32> {
        let [first, last] = [left, right].map(|x| (x / self.strip_width).floor() as i32);
        first..=last
    }

    /// Where a row of strips begins and ends.
    pub fn sides_of(&self, numbers: &RangeInclusive<i32>) -> (f32, f32) {
        let (first, last) = (*numbers.start() as f32, *numbers.end() as f32);
        (first * self.strip_width, (last + 1.0) * self.strip_width)
    }

    /// Adds a piece to the strips that it has.
    pub fn add(&mut self, piece: &Piece) {
        let (left, right) = piece.sides();
        for (_, strip) in self.strips.range_mut(self.strips_between(left, right)) {
            Rc::make_mut(strip).add(piece);
        }
    }

    /// An empty strip, to fill and to give to [`Self::set_strip`]. It ends where the level does.
    pub fn blank_strip(&self, number: i32, (left, right): (f32, f32)) -> Strip {
        Strip {
            left: (number as f32 * self.strip_width).max(left),
            right: ((number as f32 + 1.0) * self.strip_width).min(right),
            pieces: Vec::new(),
            ladders: Vec::new(),
        }
    }

    pub fn set_strip(&mut self, number: i32, mut strip: Strip) {
        strip.join_ladders();
        if strip.pieces.is_empty() && strip.ladders.is_empty() {
            self.strips.remove(&number);
        } else {
            self.strips.insert(number, Rc::new(strip));
        }
    }

    /// The left of its first strip and the right of its last.
    pub(super) fn sides(&self) -> (f32, f32) {
        let mut strips = self.strips.values();
        let first = strips.next();
        let ends = first.zip(strips.next_back().or(first));
        ends.map_or((0.0, 0.0), |(first, last)| (first.left, last.right))
    }

    pub(super) fn pieces_between(&self, left: f32, right: f32) -> impl Iterator<Item = &Piece> {
        let strips = self.strips.range(self.strips_between(left, right));
        let pieces = strips.flat_map(|(_, strip)| &strip.pieces);
        pieces.filter(move |it| it.shape.right() >= left && it.shape.left() <= right)
    }

    pub(super) fn ladders(&self) -> impl Iterator<Item = &Ladder> {
        self.strips.values().flat_map(|strip| &strip.ladders)
    }

    /// Whether anything between two places is otherwise in `old`.
    pub(super) fn differs_between(&self, old: &Self, left: f32, right: f32) -> bool {
        let numbers = self.strips_between(left, right);
        let mut before = old.strips.range(numbers.clone());
        let mut is_kept = |(number, new): (&i32, &Rc<Strip>)| {
            (before.next())
                .is_some_and(|(at, old)| at == number && (Rc::ptr_eq(old, new) || old == new))
        };
        let is_same = self.strips.range(numbers).all(&mut is_kept) && before.next().is_none();
        !is_same || self.strip_width != old.strip_width
    }
}
