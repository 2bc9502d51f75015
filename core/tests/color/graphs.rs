//! Graphs and buffers for the tests.

use regtint::Vertex;
use regtint::color::{self, Problem};
use regtint::graph::{GraphIn, storage_len};

pub(crate) type TestGraph = GraphIn<Vec<usize>>;

/// A graph with an edge wherever `joined(a, b)` for `a < b`.
pub(crate) fn graph(vertices: u16, mut joined: impl FnMut(u16, u16) -> bool) -> TestGraph {
    let mut graph = GraphIn::with_storage(vec![0; storage_len(vertices.into())]);
    for b in 0..vertices {
        let vertex = graph.new_vertex().unwrap();
        graph
            .add_edges((0..b).filter(|&a| joined(a, b)).map(|a| (Vertex::new(a), vertex)))
            .unwrap();
    }
    graph
}

pub(crate) fn clique(vertices: u16) -> TestGraph {
    graph(vertices, |_, _| true)
}

pub(crate) fn cycle(vertices: u16) -> TestGraph {
    graph(vertices, |a, b| b - a == 1 || b - a == vertices - 1)
}

/// Random graphs from sparse to dense, with sizes around the word boundaries, some with holes.
pub(crate) fn assorted() -> impl Iterator<Item = TestGraph> {
    let mut random = fastrand::Rng::with_seed(1);
    let sizes = [0, 1, 2, 3, 7, 8, 9, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129];
    sizes.into_iter().flat_map(|size| [3, 20, 50, 95].map(|percent| (size, percent))).map(
        move |(size, percent)| {
            let mut graph = graph(size, |_, _| random.u8(..100) < percent);
            if size > 3 && random.bool() {
                graph.remove_vertex(Vertex::new(random.u16(..size))).unwrap();
            }
            graph
        },
    )
}

/// A buffer that suits every strategy, full of rubbish.
pub(crate) fn scratch(problem: &Problem<'_>) -> Vec<u64> {
    let len =
        color::scratch_len(problem.graph().vertex_bound(), problem.registers().min(1200).into());
    vec![0xa5a5_5a5a_dead_beef; len]
}
