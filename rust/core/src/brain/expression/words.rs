//! Tells the words of a text apart, for colouring, completion and renaming in the editor.

use std::ops::Range;

use super::lexer::{Lexer, Token};
use super::{MAX_LENGTH, Usage, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WordKind {
    /// One of the machine's values.
    Value,
    Property,
    Function,
    /// The path given to `in_state`, without its quotes.
    State,
    Keyword,
    Number,
    Text,
    Symbol,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// In characters.
    pub range: Range<usize>,
    pub kind: WordKind,
}

impl WordKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Property => "property",
            Self::Function => "function",
            Self::State => "state",
            Self::Keyword => "keyword",
            Self::Number => "number",
            Self::Text => "text",
            Self::Symbol => "symbol",
        }
    }
}

/// It also splits a text that is half typed or has mistakes.
pub fn split(text: &str, usage: Usage) -> Vec<Word> {
    let text: Vec<char> = text.chars().take(MAX_LENGTH).collect();
    let tokens = tokens(&text);
    let token = |nth: Option<usize>| tokens.get(nth?)?.1.as_ref();
    let word = |(nth, (range, own)): (usize, &(Range<usize>, Option<Token>))| {
        let before = |steps| token(nth.checked_sub(steps));
        let mut range = range.clone();
        let kind = match own {
            Some(Token::Name(_)) if before(1) == Some(&Token::Dot) => WordKind::Property,
            Some(Token::Name(_)) if token(Some(nth + 1)) == Some(&Token::Open) => {
                WordKind::Function
            }
            Some(Token::Name(name)) => match name.as_str() {
                "agent" | "INF" => WordKind::Keyword,
                "it" if usage == Usage::Query => WordKind::Keyword,
                _ => WordKind::Value,
            },
            _ if !matches!(text[range.start], '"' | '\'') => match own {
                Some(Token::Literal(Value::Int(_) | Value::Float(_))) => WordKind::Number,
                _ if text[range.start].is_alphabetic() => WordKind::Keyword,
                _ => WordKind::Symbol,
            },
            _ if before(1) == Some(&Token::Open)
                && matches!(before(2), Some(Token::Name(name)) if name == "in_state") =>
            {
                range = range.start + 1..range.end - usize::from(own.is_some());
                WordKind::State
            }
            _ => WordKind::Text,
        };
        Word { range, kind }
    };
    tokens.iter().enumerate().map(word).collect()
}

/// What the lexer refuses has no token.
fn tokens(text: &[char]) -> Vec<(Range<usize>, Option<Token>)> {
    let (mut found, mut lexer) = (Vec::new(), Lexer::new(text));
    loop {
        match lexer.read() {
            Ok((_, Token::End)) => return found,
            Ok((start, token)) => found.push((start..lexer.at(), Some(token))),
            Err((start, _)) => {
                lexer.skip_past(start);
                found.push((start..lexer.at(), None));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Expression;
    use super::*;

    fn named(text: &str, usage: Usage, kind: WordKind) -> Vec<String> {
        let characters: Vec<char> = text.chars().collect();
        let words = split(text, usage).into_iter().filter(|it| it.kind == kind);
        words
            .map(|it| characters[it.range].iter().collect())
            .collect()
    }

    #[test]
    fn one_name_is_a_value_a_property_a_function_or_a_state_by_its_place() {
        let text = "é < walk(walk.walk) and in_state('walk') and it != \"walk\"";
        let of = |kind| named(text, Usage::Query, kind);
        assert_eq!(of(WordKind::Value), ["é", "walk"]);
        assert_eq!(of(WordKind::Property), ["walk"]);
        assert_eq!(of(WordKind::Function), ["walk", "in_state"]);
        assert_eq!(of(WordKind::State), ["walk"]);
        assert_eq!(of(WordKind::Text), ["\"walk\""]);
        assert_eq!(of(WordKind::Keyword), ["and", "and", "it"]);
    }

    #[test]
    fn a_half_typed_text_is_split_too() {
        let text = "$a ^ 1x or in_state(\"Le";
        assert_eq!(named(text, Usage::Task, WordKind::Value), ["a"]);
        assert_eq!(named(text, Usage::Task, WordKind::State), ["Le"]);
        assert_eq!(named("in_state(\"", Usage::Task, WordKind::State), [""]);
    }

    #[test]
    fn the_values_are_the_keys_that_the_parser_finds() {
        let parts = [
            "a", "b ", "it ", "agent ", ".", " + ", " and ", "abs(", ")", "'", "\\", "1", "-", "$",
        ];
        let (mut random, mut sound) = (fastrand::Rng::with_seed(7), 0);
        for _ in 0..20_000 {
            let count = random.usize(1..7);
            let text: String = (0..count).filter_map(|_| random.choice(parts)).collect();
            let values = named(&text, Usage::Query, WordKind::Value);
            if let Ok(Some(parsed)) = Expression::parse(&text, Usage::Query) {
                let keys: Vec<_> = parsed.keys().iter().map(|it| it.name()).collect();
                assert!(values.iter().all(|it| keys.contains(&&**it)), "{text}");
                assert!(
                    keys.iter().all(|it| values.contains(&it.to_string())),
                    "{text}"
                );
                sound += 1;
            }
        }
        assert!(sound > 1000, "{sound}");
    }
}
