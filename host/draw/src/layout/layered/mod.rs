//! Layered layout of a diagram, after Sugiyama, Tagawa and Toda.
//!
//! Nodes get layers by their longest paths, and those that only feed others sink towards them. An
//! edge that spans layers takes a slot in each. The uses of one value share their slots, and so do
//! the paths to one merge, which keeps the slots close to linear in the live ranges. Each layer is
//! then [ordered and placed](sweep), and the edges are [routed](route).

mod route;
mod sweep;

use emath::Pos2;
use indexmap::IndexMap;

pub(crate) use self::route::Path;
use self::route::{Grid, Route};
use crate::diagram::{Diagram, Edge, Flow};

/// Where the parts of a diagram go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layered {
    /// The middle of each node.
    pub centres: Vec<Pos2>,
    /// The points of each trunk, from the node that its edges share.
    trunks: Vec<Vec<Pos2>>,
    routes: Vec<Route>,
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
        let mut trunks = Trunks::default();
        let threads: Vec<_> =
            diagram.edges.iter().map(|edge| thread(edge, &mut slots, &mut trunks)).collect();
        let grid = Grid::new(diagram, &slots, &sizes);
        let route =
            |(edge, (trunk, len)): (&Edge, _)| grid.route(edge, trunk, &trunks[trunk][..len]);
        Self {
            centres: (0..sizes.len()).map(|node| grid.at(node, 0.5)).collect(),
            trunks: trunks
                .iter()
                .map(|(&(.., is_down), slots)| grid.trunk(slots, is_down))
                .collect(),
            routes: diagram.edges.iter().zip(threads).map(route).collect(),
        }
    }
}

/// The slots of each trunk, by the node that it begins at, its flow, and whether it runs down.
type Trunks = IndexMap<(usize, Flow, bool), Vec<usize>, foldhash::fast::RandomState>;

/// The end that `edge` may share with others, and then its own.
fn ends(edge: &Edge) -> (usize, usize) {
    if edge.flow == Flow::Data { (edge.from, edge.to) } else { (edge.to, edge.from) }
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

/// The trunk that `edge` follows, and for how many slots. Each grows from the end that it shares.
fn thread(edge: &Edge, slots: &mut Vec<Slot>, trunks: &mut Trunks) -> (usize, usize) {
    let (shared, own) = ends(edge);
    let (start, end) = (slots[shared].layer, slots[own].layer);
    let (is_down, is_forward) = (start < end, edge.from < edge.to);
    let pull = if edge.flow == Flow::Control && is_forward { 6.0 } else { 1.0 };
    let link = |slots: &mut [Slot], near: usize, far: usize, pull: f32| {
        slots[near].links[usize::from(is_down)].push((far, pull));
        slots[far].links[usize::from(!is_down)].push((near, pull));
    };
    let entry = trunks.entry((shared, edge.flow, is_down));
    let (index, trunk) = (entry.index(), entry.or_default());
    let Some(len) = start.abs_diff(end).checked_sub(1) else { return (index, 0) };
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
    link(
        slots,
        trunk[..len].last().copied().unwrap_or(shared),
        own,
        if len > 1 { 0.5 } else { pull },
    );
    (index, len)
}
