//! The graph against a plain model of it.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regtint::graph::{Error, GraphIn, MAX_VERTICES, NameError, storage_len};
use regtint::{Graph, NamedGraph, Vertex};

#[derive(Clone, Copy, Debug)]
enum Change {
    AddVertex(Vertex),
    NewVertex,
    RemoveVertex(Vertex),
    AddEdge(Vertex, Vertex),
    RemoveEdge(Vertex, Vertex),
    Clear,
}

#[derive(Default)]
struct Model {
    vertices: BTreeSet<Vertex>,
    /// Each edge in both directions.
    arcs: BTreeSet<(Vertex, Vertex)>,
}

impl Model {
    fn known(&self, vertex: Vertex) -> Result<(), Error> {
        self.vertices.contains(&vertex).ok_or(Error::UnknownVertex(vertex))
    }

    fn pair(&self, a: Vertex, b: Vertex) -> Result<(), Error> {
        self.known(a).and(self.known(b)).and((a != b).ok_or(Error::SelfLoop(a)))
    }

    fn add_vertex(&mut self, vertex: Vertex, capacity: usize) -> Result<bool, Error> {
        let needed = vertex.index() + 1;
        if needed > capacity {
            Err(Error::Full { needed })
        } else {
            Ok(self.vertices.insert(vertex))
        }
    }

    /// Makes the change to both, which must answer alike.
    fn apply(&mut self, change: Change, graph: &mut Graph, capacity: usize) {
        match change {
            Change::AddVertex(v) => assert_eq!(graph.add_vertex(v), self.add_vertex(v, capacity)),
            Change::NewVertex => {
                let free =
                    (0..u16::MAX).map(Vertex::new).find(|v| !self.vertices.contains(v)).unwrap();
                assert_eq!(graph.new_vertex(), self.add_vertex(free, capacity).map(|_| free));
            }
            Change::RemoveVertex(v) => {
                assert_eq!(graph.remove_vertex(v), self.known(v));
                self.vertices.remove(&v);
                self.arcs.retain(|&(a, b)| a != v && b != v);
            }
            Change::AddEdge(a, b) => {
                let added =
                    self.pair(a, b).map(|()| self.arcs.insert((a, b)) & self.arcs.insert((b, a)));
                assert_eq!(graph.add_edge(a, b), added);
            }
            Change::RemoveEdge(a, b) => {
                let removed = self.arcs.remove(&(a, b)) & self.arcs.remove(&(b, a));
                let expected = removed.ok_or(Error::UnknownEdge(a, b));
                assert_eq!(graph.remove_edge(a, b), self.pair(a, b).and(expected));
            }
            Change::Clear => {
                graph.clear();
                *self = Self::default();
            }
        }
    }

    fn assert_same_as(&self, graph: &Graph) {
        assert!(graph.vertices().eq(self.vertices.iter().copied()));
        assert!(graph.edges().eq(self.arcs.iter().copied().filter(|(a, b)| a < b)));
        assert_eq!(graph.vertex_count(), self.vertices.len());
        assert_eq!(graph.edge_count(), self.arcs.len() / 2);
        assert_eq!(graph.vertex_bound(), self.vertices.last().map_or(0, |v| v.index() + 1));
        for a in PLACES.map(Vertex::new) {
            let neighbors: Vec<_> =
                self.arcs.iter().filter(|arc| arc.0 == a).map(|arc| arc.1).collect();
            let expected = self.known(a).map(|()| neighbors.clone());
            let row =
                graph.row(a).map(|row| row.iter_ones().map(|i| Vertex::new(i as u16)).collect());
            assert_eq!(graph.neighbors(a).map(Iterator::collect), expected);
            assert_eq!(row, expected);
            assert_eq!(graph.degree(a), expected.map(|neighbors| neighbors.len()));
            for b in PLACES.map(Vertex::new) {
                assert_eq!(graph.interferes(a, b), neighbors.contains(&b));
            }
        }
    }
}

/// Few enough to collide often, and on both sides of each word boundary.
const PLACES: [u16; 12] = [0, 1, 2, 3, 31, 32, 63, 64, 65, 127, 128, u16::MAX];

fn change() -> impl Strategy<Value = Change> {
    let vertex = || prop::sample::select(&PLACES).prop_map(Vertex::new);
    prop_oneof![
        12 => vertex().prop_map(Change::AddVertex),
        2 => Just(Change::NewVertex),
        3 => vertex().prop_map(Change::RemoveVertex),
        30 => (vertex(), vertex()).prop_map(|(a, b)| Change::AddEdge(a, b)),
        8 => (vertex(), vertex()).prop_map(|(a, b)| Change::RemoveEdge(a, b)),
        1 => Just(Change::Clear),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn behaves_like_sets_of_vertices_and_edges(
        capacity in prop::sample::select(&[0, 1, 3, 32, 64, 65, 129, 300]),
        changes in prop::collection::vec(change(), 0..100),
    ) {
        let mut graph = GraphIn::with_storage(vec![usize::MAX; storage_len(capacity)]);
        let mut model = Model::default();
        for change in changes {
            model.apply(change, &mut graph, capacity);
            model.assert_same_as(&graph);
            assert_eq!(graph.capacity(), capacity);
        }
    }
}

#[test]
fn storage_too_short_for_a_header_is_a_full_graph() {
    let mut graph = GraphIn::with_storage([7]);
    assert_eq!(graph.new_vertex(), Err(Error::Full { needed: 1 }));
    graph.clear();
    assert_eq!((graph.capacity(), graph.vertices().count()), (0, 0));
}

#[test]
fn capacity_stops_at_the_limit() {
    assert_eq!(storage_len(usize::MAX), storage_len(MAX_VERTICES));
}

#[test]
fn several_vertices_are_added_together_or_not_at_all() {
    let mut graph = <Graph![3]>::new();
    assert_eq!(graph.new_vertices::<4>(), Err(Error::Full { needed: 4 }));
    assert_eq!(graph.new_vertices(), Ok([0, 1, 2].map(Vertex::new)));
}

#[test]
fn names_follow_their_vertices() -> Result<(), NameError> {
    let mut graph = <NamedGraph![2, 4]>::new();
    let (a, b) = (graph.add_vertex("a")?, graph.add_vertex("b")?);
    assert_eq!(graph.add_edge("a", "b"), Ok(true));
    assert_eq!(graph.add_vertex("a"), Ok(a));
    assert!(graph.interferes(a, b));
    assert_eq!(graph.add_vertex("c"), Err(Error::Full { needed: 3 }.into()));
    assert_eq!(graph.add_vertex("longer"), Err(NameError::TooLong { needed: 6 }));
    assert_eq!(graph.add_edge("a", "a"), Err(Error::SelfLoop(a).into()));

    graph.remove_vertex("a")?;
    assert_eq!((graph.vertex("a"), graph.name(a)), (Err(NameError::Unknown), None));
    assert_eq!(graph.add_vertex("c"), Ok(a));
    assert_eq!((graph.name(a), graph.edge_count()), (Some("c"), 0));
    assert_eq!(graph.remove_edge("b", "c"), Err(Error::UnknownEdge(b, a).into()));
    Ok(())
}
