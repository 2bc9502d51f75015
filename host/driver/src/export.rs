//! Writes an allocation in the format that the user picks.

use std::io::{self, Write};

use regtint_formats::{Coloring, Instance, allocation};

/// A way to write an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A table for people, with a summary.
    Table,
    /// Rows of variable and register.
    Csv,
    /// An object per graph, on one line.
    Json,
    /// A coloured graph for Graphviz.
    Dot,
    /// A picture of the coloured graph.
    Svg,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 5] = [Self::Table, Self::Csv, Self::Json, Self::Dot, Self::Svg];

    /// What users call it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Csv => "csv",
            Self::Json => "json",
            Self::Dot => "dot",
            Self::Svg => "svg",
        }
    }
}

/// Writes `coloring` in `format`.
pub fn export(
    out: &mut dyn Write,
    format: Format,
    instance: &Instance,
    coloring: &Coloring,
) -> io::Result<()> {
    match format {
        Format::Table => allocation::write_table(out, instance, coloring),
        Format::Csv => allocation::write_csv(out, instance, coloring),
        Format::Json => allocation::write_json(out, instance, coloring),
        Format::Dot => regtint_draw::dot::write(out, instance, coloring),
        Format::Svg => regtint_draw::svg::write_graph(out, instance, coloring),
    }
}
