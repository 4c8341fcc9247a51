//! Expressions against the first release's conditions, against arithmetic in Rust, and fuzzed. The
//! modules test the planner and the queries, which are built on them.

mod game;
mod planning;
mod queries;
#[allow(dead_code, reason = "it is kept as it was released")]
mod released;

use game::{parse, reader};
use glam::Vec2;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use wits_core::brain::expression::{Effect, Expression, Usage, Value};

/// A bare text would be compiled again for each case.
fn pattern(regex: &str) -> BoxedStrategy<String> {
    prop::string::string_regex(regex).unwrap().boxed()
}

fn any_value() -> impl Strategy<Value = Value> {
    prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::Bool),
        prop::sample::select(vec![0, 1, -1, 2, i64::MAX, i64::MIN]).prop_map(Value::Int),
        prop::sample::select(vec![0.0, 1.0, -0.5, f64::NAN, f64::INFINITY]).prop_map(Value::Float),
        prop::sample::select(vec!["", "a", "b"]).prop_map(Value::text),
        (1..3_u64).prop_map(Value::Node),
        (0..2_u8).prop_map(|x| Value::Point2(Vec2::X * f32::from(x))),
    ]
}

fn as_released(value: &Value) -> released::Value<'static, Value> {
    match value {
        Value::Null => released::Value::Null,
        Value::Bool(it) => released::Value::Bool(*it),
        Value::Int(it) => released::Value::Int(*it),
        Value::Float(it) => released::Value::Float(*it),
        Value::Text(it) => released::Value::Text(it.to_string().into()),
        other => released::Value::Other {
            truthy: *other != Value::Point2(Vec2::ZERO),
            value: other.clone(),
        },
    }
}

/// Keys, among them the words that have a meaning of their own elsewhere in the language.
const KEYS: [&str; 7] = ["a", "agent", "it", "INF", "min", "distance", "é_1"];

fn released_condition() -> impl Strategy<Value = String> {
    let operand = "a|agent|it|INF|min|distance|é_1|true|false|null|-?[012]|-?\\.5|1e0|1_0|'a'|\"\"";
    pattern(operand).prop_recursive(4, 30, 2, |part| {
        let joint = pattern(" ?(==|!=|<|<=|>|>=|&&|\\|\\|) ?| and | or ");
        (part.clone(), joint, part, pattern("|not |!"), any::<bool>()).prop_map(
            |(a, joint, b, not, closed)| match closed {
                true => format!("{not}({a}{joint}{b})"),
                false => format!("{not}{a}{joint}{b}"),
            },
        )
    })
}

/// A calculation over `x` = 3 and `y` = -0.5, and its result in Rust.
fn calculation() -> impl Strategy<Value = (String, Option<f64>)> {
    let leaves = [
        ("x", 3.0),
        ("y", -0.5),
        ("2", 2.0),
        ("0", 0.0),
        ("agent.health", 40.0),
    ];
    let mut leaves = leaves
        .map(|(text, it)| (text.to_owned(), Some(it)))
        .to_vec();
    leaves.push(("unset".into(), None));
    prop::sample::select(leaves).prop_recursive(3, 20, 3, |part| {
        (0..8, part.clone(), part.clone(), part).prop_map(|(form, (a, x), (b, y), (c, z))| {
            let all = x.zip(y).zip(z).map(|((x, y), z)| (x, y, z));
            let with =
                |work: fn(f64, f64, f64) -> Option<f64>| all.and_then(|(x, y, z)| work(x, y, z));
            match form {
                0 => (
                    format!("({a} + {b} * {c})"),
                    with(|x, y, z| Some(x + y * z)),
                ),
                1 => (format!("({a} -{b}-{c})"), with(|x, y, z| Some(x - y - z))),
                2 => (
                    format!("({a} / {b} * {c})"),
                    with(|x, y, z| (y != 0.0).then(|| x / y * z)),
                ),
                3 => (
                    format!("(-{a} % {b} + {c})"),
                    with(|x, y, z| (y != 0.0).then(|| -x % y + z)),
                ),
                4 => (
                    format!("min({a}, {b}, {c})"),
                    with(|x, y, z| Some(x.min(y).min(z))),
                ),
                5 => (
                    format!("max({a}, abs({b} - {c}))"),
                    with(|x, y, z| Some(x.max((y - z).abs()))),
                ),
                6 => (
                    format!("clamp({a}, {b}, {c})"),
                    with(|x, y, z| Some(x.max(y).min(z))),
                ),
                _ => (
                    format!("ramp({a}, {b}, {c})"),
                    with(|x, y, z| match y == z {
                        true => Some(f64::from(x >= y)),
                        false => Some(((x - y) / (z - y)).clamp(0.0, 1.0)),
                    }),
                ),
            }
        })
    })
}

