//! A diagram as ovals, boxes and curved arrows.

use std::f32::consts::TAU;

use emath::{Align2, Pos2, Rect, Vec2};
use regtint::Vertex;
use regtint_formats::text::printable;
use unicode_width::UnicodeWidthStr;

use super::{Camera, Emphasis, Look, Shape, Stroke, Text};
use crate::diagram::{Diagram, Edge, Flow, Form, Hue, Line, Node};
use crate::layout::{Layered, Path};
use crate::palette::{Rgb, Theme};

const FONT: f32 = 13.0;
const LINE: f32 = 17.0;
const PADDING: f32 = 8.0;
/// From further away a node is less than a pixel high, and only its place is drawn.
const FAR_ZOOM: f32 = 0.03;

/// The size of `node`. That of an oval does not depend on its register, so no allocation moves it.
pub(crate) fn size(node: &Node) -> Vec2 {
    let columns = node.lines.iter().map(|line| printable(&line.text).width()).max().unwrap_or(0);
    let text =
        |columns: usize| Vec2::new(0.6 * FONT * columns as f32, LINE * node.lines.len() as f32);
    match node.form {
        Form::Oval => {
            text(columns + if node.lines[0].value.is_some() { 6 } else { 0 })
                + Vec2::new(26.0, 13.0)
        }
        Form::Box => text(columns) + Vec2::splat(2.0 * PADDING),
        Form::Invisible => Vec2::splat(2.0),
    }
}

/// The most attention that a value in `line` gets.
fn emphasis(line: &Line, looks: &[Look]) -> Option<Emphasis> {
    line.value
        .iter()
        .chain(&line.others)
        .filter_map(|it| Some(looks.get(it.index())?.emphasis))
        .max()
}

/// A diagram that is laid out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// What it shows.
    pub diagram: Diagram,
    /// Where that is.
    pub layout: Layered,
}

impl From<Diagram> for Chart {
    fn from(diagram: Diagram) -> Self {
        Self { layout: Layered::new(&diagram), diagram }
    }
}

impl Chart {
    fn frame(&self, node: usize) -> Rect {
        Rect::from_center_size(self.layout.centres[node], size(&self.diagram.nodes[node]))
    }

