//! When a query searches, and how long its answer is good for.

use wits_core::brain::expression::Source;

use super::claims::Claim;
use super::job::Job;
use super::{Compiled, Query};
use crate::actions::area::{Area, agent_place, place_in};
use crate::actions::watch;
use crate::brain::expression::{Place, Reader, Value};
use crate::brain::task::Cx;
use crate::scene::{Result, check};

#[derive(Default)]
pub enum Progress {
    #[default]
    None,
    Searching(Box<Job>, Begun),
    Ended(Option<Claim>, Begun),
}

pub struct Begun {
    /// The machine's clock at the search's latest turn.
    clock: f64,
    /// The values of the keys that its expressions read.
    keys: Vec<Value>,
}

pub enum Found {
    Best(Claim),
    Nothing,
    NotYet,
}

impl Query {
    /// A whole search within the call.
    pub(super) fn find(&self, cx: &Cx, wants_all: bool) -> Result<Vec<Claim>> {
        let (compiled, mut reader) = (self.compiled()?, cx.reader());
        let Some(mut job) = self.begin(cx, &compiled, &mut reader, wants_all)? else {
            return Ok(Vec::new());
        };
        let mut budget = usize::MAX;
        job.run(&compiled.plan, &mut reader, &mut budget);
        show(cx, &job, &compiled);
        Ok(job.results().collect())
    }

    /// Goes on for one tick's budget. An answer that `is_used` must still fit the machine's values.
    pub(super) fn seek(&self, cx: &Cx, is_used: bool) -> Found {
        // A mistake in a text was reported at the start.
        let Ok(compiled) = self.compiled() else {
            return Found::Nothing;
        };
        let mut reader = cx.reader();
        let is_recent = |begun: &Begun| !cx.has_come(begun.clock + self.search_interval.get());
        let (mut job, mut begun) = match self.progress.take() {
            Progress::Ended(best, begun)
                if (is_recent(&begun) || begun.clock == cx.clock())
                    && (!is_used || self.is_good(best, &begun, &compiled, &mut reader)) =>
            {
                return self.keep(best, begun);
            }
            mut progress if !self.budget.has_turn(cx.clock()) => {
                if let Progress::Searching(_, begun) = &mut progress {
                    begun.clock = cx.clock();
                }
                self.progress.set(progress);
                return Found::NotYet;
            }
            // A search that was left half done for a while would mix two moments.
            Progress::Searching(job, begun)
                if cx.clock() <= begun.clock + self.longest_pause(cx) =>
            {
                (job, begun)
            }
            _ => {
                let begun = Begun {
                    clock: cx.clock(),
                    keys: keys_of(&compiled, &mut reader),
                };
                match self.begin(cx, &compiled, &mut reader, false) {
                    Ok(Some(job)) => (Box::new(job), begun),
                    Ok(None) => return Found::Nothing,
                    Err(mistake) => {
                        cx.fail(mistake);
                        return self.keep(None, begun);
                    }
                }
            }
        };
        let is_old = std::mem::replace(&mut begun.clock, cx.clock()) != cx.clock();
        let run = |budget: &mut usize| job.run(&compiled.plan, &mut reader, budget);
        if !self.budget.spend_turn(run) {
            self.progress.set(Progress::Searching(job, begun));
            return Found::NotYet;
        }
        show(cx, &job, &compiled);
        let best = job.results().next();
        match best {
            Some(best) if is_old && !self.is_free(&best) => Found::NotYet,
            _ => self.keep(best, begun),
        }
    }

    fn longest_pause(&self, cx: &Cx) -> f64 {
        0.5 + cx.runtime.machine.interval() * 2.0
    }

    fn keep(&self, best: Option<Claim>, begun: Begun) -> Found {
        self.progress.set(Progress::Ended(best, begun));
        best.map_or(Found::Nothing, Found::Best)
    }

    fn is_good(
        &self,
        best: Option<Claim>,
        begun: &Begun,
        compiled: &Compiled,
        reader: &mut Reader,
    ) -> bool {
        best.is_none_or(|best| self.is_free(&best)) && keys_of(compiled, reader) == begun.keys
    }

    /// Whether it is still there, and no other agent has taken it meanwhile.
    fn is_free(&self, pick: &Claim) -> bool {
        let node = pick.place.node;
        let is_shared = node.is_some() && self.share_nodes.get();
        node.is_none_or(|it| matches!(Place::of_node(it), Ok(Some(_))))
            && (is_shared || !pick.is_taken(&pick.rivals(0.0)))
    }

    /// `None` while there is nowhere to look: `around` is null, or the ground is not baked yet.
    fn begin(
        &self,
        cx: &Cx,
        compiled: &Compiled,
        reader: &mut Reader,
        wants_all: bool,
    ) -> Result<Option<Job>> {
        check::main_thread("a query")?;
        let around = compiled.around.as_ref().map(|it| reader.value(it));
        let Some((agent, (id, world))) =
            agent_place(cx)?.and_then(|it| Some((it, it.node.zip(it.world())?)))
        else {
            return Ok(None);
        };
        let around = around.map_or(Ok(Some(agent)), |it| place_in("around", &it, agent))?;
        let Some(around) = around else {
            return Ok(None);
        };
        let group = self.group.borrow().to_string();
        let mut own = Claim {
            agent: id,
            world,
            place: agent,
            radius: if agent.is_3d { 0.3 } else { 8.0 },
        };
        if !group.is_empty() {
            let radius = Some(self.radius.get() as f32).filter(|it| *it > 0.0);
            let radius = radius.unwrap_or(f32::INFINITY);
            let mut job = Job::of_group(own, &group, around.position, radius, wants_all);
            if !self.share_nodes.get() {
                job.avoid_claimed_nodes();
            }
            return Ok(Some(job));
        }
        let ground = reader.source.surroundings().ground(agent);
        let Some(ground) = ground.filter(|it| it.is_ready()) else {
            return Ok(None);
        };
        own.radius = ground.radius();
        let area = Area::new(ground, around, self.radius.get(), self.spacing.get());
        Ok(Some(Job::of_places(own, area, &area.points()?, wants_all)))
    }
}

fn keys_of(compiled: &Compiled, reader: &mut Reader) -> Vec<Value> {
    let keys = compiled.all.iter().flat_map(|it| it.keys());
    keys.map(|key| reader.source.key(key).unwrap_or_default())
        .collect()
}

/// A search judges only those who can win. To show the others too, a copy of it judges them all,
/// outside the budget, so that the search itself takes as many ticks as it does unwatched. No copy
/// is made when that could call a getter.
fn show(cx: &Cx, job: &Job, compiled: &Compiled) {
    watch::show(cx, job.agent(), || {
        let pick = job.ranking.scores.first().copied();
        let is_harmless = !compiled.all.iter().any(|it| it.may_run_scripts());
        if pick.is_none() || job.ranking.wants_all() || !is_harmless {
            return job.describe(pick);
        }
        let (mut copy, mut budget) = (job.for_all(), usize::MAX);
        copy.run(&compiled.plan, &mut cx.reader(), &mut budget);
        copy.describe(pick)
    });
}
