//! Diagrams in Graphviz's DOT language, by the conventions of the Rhizome compiler.

use std::io::{self, Write};

use super::{Diagram, Flow, Form, Node};
use crate::dot::label;

/// Writes one graph. If there are several `diagrams`, each is a cluster.
pub fn write(out: &mut dyn Write, diagrams: &[Diagram]) -> io::Result<()> {
    writeln!(out, "digraph functions {{\n  graph [fontname=\"Helvetica\"];")?;
    writeln!(
        out,
        "  node [fontname=\"Helvetica\"];\n  edge [fontname=\"Helvetica\", fontsize=10];"
    )?;
    for (number, diagram) in diagrams.iter().enumerate() {
        let kind = if diagrams.len() > 1 { "cluster" } else { "function" };
        writeln!(out, "  subgraph {kind}_{number} {{\n    label=\"{}\";", label(&diagram.name))?;
        for (id, node) in diagram.nodes.iter().enumerate() {
            writeln!(out, "    n{number}_{id} [{}];", attributes(node))?;
        }
        for edge in &diagram.edges {
            let (hue, is_dashed) = diagram.style(edge);
            let color = format!("{hue:?}").to_lowercase();
            write!(out, "    n{number}_{} -> n{number}_{} [color=\"{color}\"", edge.from, edge.to)?;
            let text = format!("label=\"{}\"", label(&edge.label));
            let extras = [
                (edge.flow == Flow::Data, "dir=\"back\""),
                (is_dashed, "style=\"dashed\""),
                (!edge.label.is_empty(), &text),
            ];
            extras.iter().filter(|it| it.0).try_for_each(|(_, extra)| write!(out, ", {extra}"))?;
            writeln!(out, "];")?;
        }
        writeln!(out, "  }}")?;
    }
    writeln!(out, "}}")
}

fn attributes(node: &Node) -> String {
    let lines = node.lines.iter().map(|line| label(&line.text));
    match (node.form, node.fill()) {
        (Form::Invisible, _) => "style=\"invis\", label=\"\"".to_owned(),
        (Form::Box, _) => format!(
            "shape=\"box\", fontname=\"Courier\", label=\"{}\"",
            lines.map(|it| it + "\\l").collect::<String>()
        ),
        (Form::Oval, fill) => {
            let fill = fill.map(|it| {
                format!(", style=\"filled\", fillcolor=\"{it}\", fontcolor=\"{}\"", it.ink())
            });
            format!(
                "label=\"{}{}\"{}",
                lines.collect::<String>(),
                node.suffix(),
                fill.unwrap_or_default()
            )
        }
    }
}
