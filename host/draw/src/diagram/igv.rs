//! Diagrams as XML for the Ideal Graph Visualizer.

use std::collections::BTreeMap;
use std::io::{self, Write};

use html_escape::encode_quoted_attribute as escape;
use regtint_formats::text::printable;

use super::{Diagram, Flow, Node};

/// Writes a group for each of `diagrams`, with a graph before allocation and one after.
pub fn write(out: &mut dyn Write, diagrams: &[Diagram]) -> io::Result<()> {
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphDocument>")?;
    for diagram in diagrams {
        writeln!(out, "<group>\n{}", properties([("name", diagram.name.clone())]))?;
        for (phase, is_allocated) in [("Before allocation", false), ("After allocation", true)] {
            writeln!(out, "<graph name=\"{phase}\">\n<nodes>")?;
            for (id, node) in diagram.nodes.iter().enumerate() {
                writeln!(out, "<node id=\"{id}\">{}</node>", describe(id, node, is_allocated))?;
            }
            writeln!(out, "</nodes>")?;
            edges(out, diagram)?;
            control_flow(out, diagram)?;
            writeln!(out, "</graph>")?;
        }
        writeln!(out, "</group>")?;
    }
    writeln!(out, "</graphDocument>")
}

fn properties(pairs: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let pairs = pairs
        .into_iter()
        .map(|(name, text)| format!("<p name=\"{name}\">{}</p>", escape(&printable(&text))));
    format!("<properties>{}</properties>", pairs.collect::<String>())
}

fn describe(id: usize, node: &Node, is_allocated: bool) -> String {
    let text = node.lines.first().map_or("", |line| &line.text).to_owned();
    let name = if is_allocated { text + &node.suffix() } else { text };
    let register =
        node.place.iter().filter(|_| is_allocated).map(|(name, _)| ("reg", name.clone()));
    properties([("idx", id.to_string()), ("name", name)].into_iter().chain(register))
}

/// IGV gives each input of a node a slot of its own. Control comes first.
fn edges(out: &mut dyn Write, diagram: &Diagram) -> io::Result<()> {
    let mut edges: Vec<_> = diagram.edges.iter().collect();
    edges.sort_by_key(|edge| (edge.to, edge.flow == Flow::Data));
    writeln!(out, "<edges>")?;
    for (slot, edge) in
        edges.chunk_by(|a, b| a.to == b.to).flat_map(|inputs| inputs.iter().enumerate())
    {
        let (from, to, label, kind) =
            (edge.from, edge.to, escape(&edge.label), format!("{:?}", edge.flow).to_lowercase());
        writeln!(
            out,
            r#"<edge from="{from}" to="{to}" toIndex="{slot}" label="{label}" type="{kind}"/>"#
        )?;
    }
    writeln!(out, "</edges>")
}

fn control_flow(out: &mut dyn Write, diagram: &Diagram) -> io::Result<()> {
    let mut members = BTreeMap::<_, String>::new();
    for (id, node) in diagram.nodes.iter().enumerate() {
        *members.entry(node.block.index()).or_default() += &format!("<node id=\"{id}\"/>");
    }
    writeln!(out, "<controlFlow>")?;
    for (block, successors) in diagram.successors.iter().enumerate() {
        let successors: String =
            successors.iter().map(|to| format!("<successor name=\"{}\"/>", to.number())).collect();
        let nodes = members.remove(&block).unwrap_or_default();
        writeln!(
            out,
            "<block name=\"{block}\"><successors>{successors}</successors><nodes>{nodes}</nodes></block>"
        )?;
    }
    writeln!(out, "</controlFlow>")
}
