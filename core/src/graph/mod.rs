//! The interference graph: an undirected graph in a fixed-capacity bit matrix.
//!
//! [`Graph`](struct@Graph) is unsized, like `str`, so that algorithms are compiled once whatever
//! the capacity. [`Graph![n]`](crate::Graph!) names an array that holds one, [`GraphIn`] puts one
//! in any other storage, and [`NamedGraph`] adds names.

mod layout;
mod named;
mod storage;

use core::fmt;

use bitvec::slice::BitSlice;
use bytemuck::TransparentWrapper;

use layout::Words;
pub use layout::{MAX_VERTICES, storage_len};
pub(crate) use layout::{Matrix, storage_room};
pub use named::{NameError, NamedGraph};
pub use storage::{ArrayGraph, GraphIn};

use crate::index::Vertex;

/// Why a graph refused a change or a question. The graph is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// The vertex was never added, or has been removed.
    #[error("{0} is not in the graph")]
    UnknownVertex(Vertex),
    /// The two vertices do not interfere.
    #[error("there is no edge between {0} and {1}")]
    UnknownEdge(Vertex, Vertex),
    /// Both ends of the edge are the same vertex.
    #[error("{0} cannot interfere with itself")]
    SelfLoop(Vertex),
    /// The storage has no place for the vertex.
    #[error("the graph is full: it needs room for at least {needed} vertices")]
    Full {
        /// The least capacity that would do.
        needed: usize,
    },
}

/// An undirected graph whose vertices are variables, with an edge wherever two cannot share a
/// register.
#[derive(TransparentWrapper)]
#[repr(transparent)]
pub struct Graph(Words);

impl Graph {
    /// The most vertices that the storage can hold.
    pub fn capacity(&self) -> usize {
        self.0.capacity()
    }

    /// The number of vertices, in constant time.
    pub fn vertex_count(&self) -> usize {
        self.0.header().vertices
    }

    /// The number of edges, in constant time.
    pub fn edge_count(&self) -> usize {
        self.0.header().edges
    }

    /// One more than the highest vertex's index: the length of a table indexed by vertex.
    pub fn vertex_bound(&self) -> usize {
        self.0.header().bound
    }

    /// Whether `vertex` is in the graph.
    #[inline]
    pub fn contains(&self, vertex: Vertex) -> bool {
        self.matrix().contains(vertex)
    }

    /// Whether there is an edge between `a` and `b`. A vertex that is not in the graph has none.
    #[inline]
    pub fn interferes(&self, a: Vertex, b: Vertex) -> bool {
        let matrix = self.matrix();
        matrix.contains(a) && matrix.contains(b) && matrix.row(a).contains(b)
    }

    /// The number of neighbours of `vertex`, in constant time.
    #[inline]
    pub fn degree(&self, vertex: Vertex) -> Result<usize, Error> {
        self.require(vertex).map(|()| self.matrix().degree(vertex))
    }

    /// The largest degree, or 0 without vertices.
    pub fn max_degree(&self) -> usize {
        self.matrix().degree_bound().saturating_sub(1)
    }

    /// The vertices, ascending.
    #[inline]
    pub fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.matrix().vertices()
    }

    /// The neighbours of `vertex`, ascending.
    #[inline]
    pub fn neighbors(&self, vertex: Vertex) -> Result<impl Iterator<Item = Vertex>, Error> {
        self.require(vertex).map(|()| self.matrix().row(vertex).iter())
    }

    /// Each edge once, lower vertex first, ascending.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = (Vertex, Vertex)> {
        let matrix = self.matrix();
        matrix.vertices().flat_map(move |a| matrix.row(a).iter_after(a).map(move |b| (a, b)))
    }

    /// The row of the matrix that belongs to `vertex`: a bit for each index below
    /// [`vertex_bound`](Self::vertex_bound).
    pub fn row(&self, vertex: Vertex) -> Result<&BitSlice, Error> {
        self.require(vertex)?;
        let row = BitSlice::try_from_slice(self.matrix().row(vertex).words()).ok();
        Ok(row.and_then(|row| row.get(..self.vertex_bound())).unwrap_or_default())
    }

    /// Adds `vertex` and tells whether it is new. Adding it again changes nothing.
    pub fn add_vertex(&mut self, vertex: Vertex) -> Result<bool, Error> {
        if self.contains(vertex) {
            return Ok(false);
        }
        if vertex.index() >= self.capacity() {
            return Err(Error::Full { needed: vertex.index() + 1 });
        }
        self.0.occupy(vertex);
        Ok(true)
    }

    /// Adds a vertex in the lowest free place.
    pub fn new_vertex(&mut self) -> Result<Vertex, Error> {
        let vertex = self.0.lowest_vacancy();
        self.add_vertex(vertex).map(|_| vertex)
    }

    /// Adds `N` vertices in the lowest free places, or none if they do not all fit.
    pub fn new_vertices<const N: usize>(&mut self) -> Result<[Vertex; N], Error> {
        let needed = self.vertex_count() + N;
        if needed > self.capacity() {
            return Err(Error::Full { needed });
        }
        let mut vertices = [Vertex::new(0); N];
        for vertex in &mut vertices {
            *vertex = self.new_vertex()?;
        }
        Ok(vertices)
    }

    /// Removes `vertex` and its edges. Its place can be used again.
    pub fn remove_vertex(&mut self, vertex: Vertex) -> Result<(), Error> {
        self.require(vertex)?;
        self.0.vacate(vertex);
        Ok(())
    }

    /// Adds an edge and tells whether it is new. A repeated edge counts once.
    #[inline]
    pub fn add_edge(&mut self, a: Vertex, b: Vertex) -> Result<bool, Error> {
        self.require_pair(a, b)?;
        let new = !self.matrix().row(a).contains(b);
        if new {
            self.0.set_edge(a, b, true);
        }
        Ok(new)
    }

    /// Adds edges in turn, and stops at the first that is refused.
    pub fn add_edges(
        &mut self,
        edges: impl IntoIterator<Item = (Vertex, Vertex)>,
    ) -> Result<(), Error> {
        edges.into_iter().try_for_each(|(a, b)| self.add_edge(a, b).map(drop))
    }

    /// Removes the edge between `a` and `b`.
    pub fn remove_edge(&mut self, a: Vertex, b: Vertex) -> Result<(), Error> {
        self.require_pair(a, b)?;
        if !self.interferes(a, b) {
            return Err(Error::UnknownEdge(a, b));
        }
        self.0.set_edge(a, b, false);
        Ok(())
    }

    /// Removes everything, in time that follows the vertices in use.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(crate) fn matrix(&self) -> Matrix<'_> {
        self.0.matrix()
    }

    #[inline]
    fn require(&self, vertex: Vertex) -> Result<(), Error> {
        self.contains(vertex).ok_or(Error::UnknownVertex(vertex))
    }

    #[inline]
    fn require_pair(&self, a: Vertex, b: Vertex) -> Result<(), Error> {
        self.require(a)?;
        self.require(b)?;
        if a == b { Err(Error::SelfLoop(a)) } else { Ok(()) }
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let matrix = self.matrix();
        let neighbors = |vertex| {
            fmt::from_fn(move |f| {
                f.debug_list().entries(matrix.row(vertex).iter().map(Vertex::number)).finish()
            })
        };
        f.debug_map().entries(self.vertices().map(|v| (v.number(), neighbors(v)))).finish()
    }
}
