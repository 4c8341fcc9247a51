//! Painting sketches over one viewport.

use glam::{Vec2, Vec3};
use godot::classes::{Font, RenderingServer, ThemeDb, Viewport};
use godot::prelude::*;
use wits_core::debug::{Colour, Lens, Mesh, Placement, Shift};

use super::sketch::{Label, Mark, PLAIN, Style, faded};

/// The font size at which a [`Style`]'s sizes are pixels.
pub const PLAIN_FONT_SIZE: i64 = 13;

const PLATE: Colour = [0.05, 0.06, 0.09, 0.82];

/// In font sizes.
const LINE_HEIGHT: f32 = 1.25;

/// The most characters in a line of a label.
const LONGEST_LINE: usize = 60;

/// A canvas of the rendering server. It adds no node, so scripts that walk the tree never meet it.
pub struct Canvas {
    viewport: Rid,
    canvas: Rid,
    item: Rid,
}

impl Canvas {
    pub fn new(viewport: &Gd<Viewport>) -> Self {
        let mut server = RenderingServer::singleton();
        let viewport = viewport.get_viewport_rid();
        let (canvas, item) = (server.canvas_create(), server.canvas_item_create());
        server.viewport_attach_canvas(viewport, canvas);
        server.canvas_item_set_parent(item, canvas);
        Self {
            viewport,
            canvas,
            item,
        }
    }

    /// Replaces the picture. It goes over everything else in `layer`.
    pub fn show(&self, picture: &Picture, layer: i32) {
        let mut server = RenderingServer::singleton();
        server.viewport_set_canvas_stacking(self.viewport, self.canvas, layer, 1 << 20);
        server.canvas_item_clear(self.item);
        for mesh in [&picture.fills, &picture.lines, &picture.plates] {
            if !mesh.indices.is_empty() {
                server.canvas_item_add_triangle_array(
                    self.item,
                    &mesh.indices.as_slice().into(),
                    &Vec::from_iter(mesh.points.iter().copied().map(vector)).into(),
                    &Vec::from_iter(mesh.colours.iter().copied().map(color)).into(),
                );
            }
        }
        let Some(font) = &picture.font else { return };
        for (text, at, colour) in &picture.texts {
            let words = font.draw_string_ex(self.item, vector(*at), text);
            words
                .font_size(picture.font_size)
                .modulate(color(*colour))
                .done();
        }
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        server.free_rid(self.item);
        server.free_rid(self.canvas);
    }
}

/// One frame of one viewport, in pixels.
pub struct Picture {
    fills: Mesh,
    lines: Mesh,
    plates: Mesh,
    texts: Vec<(GString, Vec2, Colour)>,
    placement: Placement,
    font: Option<Gd<Font>>,
    font_size: i32,
    scale: f32,
}

impl Picture {
    pub fn new(font_size: i64, screen: Vec2) -> Self {
        Self {
            fills: Mesh::default(),
            lines: Mesh::default(),
            plates: Mesh::default(),
            texts: Vec::new(),
            placement: Placement::new(screen, (font_size as f32 * LINE_HEIGHT).round()),
            font: ThemeDb::singleton().get_fallback_font(),
            font_size: font_size as i32,
            scale: font_size as f32 / PLAIN_FONT_SIZE as f32,
        }
    }

    /// Returns whether any of it is in view.
    pub fn add_mark(&mut self, mark: &Mark, lens: &Lens) -> bool {
        let before = self.fills.points.len() + self.lines.points.len();
        let (points, colour, scale) = (&mark.points, mark.colour, self.scale);
        let in_view = |ends: &[Vec3]| lens.segment(ends[0], ends[1]);
        let segments = points.windows(2).filter_map(in_view);
        match mark.style {
            Style::Fan => {
                for rim in points.windows(2).skip(1) {
                    let corners = lens.polygon(&[points[0], rim[0], rim[1]]);
                    self.fills.polygon(&corners, colour);
                }
            }
            Style::Triangles => {
                for corners in points.chunks_exact(3) {
                    self.fills.polygon(&lens.polygon(corners), colour);
                }
            }
            Style::Pairs(width) => {
                for ends in points.chunks_exact(2).filter_map(in_view) {
                    self.fills.line(ends, width * scale, colour);
                }
            }
            Style::Line(width) => {
                segments.for_each(|ends| self.lines.line(ends, width * scale, colour))
            }
            Style::Dashes(width) => {
                segments.for_each(|ends| self.lines.dashes(ends, width * scale, colour))
            }
            Style::Dots(radius) => self.add_pips(mark, lens, radius, 12),
            Style::Diamonds(radius) => self.add_pips(mark, lens, radius, 4),
        }
        self.fills.points.len() + self.lines.points.len() > before
    }

