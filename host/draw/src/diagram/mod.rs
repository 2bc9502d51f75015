//! A directed graph with labels: the one model behind DOT, SVG, IGV's XML and the screen.

pub mod dot;
pub mod igv;

use regtint::function::{Block, Function};
use regtint::{Location, Vertex};
use regtint_formats::function::FunctionFile;

use crate::palette::Rgb;

/// How a node is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Oval,
    Box,
    /// The loose end of an edge.
    Invisible,
}

/// A line of a node's label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) text: String,
    /// The value that it is about.
    pub(crate) value: Option<Vertex>,
    /// The others that it mentions.
    pub(crate) others: Vec<Vertex>,
    pub(crate) is_edit: bool,
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self { text, value: None, others: Vec::new(), is_edit: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) form: Form,
    pub(crate) block: Block,
    pub(crate) lines: Vec<Line>,
    /// Where its value goes: the name, and the colour.
    pub(crate) place: Option<(String, Location)>,
}

impl Node {
    /// What follows its text once it is allocated.
    pub(crate) fn suffix(&self) -> String {
        self.place.as_ref().map_or_default(|(name, _)| format!(" →{name}"))
    }

    pub(crate) fn fill(&self) -> Option<Rgb> {
        self.place.as_ref()?.1.register().map(crate::palette::fill)
    }
}

/// What an edge stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Flow {
    Control,
    Data,
    /// From a merge to one of its phis.
    Phi,
}

/// An edge from producer to consumer. It closes a loop unless it leads to a later node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) flow: Flow,
    pub(crate) label: String,
}

/// The colours of edges, by their names in Graphviz.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hue {
    Red,
    Blue,
    Orange,
}

/// A picture of a function. A node's index is its id, and does not depend on the allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagram {
    pub(crate) name: String,
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
    /// The successors of each block.
    successors: Vec<Vec<Block>>,
    is_fragment: bool,
}

impl Diagram {
    pub(crate) fn new(FunctionFile { routine, labels, .. }: &FunctionFile) -> Self {
        let successors =
            (0..routine.block_count()).map(|it| routine.successors(Block::new(it)).collect());
        Self { name: labels.function.clone(), successors: successors.collect(), ..Self::default() }
    }

    /// The number of its nodes.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Keeps the nodes with these indices, and the edges between them.
    pub(crate) fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        let kept: Vec<_> = (0..self.nodes.len()).filter(|&index| is_kept(index)).collect();
        self.nodes = kept.iter().map(|&index| self.nodes[index].clone()).collect();
        self.edges.retain_mut(|edge| {
            let ends = kept.binary_search(&edge.from).ok().zip(kept.binary_search(&edge.to).ok());
            ends.map(|ends| (edge.from, edge.to) = ends).is_some()
        });
    }

    /// Keeps only the nodes of `blocks`. An edge that leaves them is left to dangle.
    pub fn cut_to(&mut self, blocks: &[Block]) {
        let is_inside: Vec<_> =
            self.nodes.iter().map(|node| blocks.contains(&node.block)).collect();
        let mut is_kept = is_inside.clone();
        self.edges.retain(|edge| is_inside[edge.from] || is_inside[edge.to]);
        self.edges.iter().for_each(|edge| (is_kept[edge.from], is_kept[edge.to]) = (true, true));
        for (node, _) in self.nodes.iter_mut().zip(is_inside).filter(|(_, is_inside)| !is_inside) {
            (node.form, node.lines, node.place) = (Form::Invisible, Vec::new(), None);
        }
        self.retain(|node| is_kept[node]);
        self.is_fragment = true;
    }

    /// The colour of `edge`, and whether it is dashed.
    pub(crate) fn style(&self, edge: &Edge) -> (Hue, bool) {
        let [from, to] = [&self.nodes[edge.from], &self.nodes[edge.to]];
        match edge.flow {
            _ if from.form == Form::Invisible || to.form == Form::Invisible => (Hue::Orange, true),
            _ if self.is_fragment && from.block != to.block => (Hue::Orange, false),
            Flow::Control => (Hue::Red, false),
            Flow::Data | Flow::Phi => (Hue::Blue, edge.flow == Flow::Phi),
        }
    }
}
