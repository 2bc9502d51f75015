//! The arguments that say which problem to read.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use regtint::{Register, Vertex};
use regtint_driver::{Settings, files};
use regtint_formats::graph::{self, GraphFile, Header};
use regtint_formats::tables::{self, Table};
use regtint_formats::text::{count, excerpt};
use regtint_formats::{Diagnostic, Instance};

use crate::output;

#[derive(Args)]
pub(crate) struct GraphInput {
    /// The interference graph: a CSV edge list, a DIMACS file or an Appel file; `-` is standard input
    graph: PathBuf,
    /// The number of registers on offer [default: an Appel file's K, or no limit]
    #[arg(short = 'k', long, value_name = "N")]
    registers: Option<u64>,
    /// Rows of a variable and what it costs to spill, or `never` [default: 1 each]
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// Rows of two variables that would like to share a register, and optionally a weight
    #[arg(long, value_name = "FILE")]
    moves: Option<PathBuf>,
    /// Give a variable this register; may be repeated
    #[arg(long, value_name = "NAME=REG", allow_hyphen_values = true)]
    pin: Vec<String>,
    /// Rows of a variable and the register that it must have
    #[arg(long, value_name = "FILE")]
    pins: Option<PathBuf>,
    /// Take only this graph of a file that holds several, counting from 1
    #[arg(long = "graph", value_name = "N")]
    pub(crate) only: Option<NonZeroUsize>,
    /// Skip the CSV's first row of two cells, whatever it says
    #[arg(long, overrides_with = "no_header")]
    header: bool,
    /// Read every row of the CSV as data
    #[arg(long)]
    no_header: bool,
}

impl GraphInput {
    fn tables(&self) -> impl Iterator<Item = (Table, &Path)> {
        let given =
            [(Table::Costs, &self.costs), (Table::Moves, &self.moves), (Table::Pins, &self.pins)];
        given.into_iter().filter_map(|(table, path)| Some((table, path.as_deref()?)))
    }

    /// The files that it reads.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.tables().map(|(_, path)| path).chain([self.graph.as_path()])
    }

    /// Reads the graphs with all that is given about them, and tells the user of anything notable.
    /// `more` is another file that the command will read.
    pub(crate) fn open(&self, more: Option<&Path>) -> Result<Vec<Instance>, Diagnostic> {
        if self.paths().chain(more).filter(|&path| path == "-").count() > 1 {
            return Err(Diagnostic::error("<stdin>", "only one input can come from here"));
        }
        let header = match (self.header, self.no_header) {
            (true, _) => Header::Present,
            (_, true) => Header::Absent,
            _ => Header::Detect,
        };
        let source = files::read(&self.graph)?;
        let GraphFile { mut instances, notes, .. } = graph::read(&source, header)?;
        notes.iter().for_each(output::report);
        if let Some(number) = self.only.map(usize::from) {
            let too_few = || {
                Diagnostic::error(
                    source.name(),
                    format!("it holds only {}", count(instances.len(), "graph")),
                )
            };
            instances = vec![instances.get(number - 1).ok_or_else(too_few)?.clone()];
        }

        let precolored: Vec<_> =
            instances.iter().map(|instance| instance.annotations.pins.clone()).collect();
        for (table, path) in self.tables() {
            table.read(&files::read(path)?, &mut instances)?.iter().for_each(output::report);
        }
        for pin in &self.pin {
            add_pin(pin, &mut instances)
                .map_err(|message| Diagnostic::error(format!("--pin {pin}"), message))?;
        }
        for (instance, own) in instances.iter().zip(precolored) {
            let mut given =
                instance.annotations.pins.iter().filter(|(vertex, _)| !own.contains_key(vertex));
            given.try_for_each(|(&vertex, &pin)| self.check_offered(instance, vertex, pin))?;
        }
        Ok(instances)
    }

    /// Core would take a pin beyond K for a reserved register, but from a user it is a mistake.
    fn check_offered(
        &self,
        instance: &Instance,
        vertex: Vertex,
        pin: Register,
    ) -> Result<(), Diagnostic> {
        match self.settings().registers_for(instance) {
            Some(offered) if pin.number() >= offered => {
                let (name, number) = (excerpt(&instance.names[vertex]), instance.number(pin));
                Err(self.error(format!(
                    "{name} is pinned to register {number}, which is not among the {}",
                    count(offered, "register")
                )))
            }
            _ => Ok(()),
        }
    }

    /// An error in the problem as a whole.
    pub(crate) fn error(&self, message: impl Display) -> Diagnostic {
        Diagnostic::error(files::name(&self.graph), message)
    }

    pub(crate) fn settings(&self) -> Settings {
        // No graph can use more registers than it has vertices.
        let registers = self.registers.map(|k| u16::try_from(k).unwrap_or(u16::MAX));
        Settings { registers, ..Settings::default() }
    }
}

/// Applies `NAME=REG` to every graph that has such a variable.
fn add_pin(pin: &str, instances: &mut [Instance]) -> Result<(), String> {
    let (name, register) = pin.rsplit_once('=').ok_or("expected a name, `=` and a register")?;
    let mut outcome = Err(format!("{} is not a variable of the graph", excerpt(name)));
    for instance in instances {
        if let Some(vertex) = instance.names.vertex(name.trim()) {
            outcome = Ok(tables::pin(instance, vertex, register.trim())?);
        }
    }
    outcome
}
