//! A value in eight bytes, so that a state of the search is quick to copy, hash and compare.

use crate::brain::expression::Value;

/// The bits of a number, or else a NaN whose low bits say which other value it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word(pub u64);

const NAN: u64 = 0x7ff8_0000_0000_0000;
const FIRST_OTHER: u64 = NAN + 4;

impl Word {
    pub const NULL: Self = Self(NAN);
    pub const FALSE: Self = Self(NAN + 1);
    pub const TRUE: Self = Self(NAN + 2);

    /// `None` for a value that needs a place in [`Others`].
    #[inline]
    pub fn plain(value: &Value) -> Option<Self> {
        match value {
            Value::Null => Some(Self::NULL),
            Value::Bool(flag) => Some(if *flag { Self::TRUE } else { Self::FALSE }),
            // A float holds a whole number exactly only up to this size.
            Value::Int(whole) if whole.unsigned_abs() < 1 << 53 => Some(Self::of(*whole as f64)),
            Value::Float(number) if !number.is_nan() => Some(Self::of(*number)),
            _ => None,
        }
    }

    /// Adding 0 turns -0 into 0.
    #[inline]
    pub fn of(number: f64) -> Self {
        Self((number + 0.0).to_bits())
    }

    /// NaN when it is no number.
    #[inline]
    pub fn number(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// The texts, nodes and other values that words stand for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Others(Vec<Value>);

impl Others {
    /// An effect that calculates points makes new values without end. Only these are looked through.
    const COMPARED: usize = 256;

    #[inline]
    pub fn word(&mut self, value: &Value) -> Word {
        Word::plain(value).unwrap_or_else(|| {
            let known = self
                .0
                .iter()
                .take(Self::COMPARED)
                .position(|it| it == value);
            let at = known.unwrap_or_else(|| {
                self.0.push(value.clone());
                self.0.len() - 1
            });
            Word(FIRST_OTHER + at as u64)
        })
    }

    pub fn value(&self, word: Word) -> Value {
        match word {
            Word::NULL => Value::Null,
            Word::FALSE => Value::Bool(false),
            Word::TRUE => Value::Bool(true),
            _ if word.number().is_nan() => self.0[(word.0 - FIRST_OTHER) as usize].clone(),
            _ => Value::Float(word.number()),
        }
    }

    #[inline]
    pub fn is_truthy(&self, word: Word) -> bool {
        match word {
            Word::TRUE => true,
            Word::NULL | Word::FALSE => false,
            _ if !word.number().is_nan() => word.number() != 0.0,
            _ => self.0[(word.0 - FIRST_OTHER) as usize].is_truthy(),
        }
    }
}