    /// How much attention each node gets. Those that are about a value follow its `looks`, and take
    /// along the neighbours that are about none.
    fn emphases(&self, looks: &[Look]) -> Vec<Emphasis> {
        let of = |node: &Node| node.lines.iter().filter_map(|line| emphasis(line, looks)).max();
        let own: Vec<_> = self.diagram.nodes.iter().map(of).collect();
        let rest = looks.iter().map(|look| look.emphasis).min().unwrap_or_default();
        let rest = if own.iter().flatten().any(|&it| it > Emphasis::Plain) {
            rest.min(Emphasis::Faded)
        } else {
            rest
        };
        let mut all: Vec<_> =
            own.iter().map(|it| it.filter(|&it| it > Emphasis::Plain).unwrap_or(rest)).collect();
        for (a, b) in
            self.diagram.edges.iter().flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)])
        {
            if own[a] == Some(Emphasis::Focus) {
                all[b] = all[b].max(Emphasis::Plain);
            }
        }
        all
    }

    /// The part of the drawing that the shown nodes and their edges cover.
    pub fn extent(&self, looks: &[Look]) -> Rect {
        let emphases = self.emphases(looks);
        let is_shown = |node: usize| emphases[node] != Emphasis::Hidden;
        let style = |edge: &Edge| (is_shown(edge.from) && is_shown(edge.to)).then_some(());
        let paths = self.layout.paths(&self.diagram.edges, style);
        let points = paths.flat_map(|(.., path)| path.points).map(Rect::from_pos);
        let frames =
            (0..emphases.len()).filter(|&node| is_shown(node)).map(|node| self.frame(node));
        frames.chain(points).reduce(Rect::union).unwrap_or(Rect::ZERO).expand(24.0)
    }

    /// The node at `point` of the drawing, and the value that it is about there.
    pub fn at(&self, point: Pos2) -> Option<(usize, Option<Vertex>)> {
        let node = (0..self.diagram.nodes.len()).rfind(|&node| self.frame(node).contains(point))?;
        let lines = &self.diagram.nodes[node].lines;
        let line = ((point.y - self.frame(node).top() - PADDING) / LINE) as usize;
        Some((node, lines.get(line).or(lines.last()).and_then(|line| line.value)))
    }

    /// Where the first node that is about `value` is.
    pub fn place_of(&self, value: Vertex) -> Option<Pos2> {
        let is_about = |node: &Node| node.lines.iter().any(|line| line.value == Some(value));
        self.diagram.nodes.iter().position(is_about).map(|node| self.layout.centres[node])
    }

    /// Draws what `camera` sees.
    pub fn draw(&self, looks: &[Look], theme: &Theme, camera: &Camera) -> Vec<Shape> {
        let (emphases, seen) = (self.emphases(looks), camera.transform.inverse() * camera.viewport);
        let mut pen = Pen {
            camera,
            theme,
            emphasis: Emphasis::Plain,
            shapes: Vec::new(),
            labels: Vec::new(),
        };
        if camera.zoom() < FAR_ZOOM {
            let is_shown = |&node: &usize| {
                emphases[node] != Emphasis::Hidden && self.frame(node).intersects(seen)
            };
            let frames = (0..emphases.len())
                .filter(is_shown)
                .map(|node| camera.transform * self.frame(node));
            return vec![Shape::Cells(frames.map(|frame| frame.expand(0.5)).collect(), theme.line)];
        }
        let style = |edge: &Edge| {
            Some(emphases[edge.from].min(emphases[edge.to])).filter(|&it| it != Emphasis::Hidden)
        };
        for (edge, emphasis, path) in self.layout.paths(&self.diagram.edges, style) {
            pen.emphasis = emphasis;
            if Rect::from_points(&path.points).expand(40.0).intersects(seen) {
                self.edge(&mut pen, edge, path);
            }
        }
        pen.shapes.append(&mut pen.labels);
        for (index, node) in self.diagram.nodes.iter().enumerate() {
            pen.emphasis = emphases[index];
            if pen.emphasis != Emphasis::Hidden
                && node.form != Form::Invisible
                && self.frame(index).intersects(seen)
            {
                pen.node(node, self.frame(index), looks);
            }
        }
        pen.shapes
    }

    /// Where the line from the middle of `node` to `point` leaves it.
    fn rim(&self, node: usize, point: Pos2) -> Pos2 {
        let frame = self.frame(node);
        let (offset, half) = (point - frame.center(), frame.size() / 2.0);
        if self.diagram.nodes[node].form == Form::Box && offset.y.abs() > half.y {
            return frame.center()
                + Vec2::new(
                    (offset.x / 2.0).clamp(-0.8 * half.x, 0.8 * half.x),
                    half.y.copysign(offset.y),
                );
        }
        let reach = if self.diagram.nodes[node].form == Form::Box {
            (offset / half).abs().max_elem()
        } else {
            (offset / half).length()
        };
        frame.center() + offset / reach.max(1.0)
    }

    fn edge(&self, pen: &mut Pen<'_>, edge: &Edge, Path { mut points, nodes }: Path) {
        let last = points.len() - 1;
        let end = |node: Option<usize>, end: usize, next: usize| {
            node.map_or(points[end], |it| self.rim(it, points[next]))
        };
        (points[0], points[last]) = (end(nodes[0], 0, 1), end(nodes[1], last, last - 1));
        let mut points = smooth(&smooth(&smooth(&points)));
        let (hue, dashed) = self.diagram.style(edge);
        let color = match hue {
            Hue::Red => Rgb::hex(0xe5383b),
            Hue::Blue => Rgb::hex(0x3a7bd5),
            Hue::Orange => Rgb::hex(0xf08c00),
        };
        // A branch is labelled where it begins, and an input where it ends.
        let named: Vec<_> = if edge.label.starts_with(['t', 'f']) {
            points.clone()
        } else {
            points.iter().rev().copied().collect()
        };
        pen.label(&edge.label, along(&named, 19.0), color);
        if edge.flow == Flow::Data {
            points.reverse();
        }
        let width = match edge.flow {
            Flow::Control if edge.from >= edge.to => 3.2,
            Flow::Control => 1.8,
            Flow::Data | Flow::Phi => 1.1,
        };
        pen.arrow(points, Stroke { dashed, ..Stroke::solid(width, color) });
    }
}

/// Cuts the corners, by Chaikin's rule.
fn smooth(points: &[Pos2]) -> Vec<Pos2> {
    let corners = points.windows(3).flat_map(|it| {
        let is_straight = (it[1] - it[0]).normalized().dot((it[2] - it[1]).normalized()) > 0.9995;
        (!is_straight)
            .then(|| [it[1].lerp(it[0], 0.25), it[1].lerp(it[2], 0.25)])
            .into_iter()
            .flatten()
    });
    points.first().copied().into_iter().chain(corners).chain(points.last().copied()).collect()
}

