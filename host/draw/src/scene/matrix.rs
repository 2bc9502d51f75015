//! A graph as its bit matrix: a row and a column per vertex, and a mark where two interfere.
//!
//! The diagonal, which is empty in the matrix, shows each vertex's own register. When rows are
//! grouped by register, a right allocation has no other mark in the blocks along the diagonal.

use std::ops::Range;

use emath::{Align2, Pos2, Rect, Vec2};
use regtint::{Location, Vertex};

use super::{Camera, Emphasis, Look, Shape, Subject, Text};

/// The side of a cell in the drawing.
const CELL: f32 = 22.0;

/// The shown vertices in the order of the rows: that of the file, or grouped by location.
pub fn rows(looks: &[Look], grouped: bool) -> Vec<Vertex> {
    let all = (0..=u16::MAX).map(Vertex::new).take(looks.len());
    let mut rows: Vec<_> = all.filter(|v| looks[v.index()].emphasis != Emphasis::Hidden).collect();
    if grouped {
        rows.sort_by_key(|v| looks[v.index()].location.map_or((1, Location::Memory), |at| (0, at)));
    }
    rows
}

/// The part of the drawing that the matrix and its labels cover.
pub fn extent(subject: &Subject<'_>, rows: &[Vertex]) -> Rect {
    let longest = rows.iter().map(|&v| subject.label(v).chars().count()).max().unwrap_or(0);
    let side = CELL * rows.len() as f32;
    let margin = CELL + 0.03 * side;
    let labels = 0.4 * CELL * longest as f32;
    Rect::from_min_max(Pos2::ZERO - Vec2::splat(labels), Pos2::new(side, side)).expand(margin)
}

/// The vertices of the row and the column at `point` of the drawing.
pub fn cell_at(rows: &[Vertex], point: Pos2) -> Option<(Vertex, Vertex)> {
    let vertex = |at: f32| rows.get((at / CELL) as usize).copied().filter(|_| at >= 0.0);
    vertex(point.y).zip(vertex(point.x))
}

/// The middle of the cell where the row and the column of `vertex` meet.
pub fn diagonal(rows: &[Vertex], vertex: Vertex) -> Pos2 {
    let row = rows.iter().position(|&other| other == vertex).unwrap_or(0);
    Vec2::splat(CELL * (row as f32 + 0.5)).to_pos2()
}

/// Draws what `camera` sees.
pub fn draw(subject: &Subject<'_>, rows: &[Vertex], camera: &Camera) -> Vec<Shape> {
    let grid = Grid::new(subject, rows, camera);
    let whole = grid.rect(0..rows.len(), 0..rows.len());
    let mut shapes =
        vec![Shape::Cells(vec![whole], subject.theme.background.blend(subject.theme.line, 0.1))];
    grid.backdrop(&mut shapes);
    shapes.extend(grid.marks());
    grid.headers(whole, &mut shapes);
    shapes
}

struct Grid<'a> {
    subject: &'a Subject<'a>,
    rows: &'a [Vertex],
    camera: &'a Camera,
    /// The side of a cell in the viewport.
    side: f32,
    /// So many cells a side share one mark, so that no mark is too small to see.
    merged: usize,
    seen_rows: Range<usize>,
    seen_columns: Range<usize>,
}

impl<'a> Grid<'a> {
    fn new(subject: &'a Subject<'a>, rows: &'a [Vertex], camera: &'a Camera) -> Self {
        let side = CELL * camera.zoom();
        let merged = (1.5 / side).ceil() as usize;
        let seen = camera.transform.inverse() * camera.viewport;
        let span = |from: f32, to: f32| {
            let end = ((to / CELL).ceil() as usize).min(rows.len());
            ((from / CELL) as usize).min(end) / merged * merged..end
        };
        let (seen_rows, seen_columns) =
            (span(seen.top(), seen.bottom()), span(seen.left(), seen.right()));
        Self { subject, rows, camera, side, merged, seen_rows, seen_columns }
    }

    fn rect(&self, rows: Range<usize>, columns: Range<usize>) -> Rect {
        let corner = |x: usize, y: usize| {
            let at = |index: usize| CELL * index.min(self.rows.len()) as f32;
            self.camera.transform * Pos2::new(at(x), at(y))
        };
        Rect::from_min_max(corner(columns.start, rows.start), corner(columns.end, rows.end))
    }

