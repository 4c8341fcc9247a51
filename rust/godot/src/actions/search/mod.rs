//! `WitsSearch`.

mod party;
mod saved;
mod searcher;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;

use super::area::{Area, agent_place, place_in};
use crate::brain::expression::{self, Expression, Place, Usage, Value};
use crate::brain::names::Syntax;
use crate::brain::task::{Cx, Kind, Parsed, Step, Task, TaskClass};
use crate::movement::mover_of;
use crate::nav;
use crate::scene::{Declaration, Result, check, rule};
pub use party::unseen_around;
use saved::Saved;
use searcher::{Pace, Searcher};

const NO_MOVER: &str = "its agent has no mover. Add a WitsMover2D or a WitsMover3D to the agent.";
/// How long it waits for a grid or a navmesh to be baked, in seconds.
const LONGEST_BAKE: f64 = 5.0;

#[derive(Default)]
pub struct Search {
    around: RefCell<GString>,
    heading: RefCell<GString>,
    radius: Cell<f64>,
    spacing: Cell<f64>,
    wait_time: Cell<f64>,
    speed_scale: Cell<f64>,
    /// `around` and `heading`.
    parsed: RefCell<Option<[Option<Rc<Expression>>; 2]>>,
    started_at: Cell<f64>,
    searcher: RefCell<Option<Rc<Searcher>>>,
    /// What a load has brought, until the ground is there to go on with it.
    loaded: RefCell<Option<Box<Saved>>>,
}

impl TaskClass for Search {
    const NAME: &str = "WitsSearch";

    fn declare(class: &mut Declaration<Task>) {
        class.describe(
            "A task that looks for a lost target: it walks to the last known position, and then \
             sweeps the ground around that, first the way that the target was heading.\n\
             Agents who search the same place split up, and skip ground that any of them has \
             seen. It succeeds when all the ground has been seen, and fails when \
             [member around] is null. Let a higher task take over when the target is found.",
        );

        class.help(
            "An expression for the point or the node to search around. A sight sensor writes \
             `last_known_position`. When it moves by a third of the radius, the search starts over.",
        );
        let around = Syntax::TASK.rule().default("last_known_position".into());
        class.setting("around", |it| &it.kind::<Self>().around, around);

        class.help(
            "An expression for the direction to search first, as a vector. When it is empty or \
             null, that is the way in which the agent's sight sensor last saw the target move, or \
             else the way from the agent to the place.",
        );
        class.setting(
            "heading",
            |it| &it.kind::<Self>().heading,
            Syntax::TASK.rule(),
        );

        class.help("How far from that place it searches. At 0 it is 320 pixels or 10 metres.");
        let length = || rule::number(0.0, 0.0..=check::LARGEST).slider("0,1000,0.01,or_greater");
        class.setting("radius", |it| &it.kind::<Self>().radius, length());

        class.help(
            "The distance between two spots that must be seen. A smaller hiding place may be \
             missed. At 0 it is an eighth of the radius.",
        );
        class.setting("spacing", |it| &it.kind::<Self>().spacing, length());

        class.help("The seconds that it stands and looks after it has reached or seen a spot.");
        class.setting(
            "wait_time",
            |it| &it.kind::<Self>().wait_time,
            rule::seconds(0.3, 5.0),
        );

        class.help("Multiplies the mover's speed while it searches.");
        let scale = rule::number(1.0, 0.0..=1000.0).slider("0,2,0.01,or_greater");
        class.setting("speed_scale", |it| &it.kind::<Self>().speed_scale, scale);
    }
}

impl Kind for Search {
    fn start(&self, cx: &Cx) -> Step {
        self.started_at.set(cx.clock());
        self.update(cx)
    }

    fn update(&self, cx: &Cx) -> Step {
        self.go_on(cx).unwrap_or_else(|mistake| cx.fail(mistake))
    }

    fn stop(&self, _: &Task) {
        self.loaded.take();
        self.searcher.take().inspect(|it| it.leave());
    }

    fn reset(&self) {
        self.loaded.take();
    }

    fn save(&self, _: &Cx) -> Variant {
        let saved = (self.searcher.borrow().as_ref()).map(|it| it.save().to_variant());
        let waiting = || Some(self.loaded.borrow().as_ref()?.to_variant());
        saved.or_else(waiting).unwrap_or_default()
    }

    fn load(&self, _: &Cx, saved: Variant) {
        (self.loaded).replace(Saved::from_variant(&saved).map(Box::new));
    }

    fn expressions(&self) -> Vec<(String, Parsed)> {
        let parse =
            |text: &RefCell<GString>| expression::parse(&text.borrow().to_string(), Usage::Task);
        let texts = [("around", &self.around), ("heading", &self.heading)];
        texts.map(|(name, text)| (name.into(), parse(text))).into()
    }