    pub fn keep_clear(&mut self, boxes: &[[Vec2; 2]]) {
        // A node whose size is unknown is a point, which still needs some room.
        let margin = 3.0 * self.scale;
        for [low, high] in boxes {
            self.placement.keep_clear([low - margin, high + margin]);
        }
    }

    /// Stands a label on the pixel `foot`, or near it. Returns its box, or `None` without room.
    pub fn add_label(
        &mut self,
        label: &Label,
        foot: Vec2,
        last: Option<Shift>,
    ) -> Option<(Rect2, Shift)> {
        let font = self.font.as_ref()?;
        let padding = (Vec2::new(5.0, 1.0) * self.scale).round();
        let line_height = (self.font_size as f32 * LINE_HEIGHT).round();
        let measure = |(text, colour): &(String, Colour)| {
            let text = GString::from(&String::from_iter(text.chars().take(LONGEST_LINE)));
            let size = font
                .get_string_size_ex(&text)
                .font_size(self.font_size)
                .done();
            (text, size.x, *colour)
        };
        let mut rows: Vec<_> = label.lines.iter().map(|line| vec![measure(line)]).collect();
        match rows.first_mut() {
            Some(first) => first.extend(label.health.iter().map(measure)),
            None => rows.push(label.health.iter().map(measure).collect()),
        }
        let width_of = |row: &[(GString, f32, Colour)]| {
            row.iter()
                .map(|(_, width, _)| width + padding.x)
                .sum::<f32>()
                - padding.x
        };
        let width = rows.iter().map(|row| width_of(row)).fold(0.0, f32::max);
        let bar_height = label.bar.map_or(0.0, |_| (3.0 * self.scale).round());
        let text_height = line_height * rows.len() as f32;
        let size = Vec2::new(width, text_height + bar_height * 2.0) + padding * 2.0;
        let (start, shift) =
            (self.placement).place(foot - Vec2::Y * 8.0 * self.scale, size, last)?;

        let nearest = foot.clamp(start, start + size);
        self.lines.line([nearest, foot], self.scale, PLATE);
        if shift != (0, 0) {
            self.lines
                .line([nearest, foot], self.scale, faded(PLAIN, 0.6));
            self.lines.pip(foot, 1.5 * self.scale, 8, PLAIN);
        }
        self.plates
            .rounded_box(start, size, 4.0 * self.scale, PLATE);
        if let Some((share, colour)) = label.bar {
            let corner = start + padding + Vec2::Y * (text_height + self.scale.round());
            for (share, colour) in [(1.0, faded(colour, 0.25)), (share, colour)] {
                let size = Vec2::new(width * share, bar_height);
                let corners = [Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
                self.plates.polygon(&corners.map(|c| corner + c), colour);
            }
        }
        let mut baseline = start.y + padding.y + self.font_size as f32;
        for row in rows {
            let mut left = start.x + (size.x - width_of(&row)) / 2.0;
            for (text, width, colour) in row {
                self.texts
                    .push((text, Vec2::new(left, baseline).round(), colour));
                left += width + padding.x;
            }
            baseline += line_height;
        }
        Some((Rect2::new(vector(start), vector(size)), shift))
    }

    fn add_pips(&mut self, mark: &Mark, lens: &Lens, radius: f32, sides: u8) {
        for centre in mark.points.iter().filter_map(|&point| lens.point(point)) {
            self.lines.pip(
                centre,
                (radius + 1.0) * self.scale,
                sides,
                faded(PLATE, 0.7),
            );
            self.lines
                .pip(centre, (radius - 0.5) * self.scale, sides, mark.colour);
        }
    }
}

pub fn vector(pixel: Vec2) -> Vector2 {
    Vector2::new(pixel.x, pixel.y)
}

pub fn color([red, green, blue, alpha]: Colour) -> Color {
    Color::from_rgba(red, green, blue, alpha)
}