const SOUP: &str = "(\\PC|[-+*/%()<=!\"' .,;\n0-9ae]|and |not |agent|it|INF|min\\(|ramp\\(|sees\\(\
                    |in_state\\(|influence\\(|Vector2\\(|\\.x|\\+=|9223372036854775807){0,16}";

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn a_released_condition_keeps_its_meaning(
        text in prop_oneof![4 => released_condition(), 1 => pattern(SOUP)],
        values in prop::array::uniform7(any_value()),
    ) {
        if let Ok(Some(old)) = released::Condition::parse(&text) {
            let values: Vec<_> = KEYS.into_iter().zip(values).collect();
            let read = |name: usize| {
                let found = values.iter().find(|(key, _)| *key == old.names()[name]);
                found.map_or(released::Value::Null, |(_, it)| as_released(it))
            };
            let new = parse(&text, Usage::Transition);
            prop_assert_eq!(new.holds(&mut reader(&values)), old.holds(&read));
            prop_assert!(new.reads_only_keys());
        }
    }

    #[test]
    fn any_text_evaluates_or_has_a_mistake_inside_it(text in pattern(SOUP), value in any_value()) {
        let mut reader = reader(&[("a", value)]);
        let mut mistakes = Vec::new();
        for usage in [Usage::Transition, Usage::Task, Usage::Query] {
            match Expression::parse(&text, usage) {
                Ok(Some(it)) => {
                    prop_assert_eq!(it.holds(&mut reader), it.value(&mut reader).is_truthy());
                    prop_assert!(!it.score(&mut reader).is_nan());
                }
                other => mistakes.extend(other.err()),
            }
        }
        match Effect::parse(&format!("a {text}")) {
            Ok(effect) => effect.iter().for_each(|it| reader.apply(it)),
            Err(mistake) => prop_assert!(mistake.column <= text.chars().count() + 3),
        }
        for mistake in mistakes {
            let line = text.split('\n').nth(mistake.line - 1).unwrap();
            prop_assert!((1..=line.chars().count() + 1).contains(&mistake.column));
        }
    }

    #[test]
    fn a_calculation_gives_what_rust_gives((text, expected) in calculation()) {
        let mut reader = reader(&[("x", Value::Int(3)), ("y", Value::Float(-0.5))]);
        let parsed = parse(&text, Usage::Task);
        prop_assert_eq!(parsed.number(&mut reader), expected);
        let value = parsed.value(&mut reader);
        prop_assert_eq!((!value.is_null()).then(|| value.number()), expected);
    }
}

#[test]
fn names_properties_and_functions_have_their_values() {
    let mut reader = reader(&[("spot", Value::Point2(Vec2::ONE))]);
    for (text, expected) in [
        ("7 / 2", Value::Float(3.5)),
        ("7 % 2 + 1", Value::Int(2)),
        ("agent.velocity.y", Value::Float(-4.0)),
        ("agent.mana.x", Value::Null),
        (
            "spot * 2 + Vector2(1, 0)",
            Value::Point2(Vec2::new(3.0, 2.0)),
        ),
        ("in_state('Legs/Run') + in_state('Idle')", Value::Int(1)),
        ("distance(spot)", Value::Int(2)),
        ("distance(unset)", Value::Null),
        ("1e300 < INF", Value::Bool(true)),
    ] {
        assert_eq!(
            parse(text, Usage::Task).value(&mut reader),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_mistake_names_its_column_and_its_fix() {
    for (text, column, words) in [
        ("a +", 4, "should follow"),
        ("a = 1", 3, "Use =="),
        ("agent.die()", 10, "cannot call a method"),
        ("1 < distnce(a)", 5, "Did you mean distance()?"),
        ("quit()", 5, "cannot call quit()"),
        ("a and clamp(a, 1)", 7, "clamp(x, low, high)"),
        ("distance('target')", 10, "without quotes"),
        ("in_state(Run)", 10, "in quotes"),
        ("2 * (a + 1", 5, "never closed"),
        (&"(".repeat(999), 33, "nested"),
        (&"-".repeat(999), 33, "nested"),
        (&"a+".repeat(9999), 4097, "at most"),
    ] {
        let mistake = Expression::parse(text, Usage::Task).unwrap_err();
        assert_eq!(mistake.column, column, "{text}");
        assert!(mistake.cause.contains(words), "{mistake}");
    }
}

#[test]
fn the_longest_sum_needs_no_deep_stack() {
    let sum = parse(&("a+".repeat(2047) + "a"), Usage::Task);
    assert_eq!(sum.score(&mut reader(&[("a", Value::Int(1))])), 2048.0);
}

#[test]
fn an_effect_writes_in_order_and_counts_an_unset_key_as_zero() {
    let mut reader = reader(&[]);
    let effect = Effect::parse("wood += 2; planks = wood * 3\r\narmed = true;");
    reader.apply(&effect.unwrap().unwrap());
    assert!(parse("wood == 2 and planks == 6 and armed", Usage::Task).holds(&mut reader));
}

#[test]
fn the_world_is_asked_once_unless_the_candidate_changes_the_question() {
    let mut reader = reader(&[("target", Value::Node(1))]);
    let score = parse(
        "distance(target) + distance(target) + walk(it)",
        Usage::Query,
    );
    for candidate in 2..5 {
        reader.set_candidate(Value::Node(candidate));
        assert_eq!(score.score(&mut reader), 6.0);
    }
    assert_eq!(reader.source.questions, 4);
}
