//! A function's listing, with a column beside it for each value.
//!
//! A thick bar is a stay in a register, in that one's colour, and a thin one a stay in memory. A
//! dot marks a definition, and a ring a use.

use emath::{Align2, Pos2, Rect, TSTransform};
use regtint::{Location, Vertex};
use regtint_formats::function::Row;
use regtint_formats::text::printable;
use unicode_width::UnicodeWidthStr;

use super::{Camera, Emphasis, Shape, Stroke, Subject, Text};
use crate::function::Study;
use crate::palette;

const FONT: f32 = 13.0;
const ROW: f32 = 18.0;
const COLUMN: f32 = 13.0;

/// The height of the names above the columns.
const HEADER: f32 = 76.0;

/// The most characters of a row that are shown.
const LONGEST: usize = 64;

/// Where everything goes, worked out once for an allocation.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The text of each row, whether it is an edit, and the value that it is about.
    rows: Vec<(String, bool, Option<Vertex>)>,
    /// The values in the order of their columns.
    columns: Vec<Vertex>,
    /// Memory first, so that registers cover it.
    bars: Vec<(Vertex, Location, Rect)>,
    /// Each definition or else use.
    marks: Vec<(Vertex, bool, Pos2)>,
    /// Where the columns begin.
    left: f32,
}

impl Listing {
    /// Puts the columns in the order in which the values first occur.
    pub fn new(study: &Study) -> Self {
        let text = |index| printable(&study.text(index)).chars().take(LONGEST).collect::<String>();
        let rows: Vec<_> = (0..)
            .zip(&study.rows)
            .map(|(at, row)| (text(at), matches!(row, Row::Edit(..)), study.subject(at)))
            .collect();
        let left =
            0.6 * FONT * rows.iter().map(|row| row.0.width()).max().unwrap_or(0) as f32 + COLUMN;
        let mentions = (0..rows.len())
            .flat_map(|row| study.mentions(row).into_iter().map(move |it| (it, row)));
        let (mut columns, mut xs) = (Vec::new(), vec![None; study.values.len()]);
        let mut x = |vertex: Vertex| {
            *xs[vertex.index()].get_or_insert_with(|| {
                columns.push(vertex);
                left + COLUMN * (columns.len() as f32 - 0.5)
            })
        };
        let marks = mentions
            .map(|((vertex, is_def), row)| {
                (vertex, is_def, Pos2::new(x(vertex), ROW * (row as f32 + 0.5)))
            })
            .collect();
        let stays = study.stays.iter().filter(|stay| stay.location.is_some());
        let bars = stays.map(|stay| {
            let (vertex, location) = (study.vertex(stay.value), study.color(stay.location));
            let (x, half) = (x(vertex), if location == Location::Memory { 1.0 } else { 4.5 });
            (
                vertex,
                location,
                Rect::from_x_y_ranges(
                    x - half..=x + half,
                    ROW / 2.0 * stay.span.start as f32..=ROW / 2.0 * stay.span.end as f32,
                ),
            )
        });
        let mut bars: Vec<_> = bars.collect();
        bars.sort_by_key(|&(_, location, _)| location != Location::Memory);
        Self { rows, columns, bars, marks, left }
    }

    /// The part of the drawing that it covers.
    pub fn extent(&self) -> Rect {
        let corner =
            Pos2::new(self.left + COLUMN * self.columns.len() as f32, ROW * self.rows.len() as f32);
        Rect::from_min_max(Pos2::new(0.0, -HEADER), corner).expand(10.0)
    }

    /// Shows its top left in `viewport`, as wide as it can be while it stays legible.
    pub fn fitting(&self, viewport: Rect) -> Camera {
        let zoom = (viewport.width() / self.extent().width()).clamp(0.7, 1.2);
        Camera {
            transform: TSTransform::new(viewport.min - self.extent().min * zoom, zoom),
            viewport,
        }
    }

    /// The value of the column or else of the row at `point` of the drawing.
    pub fn vertex_at(&self, point: Pos2) -> Option<Vertex> {
        if point.x >= self.left {
            return self.columns.get(((point.x - self.left) / COLUMN) as usize).copied();
        }
        self.rows.get((point.y / ROW) as usize).filter(|_| point.min(Pos2::ZERO) == Pos2::ZERO)?.2
    }

