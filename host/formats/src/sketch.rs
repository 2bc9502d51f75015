//! A graph as plain lists.

use regtint::Vertex;
use regtint::graph::{GraphIn, storage_len};

use crate::{Annotations, Instance, Names};

/// An [`Instance`] in the form that readers and editors build: easy to change, and no larger than
/// its edges.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    /// A name for each vertex.
    pub names: Names,
    /// The interferences, in any order and with repeats.
    pub edges: Vec<(Vertex, Vertex)>,
    /// The rest that is known of it.
    pub annotations: Annotations,
}

impl Sketch {
    /// Fills in the bit matrix.
    ///
    /// # Panics
    /// If an edge is a self-loop or has an end without a name.
    pub fn build(&self) -> Instance {
        let mut graph = GraphIn::with_storage(vec![0; storage_len(self.names.len())]);
        for (vertex, _) in self.names.iter() {
            graph.add_vertex(vertex).expect("the storage has room for every name");
        }
        graph
            .add_edges(self.edges.iter().copied())
            .expect("edges join two different named vertices");
        Instance { names: self.names.clone(), graph, annotations: self.annotations.clone() }
    }

    /// Removes `gone` with all that refers to it. The vertices after it move down by one.
    pub fn remove(&mut self, gone: Vertex) {
        let renumber =
            |v: Vertex| (v != gone).then(|| Vertex::new(v.number() - u16::from(v > gone)));
        self.names = self.names.without(gone);
        self.annotations.renumber(renumber);
        self.edges = self.edges.iter().filter_map(|&(a, b)| renumber(a).zip(renumber(b))).collect();
    }
}
