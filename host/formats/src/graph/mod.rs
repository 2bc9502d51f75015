//! Reading and writing interference graphs.

mod appel;
mod dimacs;
mod edge_list;

pub use edge_list::write as write_csv;
use regtint::Vertex;

use crate::text::excerpt;
use crate::{Diagnostic, Instance, Names, Severity, Sketch, Source};

/// Whether an edge list begins with a row of column names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// It does if the row is `source,target` or `from,to`.
    #[default]
    Detect,
    /// The first row with two cells is a header, whatever it says.
    Present,
    /// Every row is data.
    Absent,
}

/// A format of graph files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A CSV edge list.
    Csv,
    /// A DIMACS graph.
    Dimacs,
    /// Graphs in the format of Appel and George, with precoloured nodes and moves.
    Appel,
    /// Live ranges, whose webs make a graph. [`read`] never gives this; [`crate::ranges`] reads them.
    Ranges,
}

/// The contents of a graph file.
#[derive(Clone, Debug)]
pub struct GraphFile {
    /// The format that it is in.
    pub kind: Kind,
    /// Its graphs: at least one.
    pub instances: Vec<Instance>,
    /// What the user should know about how it was read.
    pub notes: Vec<Diagnostic>,
}

/// Reads a CSV edge list, a DIMACS graph or an Appel file, telling them apart by contents and extension.
pub fn read(source: &Source, header: Header) -> Result<GraphFile, Diagnostic> {
    if crate::ranges::recognizes(source) {
        Err(source
            .error("this holds live ranges, not a graph")
            .hint("`regtint ranges` reads those"))
    } else if appel::recognizes(source) {
        appel::read(source)
    } else if dimacs::recognizes(source) {
        dimacs::read(source)
    } else {
        edge_list::read(source, header)
    }
}

/// The edges read so far. The matrix is sized only when all are in, and within the limits.
#[derive(Default)]
struct Edges {
    pairs: Vec<(Vertex, Vertex)>,
    /// The offset and the vertex of each self-loop.
    loops: Vec<(usize, Vertex)>,
}

impl Edges {
    #[inline]
    fn add(&mut self, a: Vertex, b: Vertex, offset: impl FnOnce() -> usize) {
        if a == b {
            self.loops.push((offset(), a));
        } else {
            self.pairs.push((a, b));
        }
    }

    fn finish(self, names: Names, source: &Source, notes: &mut Vec<Diagnostic>) -> Instance {
        // Finding a line takes a pass over the file, so a file of many graphs gets few warnings.
        if let ([(offset, vertex), others @ ..], ..10) = (
            self.loops.as_slice(),
            notes.iter().filter(|note| note.severity == Severity::Warning).count(),
        ) {
            let name = excerpt(&names[*vertex]);
            let more = match others.len() {
                0 => String::new(),
                more => format!(", and {more} more like it"),
            };
            let message =
                format!("{name} cannot interfere with itself; ignored this self-loop{more}");
            notes.push(source.error_at(*offset, message).lowered_to(Severity::Warning));
        }
        Sketch { names, edges: self.pairs, ..Sketch::default() }.build()
    }
}
