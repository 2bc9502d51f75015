//! A coloured graph in Graphviz's DOT language.

use std::io::{self, Write};

use regtint::Location;
use regtint_formats::Instance;
use regtint_formats::text::printable;

use crate::palette;

/// Beyond this many vertices `circo` is slow and its circle unreadable.
const MOST_ON_A_CIRCLE: usize = 40;

/// Writes an undirected graph whose nodes are filled by register. Moves are dashed edges.
pub fn write(out: &mut dyn Write, instance: &Instance, locations: &[Location]) -> io::Result<()> {
    let layout = if instance.names.len() <= MOST_ON_A_CIRCLE { "circo" } else { "sfdp" };
    writeln!(out, "graph interference {{")?;
    writeln!(out, "  graph [layout={layout}, outputorder=edgesfirst];")?;
    writeln!(out, "  node [style=\"filled\", fontname=\"Helvetica\"];")?;
    writeln!(out, "  edge [color=\"#888888\"];")?;
    // Rust's string syntax is a valid DOT identifier, and keeps any two names apart.
    let ids: Vec<_> = instance.names.iter().map(|(_, name)| format!("{name:?}")).collect();
    for (vertex, name) in instance.names.iter() {
        write!(out, "  {} [label=\"{}\\n", ids[vertex.index()], label(name))?;
        match locations[vertex.index()].register() {
            Some(register) => {
                let (name, fill) = (instance.register_name(register), palette::fill(register));
                writeln!(out, "{name}\", fillcolor=\"{fill}\", fontcolor=\"{}\"];", fill.ink())?;
            }
            None => writeln!(out, "memory\", style=\"filled,dashed\", fillcolor=\"#eeeeee\"];")?,
        }
    }
    for (a, b) in instance.graph.edges() {
        writeln!(out, "  {} -- {};", ids[a.index()], ids[b.index()])?;
    }
    for [a, b] in instance.annotations.moves.iter().map(|copy| copy.ends) {
        writeln!(out, "  {} -- {} [style=dashed];", ids[a.index()], ids[b.index()])?;
    }
    writeln!(out, "}}")
}

/// In a label Graphviz expands backslash sequences and HTML entities.
pub(crate) fn label(name: &str) -> String {
    printable(name).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
