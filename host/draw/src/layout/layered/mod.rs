//! Layered layout of a diagram, after Sugiyama, Tagawa and Toda.
//!
//! Nodes get layers by their longest paths, and those that only feed others sink towards them. An
//! edge that spans layers takes a slot in each. The uses of one value share their slots, and so do
//! the paths to one merge, which keeps the slots close to linear in the live ranges. Each layer is
//! then [ordered and placed](sweep).

mod sweep;

use emath::{Pos2, Vec2};
use foldhash::{HashMap, HashSet};

use crate::diagram::{Diagram, Edge, Flow};

/// The space between two layers.
const LEAD: f32 = 38.0;

/// Where the parts of a diagram go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layered {
    /// The middle of each node.
    pub centres: Vec<Pos2>,
    /// For each edge, the points between its ends.
    pub(crate) routes: Vec<Vec<Pos2>>,
}

/// A place in a layer: a node, or else an edge that passes.
#[derive(Clone, Default)]
struct Slot {
    layer: usize,
    width: f32,
    /// The neighbours above and below, each with how much it pulls.
    links: [Vec<(usize, f32)>; 2],
}

impl Layered {
    /// Lays out `diagram`.
    pub fn new(diagram: &Diagram) -> Self {
        let sizes: Vec<_> = diagram.nodes.iter().map(crate::scene::diagram::size).collect();
        let layers = layers(diagram).into_iter().zip(&sizes);
        let mut slots: Vec<_> =
            layers.map(|(layer, size)| Slot { layer, width: size.x, ..Slot::default() }).collect();
        let mut trunks = HashMap::default();
        let paths: Vec<_> =
            diagram.edges.iter().map(|edge| thread(edge, &mut slots, &mut trunks)).collect();

        let mut heights = vec![0.0_f32; slots.iter().map(|slot| slot.layer + 1).max().unwrap_or(0)];
        slots
            .iter()
            .zip(&sizes)
            .for_each(|(slot, size)| heights[slot.layer] = heights[slot.layer].max(size.y));
        let tops: Vec<_> = heights
            .iter()
            .scan(0.0, |y, height| Some(std::mem::replace(y, *y + height + LEAD)))
            .collect();
        let xs = sweep::place(&slots, heights.len());
        let at = |slot: usize, depth: f32| {
            Pos2::new(xs[slot], tops[slots[slot].layer] + depth * heights[slots[slot].layer])
        };
        let control = diagram.edges.iter().filter(|edge| edge.flow == Flow::Control);
        let straight: HashSet<_> = control.map(|edge| (edge.from, edge.to)).collect();
        let route = |(edge, path): (&Edge, Vec<usize>)| {
            if edge.from == edge.to {
                let beside = |y| at(edge.to, 0.5) + Vec2::new(sizes[edge.to].x / 2.0 + LEAD, y);
                return vec![beside(14.0), beside(-14.0)];
            } else if path.is_empty()
                && (edge.from > edge.to
                    || (edge.flow == Flow::Data && straight.contains(&(edge.from, edge.to))))
            {
                // It bulges to the side, clear of the other edge between the same nodes.
                let (upper, lower) = (edge.from.min(edge.to), edge.from.max(edge.to));
                return vec![
                    at(upper, 1.0).lerp(at(lower, 0.0), 0.5)
                        - Vec2::X * sizes[upper].x.min(sizes[lower].x) * 0.4,
                ];
            }
            let depths = if edge.from < edge.to { [0.0, 1.0] } else { [1.0, 0.0] };
            // It steps out of a layer before it turns, where it would cut the neighbours there.
            let clear = |node: usize, towards: usize, depth: f32| {
                let (aside, half) = (xs[towards] - xs[node], sizes[node].x / 2.0);
                let step = Vec2::new(aside.clamp(-half, half), (depth - 0.5) * LEAD / 2.0);
                let is_tall = heights[slots[node].layer] > sizes[node].y + LEAD;
                (is_tall || aside.abs() > 2.0 * half + LEAD).then(|| at(node, depth) + step)
            };
            let first = clear(edge.from, path.first().copied().unwrap_or(edge.to), depths[1]);
            let last = clear(edge.to, path.last().copied().unwrap_or(edge.from), depths[0]);
            let passing = path.into_iter().flat_map(|slot| depths.map(|depth| at(slot, depth)));
            first.into_iter().chain(passing).chain(last).collect()
        };
        Self {
            centres: (0..sizes.len()).map(|node| at(node, 0.5)).collect(),
            routes: diagram.edges.iter().zip(paths).map(route).collect(),
        }
    }
}

fn layers(diagram: &Diagram) -> Vec<usize> {
    let mut below = vec![Vec::new(); diagram.nodes.len()];
    let mut is_chained = vec![false; below.len()];
    for edge in diagram.edges.iter().filter(|edge| edge.from != edge.to) {
        below[edge.from.min(edge.to)].push(edge.from.max(edge.to));
        is_chained[edge.to] |= edge.flow != Flow::Data;
        is_chained[edge.from] |= edge.flow != Flow::Data;
    }
    let mut layers = vec![0; below.len()];
    for (node, lower) in below.iter().enumerate() {
        lower.iter().for_each(|&other| layers[other] = layers[other].max(layers[node] + 1));
    }
    for node in (0..below.len()).rev().filter(|&node| !is_chained[node]) {
        layers[node] =
            below[node].iter().map(|&other| layers[other] - 1).min().unwrap_or(layers[node]);
    }
    layers
}

/// The slots that `edge` passes, from its source on. Each trunk grows from the end that it shares.
fn thread(
    edge: &Edge,
    slots: &mut Vec<Slot>,
    trunks: &mut HashMap<(usize, Flow, bool), Vec<usize>>,
) -> Vec<usize> {
    let (shared, own) =
        if edge.flow == Flow::Data { (edge.from, edge.to) } else { (edge.to, edge.from) };
    let (start, end) = (slots[shared].layer, slots[own].layer);
    let (is_down, is_forward) = (start < end, edge.from < edge.to);
    let pull = if edge.flow == Flow::Control && is_forward { 6.0 } else { 1.0 };
    let link = |slots: &mut [Slot], near: usize, far: usize, pull: f32| {
        slots[near].links[usize::from(is_down)].push((far, pull));
        slots[far].links[usize::from(!is_down)].push((near, pull));
    };
    if start == end {
        return Vec::new();
    }
    let (trunk, len) =
        (trunks.entry((shared, edge.flow, is_down)).or_default(), start.abs_diff(end) - 1);
    for step in trunk.len() + 1..=len {
        slots.push(Slot {
            layer: if is_down { start + step } else { start - step },
            ..Slot::default()
        });
        let new = slots.len() - 1;
        // A long edge would rather be straight than short.
        link(slots, trunk.last().copied().unwrap_or(shared), new, if step > 1 { 8.0 } else { 1.0 });
        trunk.push(new);
    }
    let mut path = trunk[..len].to_vec();
    link(slots, path.last().copied().unwrap_or(shared), own, if len > 1 { 0.5 } else { pull });
    if shared != edge.from {
        path.reverse();
    }
    path
}
