//! The control-flow graph: a box for each block, with what is live into it and its listing.

use regtint::function::{Function, Site};
use regtint_formats::function::Row;

use super::Study;
use crate::diagram::{Diagram, Edge, Flow, Form, Line, Node};

/// The most characters in a line of live values.
const WIDTH: usize = 56;

impl Study {
    /// The control-flow graph.
    pub fn control_flow(&self) -> Diagram {
        let (routine, labels) = (&self.file.routine, &self.file.labels);
        let mut diagram = Diagram::new(&self.file);
        let mut nodes = vec![None; routine.blocks.len()];
        for &block in &self.order {
            nodes[block.index()] = Some(diagram.nodes.len());
            diagram.nodes.push(Node { form: Form::Box, block, lines: Vec::new(), place: None });
        }
        let mut block = routine.entry();
        for (index, &row) in self
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| !matches!(row, Row::Edit(Site::Entry, _)))
        {
            block = if let Row::Label(next) = row { next } else { block };
            let Some(lines) = nodes[block.index()].map(|node| &mut diagram.nodes[node].lines)
            else {
                continue;
            };
            lines.push(Line {
                text: self.text(index),
                value: self.subject(index),
                others: self.mentions(index).into_iter().map(|(value, _)| value).collect(),
                is_edit: matches!(row, Row::Edit(..)),
            });
            if let Row::Label(_) = row {
                let mut names: Vec<_> = self.live_ins[block.index()]
                    .iter()
                    .map(|&(value, _)| labels.value(value))
                    .collect();
                names.dedup();
                lines.extend(wrap(&names).into_iter().map(Line::from));
            }
        }
        for (from, &block) in self.order.iter().enumerate() {
            let count = routine.successors(block).count();
            for (index, to) in
                routine.successors(block).filter_map(|to| nodes[to.index()]).enumerate()
            {
                diagram.edges.push(Edge {
                    from,
                    to,
                    flow: Flow::Control,
                    label: super::sea::arm(index, count),
                });
            }
        }
        diagram
    }
}

fn wrap(names: &[impl AsRef<str>]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in names.iter().map(AsRef::as_ref) {
        match lines.last_mut().filter(|line| line.len() + name.len() < WIDTH) {
            Some(line) => *line += &format!(" {name}"),
            None => lines.push(format!("  # live: {name}")),
        }
    }
    lines
}
