//! Webs as bars along the lines of the program, below the curve of the pressure.
//!
//! Only the lines that some web lists get a column, so huge line numbers cost nothing. A column has
//! two halves: where the line reads, and where it writes.

use std::ops::Range;

use emath::{Align2, Pos2, Rect, Vec2};
use regtint::ranges::{Mark, Point, Web};
use regtint::{Location, Vertex};
use regtint_formats::ranges::Lifetimes;

use super::{Camera, Emphasis, Shape, Stroke, Subject, Text};

/// The height of a web's row in the drawing.
const ROW: f32 = 26.0;

/// The height of the curve and its axis in the viewport. They stay in view.
const HEADER: f32 = 112.0;

/// The width that the names take in the viewport.
const GUTTER: f32 = 96.0;

/// Where everything goes, worked out once for a set of webs.
#[derive(Clone, Debug)]
pub struct Timeline {
    lines: Vec<u64>,
    /// The width of a line's column in the drawing.
    column: f32,
    rows: Vec<Row>,
    /// Stretches of equal pressure, in the drawing.
    pressure: Vec<(Range<f32>, usize)>,
}

#[derive(Clone, Debug)]
struct Row {
    vertex: Vertex,
    bars: Vec<Range<f32>>,
    /// Whether it is a later part of the web in the row above.
    continues: bool,
}

impl Timeline {
    /// Puts the webs in the order in which they begin, with the parts of each together.
    pub fn new(lifetimes: &Lifetimes) -> Self {
        let mut lines: Vec<_> =
            lifetimes.webs.iter().flat_map(|(_, marks)| marks).map(|mark| mark.line()).collect();
        lines.sort_unstable();
        lines.dedup();
        // A long program gets narrow columns, so that the drawing keeps the shape of a window.
        let column =
            (1.1 * ROW * lifetimes.webs.len() as f32 / lines.len().max(1) as f32).clamp(8.0, 32.0);
        let x = |point: Point| {
            let rank = lines.partition_point(|&line| line < point.line());
            column * (rank as f32 + 0.5 * (point.ordinal() % 2) as f32)
        };
        let numbered: Vec<_> = (0..=u16::MAX).map(Vertex::new).zip(&lifetimes.webs).collect();
        let mut wholes: Vec<_> = numbered.chunk_by(|(_, a), (_, b)| a.0 == b.0).collect();
        wholes.sort_by_key(|parts| parts[0].1.1.first().map(|mark| mark.first()));
        let row = |(index, &(vertex, (_, marks))): (usize, &(Vertex, &(Web, Vec<Mark>)))| {
            let runs = marks.chunk_by(|a, b| x(a.last().next()) == x(b.first()));
            let bars =
                runs.map(|run| x(run[0].first())..x(run[run.len() - 1].last().next())).collect();
            Row { vertex, bars, continues: index > 0 }
        };
        let rows = wholes.iter().flat_map(|parts| parts.iter().enumerate().map(row)).collect();
        let pressure = lifetimes
            .pressure
            .windows(2)
            .map(|pair| (x(pair[0].0)..x(pair[1].0), pair[0].1))
            .collect();
        Self { lines, column, rows, pressure }
    }

    fn size(&self) -> Vec2 {
        Vec2::new(self.column, ROW)
            * Vec2::new(self.lines.len().max(1) as f32, self.rows.len().max(1) as f32)
    }

    /// Shows all of it in `viewport`, from the top left.
    pub fn fitting(&self, viewport: Rect) -> Camera {
        let corner = viewport.min + Vec2::new(GUTTER + 8.0, HEADER + 8.0);
        let zoom =
            ((viewport.max - corner - Vec2::splat(12.0)) / self.size()).min_elem().clamp(1e-4, 1.5);
        Camera { transform: emath::TSTransform::new(corner.to_vec2(), zoom), viewport }
    }

    /// Shows all of it on a page of its own.
    pub fn page(&self) -> Camera {
        let size = self.size() * (Camera::LONGEST_SIDE / self.size().max_elem()).min(1.0);
        self.fitting(Rect::from_min_size(
            Pos2::ZERO,
            (size + Vec2::new(GUTTER, HEADER) + Vec2::splat(20.0)).ceil(),
        ))
    }

    /// The vertex of the row at `point` of the drawing.
    pub fn vertex_at(&self, point: Pos2) -> Option<Vertex> {
        self.rows.get((point.y / ROW) as usize).filter(|_| point.y >= 0.0).map(|row| row.vertex)
    }

