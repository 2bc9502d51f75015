//! The points that edges pass through.
//!
//! Edges on one trunk share its points. Where a long stretch of it is drawn already, a further edge
//! only joins it, so a value with many uses costs no more than its trunk is long.

use std::collections::BTreeMap;

use emath::{Pos2, Vec2};
use foldhash::HashSet;

use super::{Layered, Slot, ends, sweep};
use crate::diagram::{Diagram, Edge, Flow};

/// The space between two layers.
const LEAD: f32 = 38.0;
/// The most points of a trunk that are drawn again, and those that are when an edge joins it.
const REPEATED: usize = 128;
const OVERLAP: usize = 3;

/// The way of an edge from the end that it shares: `first`, so many points of a trunk, and `last`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Route {
    first: Option<Pos2>,
    trunk: usize,
    len: usize,
    last: Option<Pos2>,
}

/// What there is to draw of an edge.
pub(crate) struct Path {
    /// From its source to its target.
    pub(crate) points: Vec<Pos2>,
    /// The node in whose middle each end lies, unless it lies on a trunk.
    pub(crate) nodes: [Option<usize>; 2],
}

impl Layered {
    /// The path of each edge that has a `style`. An edge joins only what is drawn in its own style.
    pub(crate) fn paths<'a, S: Copy + Ord>(
        &self,
        edges: &'a [Edge],
        style: impl Fn(&Edge) -> Option<S>,
    ) -> impl Iterator<Item = (&'a Edge, S, Path)> {
        let mut drawn = BTreeMap::new();
        edges.iter().zip(&self.routes).filter_map(move |(edge, route)| {
            let style = style(edge)?;
            let reach: &mut usize = drawn.entry((route.trunk, style)).or_default();
            let repeated = route.len.min(*reach);
            *reach = route.len.max(*reach);
            Some((
                edge,
                style,
                self.path(edge, route, (repeated > REPEATED).then(|| repeated - OVERLAP)),
            ))
        })
    }

    fn path(&self, edge: &Edge, route: &Route, joint: Option<usize>) -> Path {
        let (shared, own) = ends(edge);
        let start =
            [self.centres[shared]].into_iter().chain(route.first).filter(|_| joint.is_none());
        let passing = self.trunks[route.trunk][joint.unwrap_or(0)..route.len].iter().copied();
        let mut points: Vec<_> =
            start.chain(passing).chain(route.last).chain([self.centres[own]]).collect();
        let mut nodes = [joint.is_none().then_some(shared), Some(own)];
        if shared != edge.from {
            points.reverse();
            nodes.reverse();
        }
        Path { points, nodes }
    }
}

/// Where the slots are.
pub(super) struct Grid<'a> {
    slots: &'a [Slot],
    sizes: &'a [Vec2],
    xs: Vec<f32>,
    /// For each layer.
    tops: Vec<f32>,
    heights: Vec<f32>,
    /// The pairs of nodes that control flows between.
    chained: HashSet<(usize, usize)>,
}

/// How deep in its layer an edge enters a slot, and leaves it.
fn depths(is_down: bool) -> [f32; 2] {
    if is_down { [0.0, 1.0] } else { [1.0, 0.0] }
}

impl<'a> Grid<'a> {
    pub(super) fn new(diagram: &Diagram, slots: &'a [Slot], sizes: &'a [Vec2]) -> Self {
        let mut heights = vec![0.0_f32; slots.iter().map(|slot| slot.layer + 1).max().unwrap_or(0)];
        for (slot, size) in slots.iter().zip(sizes) {
            heights[slot.layer] = heights[slot.layer].max(size.y);
        }
        let tops =
            heights.iter().scan(0.0, |y, height| Some(std::mem::replace(y, *y + height + LEAD)));
        let control = diagram.edges.iter().filter(|edge| edge.flow == Flow::Control);
        let chained = control.map(|edge| (edge.from, edge.to)).collect();
        Self {
            slots,
            sizes,
            xs: sweep::place(slots, heights.len()),
            tops: tops.collect(),
            heights,
            chained,
        }
    }

    /// The point of `slot` at `depth`, which is from 0 at the top of its layer to 1.
    pub(super) fn at(&self, slot: usize, depth: f32) -> Pos2 {
        let layer = self.slots[slot].layer;
        Pos2::new(self.xs[slot], self.tops[layer] + depth * self.heights[layer])
    }

    pub(super) fn trunk(&self, slots: &[usize], is_down: bool) -> Vec<Pos2> {
        slots.iter().flat_map(|&slot| depths(is_down).map(|depth| self.at(slot, depth))).collect()
    }

    /// The route of `edge`, which passes these `slots` of `trunk`.
    pub(super) fn route(&self, edge: &Edge, trunk: usize, slots: &[usize]) -> Route {
        let (shared, own) = ends(edge);
        let is_doubled = edge.flow == Flow::Data && self.chained.contains(&(edge.from, edge.to));
        let (first, last) = if shared == own {
            let beside = |y| self.at(own, 0.5) + Vec2::new(self.sizes[own].x / 2.0 + LEAD, y);
            (Some(beside(14.0)), Some(beside(-14.0)))
        } else if slots.is_empty() && (edge.from > edge.to || is_doubled) {
            (Some(self.bulge(shared.min(own), shared.max(own))), None)
        } else {
            let [enters, leaves] = depths(shared < own);
            let first = self.clear(shared, slots.first().copied().unwrap_or(own), leaves);
            (first, self.clear(own, slots.last().copied().unwrap_or(shared), enters))
        };
        Route { first, trunk, len: 2 * slots.len(), last }
    }

    /// A point to the side, clear of the other edge between the same nodes.
    fn bulge(&self, upper: usize, lower: usize) -> Pos2 {
        let width = self.sizes[upper].x.min(self.sizes[lower].x);
        self.at(upper, 1.0).lerp(self.at(lower, 0.0), 0.5) - Vec2::X * width * 0.4
    }

    /// A step out of the layer of `node`, if turning at once would cut its neighbours there.
    fn clear(&self, node: usize, towards: usize, depth: f32) -> Option<Pos2> {
        let (aside, half) = (self.xs[towards] - self.xs[node], self.sizes[node].x / 2.0);
        let step = Vec2::new(aside.clamp(-half, half), (depth - 0.5) * LEAD / 2.0);
        let is_tall = self.heights[self.slots[node].layer] > self.sizes[node].y + LEAD;
        (is_tall || aside.abs() > 2.0 * half + LEAD).then(|| self.at(node, depth) + step)
    }
}