    /// A band for the row and column of each vertex in focus, and a block on the diagonal for each
    /// run of rows with one location.
    fn backdrop(&self, shapes: &mut Vec<Shape>) {
        let (subject, all) = (self.subject, 0..self.rows.len());
        for row in all.clone().filter(|&row| subject.emphasis(self.rows[row]) == Emphasis::Focus) {
            let band = row..row + self.merged;
            let cross = vec![self.rect(band.clone(), all.clone()), self.rect(all.clone(), band)];
            shapes.push(Shape::Cells(
                cross,
                subject.theme.background.blend(subject.theme.accent, 0.25),
            ));
        }
        let mut start = 0;
        for run in self
            .rows
            .chunk_by(|a, b| subject.looks[a.index()].location == subject.looks[b.index()].location)
        {
            let block = self.rect(start..start + run.len(), start..start + run.len());
            start += run.len();
            if block.intersects(self.camera.viewport) && block.width() >= 0.5 {
                shapes.push(Shape::Cells(vec![block], subject.fill(run[0])));
                self.caption(run[0], block, shapes);
            }
        }
    }

    fn caption(&self, vertex: Vertex, block: Rect, shapes: &mut Vec<Shape>) {
        let text = match self.subject.looks[vertex.index()].location {
            Some(Location::Register(register)) => {
                self.subject.instance.number(register).to_string()
            }
            Some(Location::Memory) => "M".to_owned(),
            None => return,
        };
        let size = (0.6 * block.width()).min(22.0).floor();
        if size >= 7.0 {
            let ink = self.subject.fill(vertex).ink();
            shapes.push(Shape::Text(Text::at(
                block.center(),
                Align2::CENTER_CENTER,
                text,
                size,
                ink,
            )));
        }
    }

    /// The marks of the edges: faded, plain and emphasized.
    fn marks(&self) -> [Shape; 3] {
        let (subject, merged) = (self.subject, self.merged);
        let mut column_of = vec![None; subject.looks.len()];
        for (offset, vertex) in self.rows[self.seen_columns.clone()].iter().enumerate() {
            column_of[vertex.index()] = Some(offset / merged);
        }
        let mut cells = [Vec::new(), Vec::new(), Vec::new()];
        for row in self.seen_rows.clone().step_by(merged) {
            let mut tones: Vec<Option<usize>> =
                vec![None; self.seen_columns.len().div_ceil(merged)];
            for &a in self.rows[row..].iter().take(merged) {
                for b in subject.instance.graph.neighbors(a).into_iter().flatten() {
                    if let Some((column, tone)) = column_of[b.index()].zip(subject.tone(a, b)) {
                        tones[column] = tones[column].max(Some(tone as usize));
                    }
                }
            }
            // Large marks stand apart. Small ones join into runs, which are fewer to draw.
            let gap = if self.side >= 6.0 { (0.06 * self.side).max(0.5) } else { 0.0 };
            let mut start = self.seen_columns.start;
            for run in tones.chunk_by(|a, b| a == b && gap == 0.0) {
                let end = start + run.len() * merged;
                if let Some(tone) = run[0] {
                    cells[tone].push(self.rect(row..row + merged, start..end).shrink(gap));
                }
                start = end;
            }
        }
        let (theme, [faded, plain, strong]) = (subject.theme, cells);
        let faint = theme.line.blend(theme.background, 0.65);
        [
            Shape::Cells(faded, faint),
            Shape::Cells(plain, theme.line),
            Shape::Cells(strong, theme.accent),
        ]
    }

    /// The names of the rows and columns, which stay in view, if there is room to read them.
    fn headers(&self, whole: Rect, shapes: &mut Vec<Shape>) {
        let size = (0.62 * self.side).clamp(9.0, 18.0).floor();
        if self.side < size {
            return;
        }
        let (subject, viewport) = (self.subject, self.camera.viewport);
        let label = |index: usize, anchor: Pos2| {
            let vertex = self.rows[index];
            let color = subject.toned(vertex, subject.theme.text);
            Text::at(anchor, Align2::RIGHT_CENTER, subject.label(vertex), size, color)
        };
        let mut texts = Vec::new();
        for row in self.seen_rows.clone() {
            let y = self.rect(row..row + 1, 0..0).center().y;
            let mut text = label(row, Pos2::new(whole.left() - 5.0, y));
            text.centre.x += (viewport.left() + 3.0 - text.bounds().left()).max(0.0);
            texts.push(text);
        }
        for column in self.seen_columns.clone() {
            let mut text = Text { upright: true, ..label(column, Pos2::ZERO) };
            let half = text.bounds().height() / 2.0;
            let y = (whole.top() - 5.0 - half).max(viewport.top() + 3.0 + half);
            text.centre = Pos2::new(self.rect(0..0, column..column + 1).center().x, y);
            texts.push(text);
        }
        for text in texts {
            shapes.extend([
                Shape::Plate(text.bounds().expand(1.0), subject.theme.background),
                Shape::Text(text),
            ]);
        }
    }
}
