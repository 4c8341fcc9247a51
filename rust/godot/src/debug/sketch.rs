//! What one view shows, in world coordinates.

use std::collections::{BTreeSet, HashMap};
use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use wits_core::debug::Colour;

use super::probe::Probe;
use super::view::View;

pub const CALM: Colour = [0.35, 0.78, 1.0, 1.0];
pub const WARY: Colour = [1.0, 0.78, 0.22, 1.0];
pub const ALERT: Colour = [1.0, 0.32, 0.28, 1.0];
pub const GOING: Colour = [0.42, 0.92, 0.52, 1.0];
pub const TURN: Colour = [1.0, 0.6, 0.25, 1.0];
pub const THING: Colour = [0.8, 0.6, 1.0, 1.0];
pub const TASK: Colour = [0.7, 0.9, 1.0, 1.0];
pub const TEAM: Colour = [0.3, 0.92, 0.85, 1.0];
pub const SOUND: Colour = [1.0, 0.55, 0.85, 1.0];
pub const PLAIN: Colour = [1.0; 4];
pub const MUTED: Colour = [0.7, 0.73, 0.78, 1.0];

pub fn faded([red, green, blue, alpha]: Colour, share: f32) -> Colour {
    [red, green, blue, alpha * share]
}

/// How a mark's points are drawn. Widths and radii are pixels at the default font size.
#[derive(Clone, Copy)]
pub enum Style {
    /// The triangles between the first point and each pair of neighbours after it.
    Fan,
    /// A triangle for each three points.
    Triangles,
    Line(f32),
    /// A line for each pair of points.
    Pairs(f32),
    Dashes(f32),
    Dots(f32),
    Diamonds(f32),
}

pub struct Mark {
    /// What it stands for, which only tests ask.
    pub name: &'static str,
    pub style: Style,
    pub colour: Colour,
    pub points: Vec<Vec3>,
}

/// The plate over one node.
pub struct Label {
    pub node: Probe,
    pub lines: Vec<(String, Colour)>,
    /// Follows the first line.
    pub health: Option<(String, Colour)>,
    /// A bar along the bottom, from 0 to 1.
    pub bar: Option<(f32, Colour)>,
}

pub struct Sketch {
    pub view: View,
    pub marks: Vec<Mark>,
    pub labels: Vec<Label>,
    /// No label covers these nodes, or these boxes on the screen.
    pub bodies: BTreeSet<Probe>,
    pub boxes: Vec<[Vec2; 2]>,
    label_of: HashMap<Probe, usize>,
}

impl Sketch {
    pub fn new(view: View) -> Self {
        Self {
            view,
            marks: Vec::new(),
            labels: Vec::new(),
            bodies: BTreeSet::new(),
            boxes: Vec::new(),
            label_of: HashMap::new(),
        }
    }

    pub fn mark(
        &mut self,
        name: &'static str,
        style: Style,
        colour: Colour,
        points: impl Into<Vec<Vec3>>,
    ) {
        let points = points.into();
        self.marks.push(Mark {
            name,
            style,
            colour,
            points,
        });
    }

    /// A level circle.
    pub fn ring(&mut self, name: &'static str, centre: Vec3, radius: f32, colour: Colour) {
        if radius > 0.0 && self.view.lens.may_show(centre, radius) {
            let around = (0..=64_u8).map(|step| Vec2::from_angle(TAU * f32::from(step) / 64.0));
            let points = around.map(|way| centre + Vec3::new(way.x, 0.0, way.y) * radius);
            self.mark(name, Style::Line(1.3), colour, Vec::from_iter(points));
        }
    }

    /// Keeps the labels off the box around `points`.
    pub fn keep_clear(&mut self, points: &[Vec3]) {
        let pixels = points
            .iter()
            .filter_map(|&point| self.view.lens.point(point));
        let corners = pixels
            .map(|it| [it, it])
            .reduce(|[low, high], [it, _]| [low.min(it), high.max(it)]);
        self.boxes.extend(corners);
    }

    pub fn label(&mut self, node: Probe) -> &mut Label {
        let index = *self.label_of.entry(node).or_insert(self.labels.len());
        if index == self.labels.len() {
            self.bodies.insert(node);
            self.labels.push(Label {
                node,
                lines: Vec::new(),
                health: None,
                bar: None,
            });
        }
        &mut self.labels[index]
    }

    /// Adds a line, unless the plate has one that starts with `verb`.
    pub fn say_once(&mut self, node: Probe, verb: &str, rest: &str, colour: Colour) {
        let lines = &mut self.label(node).lines;
        if !lines
            .iter()
            .any(|it| it.1 == colour && it.0.starts_with(verb))
        {
            lines.push((format!("{verb} {rest}"), colour));
        }
    }

    /// Adds a line to the plate over `node`.
    pub fn say(&mut self, node: Probe, text: impl Into<String>, colour: Colour) {
        self.label(node).lines.push((text.into(), colour));
    }
}
