//! A graph as discs and lines. A disc shows its register by colour and number, with its name below.
//! A spilled variable is hollow, a pinned one wears a dot, and a move is a dashed line.

use std::cmp::Reverse;

use foldhash::HashSet;

use emath::{Align2, Pos2, Rect, Vec2};
use regtint::{Location, Vertex};

use super::{Camera, Emphasis, Shape, Stroke, Subject, Text, Tone};
use crate::layout::{Layout, RADIUS};

/// The part of `layout` that the shown vertices and their labels cover.
pub fn extent(subject: &Subject<'_>, layout: &Layout) -> Rect {
    let shown = layout.iter().filter(|&(vertex, _)| subject.emphasis(vertex) != Emphasis::Hidden);
    let frames = shown.map(|(vertex, centre)| {
        let half_label = 4.0 * subject.label(vertex).chars().count() as f32;
        Rect::from_center_size(centre, Vec2::ZERO)
            .expand2(Vec2::new(half_label.max(RADIUS), RADIUS))
    });
    let all = frames.reduce(Rect::union).unwrap_or(Rect::ZERO);
    all.expand(2.0 * RADIUS + 0.02 * all.size().max_elem())
}

/// The radius of a disc in the viewport. Far out it shrinks less than the drawing, to stay visible.
pub fn radius(camera: &Camera) -> f32 {
    let zoom = camera.zoom();
    (RADIUS * zoom).max((RADIUS * 1.45 * zoom).min(7.5)).max(1.0)
}

/// The shapes of a drawing, and how many of the edges in view it leaves out.
pub struct Drawing {
    /// What to draw.
    pub shapes: Vec<Shape>,
    /// One plain edge in so many is drawn. Emphasized ones always are.
    pub thinning: usize,
}

/// Draws what `camera` sees, with about `most_lines` plain edges at most.
pub fn draw(subject: &Subject<'_>, layout: &Layout, camera: &Camera, most_lines: usize) -> Drawing {
    let centres = Layout { positions: layout.iter().map(|(_, p)| camera.transform * p).collect() };
    let ([faded, plain, strong], thinning) = edges(subject, &centres, camera, most_lines);

    let reach = camera.viewport.expand(100.0 + radius(camera));
    let mut shown: Vec<_> = centres.iter().filter(|&(_, centre)| reach.contains(centre)).collect();
    shown.retain(|&(vertex, _)| subject.emphasis(vertex) != Emphasis::Hidden);
    // The most telling come first to claim room for a label, and are drawn last.
    let degree = |vertex| subject.instance.graph.degree(vertex).unwrap_or(0);
    shown.sort_by_cached_key(|&(vertex, _)| Reverse((subject.emphasis(vertex), degree(vertex))));
    let (front, back) =
        shown.split_at(shown.partition_point(|&(v, _)| subject.emphasis(v) > Emphasis::Faded));
    let mut shapes = vec![faded];
    back.iter()
        .rev()
        .for_each(|&(v, centre)| disc(subject, v, centre, radius(camera), &mut shapes));
    shapes.extend([plain, strong, moves(subject, &centres, camera)]);
    front
        .iter()
        .rev()
        .for_each(|&(v, centre)| disc(subject, v, centre, radius(camera), &mut shapes));
    labels(subject, &shown, radius(camera), &mut shapes);
    Drawing { shapes, thinning }
}

/// The faded, plain and strong lines, and the [thinning](Drawing::thinning).
fn edges(
    subject: &Subject<'_>,
    centres: &Layout,
    camera: &Camera,
    most_lines: usize,
) -> ([Shape; 3], usize) {
    let (mut faded, mut plain, mut strong) = (Vec::new(), Vec::new(), Vec::new());
    let mut ordinal = 0_usize;
    subject.instance.graph.edges().for_each(|(a, b)| {
        let ends = [centres[a], centres[b]];
        ordinal += 1;
        if !Rect::from_two_pos(ends[0], ends[1]).intersects(camera.viewport) {
            return;
        }
        match subject.tone(a, b) {
            Some(Tone::Faded) => faded.push((ordinal, ends)),
            Some(Tone::Plain) => plain.push((ordinal, ends)),
            Some(Tone::Strong) => strong.push(ends),
            None => {}
        }
    });

    // Halving by ordinal keeps the same edges from frame to frame, so that nothing flickers.
    let thinning = (faded.len() + plain.len()).div_ceil(most_lines).next_power_of_two();
    let thin = |edges: Vec<(usize, [Pos2; 2])>| -> Vec<_> {
        edges
            .into_iter()
            .filter(|(ordinal, _)| ordinal & (thinning - 1) == 0)
            .map(|edge| edge.1)
            .collect()
    };
    let (faded, plain) = (thin(faded), thin(plain));
    let width = (1.3 * camera.zoom()).clamp(0.7, 2.2);
    let stroke = |color, lines: usize, opacity: f32| Stroke {
        // The more lines there are, the fainter each is, so that density shows instead of a blot.
        opacity: opacity * (14.0 / (lines as f32).sqrt()).clamp(0.08, 1.0),
        ..Stroke::solid(width, color)
    };
    let (all, theme) = (faded.len() + plain.len(), subject.theme);
    let emphatic = Stroke { width: 1.3 * width, ..stroke(theme.accent, strong.len(), 0.9) };
    let shapes = [
        Shape::Lines(faded, stroke(theme.line, all, 0.2)),
        Shape::Lines(plain, stroke(theme.line, all, 0.7)),
        Shape::Lines(strong, emphatic),
    ];
    (shapes, thinning)
}

