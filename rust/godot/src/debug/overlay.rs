//! One frame of the drawing. Everything here exists only while the drawing is on.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use glam::Vec3;
use godot::classes::Viewport;
use godot::prelude::*;
use wits_core::debug::Shift;

use super::canvas::{self, Canvas, Picture};
use super::class::DebugDraw;
use super::fights::{self, Wires};
use super::finder::{Finder, Kind, Subject, Viewports};
use super::heads::Heads;
use super::probe::{Answer, Probe};
use super::sketch::{Label, Mark, Sketch};
use super::view::{Stage, View};
use super::walls::Walls;
use super::{agents, grid, jumps, queries, senses, squads, tactics};
use crate::scene::{Dim2, Dim3, Dimension};
use crate::senses::{Happening, News, watch_news};

/// Cover points are small and many, so this many are drawn for each agent that may be.
const COVER_PER_AGENT: usize = 25;

/// Up to this many nodes of a kind are drawn at full strength.
const FEW: f32 = 12.0;

#[derive(Default)]
pub struct Overlay {
    finder: Finder,
    viewports: Viewports,
    canvases: BTreeMap<Probe, Canvas>,
    heads: Heads,
    walls: Walls,
    wires: Wires,
    shown: Vec<Shown>,
    /// Where the last frame put each label, by its viewport and its node.
    shifts: HashMap<(Probe, Probe), Shift>,
}

/// What the last frame put on one view.
struct Shown {
    viewport: Probe,
    view: View,
    marks: Vec<Mark>,
    labels: Vec<(Label, Rect2, Shift)>,
}

impl Overlay {
    pub fn physics_tick(&mut self) {
        self.walls.physics_tick();
    }

    /// Runs scripts: `health` may have a getter.
    pub fn draw(&mut self, settings: &DebugDraw) {
        self.heads.begin_frame();
        self.walls.begin_frame();
        self.wires.begin_frame();
        let shown = self.shown.drain(..).flat_map(|shown| {
            let labels = shown.labels.into_iter();
            labels.map(move |(label, _, shift)| ((shown.viewport, label.node), shift))
        });
        self.shifts = shown.collect();
        let (mut stages, news) = (self.finder.stages(), news_for(settings));
        // A world may have nothing to draw but a noise.
        for (news, _) in &news {
            stages.entry(Stage::of_world(news.world)).or_default();
        }
        let mut unused = std::mem::take(&mut self.canvases);
        for viewport in self.viewports.list() {
            let mut picture = None;
            let mut layer = settings.layer.get() as i32;
            for (&stage, subjects) in &stages {
                if let Some(view) = viewport.node().and_then(|node| View::of(stage, &node)) {
                    layer = layer.max(view.layer.unwrap_or(layer));
                    let mut sketch = self.sketch(view, subjects, settings);
                    let own = news
                        .iter()
                        .filter(|it| Stage::of_world(it.0.world) == stage);
                    for (news, age) in own.take(settings.max_agents.get() as usize) {
                        fights::draw_news(&mut sketch, news, *age);
                    }
                    let new = || Picture::new(settings.font_size.get(), view.lens.size());
                    let picture = picture.get_or_insert_with(new);
                    self.paint(sketch, picture, viewport);
                }
            }
            if let Some((picture, node)) = picture.zip(viewport.node::<Viewport>()) {
                let canvas = unused
                    .remove(&viewport)
                    .unwrap_or_else(|| Canvas::new(&node));
                canvas.show(&picture, layer);
                self.canvases.insert(viewport, canvas);
            }
        }
    }

    /// A dictionary for each mark and label of the last frame.
    pub fn describe(&self) -> VarArray {
        let mut all = VarArray::new();
        for Shown {
            viewport,
            view,
            marks,
            labels,
        } in &self.shown
        {
            let viewport = viewport.node::<Node>().to_variant();
            let in_world = |&point: &Vec3| match view.is_3d {
                true => Dim3::from_core(point).to_variant(),
                false => Dim2::from_core(point).to_variant(),
            };
            for mark in marks {
                let pixels = mark.points.iter().filter_map(|&p| view.lens.point(p));
                let entry = vdict! {
                    "name" => mark.name,
                    "viewport" => &viewport,
                    "color" => canvas::color(mark.colour),
                    "points" => &mark.points.iter().map(in_world).collect::<VarArray>(),
                    "pixels" => &pixels.map(canvas::vector).collect::<PackedVector2Array>(),
                };
                all.push(&entry.to_variant());
            }
            for (label, rect, _) in labels {
                let lines = label.lines.iter().map(|(text, _)| GString::from(text));
                let entry = vdict! {
                    "name" => "label",
                    "viewport" => &viewport,
                    "node" => &label.node.node::<Node>().to_variant(),
                    "lines" => &lines.collect::<PackedStringArray>(),
                    "health" => label.health.as_ref().map_or("", |(text, _)| text.as_str()),
                    "bar" => label.bar.map_or(-1.0, |(share, _)| share),
                    "rect" => *rect,
                };
                all.push(&entry.to_variant());
            }
        }
        all
    }

