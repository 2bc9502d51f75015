//! An allocation as a table, as CSV and as JSON.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::Colored;
use crate::sheet::guarded;
use crate::text::printable;

/// Writes a table for people to read, and a one-line summary below it.
pub fn write_table(
    out: &mut dyn Write,
    Colored { instance, coloring, number }: Colored<'_>,
) -> io::Result<()> {
    /// A longer name overhangs its column rather than widen every row.
    const WIDEST: usize = 40;
    let rows = instance
        .names
        .iter()
        .map(|(vertex, name)| (printable(name), instance.describe(coloring.location(vertex))));
    let rows: Vec<_> = [("variable".into(), "register".into())].into_iter().chain(rows).collect();
    let column = rows.iter().map(|(name, _)| name.width()).max().unwrap_or(0).min(WIDEST);
    if let Some(number) = number {
        writeln!(out, "{}graph {number}", if number > 1 { "\n" } else { "" })?;
    }
    for (name, location) in rows {
        let padding = column.saturating_sub(name.width());
        writeln!(out, "{name}{:padding$}  {location}", "")?;
    }
    writeln!(out, "\n{}", coloring.summary())
}

/// Writes `variable,register` rows under that header, with a third column if graphs are numbered.
pub fn write_csv(out: &mut dyn Write, graphs: &[Colored<'_>]) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let columns = if graphs.iter().any(|graph| graph.number.is_some()) { 3 } else { 2 };
    csv.write_record(&["variable", "register", "graph"][..columns])?;
    for Colored { instance, coloring, number } in graphs {
        for (vertex, name) in instance.names.iter() {
            let row = [
                guarded(name),
                instance.describe(coloring.location(vertex)),
                number.unwrap_or(1).to_string(),
            ];
            csv.write_record(&row[..columns])?;
        }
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
    spill_cost: u64,
    remaining_moves: Vec<[&'a str; 2]>,
    move_cost: u64,
    clique: Vec<&'a str>,
    strategy: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<usize>,
}

/// Writes one JSON object on one line.
pub fn write_json(
    out: &mut dyn Write,
    Colored { instance, coloring, number }: Colored<'_>,
) -> io::Result<()> {
    let mut report = Report {
        registers_used: coloring.registers_used,
        lower_bound: coloring.lower_bound,
        optimal: coloring.optimal,
        assignment: IndexMap::new(),
        spilled: Vec::new(),
        spill_cost: coloring.spill_cost,
        remaining_moves: coloring
            .remaining_moves
            .iter()
            .map(|copy| copy.ends.map(|end| &instance.names[end]))
            .collect(),
        move_cost: coloring.move_cost,
        graph: number,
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