fn moves(subject: &Subject<'_>, centres: &Layout, camera: &Camera) -> Shape {
    let ends = subject.instance.annotations.moves.iter().map(|copy| copy.ends);
    let shown = ends
        .filter(|&[a, b]| a != b && matches!(subject.tone(a, b), Some(Tone::Plain | Tone::Strong)));
    let lines = shown.map(|ends| ends.map(|end| centres[end]));
    let in_view = lines.filter(|&[a, b]| Rect::from_two_pos(a, b).intersects(camera.viewport));
    let solid = Stroke::solid((1.6 * camera.zoom()).clamp(0.8, 2.6), subject.theme.text);
    Shape::Lines(in_view.collect(), Stroke { dashed: true, opacity: 0.85, ..solid })
}

fn disc(subject: &Subject<'_>, vertex: Vertex, centre: Pos2, radius: f32, shapes: &mut Vec<Shape>) {
    let (theme, fill) = (subject.theme, subject.fill(vertex));
    let toned = |color| subject.toned(vertex, color);
    let location = subject.looks[vertex.index()].location;
    let width = (radius / 11.0).clamp(0.6, 2.5);
    shapes.push(Shape::Disc(centre, radius, toned(fill)));
    if location == Some(Location::Memory) {
        let outline =
            Stroke { dashed: radius > 6.0, ..Stroke::solid(1.3 * width, toned(theme.text)) };
        shapes.push(Shape::Ring(centre, radius, outline));
    } else if radius > 4.0 {
        shapes.push(Shape::Ring(
            centre,
            radius,
            Stroke::solid(width, toned(fill.blend(theme.text, 0.35))),
        ));
    }
    if subject.instance.annotations.pins.contains_key(&vertex) {
        let head = centre + 0.72 * Vec2::new(radius, -radius);
        shapes.extend(
            [(0.36, theme.background), (0.26, toned(theme.text))]
                .map(|(size, color)| Shape::Disc(head, size * radius, color)),
        );
    }
    if subject.emphasis(vertex) >= Emphasis::Lit {
        shapes.push(Shape::Ring(
            centre,
            radius + 2.5 * width,
            Stroke::solid(1.6 * width, theme.accent),
        ));
    }

    let text = match location {
        Some(Location::Register(r)) if radius >= 12.0 => subject.instance.register_name(r),
        Some(Location::Register(r)) if radius >= 6.0 => {
            subject.instance.register_name(r).trim_start_matches(['r', '$']).to_owned()
        }
        Some(Location::Memory) if radius >= 12.0 => "mem".to_owned(),
        Some(Location::Memory) if radius >= 6.0 => "M".to_owned(),
        _ => return,
    };
    let size = (0.8 * radius).max(9.0).min(2.7 * radius / text.len() as f32).floor();
    shapes.push(Shape::Text(Text::at(
        centre,
        Align2::CENTER_CENTER,
        text,
        size,
        toned(fill.ink()),
    )));
}

/// Labels each vertex in turn, where that covers no disc and no earlier label. They keep a legible
/// size, so they thin out as the drawing shrinks.
fn labels(subject: &Subject<'_>, shown: &[(Vertex, Pos2)], radius: f32, shapes: &mut Vec<Shape>) {
    let size = (0.8 * radius).clamp(11.0, 20.0).round();
    let mut taken = Occupancy { cell: size / 4.0, cells: HashSet::default() };
    let stands_out = |&&(vertex, _): &&(Vertex, Pos2)| subject.emphasis(vertex) >= Emphasis::Lit;
    let shown = &shown
        [..if radius < 9.0 { shown.iter().take_while(stands_out).count() } else { shown.len() }];
    for &(_, centre) in shown {
        taken.insert(Rect::from_center_size(centre, Vec2::splat(1.4 * radius.min(100.0))));
    }
    for &(vertex, centre) in shown {
        let emphasis = subject.emphasis(vertex);
        let gap = radius * if emphasis >= Emphasis::Lit { 1.35 } else { 1.1 } + 2.0;
        let (name, color) = (subject.label(vertex), subject.toned(vertex, subject.theme.text));
        let sides = [
            (Vec2::DOWN, Align2::CENTER_TOP),
            (Vec2::UP, Align2::CENTER_BOTTOM),
            (Vec2::RIGHT, Align2::LEFT_CENTER),
            (Vec2::LEFT, Align2::RIGHT_CENTER),
        ];
        let mut places = sides.iter().map(|&(side, anchor)| {
            Text::at(centre + side * gap, anchor, name.clone(), size, color)
        });
        if let Some(text) =
            places.find(|text| emphasis == Emphasis::Focus || taken.is_free(text.bounds()))
        {
            let plate = text.bounds().expand2(Vec2::new(2.5, 0.0));
            taken.insert(plate);
            shapes.extend([Shape::Plate(plate, subject.theme.background), Shape::Text(text)]);
        }
    }
}

/// The cells of a grid whose middles something covers.
struct Occupancy {
    cell: f32,
    cells: HashSet<[i32; 2]>,
}

impl Occupancy {
    fn cells_of(&self, rect: Rect) -> impl Iterator<Item = [i32; 2]> + use<> {
        let [min, max] = [rect.min, rect.max].map(|corner| (corner / self.cell).round());
        (min.y as i32..max.y as i32)
            .flat_map(move |y| (min.x as i32..max.x as i32).map(move |x| [x, y]))
    }

    fn insert(&mut self, rect: Rect) {
        self.cells.extend(self.cells_of(rect));
    }

    fn is_free(&self, rect: Rect) -> bool {
        self.cells_of(rect).all(|cell| !self.cells.contains(&cell))
    }
}
