//! The planner against a search that tries every list of actions on a real copy of the values.

use std::rc::Rc;

use wits_core::brain::expression::{Effect, Expression, Reader, Usage, Value};
use wits_core::brain::planner::{Action, Domain, Obstacle, Outcome, Search, Situation};

use crate::game::{Game, parse, reader};

struct Problem {
    goal: Expression,
    actions: Vec<(Option<Expression>, Effect, Expression)>,
}

impl Problem {
    /// Each action is its condition, its effect and its cost.
    fn new<T: AsRef<str>>(goal: &str, actions: &[[T; 3]]) -> Self {
        let action = |[condition, effect, cost]: &[T; 3]| {
            (
                Expression::parse(condition.as_ref(), Usage::Task).unwrap(),
                Effect::parse(effect.as_ref()).unwrap().unwrap(),
                parse(cost.as_ref(), Usage::Task),
            )
        };
        Self {
            goal: parse(goal, Usage::Task),
            actions: actions.iter().map(action).collect(),
        }
    }

    fn domain(&self) -> Rc<Domain> {
        let actions = self.actions.iter().map(|(condition, effect, cost)| Action {
            condition: condition.as_ref(),
            cost: Some(cost),
            effect: Some(effect),
        });
        Rc::new(Domain::new(&self.goal, &actions.collect::<Vec<_>>()))
    }

    fn situation(&self, values: &[(&str, Value)]) -> Situation {
        Situation::read(&self.domain(), &mut reader(values), |_| true)
    }

    /// It stops after every few actions, as it would between ticks.
    fn solve(&self, values: &[(&str, Value)], max_states: usize) -> (Outcome, usize) {
        let mut search = Search::new(self.domain(), self.situation(values), max_states);
        let outcome = std::iter::repeat_with(|| search.run(&mut 7))
            .flatten()
            .next();
        (outcome.unwrap(), search.state_count())
    }

    /// The game after an action and its cost, if it can run.
    fn after(&self, game: &mut Reader<Game>, action: usize) -> Option<(Reader<Game>, f64)> {
        let (condition, effect, cost) = &self.actions[action];
        let cost = cost.number(game).filter(|it| *it < f64::INFINITY)?;
        condition.as_ref().is_none_or(|it| it.holds(game)).then(|| {
            let mut next = reader(&[]);
            next.source.values = game.source.values.clone();
            next.apply(effect);
            (next, cost.max(0.0))
        })
    }

    fn cheapest(&self, game: &mut Reader<Game>, depth: usize) -> f64 {
        if self.goal.holds(game) {
            return 0.0;
        }
        let costs = (0..self.actions.len())
            .filter(|_| depth > 0)
            .filter_map(|action| {
                let (mut next, cost) = self.after(game, action)?;
                Some(cost + self.cheapest(&mut next, depth - 1))
            });
        costs.fold(f64::INFINITY, f64::min)
    }
}

#[rustfmt::skip]
const NEEDS: [&str; 20] = [
    "a", "b", "not a", "not b", "a == false", "x >= 2", "x > 3", "x < 1", "x <= -1", "y == 2", "y != 0",
    "y >= 1", "x + y >= 3", "(a or y > 1)", "x >= limit", "at == 'mine'", "agent.health > 30",
    "agent.health > x * 20", "unset", "x",
];
#[rustfmt::skip]
const CHANGES: [&str; 18] = [
    "a = true", "a = false", "b = true", "b = not b", "x += 1", "x += 2", "x -= 1", "y += 1", "y -= 2",
    "x = 0", "y = x", "x *= 2", "x += y", "at = 'mine'", "at = 'home'", "z += 1", "x = null", "x = true",
];
const COSTS: [&str; 9] = [
    "1",
    "1",
    "2",
    "0.5",
    "3",
    "0",
    "1 + 4 * (not b)",
    "limit",
    "y",
];

