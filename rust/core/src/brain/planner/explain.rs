//! Why a goal has no plan.

use super::compile::{Domain, Needs};
use super::estimate::stride;
use super::situation::{Situation, Unusable};

/// Something that stands between a situation and its goal. Actions are given by their positions.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// No action makes `need` true. It is part of an action's condition, or else of the goal.
    Unprovided {
        need: String,
        action: Option<usize>,
    },
    NotReady(usize),
    /// Its cost is null or infinite.
    NoCost(usize),
}

impl Domain {
    /// Follows each false need back through the actions that would meet it. It finds nothing when
    /// every need has an action, and they only fail to fit together.
    pub fn obstacles(&self, situation: &Situation) -> Vec<Obstacle> {
        let mut found = Vec::new();
        let mut waiting: Vec<(&Needs, _)> = vec![(&self.goal, None)];
        let mut is_visited = vec![false; self.steps.len()];
        let unprovided = |need: String, action| Obstacle::Unprovided { need, action };
        if let Some(fact) = situation.false_fact {
            return vec![unprovided(self.goal.facts[fact as usize].to_string(), None)];
        }
        while let Some((needs, action)) = waiting.pop() {
            for (test, text) in needs.tests.iter().zip(&needs.texts) {
                if situation.passes(test, &situation.start) {
                    continue;
                }
                let steps = self.steps.iter().enumerate();
                let helpers = steps.filter(|(_, step)| stride(step, test, situation).is_some());
                let helpers: Vec<_> = helpers.collect();
                if helpers.iter().all(|(_, step)| Some(step.action) == action) {
                    found.push(unprovided(text.clone(), action));
                }
                for (at, step) in helpers {
                    if std::mem::replace(&mut is_visited[at], true) {
                        continue;
                    }
                    match situation.costs[at] {
                        Ok(_) => waiting.push((&step.needs, Some(step.action))),
                        Err(Unusable::NotReady) => found.push(Obstacle::NotReady(step.action)),
                        Err(Unusable::NoCost) => found.push(Obstacle::NoCost(step.action)),
                        Err(Unusable::FalseFact(fact)) => {
                            let need = step.needs.facts[fact as usize].to_string();
                            found.push(unprovided(need, Some(step.action)));
                        }
                    }
                }
            }
        }
        found
    }
}