    fn sketch(&mut self, view: View, subjects: &[Subject], show: &DebugDraw) -> Sketch {
        let mut ranked: Vec<_> = (subjects.iter())
            .map(|s| (view.lens.off_centre(s.position), *s))
            .collect();
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.node.cmp(&b.1.node)));
        let nearest = |kinds: &[Kind], most: usize| -> Vec<Subject> {
            let subjects = ranked.iter().map(|(_, subject)| *subject);
            subjects
                .filter(|s| kinds.contains(&s.kind) && s.node.is_in_tree())
                .take(most)
                .collect()
        };
        let max_agents = show.max_agents.get() as usize;
        let most = |wanted: bool| if wanted { max_agents } else { 0 };
        let mut sketch = Sketch::new(view);

        for Subject { node, body, .. } in nearest(&[Kind::Machine], max_agents) {
            sketch.bodies.insert(body);
            if show.show_states.get() || show.show_tasks.get() {
                agents::draw_state(&mut sketch, node, body, show);
            }
            if show.show_health.get() {
                agents::draw_health(&mut sketch, body);
            }
        }
        for nav_grid in nearest(&[Kind::Grid], most(show.show_nav_grid.get())) {
            grid::draw_grid(&mut sketch, nav_grid.node);
        }
        for point in nearest(
            &[Kind::Cover],
            most(show.show_cover.get()) * COVER_PER_AGENT,
        ) {
            tactics::draw_cover(&mut sketch, point.node);
        }
        if show.show_queries.get() {
            let machines = nearest(&[Kind::Machine], max_agents);
            queries::draw(
                &mut sketch,
                &Vec::from_iter(machines.iter().map(|it| it.body)),
            );
        }
        let cones: &[_] = &[Kind::Cone, Kind::Sight];
        for (kinds, show_reach) in [
            (&[Kind::Range, Kind::Ray][..], show.show_ranges.get()),
            (cones, show.show_cones.get()),
        ] {
            let mut sensors = nearest(kinds, most(show_reach || show.show_targets.get()));
            sensors.retain(|sensor| sensor.node.get("enabled").is_true());
            let strength = strength(&view, &sensors);
            for Subject { node, kind, .. } in sensors {
                if show_reach {
                    let walls = show.cut_cones.get().then_some(&mut self.walls);
                    senses::draw_reach(&mut sketch, node, kind, strength, walls);
                }
                if show.show_targets.get() {
                    senses::draw_targets(&mut sketch, node, kind, strength);
                }
            }
        }
        let movers = nearest(&[Kind::Mover], most(show.show_paths.get()));
        let strength = strength(&view, &movers);
        jumps::draw_jumps(&mut sketch, movers.iter().map(|mover| mover.node));
        for mover in movers {
            agents::draw_mover(&mut sketch, mover.node, mover.body, strength);
        }
        for hit_box in nearest(&[Kind::HitBox], most(show.show_hit_boxes.get())) {
            fights::draw_hit_box(&mut sketch, hit_box.node, &mut self.wires);
        }
        for squad in nearest(&[Kind::Squad], most(show.show_squads.get())) {
            squads::draw_squad(&mut sketch, squad.node, squad.body, max_agents);
        }
        for queue in nearest(&[Kind::Queue], most(show.show_queues.get())) {
            tactics::draw_queue(&mut sketch, queue.node, queue.body, max_agents);
        }
        for object in nearest(&[Kind::SmartObject], most(show.show_smart_objects.get())) {
            tactics::draw_smart_object(&mut sketch, object.node);
        }
        sketch
    }

    fn paint(&mut self, mut sketch: Sketch, picture: &mut Picture, viewport: Probe) {
        for body in std::mem::take(&mut sketch.bodies) {
            sketch.keep_clear(&self.heads.outline(body, &sketch.view));
        }
        picture.keep_clear(&sketch.boxes);
        let Sketch {
            view,
            mut marks,
            labels,
            ..
        } = sketch;
        marks.retain(|mark| picture.add_mark(mark, &view.lens));
        let place = |label: Label| {
            let foot = view.lens.point(self.heads.over(label.node, &view)?)?;
            let last = self.shifts.get(&(viewport, label.node)).copied();
            let (rect, shift) = picture.add_label(&label, foot, last)?;
            Some((label, rect, shift))
        };
        let labels = labels.into_iter().filter_map(place).collect();
        self.shown.push(Shown {
            viewport,
            view,
            marks,
            labels,
        });
    }
}

fn news_for(show: &DebugDraw) -> Vec<(Rc<News>, f32)> {
    let (noises, hits) = (show.show_hearing.get(), show.show_hit_boxes.get());
    let mut news = (noises || hits).then(watch_news).unwrap_or_default();
    news.retain(|(news, _)| match news.happening {
        Happening::Noise { .. } => noises,
        Happening::Hit { .. } => hits,
    });
    news
}

/// How strongly to draw each of `subjects`, from 0 to 1. A crowd would otherwise hide the game.
fn strength(view: &View, subjects: &[Subject]) -> f32 {
    let on_screen = subjects.iter().filter_map(|s| view.lens.point(s.position));
    (FEW / on_screen.count().max(1) as f32).sqrt().min(1.0)
}
