//! An allocation as a table, as CSV and as JSON.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::needs_apostrophe;
use crate::text::printable;
use crate::{Coloring, Instance};

/// Writes a table for people to read, and a one-line summary below it.
pub fn write_table(
    out: &mut dyn Write,
    instance: &Instance,
    coloring: &Coloring,
) -> io::Result<()> {
    /// A longer name overhangs its column rather than widen every row.
    const WIDEST: usize = 40;
    let rows = instance
        .names
        .iter()
        .map(|(vertex, name)| (printable(name), instance.describe(coloring.location(vertex))));
    let rows: Vec<_> = [("variable".into(), "register".into())].into_iter().chain(rows).collect();
    let column = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0).min(WIDEST);
    for (name, location) in rows {
        let padding = column.saturating_sub(name.width());
        writeln!(out, "{name}{:padding$}  {location}", "")?;
    }
    writeln!(out, "\n{}", coloring.summary())
}

/// Writes `variable,register` rows under that header.
pub fn write_csv(out: &mut dyn Write, instance: &Instance, coloring: &Coloring) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["variable", "register"])?;
    for (vertex, name) in instance.names.iter() {
        let name = if needs_apostrophe(name) { &format!("'{name}") } else { name };
        csv.write_record([name, &instance.describe(coloring.location(vertex))])?;
    }
    csv.flush()
}

#[derive(Serialize)]
struct Report<'a> {
    registers_used: u16,
    lower_bound: u16,
    optimal: bool,
    assignment: IndexMap<&'a str, u32>,
    spilled: Vec<&'a str>,
    clique: Vec<&'a str>,
    strategy: &'a str,
}

/// Writes one JSON object on one line.
pub fn write_json(out: &mut dyn Write, instance: &Instance, coloring: &Coloring) -> io::Result<()> {
    let mut report = Report {
        registers_used: coloring.registers_used,
        lower_bound: coloring.lower_bound,
        optimal: coloring.optimal,
        assignment: IndexMap::new(),
        spilled: Vec::new(),
        clique: coloring.clique.iter().map(|&vertex| &instance.names[vertex]).collect(),
        strategy: coloring.strategy.name(),
    };
    for (vertex, name) in instance.names.iter() {
        if let Some(register) = coloring.location(vertex).register() {
            report.assignment.insert(name, instance.number(register));
        } else {
            report.spilled.push(name);
        }
    }
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}
