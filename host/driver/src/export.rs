//! Writes an allocation in the format that the user picks.

use std::io::{self, Write};

use regtint_draw::{dot, svg};
use regtint_formats::allocation::{self, Colored};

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

/// Writes allocations in `format`, one after another. An SVG file can hold only one.
pub fn export(out: &mut dyn Write, format: Format, graphs: &[Colored<'_>]) -> io::Result<()> {
    let mut each = graphs.iter().copied();
    match format {
        Format::Table => each.try_for_each(|graph| allocation::write_table(out, graph)),
        Format::Csv => allocation::write_csv(out, graphs),
        Format::Json => each.try_for_each(|graph| allocation::write_json(out, graph)),
        Format::Dot => {
            each.try_for_each(|graph| dot::write(out, graph.instance, &graph.coloring.locations))
        }
        Format::Svg => each
            .try_for_each(|graph| svg::write_graph(out, graph.instance, &graph.coloring.locations)),
    }
}