    fn on_changed(&self, task: &Task, name: &str) {
        if matches!(name, "around" | "heading") {
            self.parsed.take();
            task.mark_stale();
        }
    }

    fn warnings(&self, task: &Task) -> Vec<String> {
        let is_own_scene =
            |root: Gd<Node>| godot::init::is_editor_hint() && root.get_owner().is_none();
        let runtime = task
            .runtime()
            .filter(|it| !it.root_node().is_none_or(is_own_scene));
        let agent = runtime.and_then(|it| it.agent());
        let mut warnings = Vec::from_iter(
            agent
                .filter(|it| mover_of(it).is_none())
                .map(|_| NO_MOVER.into()),
        );
        if self.around.borrow().to_string().trim().is_empty() {
            warnings.push(
                "Around is empty, so it fails. Name a place, such as last_known_position.".into(),
            );
        }
        warnings
    }
}

impl Search {
    /// `None` while a text has a mistake, which was reported at the start.
    fn parsed(&self) -> Option<[Option<Rc<Expression>>; 2]> {
        let mut parsed = self.parsed.borrow_mut();
        if parsed.is_none() {
            let both = self.expressions().into_iter().map(|(_, it)| it.ok());
            *parsed = both.collect::<Option<Vec<_>>>()?.try_into().ok();
        }
        parsed.clone()
    }

    fn go_on(&self, cx: &Cx) -> Result<Step> {
        let Some([Some(around), heading]) = self.parsed() else {
            return Ok(Step::Failed);
        };
        let around = cx.reader().value(&around);
        let Some(agent) = agent_place(cx)? else {
            return Ok(Step::Failed);
        };
        let Some(around) = place_in("around", &around, agent)? else {
            return Ok(Step::Failed);
        };
        let mut searcher = self.searcher.take();
        searcher
            .take_if(|it| !it.is_about(around.position))
            .inspect(|it| it.leave());
        if searcher.is_none() {
            let heading = heading.map(|it| cx.reader().value(&it)).unwrap_or_default();
            searcher = self.begin(cx, agent, around, &heading)?.map(Rc::new);
        }
        let Some(searcher) = searcher else {
            return match cx.has_come(self.started_at.get() + LONGEST_BAKE) {
                true => Err("its agent's nav grid or navmesh is not baked. Bake it first.".into()),
                false => Ok(Step::Running),
            };
        };
        let pace = Pace {
            wait_time: self.wait_time.get(),
            speed_scale: self.speed_scale.get() as f32,
        };
        self.searcher.replace(Some(Rc::clone(&searcher)));
        let step = searcher.update(cx, agent, pace);
        // The mover's signals run scripts, which may have ended the task before its order was given.
        if !cx.task.is_running() {
            self.searcher.take();
            searcher.leave();
        }
        step
    }

    /// `None` until the ground is baked.
    fn begin(
        &self,
        cx: &Cx,
        agent: Place,
        around: Place,
        heading: &Value,
    ) -> Result<Option<Searcher>> {
        let heading = match heading {
            Value::Null => None,
            Value::Point2(way) if !agent.is_3d => Some(Vec3::new(way.x, 0.0, way.y)),
            Value::Point3(way) if agent.is_3d => Some(*way),
            _ => return Err("heading is no direction. Give a vector, such as a velocity.".into()),
        };
        let Some(node) = cx.agent().filter(|it| it.is_inside_tree()) else {
            return Ok(None);
        };
        let mover = mover_of(&node).ok_or(NO_MOVER)?;
        let Some(ground) = nav::ground_of(&node).filter(|it| it.is_ready()) else {
            return Ok(None);
        };
        let Some(world) = agent.world() else {
            return Ok(None);
        };
        let mut area = Area::new(&ground, around, self.radius.get(), self.spacing.get());
        let saved = (self.loaded.take())
            .filter(|it| it.around.distance(around.position) < party::SAME_PLACE * area.radius);
        area.centre = saved.as_ref().map_or(area.centre, |it| it.centre);
        let party = party::join(world, area, || {
            let heading = (heading.filter(|it| *it != Vec3::ZERO))
                .or_else(|| searcher::seen_heading(agent, around.position, area.radius))
                .unwrap_or(around.position - agent.position);
            (saved.as_ref()).map_or_else(
                || party::whole(area, &ground, heading),
                |it| Ok(it.coverage.clone()),
            )
        })?;
        let mut searcher = Searcher::new(cx.task, mover.id(), party, around.position);
        if let Some(saved) = saved {
            searcher.restore(*saved);
        }
        Ok(Some(searcher))
    }
}