    /// Where the bar of `vertex` begins in the drawing.
    pub fn start_of(&self, vertex: Vertex) -> Pos2 {
        let mut rows = self.rows.iter().enumerate();
        rows.find(|(_, row)| row.vertex == vertex)
            .map_or(Pos2::ZERO, |(y, row)| Pos2::new(row.bars[0].start, ROW * (y as f32 + 0.5)))
    }

    /// Draws what `camera` sees, with the pressure set against so many `registers`.
    pub fn draw(
        &self,
        subject: &Subject<'_>,
        registers: Option<u16>,
        camera: &Camera,
    ) -> Vec<Shape> {
        let seen = camera.transform.inverse() * camera.viewport;
        let rows =
            (seen.top() / ROW) as usize..((seen.bottom() / ROW) as usize + 1).min(self.rows.len());
        let mut shapes = vec![self.overload(subject, registers, camera)];
        rows.clone().for_each(|index| self.row(subject, index, camera, &mut shapes));
        self.names(subject, rows, camera, &mut shapes);
        self.header(subject, registers, camera, &mut shapes);
        shapes
    }

    /// A tint behind the bars wherever the pressure exceeds the registers.
    fn overload(&self, subject: &Subject<'_>, registers: Option<u16>, camera: &Camera) -> Shape {
        let over =
            self.pressure.iter().filter(|(_, live)| registers.is_some_and(|k| *live > k.into()));
        let columns = over.map(|(x, _)| {
            camera.transform * Rect::from_x_y_ranges(x.start..=x.end, 0.0..=self.size().y)
        });
        let tint = subject.theme.background.blend(subject.theme.accent, 0.14);
        Shape::Cells(columns.filter(|column| column.intersects(camera.viewport)).collect(), tint)
    }

    fn row(&self, subject: &Subject<'_>, index: usize, camera: &Camera, shapes: &mut Vec<Shape>) {
        let (Row { vertex, bars, continues }, theme) = (&self.rows[index], subject.theme);
        let at = |x: f32, row: usize| camera.transform * Pos2::new(x, ROW * (row as f32 + 0.5));
        let half = (0.36 * ROW * camera.zoom()).max(0.6);
        let frame = |bar: &Range<f32>| {
            Rect::from_two_pos(at(bar.start, index), at(bar.end, index))
                .expand2(Vec2::new(0.0, half))
        };
        let (frames, toned): (Vec<_>, _) =
            (bars.iter().map(frame).collect(), |color| subject.toned(*vertex, color));
        let location = subject.looks[vertex.index()].location;
        let line = |color, dashed| Stroke { dashed, ..Stroke::solid(1.2, toned(color)) };

        if subject.emphasis(*vertex) >= Emphasis::Lit {
            shapes.push(Shape::Cells(
                frames.iter().map(|frame| frame.expand(2.0)).collect(),
                theme.accent,
            ));
        }
        if half < 3.0 {
            let color =
                if location == Some(Location::Memory) { theme.text } else { subject.fill(*vertex) };
            return shapes.push(Shape::Cells(frames, toned(color)));
        }
        let holes = frames.windows(2).map(|pair| [pair[0].right_center(), pair[1].left_center()]);
        shapes.extend([
            Shape::Lines(holes.collect(), line(theme.line, false)),
            Shape::Cells(frames.clone(), toned(subject.fill(*vertex))),
        ]);
        if location == Some(Location::Memory) {
            let corners = |f: &Rect| {
                [f.left_top(), f.right_top(), f.right_bottom(), f.left_bottom(), f.left_top()]
            };
            let sides = frames
                .iter()
                .map(corners)
                .flat_map(|c| (0..4).map(move |side| [c[side], c[side + 1]]));
            shapes.push(Shape::Lines(sides.collect(), line(theme.text, true)));
        }
        if let Some(before) = continues.then(|| self.rows[index - 1].bars.last()).flatten() {
            shapes.push(Shape::Lines(
                vec![[at(before.end, index - 1), frames[0].left_center()]],
                Stroke { width: 2.0, ..line(theme.text, true) },
            ));
        }
        let caption = location.map(|at| {
            at.register().map_or("mem".to_owned(), |r| subject.instance.register_name(r))
        });
        if let Some(caption) = caption.filter(|_| half >= 5.0) {
            let widest =
                frames.iter().max_by(|a, b| a.width().total_cmp(&b.width())).unwrap_or(&frames[0]);
            let text = Text::at(
                widest.center(),
                Align2::CENTER_CENTER,
                caption,
                (1.4 * half).clamp(9.0, 18.0).floor(),
                toned(subject.fill(*vertex).ink()),
            );
            shapes.extend((text.bounds().width() < widest.width()).then_some(Shape::Text(text)));
        }
    }

