//! A picture as plain shapes, which the screen and SVG draw alike.

pub mod diagram;
pub mod listing;
pub mod matrix;
pub mod network;
pub mod timeline;

use emath::{Align2, Pos2, Rect, TSTransform, Vec2};
use regtint::{Location, Vertex};
use regtint_formats::Instance;
use regtint_formats::text::printable;
use unicode_width::UnicodeWidthStr;

use crate::palette::{self, Rgb, Theme};

/// Something to draw, in the coordinates of the viewport. Later shapes cover earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Straight lines in one style.
    Lines(Vec<[Pos2; 2]>, Stroke),
    /// A line through some points.
    Path(Vec<Pos2>, Stroke),
    /// A convex figure, filled and outlined.
    Polygon(Vec<Pos2>, Rgb, Stroke),
    /// A filled circle, by centre and radius.
    Disc(Pos2, f32, Rgb),
    /// The outline of a circle, by centre and radius.
    Ring(Pos2, f32, Stroke),
    /// Sharp rectangles in one colour.
    Cells(Vec<Rect>, Rgb),
    /// A rounded, nearly opaque backing for text.
    Plate(Rect, Rgb),
    /// One line of text in a monospaced font.
    Text(Text),
}

impl Shape {
    /// How much of what lies behind a [`Plate`](Self::Plate) it hides.
    pub const PLATE_OPACITY: f32 = 0.85;
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Its width.
    pub width: f32,
    /// Its colour.
    pub color: Rgb,
    /// From 0, invisible, to 1.
    pub opacity: f32,
    /// Whether it is dashed, with dashes and gaps of [`DASH`](Self::DASH).
    pub dashed: bool,
}

impl Stroke {
    /// The length of a dash, and of a gap.
    pub const DASH: f32 = 4.0;

    fn solid(width: f32, color: Rgb) -> Self {
        Self { width, color, opacity: 1.0, dashed: false }
    }
}

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// The text, free of control characters.
    pub text: String,
    /// Where its middle is.
    pub centre: Pos2,
    /// The height of the font.
    pub size: f32,
    /// Its colour.
    pub color: Rgb,
    /// Whether it reads upwards.
    pub upright: bool,
}

impl Text {
    /// Text that has its `anchor` at `point`. A monospaced font makes its size known here.
    pub(crate) fn at(point: Pos2, anchor: Align2, text: String, size: f32, color: Rgb) -> Self {
        let mut this = Self { text, centre: point, size, color, upright: false };
        this.centre = anchor.anchor_size(point, this.bounds().size()).center();
        this
    }

    /// Text at a `point` of the drawing that shrinks with it, unless that leaves it illegible.
    fn scaled(
        camera: &Camera,
        point: Pos2,
        anchor: Align2,
        text: &str,
        size: f32,
        color: Rgb,
    ) -> Option<Self> {
        // Blanks in front only move it. Few sizes keep the cache of glyphs small.
        let (shown, size) = (text.trim_start(), (4.0 * size * camera.zoom()).floor() / 4.0);
        let indent = Vec2::X * 0.6 * size * (text.len() - shown.len()) as f32;
        (size >= 4.0).then(|| {
            Self::at(camera.transform * point + indent, anchor, shown.to_owned(), size, color)
        })
    }

    /// The rectangle that it covers.
    pub fn bounds(&self) -> Rect {
        let size = self.size * Vec2::new(0.6 * self.text.width() as f32, 1.15);
        Rect::from_center_size(self.centre, if self.upright { size.yx() } else { size })
    }
}

/// How much attention a vertex gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Emphasis {
    /// It is not drawn.
    Hidden,
    /// It recedes.
    Faded,
    /// It is drawn as usual.
    #[default]
    Plain,
    /// It stands out, and so do its edges to others that are lit.
    Lit,
    /// It stands out, and so do all its edges.
    Focus,
}

/// How a vertex is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// Where it lives, if that is decided.
    pub location: Option<Location>,
    /// How much attention it gets.
    pub emphasis: Emphasis,
}

