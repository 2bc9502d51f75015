//! A register allocator that needs no heap.
//!
//! The caller owns all memory: a [`Graph`](struct@Graph) is a bit matrix in storage of the
//! caller's choice, and every algorithm works in one lent scratch buffer, from which its result
//! borrows. Nothing here recurses, reads a clock or panics, and a result is the same on every
//! target.
//!
//! Enter at the level where your problem is: [`color`] for an interference graph, [`ranges`] for
//! live ranges, or [`function`] for blocks of instructions.
//!
//! Three variables that are live together need three registers:
//!
//! ```
//! use regtint::{Graph, color};
//!
//! let mut graph = <Graph![3]>::new();
//! let [x, y, z] = graph.new_vertices()?;
//! graph.add_edges([(x, y), (y, z), (z, x)])?;
//!
//! let mut scratch = [0; color::scratch_len(3, 8)];
//! let allocation = color::dsatur(&color::Problem::new(&graph, 8), &mut scratch)?;
//! assert_eq!(allocation.registers_used(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Firmware keeps both in statics, which cost no flash and never cross the stack:
//!
//! ```
//! use regtint::color::{self, Problem, Strategy};
//! use regtint::{ArrayGraph, Graph};
//! use static_cell::ConstStaticCell;
//!
//! static GRAPH: ConstStaticCell<Graph![256]> = ConstStaticCell::new(ArrayGraph::new());
//! static SCRATCH: ConstStaticCell<[u64; Strategy::Dsatur.scratch_len(256, 16)]> =
//!     ConstStaticCell::new([0; _]);
//!
//! let (graph, scratch) = (GRAPH.take(), SCRATCH.take());
//! let [sum, index] = graph.new_vertices()?;
//! graph.add_edge(sum, index)?;
//!
//! let problem = Problem::new(graph, 16);
//! let allocation = color::dsatur(&problem, scratch)?.with_lower_bound();
//! color::verify(&problem, |vertex| allocation.location(vertex))?;
//! assert!(allocation.is_optimal());
//! assert_ne!(allocation.register(sum), allocation.register(index));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

pub mod color;
pub mod function;
pub mod graph;
pub mod ranges;

mod bits;
mod counters;
mod index;
mod scratch;
mod table;

/// The crate whose `BitSlice` is the type of rows and of allowed sets.
pub use bitvec;
pub use graph::{ArrayGraph, Graph};
pub use index::{Location, Register, Vertex};