    /// Where `vertex` first occurs in the drawing.
    pub fn start_of(&self, vertex: Vertex) -> Option<Pos2> {
        self.marks.iter().find(|mark| mark.0 == vertex).map(|mark| mark.2)
    }

    /// Draws what `camera` sees.
    pub fn draw(&self, subject: &Subject<'_>, camera: &Camera) -> Vec<Shape> {
        let mut shapes = self.code(subject, camera);
        shapes.extend(self.ranges(subject, camera));
        shapes
    }

    fn code(&self, subject: &Subject<'_>, camera: &Camera) -> Vec<Shape> {
        let (theme, to_view) = (subject.theme, camera.transform);
        let is_lit = |vertex| subject.emphasis(vertex) >= Emphasis::Lit;
        let band = |y: f32| {
            to_view * Rect::from_x_y_ranges(self.extent().x_range(), y - ROW / 2.0..=y + ROW / 2.0)
        };
        let middle = |index: usize| ROW * (index as f32 + 0.5);
        let rows = || {
            self.rows
                .iter()
                .enumerate()
                .filter(|&(index, _)| band(middle(index)).intersects(camera.viewport))
        };
        let labels =
            rows().filter(|(_, row)| !row.0.starts_with(' ')).map(|(index, _)| band(middle(index)));
        let lit =
            rows().filter(|(_, row)| row.2.is_some_and(is_lit)).map(|(index, _)| middle(index));
        let lit = lit
            .chain(self.marks.iter().filter(|mark| is_lit(mark.0)).map(|mark| mark.2.y))
            .map(band);
        let mut shapes = vec![
            Shape::Cells(labels.collect(), theme.background.blend(theme.line, 0.14)),
            Shape::Cells(lit.collect(), theme.highlight()),
        ];
        for (index, (text, is_edit, _)) in rows() {
            let color = if *is_edit { theme.accent } else { theme.text };
            shapes.extend(
                Text::scaled(
                    camera,
                    Pos2::new(0.0, middle(index)),
                    Align2::LEFT_CENTER,
                    text,
                    FONT,
                    color,
                )
                .map(Shape::Text),
            );
        }
        shapes
    }

    fn ranges(&self, subject: &Subject<'_>, camera: &Camera) -> Vec<Shape> {
        let (theme, to_view, seen) =
            (subject.theme, camera.transform, camera.transform.inverse() * camera.viewport);
        let is_shown = |vertex| subject.emphasis(vertex) != Emphasis::Hidden;
        let mut shapes = Vec::new();
        for &(vertex, location, bar) in
            self.bars.iter().filter(|it| is_shown(it.0) && it.2.intersects(seen))
        {
            shapes.push(Shape::Cells(
                vec![to_view * bar],
                subject.toned(vertex, location.register().map_or(theme.line, palette::fill)),
            ));
        }
        for &(vertex, is_def, at) in self
            .marks
            .iter()
            .filter(|it| is_shown(it.0) && seen.contains(it.2) && camera.zoom() > 0.3)
        {
            let (ink, radius) = (subject.toned(vertex, theme.text), 2.8 * camera.zoom());
            shapes.push(Shape::Disc(
                to_view * at,
                radius,
                if is_def { ink } else { theme.background },
            ));
            shapes.push(Shape::Ring(to_view * at, radius, Stroke::solid(camera.zoom(), ink)));
        }
        for (index, &vertex) in
            self.columns.iter().enumerate().filter(|&(_, &vertex)| is_shown(vertex))
        {
            let (name, color) = (
                subject.label(vertex).chars().take(10).collect::<String>(),
                subject.toned(vertex, theme.text),
            );
            let at = Pos2::new(
                self.left + COLUMN * (index as f32 + 0.5),
                -4.0 - 3.3 * name.width() as f32,
            );
            let text = Text::scaled(camera, at, Align2::CENTER_CENTER, &name, 11.0, color)
                .filter(|_| seen.expand(HEADER).contains(at));
            shapes.extend(text.map(|text| Shape::Text(Text { upright: true, ..text })));
        }
        shapes
    }
}
