//! Where one body's feet cannot be, as spans in narrow columns.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec2;

use super::convex::{Convex, Cursor};
use super::terrain::{Material, Piece, Terrain};
use super::walker::{Outline, SKIN};

const COLUMNS_PER_BODY: f32 = 16.0;
/// A level that would have more gets wider ones.
const MOST_COLUMNS: f32 = (1 << 20) as f32;
/// Columns are made, and kept after an edit, in groups of this many.
const GROUP: i32 = 256;
pub(super) const NO_FLOOR: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SpanKind {
    Solid,
    /// It ends where the platform lets go of the body.
    OneWay,
    Forbidden,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub top: f32,
    pub bottom: f32,
    /// Of its top. It is positive where that goes down to the right.
    pub slope: f32,
    pub kind: SpanKind,
    /// The floor that its top belongs to.
    pub floor: u32,
}

/// A box that holds what an edit has changed.
#[derive(Clone, Copy)]
pub(super) struct Changed {
    pub low: Vec2,
    pub high: Vec2,
}

pub(super) struct Columns {
    /// Column `n` lies at `n * width`.
    pub width: f32,
    pub numbers: Range<i32>,
    /// Where each column's spans begin. They are in the order of their tops.
    starts: Vec<u32>,
    pub spans: Vec<Span>,
}

impl Columns {
    /// With the columns of an `old` terrain, it keeps what it can, and tells what has changed.
    pub fn new(
        terrain: &Terrain,
        outline: &Outline,
        old: Option<(&Terrain, &Self)>,
    ) -> (Self, Option<Vec<Changed>>) {
        let ((left, right), reach) = (terrain.sides(), outline.reach.right());
        let width = (outline.size.x / COLUMNS_PER_BODY).max(right.max(-left) / MOST_COLUMNS);
        let group_at = |x: f32| (x / width / GROUP as f32).floor() as i32;
        let groups = group_at(left - reach)..group_at(right + reach) + 1;
        let mut columns = Self {
            width,
            numbers: groups.start * GROUP..groups.end * GROUP,
            starts: vec![0],
            spans: Vec::new(),
        };
        let old = old.filter(|(_, old)| old.width == width && old.numbers == columns.numbers);
        let (mut painter, mut changes) = (Painter::default(), Vec::new());
        for numbers in groups.map(|group| group * GROUP..(group + 1) * GROUP) {
            let left = columns.x_of(numbers.start) - reach;
            let right = columns.x_of(numbers.end) + reach;
            match old {
                Some((before, old)) if !terrain.differs_between(before, left, right) => {
                    numbers.for_each(|number| columns.push(old.column(number)));
                }
                _ => {
                    let pieces = terrain.pieces_between(left, right);
                    painter.paint(pieces, outline, numbers.clone(), &mut columns);
                    changes.extend(old.and_then(|(_, old)| columns.changed_from(old, numbers)));
                }
            }
        }
        (columns, old.map(|_| changes))
    }

    #[inline]
    pub fn x_of(&self, number: i32) -> f32 {
        number as f32 * self.width
    }

    #[inline]
    pub fn nearest(&self, x: f32) -> i32 {
        floor_of(x / self.width + 0.5)
    }

    /// Where a column's spans are in [`Self::spans`].
    #[inline]
    pub fn range(&self, number: i32) -> Range<usize> {
        if !self.numbers.contains(&number) {
            return 0..0;
        }
        let index = (number - self.numbers.start) as usize;
        self.starts[index] as usize..self.starts[index + 1] as usize
    }

    #[inline]
    pub fn column(&self, number: i32) -> &[Span] {
        &self.spans[self.range(number)]
    }

    /// The spans of a column that reach between two heights, from the lowest up.
    #[inline]
    pub fn between(&self, number: i32, upper: f32, lower: f32) -> impl Iterator<Item = &Span> {
        let spans = self.column(number);
        let above = spans[..spans.partition_point(|it| it.top <= lower)].iter();
        above.rev().take_while(move |it| it.bottom >= upper)
    }

    fn push(&mut self, spans: &[Span]) {
        self.spans.extend_from_slice(spans);
        self.starts.push(self.spans.len() as u32);
    }

    fn changed_from(&self, old: &Self, numbers: Range<i32>) -> Option<Changed> {
        let mut changed = None::<Changed>;
        for number in numbers {
            let (new, old) = (self.column(number), old.column(number));
            let key = |it: &Span| (it.top, it.bottom, it.kind);
            if new.iter().map(key).eq(old.iter().map(key)) {
                continue;
            }
            let lacks = |spans: &[Span], span: &Span| !spans.iter().any(|it| key(it) == key(span));
            let added = new.iter().filter(|it| lacks(old, it));
            for span in added.chain(old.iter().filter(|it| lacks(new, it))) {
                let [low, high] = [span.top, span.bottom].map(|y| Vec2::new(self.x_of(number), y));
                let all = changed.get_or_insert(Changed { low, high });
                (all.low, all.high) = (all.low.min(low), all.high.max(high));
            }
        }
        changed
    }
}

