//! Connected components as adjacency lists, which suit the many searches of a layout.

use regtint::{Graph, Vertex};

/// A connected part of a graph. Its members are known by their place in `vertices`.
pub(super) struct Component {
    pub(super) vertices: Vec<Vertex>,
    neighbors: Vec<Vec<u16>>,
}

impl Component {
    /// The components of `graph`, largest first.
    pub(super) fn all(graph: &Graph) -> Vec<Self> {
        let mut places: Vec<Option<u16>> = vec![None; graph.vertex_bound()];
        let mut components = Vec::new();
        for root in graph.vertices() {
            if places[root.index()].is_some() {
                continue;
            }
            places[root.index()] = Some(0);
            let (mut vertices, mut neighbors) = (vec![root], Vec::new());
            while let Some(&vertex) = vertices.get(neighbors.len()) {
                let place = |other: Vertex| {
                    *places[other.index()].get_or_insert_with(|| {
                        vertices.push(other);
                        vertices.len() as u16 - 1
                    })
                };
                neighbors.push(graph.neighbors(vertex).into_iter().flatten().map(place).collect());
            }
            components.push(Self { vertices, neighbors });
        }
        components.sort_by_key(|component| std::cmp::Reverse(component.len()));
        components
    }

    pub(super) fn len(&self) -> usize {
        self.vertices.len()
    }

    /// Each edge once.
    pub(super) fn edges(&self) -> impl Iterator<Item = [u16; 2]> {
        let arcs = (0..=u16::MAX)
            .zip(&self.neighbors)
            .flat_map(|(a, all)| all.iter().map(move |&b| [a, b]));
        arcs.filter(|[a, b]| a < b)
    }

    /// The number of edges on a shortest path from `source` to each member.
    pub(super) fn hops_from(&self, source: usize) -> Vec<u16> {
        let mut hops = vec![u16::MAX; self.len()];
        hops[source] = 0;
        let (mut queue, mut next) = (vec![source], 0);
        // A dense graph has reached everything long before it has seen every edge.
        while queue.len() < self.len() {
            let member = queue[next];
            next += 1;
            for other in self.neighbors[member].iter().map(|&other| usize::from(other)) {
                if hops[other] == u16::MAX {
                    hops[other] = hops[member] + 1;
                    queue.push(other);
                }
            }
        }
        hops
    }
}