    fn names(
        &self,
        subject: &Subject<'_>,
        rows: Range<usize>,
        camera: &Camera,
        shapes: &mut Vec<Shape>,
    ) {
        let right =
            (camera.transform * Pos2::ZERO).x.max(camera.viewport.left() + GUTTER + 8.0) - 8.0;
        for index in rows {
            let vertex = self.rows[index].vertex;
            if ROW * camera.zoom() >= 12.0 || subject.emphasis(vertex) == Emphasis::Focus {
                let y = (camera.transform * Pos2::new(0.0, ROW * (index as f32 + 0.5))).y;
                let color = subject.toned(vertex, subject.theme.text);
                let mut text = Text::at(
                    Pos2::new(right, y),
                    Align2::RIGHT_CENTER,
                    subject.label(vertex),
                    12.0,
                    color,
                );
                text.centre.x += (camera.viewport.left() + 2.0 - text.bounds().left()).max(0.0);
                shapes.extend([
                    Shape::Plate(text.bounds().expand(1.0), subject.theme.background),
                    Shape::Text(text),
                ]);
            }
        }
    }

    /// The curve of the pressure, the line of the registers, and the numbers of the lines.
    fn header(
        &self,
        subject: &Subject<'_>,
        registers: Option<u16>,
        camera: &Camera,
        shapes: &mut Vec<Shape>,
    ) {
        let (theme, viewport) = (subject.theme, camera.viewport);
        let (floor, left) = (viewport.top() + HEADER - 22.0, viewport.left() + GUTTER);
        let peak = self.pressure.iter().map(|(_, live)| *live).max().unwrap_or(0);
        let limit = registers.map(usize::from).filter(|&k| k <= 2 * peak + 2);
        let y = |live: usize| {
            floor - (HEADER - 36.0) * live as f32 / peak.max(limit.unwrap_or(0)).max(1) as f32
        };
        let x = |x: f32| (camera.transform * Pos2::new(x, 0.0)).x;

        let (mut within, mut beyond) = (Vec::new(), Vec::new());
        for (span, live) in self
            .pressure
            .iter()
            .filter(|(span, _)| x(span.end) > left && x(span.start) < viewport.right())
        {
            let (xs, fits) =
                (x(span.start).max(left)..=x(span.end), limit.map_or(*live, |k| k.min(*live)));
            within.push(Rect::from_x_y_ranges(xs.clone(), y(fits)..=floor));
            beyond.extend((*live > fits).then(|| Rect::from_x_y_ranges(xs, y(*live)..=y(fits))));
        }
        let backdrop = viewport.with_max_y(viewport.top() + HEADER);
        shapes.extend([
            Shape::Cells(vec![backdrop], theme.background),
            Shape::Cells(within, theme.line.blend(theme.background, 0.45)),
            Shape::Cells(beyond, theme.accent),
        ]);

        let caption = |text: String, y: f32| {
            Shape::Text(Text::at(
                Pos2::new(left - 2.0, y),
                Align2::RIGHT_CENTER,
                text,
                12.0,
                theme.text,
            ))
        };
        shapes.push(caption("line".to_owned(), floor + 12.0));
        if limit.is_none_or(|k| (y(k) - y(peak)).abs() > 13.0) {
            shapes.push(caption(format!("pressure {peak}"), y(peak)));
        }
        if let Some(k) = limit {
            let ends = [left, x(self.size().x).max(left)]
                .map(|x| Pos2::new(x.min(viewport.right()), y(k)));
            shapes.extend([
                Shape::Lines(vec![ends], Stroke { dashed: true, ..Stroke::solid(1.2, theme.text) }),
                caption(format!("K = {k}"), y(k)),
            ]);
        }
        self.axis(subject, camera, shapes);
    }

    /// As many numbers of lines as have room.
    fn axis(&self, subject: &Subject<'_>, camera: &Camera, shapes: &mut Vec<Shape>) {
        let (theme, viewport) = (subject.theme, camera.viewport);
        let (y, left) = (viewport.top() + HEADER - 10.0, viewport.left() + GUTTER);
        let widest = 7.2 * self.lines.last().map_or(1, |line| line.to_string().len()) as f32 + 8.0;
        for (column, line) in self
            .lines
            .iter()
            .enumerate()
            .step_by((widest / (self.column * camera.zoom())).ceil() as usize)
        {
            let centre = Pos2::new(
                (camera.transform * Pos2::new(self.column * (column as f32 + 0.5), 0.0)).x,
                y,
            );
            if (left + widest / 2.0..viewport.right()).contains(&centre.x) {
                shapes.push(Shape::Text(Text::at(
                    centre,
                    Align2::CENTER_CENTER,
                    line.to_string(),
                    12.0,
                    theme.line,
                )));
            }
        }
    }
}