/// `f32::floor` is a call into the C library on the baseline x86-64.
#[inline]
pub(super) fn floor_of(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(whole as f32 > value))
}

/// Turns pieces into the spans of one group of columns.
#[derive(Default)]
struct Painter {
    /// Each column's spans before they are merged. A one-way span's `floor` names its platform.
    raw: Vec<Vec<Span>>,
    grown: Convex,
    merged: Vec<Span>,
}

impl Painter {
    fn paint<'a>(
        &mut self,
        pieces: impl Iterator<Item = &'a Piece>,
        outline: &Outline,
        numbers: Range<i32>,
        columns: &mut Columns,
    ) {
        self.raw.resize_with(numbers.len(), Vec::new);
        let mut pieces = Vec::from_iter(pieces.filter(|it| it.layers & outline.mask != 0));
        pieces.sort_by(|a, b| a.shape.left().total_cmp(&b.shape.left()));
        // One-way pieces whose tops meet are one platform.
        let mut platforms = HashMap::new();
        for (index, piece) in pieces.into_iter().enumerate() {
            let mut platform = NO_FLOOR;
            if let Material::OneWay { .. } = piece.material {
                let top = &piece.shape.top;
                let [left, right] = [top[0], top[top.len() - 1]].map(|at| at.round().as_ivec2());
                platform = platforms.get(&left).copied().unwrap_or(index as u32);
                platforms.insert(right, platform);
            }
            self.add(piece, platform, outline, &numbers, columns);
        }
        for raw in &mut self.raw {
            raw.sort_unstable_by(|a, b| a.top.total_cmp(&b.top));
            merge(raw, outline, &mut self.merged);
            columns.push(&self.merged);
            raw.clear();
        }
    }

    fn add(
        &mut self,
        piece: &Piece,
        platform: u32,
        outline: &Outline,
        numbers: &Range<i32>,
        columns: &Columns,
    ) {
        self.grown.set_to_sum(&piece.shape, &outline.reach);
        let first = (self.grown.left() / columns.width).ceil() as i32;
        let last = floor_of(self.grown.right() / columns.width);
        let (mut tops, mut bottoms) = (
            Cursor::new(&self.grown.top),
            Cursor::new(&self.grown.bottom),
        );
        for number in first.max(numbers.start)..=last.min(numbers.end - 1) {
            let x = columns.x_of(number);
            let ((top, slope), (bottom, _)) = (tops.at(x), bottoms.at(x));
            let (top, bottom, kind) = match piece.material {
                Material::Solid => (top, bottom, SpanKind::Solid),
                Material::OneWay { margin } => {
                    let depth = margin * slope.hypot(1.0).min(2.0) + outline.rounding + 1.0;
                    (top, top + depth, SpanKind::OneWay)
                }
                // It must cover a floor that is level with it.
                Material::Forbidden => (top - SKIN, bottom - SKIN * 2.0, SpanKind::Forbidden),
            };
            self.raw[(number - numbers.start) as usize].push(Span {
                top,
                bottom,
                slope,
                kind,
                floor: platform,
            });
        }
    }
}

/// Joins the spans that leave no room between them, and drops the one-way tops that are covered.
fn merge(sorted: &[Span], outline: &Outline, merged: &mut Vec<Span>) {
    const LEVEL: f32 = 0.01;
    merged.clear();
    let mut last_solid = None::<usize>;
    for span in sorted {
        let above = last_solid.filter(|at| span.top <= merged[*at].bottom + SKIN);
        if let Some(above) = above {
            if span.kind != SpanKind::OneWay {
                merged[above].bottom = merged[above].bottom.max(span.bottom);
            }
            continue;
        }
        if span.kind == SpanKind::OneWay {
            // The end of one piece of a platform lies under the top of the next.
            let hides = |it: &Span| {
                let depth = if it.floor == span.floor {
                    outline.size.x * 1.5
                } else {
                    LEVEL
                };
                it.kind == SpanKind::OneWay && span.top - it.top <= depth
            };
            if !merged.iter().rev().take(3).any(hides) {
                merged.push(*span);
            }
        } else {
            merged.pop_if(|it| it.kind == SpanKind::OneWay && span.top - it.top <= LEVEL);
            last_solid = Some(merged.len());
            merged.push(*span);
        }
    }
}
