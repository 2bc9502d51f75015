//! The arguments that say which problem to read.

use std::path::PathBuf;

use clap::Args;
use regtint_driver::{Settings, files};
use regtint_formats::graph::{self, Header};
use regtint_formats::{Diagnostic, Instance};

use crate::output;

#[derive(Args)]
pub(crate) struct GraphInput {
    /// The interference graph: a CSV edge list or a DIMACS file; `-` is standard input
    pub(crate) graph: PathBuf,
    /// The number of registers on offer [default: no limit]
    #[arg(short = 'k', long, value_name = "N")]
    registers: Option<u64>,
    /// Skip the CSV's first row of two cells, whatever it says
    #[arg(long, overrides_with = "no_header")]
    header: bool,
    /// Read every row of the CSV as data
    #[arg(long)]
    no_header: bool,
}

impl GraphInput {
    /// Reads the graphs, and tells the user of anything notable in the file.
    pub(crate) fn open(&self) -> Result<Vec<Instance>, Diagnostic> {
        let header = match (self.header, self.no_header) {
            (true, _) => Header::Present,
            (_, true) => Header::Absent,
            _ => Header::Detect,
        };
        let file = graph::read(&files::read(&self.graph)?, header)?;
        file.notes.iter().for_each(output::report);
        Ok(file.instances)
    }

    pub(crate) fn settings(&self) -> Settings {
        // No graph can use more registers than it has vertices.
        let registers = self.registers.map(|k| u16::try_from(k).unwrap_or(u16::MAX));
        Settings { registers, ..Settings::default() }
    }
}