/// The point at `distance` along a path.
fn along(points: &[Pos2], mut distance: f32) -> Pos2 {
    for pair in points.windows(2) {
        let length = pair[0].distance(pair[1]);
        if length >= distance {
            return pair[0].lerp(pair[1], distance / length);
        }
        distance -= length;
    }
    points[points.len() / 2]
}

/// Turns the coordinates of the drawing into shapes in the viewport.
struct Pen<'a> {
    camera: &'a Camera,
    theme: &'a Theme,
    emphasis: Emphasis,
    shapes: Vec<Shape>,
    labels: Vec<Shape>,
}

impl Pen<'_> {
    fn toned(&self, color: Rgb) -> Rgb {
        self.theme.toned(self.emphasis, color)
    }

    fn stroke(&self, stroke: Stroke) -> Stroke {
        Stroke {
            width: (stroke.width * self.camera.zoom()).max(0.6),
            color: self.toned(stroke.color),
            ..stroke
        }
    }

    fn points(&self, points: impl IntoIterator<Item = Pos2>) -> Vec<Pos2> {
        points.into_iter().map(|point| self.camera.transform * point).collect()
    }

    fn text(&self, text: &str, at: Pos2, anchor: Align2, size: f32, color: Rgb) -> Option<Text> {
        Text::scaled(self.camera, at, anchor, &printable(text), size, self.toned(color))
    }

    fn label(&mut self, text: &str, at: Pos2, color: Rgb) {
        if let Some(text) =
            self.text(text, at, Align2::CENTER_CENTER, 9.5, color).filter(|_| !text.is_empty())
        {
            self.labels
                .extend([Shape::Plate(text.bounds(), self.theme.background), Shape::Text(text)]);
        }
    }

    fn arrow(&mut self, points: Vec<Pos2>, stroke: Stroke) {
        let (tip, stroke) = (points[points.len() - 1], self.stroke(stroke));
        let back = 8.0 * (points[points.len() - 2] - tip).normalized();
        let head =
            self.points([tip, tip + back + 0.4 * back.rot90(), tip + back - 0.4 * back.rot90()]);
        self.shapes.extend([
            Shape::Path(self.points(points), stroke),
            Shape::Polygon(head, stroke.color, Stroke::solid(0.0, stroke.color)),
        ]);
    }

    fn node(&mut self, node: &Node, frame: Rect, looks: &[Look]) {
        let (theme, is_oval) = (self.theme, node.form == Form::Oval);
        let fill = node
            .fill()
            .unwrap_or(theme.background.blend(theme.line, if is_oval { 0.0 } else { 0.07 }));
        let oval = (0..40).map(|step| {
            frame.center() + frame.size() / 2.0 * Vec2::angled(TAU * step as f32 / 40.0)
        });
        let outline = if is_oval {
            self.points(oval)
        } else {
            self.points([
                frame.left_top(),
                frame.right_top(),
                frame.right_bottom(),
                frame.left_bottom(),
            ])
        };
        let rim = if self.emphasis >= Emphasis::Lit {
            Stroke::solid(3.0, theme.accent)
        } else {
            Stroke::solid(1.1, fill.blend(theme.text, 0.6))
        };
        self.shapes.push(Shape::Polygon(outline, self.toned(fill), self.stroke(rim)));
        let ink = node.fill().map_or(theme.text, Rgb::ink);
        for (index, line) in node.lines.iter().enumerate() {
            let is_lit = emphasis(line, looks) >= Some(Emphasis::Lit);
            let left = frame.left_top() + Vec2::new(PADDING, PADDING + LINE * (index as f32 + 0.5));
            if is_lit && !is_oval {
                let row = Rect::from_center_size(
                    Pos2::new(frame.center().x, left.y),
                    Vec2::new(frame.width() - PADDING, LINE),
                );
                self.shapes
                    .push(Shape::Cells(vec![self.camera.transform * row], theme.highlight()));
            }
            let text = match is_oval {
                true => self.text(
                    &(line.text.clone() + &node.suffix()),
                    frame.center(),
                    Align2::CENTER_CENTER,
                    FONT,
                    ink,
                ),
                false => self.text(
                    &line.text,
                    left,
                    Align2::LEFT_CENTER,
                    FONT,
                    if line.is_edit { theme.accent } else { ink },
                ),
            };
            self.shapes.extend(text.map(Shape::Text));
        }
    }
}
