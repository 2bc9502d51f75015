//! Writing allocations, and reading them back to be verified.

mod read;
mod write;

pub use read::{Claim, read};
pub use write::{write_csv, write_json, write_table};

use crate::{Coloring, Instance};

/// A graph with its allocation.
#[derive(Clone, Copy, Debug)]
pub struct Colored<'a> {
    /// The graph.
    pub instance: &'a Instance,
    /// Its allocation.
    pub coloring: &'a Coloring,
    /// Its place in the file, from 1, if that holds several graphs.
    pub number: Option<usize>,
}
