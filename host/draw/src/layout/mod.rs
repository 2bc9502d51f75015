//! Where the vertices go. A layout depends only on the graph, and no two vertices overlap in it.

mod component;
mod electric;
mod layered;
mod overlap;
mod pack;
mod stress;

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::{ControlFlow, Index, IndexMut};

use emath::{Pos2, Rot2, Vec2};
use regtint::{Graph, Vertex};

use component::Component;
pub use layered::Layered;
pub(crate) use layered::Path;

/// The radius of a vertex.
pub const RADIUS: f32 = 15.0;

/// The least distance between the centres of two vertices.
pub const SPACING: f32 = 46.0;

/// The length of an edge where there is no crowding.
const EDGE_LENGTH: f32 = 98.0;

/// Is told what fraction of the work is done, and may call it off.
pub type Progress<'a> = dyn FnMut(f32) -> ControlFlow<()> + 'a;

/// A position for each vertex of a graph whose vertices are numbered without gaps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// The centres, by vertex.
    pub positions: Vec<Pos2>,
}

impl Layout {
    /// A force-directed layout, with the components packed side by side.
    pub fn force_directed(graph: &Graph, progress: &mut Progress<'_>) -> ControlFlow<(), Self> {
        let components = Component::all(graph);
        let mut drawings = Vec::new();
        let mut done = 0;
        for component in &components {
            let mut progress = |fraction: f32| {
                progress(
                    (done as f32 + fraction * component.len() as f32) / graph.vertex_count() as f32,
                )
            };
            drawings.push(draw(component, &mut progress)?);
            done += component.len();
        }
        pack::side_by_side(&mut drawings);

        let mut layout = Self { positions: vec![Pos2::ZERO; graph.vertex_bound()] };
        for (component, points) in components.iter().zip(drawings) {
            component
                .vertices
                .iter()
                .zip(points)
                .for_each(|(&vertex, point)| layout[vertex] = point);
        }
        ControlFlow::Continue(layout)
    }

    /// So many vertices on a circle, clockwise from the top.
    pub fn circular(vertices: usize) -> Self {
        let count = vertices.max(2) as f32;
        let radius = (0.75 * SPACING / (PI / count).sin()).max(EDGE_LENGTH);
        let place = |index| Pos2::ZERO + radius * Vec2::angled(TAU * (index as f32 / count - 0.25));
        Self { positions: (0..vertices).map(place).collect() }
    }

    /// Adds a vertex at the free place nearest to `wish`, and returns that place.
    pub fn push_near(&mut self, wish: Pos2) -> Pos2 {
        let is_free =
            |place: &Pos2| self.positions.iter().all(|p| p.distance(*place) >= 1.5 * SPACING);
        let mut spiral = (0..).map(|index| wish + SPACING * sunflower(index));
        let place = spiral.find(is_free).unwrap_or(wish);
        self.positions.push(place);
        place
    }

    /// The vertex nearest to `point` among those that are `shown`, if it is within `reach`.
    pub fn nearest(
        &self,
        point: Pos2,
        reach: f32,
        shown: impl Fn(Vertex) -> bool,
    ) -> Option<Vertex> {
        let distances = self.iter().map(|(vertex, centre)| (vertex, centre.distance(point)));
        let near = distances.filter(|&(vertex, distance)| distance <= reach && shown(vertex));
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(vertex, _)| vertex)
    }

    /// Each vertex with its centre.
    pub fn iter(&self) -> impl Iterator<Item = (Vertex, Pos2)> {
        (0..=u16::MAX).map(Vertex::new).zip(self.positions.iter().copied())
    }
}

impl Index<Vertex> for Layout {
    type Output = Pos2;

    fn index(&self, vertex: Vertex) -> &Pos2 {
        &self.positions[vertex.index()]
    }
}

impl IndexMut<Vertex> for Layout {
    fn index_mut(&mut self, vertex: Vertex) -> &mut Pos2 {
        &mut self.positions[vertex.index()]
    }
}

fn draw(component: &Component, progress: &mut Progress<'_>) -> ControlFlow<(), Vec<Pos2>> {
    let mut points = stress::place(component, &mut |done| progress(0.25 * done))?;
    if component.len() > stress::MOST_PIVOTS {
        level(&mut points);
        electric::refine(component, &mut points, &mut |done| progress(0.25 + 0.6 * done))?;
    }
    level(&mut points);
    overlap::remove(&mut points, &mut |done| progress(0.85 + 0.15 * done))?;
    ControlFlow::Continue(points)
}

/// Centres a drawing on the origin, and turns its principal axis level to suit a wide screen.
fn level(points: &mut [Pos2]) {
    let centre =
        points.iter().fold(Pos2::ZERO, |sum, point| sum + point.to_vec2()) / points.len() as f32;
    let offsets = || points.iter().map(|&point| point - centre);
    let squared = |p: Vec2| Vec2::new(p.x * p.x - p.y * p.y, 2.0 * p.x * p.y);
    let doubled = offsets().map(squared).fold(Vec2::ZERO, |sum, square| sum + square);
    // A round drawing has no such axis, and looks best with a vertex at the top.
    let is_round = doubled.length() <= 0.02 * offsets().map(Vec2::length_sq).sum::<f32>();
    let angle =
        if is_round { (points[0] - centre).angle() + FRAC_PI_2 } else { doubled.angle() / 2.0 };
    let turn = Rot2::from_angle(-angle);
    points.iter_mut().for_each(|point| *point = (turn * (*point - centre)).to_pos2());
}

/// Points of even density in a growing disc, about 1.7 apart.
fn sunflower(index: usize) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (index as f32).sqrt() * Vec2::angled(index as f32 * GOLDEN_ANGLE)
}