#[test]
fn a_plan_works_and_no_short_list_of_actions_is_cheaper() {
    let (mut random, mut planned) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..2500 {
        let mut some = |from: &[&str], counts: std::ops::Range<usize>, joint: &str| {
            let parts = (0..random.usize(counts)).map(|_| from[random.usize(..from.len())]);
            parts.collect::<Vec<_>>().join(joint)
        };
        let goal = some(&NEEDS, 1..4, " and ");
        let action = |_| {
            let need = some(&NEEDS, 0..2, " and ");
            [need, some(&CHANGES, 1..3, "; "), some(&COSTS, 1..2, "")]
        };
        let actions: Vec<_> = (0..5).map(action).collect();
        let problem = Problem::new(&goal, &actions);
        let mut values = vec![("limit", Value::Int(2)), ("y", Value::Int(0))];
        values.extend(random.bool().then(|| ("x", Value::Int(random.i64(-1..3)))));
        values.extend(random.bool().then(|| ("a", Value::Bool(random.bool()))));
        let (case, best) = (
            (&goal, &actions, &values),
            problem.cheapest(&mut reader(&values), 4),
        );
        match problem.solve(&values, 500).0 {
            Outcome::Plan(plan) => {
                let (mut game, mut total) = (reader(&values), 0.0);
                for &action in &plan {
                    let (next, cost) = problem.after(&mut game, action).expect("it can run");
                    (game, total) = (next, total + cost);
                }
                assert!(problem.goal.holds(&mut game), "{case:?}");
                assert!(total <= best + 1e-3, "{case:?} costs {total}, not {best}");
                assert!(problem.situation(&values).allows(&problem.domain(), &plan));
                planned += usize::from(plan.len() > 1);
            }
            Outcome::NoPlan => assert_eq!(best, f64::INFINITY, "{case:?}"),
            // Free steps can lead on for ever before any other is tried.
            Outcome::TooManyStates(_) => assert!(
                best > 2.0
                    || actions
                        .iter()
                        .any(|it| ["0", "y", "0.5"].contains(&&*it[2])),
                "{case:?}"
            ),
        }
    }
    assert!(
        planned > 200,
        "only {planned} problems needed several steps"
    );
}

#[test]
fn an_action_may_come_twice() {
    let actions = [
        ["gold < 5", "gold += 5", "1"],
        ["gold >= 5", "gold -= 5; sword = true", "1"],
    ];
    let problem = Problem::new("sword and gold >= 5", &actions);
    let values = [("gold", Value::Int(0))];
    assert_eq!(problem.solve(&values, 99).0, Outcome::Plan(vec![0, 1, 0]));
    assert!(
        !problem
            .situation(&values)
            .allows(&problem.domain(), &[1, 0])
    );
}

#[test]
fn large_counters_and_irrelevant_actions_cost_few_states() {
    let actions = ["noise += 1", "wood += 1", "stone += 2", "gold += 1"].map(|it| ["", it, "1"]);
    let problem = Problem::new("wood >= 100 and stone >= 100 and gold >= 100", &actions);
    let zeros = ["wood", "stone", "gold"].map(|key| (key, Value::Int(0)));
    for values in [&zeros[..], &[]] {
        let (outcome, states) = problem.solve(values, 10_000);
        assert!(matches!(outcome, Outcome::Plan(plan) if plan.len() == 250));
        assert!(states < 1000, "{states}");
    }
}

#[test]
fn an_endless_counter_ends_at_the_bound() {
    let problem = Problem::new("x == 0.5", &[["", "x += 1", "1"]]);
    assert_eq!(problem.solve(&[], 1000).0, Outcome::TooManyStates(1000));
}

#[test]
fn obstacles_name_what_no_action_provides() {
    let actions = [
        ["has_axe", "wood += 1", "1"],
        ["distance(shop) < 1", "has_axe = true", "1"],
        ["", "wood -= 1; tired = true", "1"],
    ];
    let problem = Problem::new("wood >= 2 and not tired", &actions);
    let values = [("wood", Value::Int(0)), ("tired", Value::Bool(true))];
    let unprovided = |need: &str, action| Obstacle::Unprovided {
        need: need.into(),
        action,
    };
    assert_eq!(
        problem.domain().obstacles(&problem.situation(&values)),
        [
            unprovided("not tired", None),
            unprovided("distance(shop) < 1", Some(1))
        ]
    );
}

#[test]
fn a_change_that_turns_no_condition_leaves_the_same_plans() {
    let problem = Problem::new("done", &[["range < 2", "done = true", "range"]]);
    let at = |range| problem.situation(&[("range", Value::Float(range))]);
    assert!(at(9.0).has_same_plans(&at(5.0)) && at(1.0).has_same_plans(&at(1.5)));
    assert!(!at(9.0).has_same_plans(&at(1.0)));
}
