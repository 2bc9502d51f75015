//! The Rust peers, each on its own fastest graph type, built before the clock starts.

use std::hint::black_box;

use heuristic_graph_coloring::{
    CsrGraph, VecVecGraph, color_greedy_by_degree, color_greedy_dsatur,
};
use petgraph::graph::UnGraph;
use regtint_formats::HostGraph;
use rustworkx_core::coloring::{ColoringStrategy, greedy_node_color_with_coloring_strategy};

use crate::timing::{Contender, local};

pub(crate) struct Peers {
    csr: Vec<CsrGraph>,
    pet: Vec<UnGraph<(), ()>>,
}

impl Peers {
    pub(crate) fn new(graphs: &[HostGraph]) -> Self {
        let (mut csr, mut pet) = (Vec::new(), Vec::new());
        for graph in graphs {
            let mut lists = VecVecGraph::new(graph.vertex_bound());
            let mut linked = UnGraph::default();
            let nodes: Vec<_> = graph.vertices().map(|_| linked.add_node(())).collect();
            for (a, b) in graph.edges() {
                lists.add_edge(a.index(), b.index());
                linked.add_edge(nodes[a.index()], nodes[b.index()], ());
            }
            csr.push(CsrGraph::from(&lists));
            pet.push(linked);
        }
        Self { csr, pet }
    }

    pub(crate) fn by_degree(&self) -> Vec<(&'static str, Contender<'_>)> {
        vec![
            ("heuristic-graph-coloring", on_each(&self.csr, color_greedy_by_degree)),
            ("rustworkx-core", self.rustworkx(|| ColoringStrategy::Degree)),
        ]
    }

    pub(crate) fn dsatur(&self) -> Vec<(&'static str, Contender<'_>)> {
        vec![
            ("heuristic-graph-coloring", on_each(&self.csr, color_greedy_dsatur)),
            ("rustworkx-core", self.rustworkx(|| ColoringStrategy::Saturation)),
            ("petgraph", on_each(&self.pet, petgraph::algo::dsatur_coloring)),
        ]
    }

    fn rustworkx(&self, strategy: fn() -> ColoringStrategy) -> Contender<'_> {
        on_each(&self.pet, move |graph| {
            greedy_node_color_with_coloring_strategy(graph, |_| Ok::<_, !>(None), strategy())
        })
    }
}

/// A contender whose job is to run `color` on all of `graphs`.
pub(crate) fn on_each<'a, G, T>(
    graphs: &'a [G],
    mut color: impl FnMut(&'a G) -> T + 'a,
) -> Contender<'a> {
    local(move || graphs.iter().for_each(|graph| drop(black_box(color(black_box(graph))))))
}
