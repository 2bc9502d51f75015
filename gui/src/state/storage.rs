//! A graph on disk: its file, and beside it the tables that a CSV cannot hold.
//!
//! The costs, moves and pins of `g.csv` are in `g.costs.csv`, `g.moves.csv` and `g.pins.csv`, which
//! the command reads with `--costs`, `--moves` and `--pins`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use regtint_formats::graph::{self, GraphFile, Kind};
use regtint_formats::tables::Table;
use regtint_formats::{Diagnostic, Instance, Severity};

use crate::platform;

/// Tells whether a file really changed, or was only touched or saved by us.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    pub(super) fn of(text: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        Self(hasher.finish())
    }
}

fn beside(path: &Path, table: Table) -> PathBuf {
    path.with_extension(format!("{}.csv", table.name()))
}

/// Adds the tables that lie beside `path` to the `file` that was read from there.
pub(super) fn read_tables(path: &Path, file: &mut GraphFile) -> Result<(), Diagnostic> {
    for (table, path) in Table::ALL.map(|table| (table, beside(path, table))) {
        if file.kind == Kind::Csv && platform::exists(&path) {
            let source = platform::read(&path)?;
            table.read(&source, &mut file.instances)?;
            let note =
                Diagnostic::error(source.name(), format!("read the {} from here", table.name()));
            file.notes.push(Diagnostic { severity: Severity::Note, ..note });
        }
    }
    Ok(())
}

/// Writes `instance` as CSV, with its tables.
pub(super) fn save(path: &Path, instance: &Instance) -> Result<Fingerprint, Diagnostic> {
    let mut text = Vec::new();
    platform::write(path, |out| {
        graph::write_csv(&mut text, instance)?;
        out.write_all(&text)
    })?;
    for (table, path) in Table::ALL.map(|table| (table, beside(path, table))) {
        if !table.is_empty(instance) || platform::exists(&path) {
            platform::write(&path, |out| table.write(out, instance))?;
        }
    }
    Ok(Fingerprint::of(&text))
}
