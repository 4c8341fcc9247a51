//! `WitsQuery`.

mod claims;
mod job;
mod run;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::prelude::*;
use wits_core::brain::expression::Expression;
use wits_core::brain::query::Query as Plan;

use super::budget::Budget;
use crate::brain::expression::{self, Usage, to_variant};
use crate::brain::names::Syntax;
use crate::brain::task::{Cx, Gate, Kind, Parsed, Step, Task, TaskClass};
use crate::scene::{Declaration, Result, check, rule};
use run::{Found, Progress};

#[derive(Default)]
pub struct Query {
    filter: RefCell<GString>,
    prefer: RefCell<GString>,
    key: RefCell<StringName>,
    around: RefCell<GString>,
    radius: Cell<f64>,
    spacing: Cell<f64>,
    group: RefCell<StringName>,
    share_nodes: Cell<bool>,
    search_interval: Cell<f64>,
    compiled: RefCell<Option<Rc<Compiled>>>,
    progress: Cell<Progress>,
    budget: Budget,
}

struct Compiled {
    plan: Plan,
    around: Option<Rc<Expression>>,
    all: Vec<Rc<Expression>>,
}

impl TaskClass for Query {
    const NAME: &str = "WitsQuery";
    const HAS_GATE: bool = true;

    fn declare(class: &mut Declaration<Task>) {
        class.keywords("EQS, environment query, flank, hide");
        class.describe(
            "A task that finds the best place to stand, or the best node of a group, and stores it \
             in the machine's value [member key].\n\
             Each candidate is called `it` in [member filter] and [member prefer]. To hide, use \
             the filter `not sees(target, it)` and prefer `-walk(it)`. It fails when no candidate \
             is left. Two agents do not pick the same place.",
        );

        class.help("A condition that a candidate must meet. Leave it empty to allow all.");
        class.setting(
            "filter",
            |it| &it.kind::<Self>().filter,
            Syntax::QUERY.rule(),
        );

        class.help(
            "A candidate's score. The highest wins, and one whose score is null or infinite is \
             dropped. When it is empty, the candidate nearest to the agent wins.",
        );
        class.setting(
            "prefer",
            |it| &it.kind::<Self>().prefer,
            Syntax::QUERY.rule(),
        );

        class.help("The machine's value that gets the best candidate.");
        class.setting("key", |it| &it.kind::<Self>().key, rule::name("spot"));

        class.group("Candidates", "");
        class
            .help("An expression for the node or the point to look around. Empty means the agent.");
        class.setting(
            "around",
            |it| &it.kind::<Self>().around,
            Syntax::TASK.rule(),
        );

        class.help(
            "How far from [member around] a candidate may be. At 0 it is 320 pixels or 10 metres \
             for places, and any distance for a [member group].",
        );
        let length = || rule::number(0.0, 0.0..=check::LARGEST).slider("0,1000,0.01,or_greater");
        class.setting("radius", |it| &it.kind::<Self>().radius, length());

        class.help(
            "The distance between two places that it tries. At 0 it is an eighth of the radius.",
        );
        class.setting("spacing", |it| &it.kind::<Self>().spacing, length());

        class.help("When it is set, the candidates are the nodes of this group, and not places.");
        class.setting("group", |it| &it.kind::<Self>().group, rule::name(""));

        class.help(
            "Whether several agents may pick the same node of the [member group]. Turn it off \
             when the nodes are places, such as sniper posts.",
        );
        class.setting(
            "share_nodes",
            |it| &it.kind::<Self>().share_nodes,
            rule::flag(true),
        );

        class.help("The least seconds between two searches that only check whether it can run.");
        let interval = rule::seconds(0.5, 5.0);
        class.setting(
            "search_interval",
            |it| &it.kind::<Self>().search_interval,
            interval,
        );

        class.help(
            "The best candidate at this moment, or null. Other agents then leave that place alone. \
             It writes no value, and also works while the query is not active.",
        );
        class.method("find()", |it: &Task| -> Result<Variant> {
            let best = it.with_cx(|cx| it.kind::<Self>().find(cx, false))??;
            let best = best.first().inspect(|it| it.make());
            Ok(best
                .map(|it| to_variant(&it.place.value()))
                .unwrap_or_default())
        });

        class.help("Every candidate that passes, the best first. It keeps none from other agents.");
        class.method("find_all()", |it: &Task| -> Result<VarArray> {
            let all = it.with_cx(|cx| it.kind::<Self>().find(cx, true))??;
            Ok(all.iter().map(|it| to_variant(&it.place.value())).collect())
        });
    }
}

impl Kind for Query {
    fn gate(&self, cx: &Cx) -> Gate {
        match self.seek(cx, false) {
            Found::Best(_) => Gate::Open,
            Found::Nothing => Gate::Shut,
            Found::NotYet => Gate::Pending,
        }
    }

    fn start(&self, cx: &Cx) -> Step {
        self.update(cx)
    }

    fn update(&self, cx: &Cx) -> Step {
        match self.seek(cx, true) {
            Found::Best(best) => {
                best.make();
                let key = GString::from(&*self.key.borrow());
                if !key.is_empty() {
                    (cx.runtime).assign(&key.to_variant(), &to_variant(&best.place.value()));
                }
                Step::Succeeded
            }
            Found::Nothing => Step::Failed,
            Found::NotYet => Step::Running,
        }
    }

    fn reset(&self) {
        self.progress.take();
    }

    fn expressions(&self) -> Vec<(String, Parsed)> {
        let texts = [
            ("filter", &self.filter, Usage::Query),
            ("prefer", &self.prefer, Usage::Query),
            ("around", &self.around, Usage::Task),
        ];
        let parse =
            |text: &RefCell<GString>, usage| expression::parse(&text.borrow().to_string(), usage);
        texts
            .map(|(name, text, usage)| (name.into(), parse(text, usage)))
            .into()
    }

    fn on_changed(&self, task: &Task, name: &str) {
        self.progress.take();
        if matches!(name, "filter" | "prefer" | "around") {
            self.compiled.take();
            task.mark_stale();
        }
    }

    fn warnings(&self, _: &Task) -> Vec<String> {
        let (radius, spacing) = (self.radius.get() as f32, self.spacing.get() as f32);
        let is_for_places = self.group.borrow().is_empty() && radius > 0.0 && spacing > 0.0;
        let area = is_for_places.then_some(super::area::Area {
            centre: glam::Vec3::ZERO,
            radius,
            spacing,
        });
        let mut warnings = Vec::from_iter(area.and_then(|it| it.points().err()));
        if self.key.borrow().is_empty() {
            warnings.push("Key is empty, so what it finds is not stored. Name a value.".into());
        }
        warnings
    }
}

impl Query {
    fn compiled(&self) -> Result<Rc<Compiled>> {
        if let Some(known) = self.compiled.borrow().clone() {
            return Ok(known);
        }
        let parsed = self.expressions().into_iter();
        let parsed = parsed.map(|(name, it)| it.map_err(|mistake| format!("{name}, {mistake}")));
        let parsed = parsed.collect::<Result<Vec<_>>>()?;
        let nearest = || expression::parse("-distance(it)", Usage::Query).ok()?;
        let prefer = parsed[1]
            .clone()
            .or_else(nearest)
            .ok_or("prefer is empty.")?;
        let compiled = Rc::new(Compiled {
            plan: Plan::new(parsed[0].as_deref(), &prefer),
            around: parsed[2].clone(),
            all: parsed.into_iter().flatten().collect(),
        });
        self.compiled.replace(Some(compiled.clone()));
        Ok(compiled)
    }
}