impl Look {
    /// The plain look of vertices in these `locations`.
    pub fn of(locations: &[Location]) -> Vec<Self> {
        locations.iter().map(|&at| Self { location: Some(at), ..Self::default() }).collect()
    }
}

/// How much attention an edge gets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tone {
    Faded,
    Plain,
    Strong,
}

impl Theme {
    /// `color` as it appears with this `emphasis`.
    fn toned(&self, emphasis: Emphasis, color: Rgb) -> Rgb {
        if emphasis == Emphasis::Faded { color.blend(self.background, 0.7) } else { color }
    }

    /// What lies behind a line of text that stands out.
    fn highlight(&self) -> Rgb {
        self.background.blend(self.accent, 0.18)
    }
}

/// What a picture shows.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The graph.
    pub instance: &'a Instance,
    /// A look for each vertex.
    pub looks: &'a [Look],
    /// The colours that are not a register's.
    pub theme: &'a Theme,
}

impl Subject<'_> {
    fn emphasis(&self, vertex: Vertex) -> Emphasis {
        self.looks[vertex.index()].emphasis
    }

    /// The tone of an edge between `a` and `b`, unless it is hidden.
    #[inline]
    fn tone(&self, a: Vertex, b: Vertex) -> Option<Tone> {
        let (a, b) = (self.emphasis(a), self.emphasis(b));
        match (a.min(b), a.max(b)) {
            (Emphasis::Hidden, _) => None,
            (_, Emphasis::Focus) | (Emphasis::Lit, _) => Some(Tone::Strong),
            (Emphasis::Faded, _) => Some(Tone::Faded),
            _ => Some(Tone::Plain),
        }
    }

    /// `color` as it appears on `vertex`.
    fn toned(&self, vertex: Vertex, color: Rgb) -> Rgb {
        self.theme.toned(self.emphasis(vertex), color)
    }

    fn fill(&self, vertex: Vertex) -> Rgb {
        match self.looks[vertex.index()].location {
            Some(Location::Register(register)) => palette::fill(register),
            Some(Location::Memory) => self.theme.background,
            None => self.theme.undecided,
        }
    }

    /// The name of `vertex`, cut to a length that a picture can afford.
    fn label(&self, vertex: Vertex) -> String {
        const LONGEST: usize = 20;
        let name = printable(&self.instance.names[vertex]);
        if name.chars().count() <= LONGEST {
            return name.into_owned();
        }
        name.chars().take(LONGEST - 1).chain(['…']).collect()
    }
}

/// Which part of a drawing is shown, and how large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the drawing to the viewport.
    pub transform: TSTransform,
    /// The area that is drawn into.
    pub viewport: Rect,
}

impl Camera {
    /// The most that a page measures.
    const LONGEST_SIDE: f32 = 4000.0;

    /// Shows all of `extent` in the middle of `viewport`, enlarged at most `most_zoom` times.
    pub fn fitting(extent: Rect, viewport: Rect, most_zoom: f32) -> Self {
        let zoom = (viewport.size() / extent.size()).min_elem().clamp(1e-4, most_zoom);
        let shift = viewport.center() - extent.center() * zoom;
        Self { transform: TSTransform::new(shift, zoom), viewport }
    }

    /// Shows all of `extent` on a page of its own, however large that is.
    pub fn full_size(extent: Rect) -> Self {
        Self::fitting(extent, Rect::from_min_size(Pos2::ZERO, extent.size().ceil()), 1.0)
    }

    /// Shows all of `extent` on a page of its own, enlarged `zoom` times or as far as a page allows.
    pub fn page(extent: Rect, zoom: f32) -> Self {
        let zoom = zoom.min(Self::LONGEST_SIDE / extent.size().max_elem());
        Self::fitting(extent, Rect::from_min_size(Pos2::ZERO, (extent.size() * zoom).ceil()), zoom)
    }

    fn zoom(&self) -> f32 {
        self.transform.scaling
    }
}
