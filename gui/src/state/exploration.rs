//! What the user is looking at, and how that makes each vertex look.

use regtint::{Location, Vertex};
use regtint_draw::scene::{Emphasis, Look};
use regtint_driver::Failure;
use regtint_formats::{Coloring, Instance};

/// What the user has picked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// A variable, with its neighbours.
    Variable(Vertex),
    /// The variables in one register, or in memory.
    Location(Location),
    /// The clique behind the lower bound.
    Clique,
}

/// What the user is looking at. None of it changes the graph or the allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exploration {
    /// What is picked out.
    pub selection: Option<Selection>,
    /// Whether everything but the selected variable and its neighbours is hidden.
    pub neighborhood_only: bool,
    /// Part of a name to look for.
    pub search: String,
    /// While stepping through the colouring, how many variables have had their turn.
    pub step: Option<usize>,
}

impl Exploration {
    /// The selected variable.
    pub fn variable(&self) -> Option<Vertex> {
        match self.selection {
            Some(Selection::Variable(vertex)) => Some(vertex),
            _ => None,
        }
    }

    /// The variables whose names hold the search text in any letter case, an exact match first.
    pub fn matches(&self, instance: &Instance) -> Vec<Vertex> {
        let wanted = self.search.trim().to_lowercase();
        if wanted.is_empty() {
            return Vec::new();
        }
        let found = instance.names.iter().filter(|(_, name)| name.to_lowercase().contains(&wanted));
        let mut found: Vec<_> = found.map(|(vertex, _)| vertex).collect();
        found.sort_by_key(|&vertex| instance.names[vertex] != *self.search.trim());
        found
    }

    /// The variable whose turn it is, while stepping.
    pub(crate) fn stepped(&self, coloring: &Coloring) -> Option<Vertex> {
        coloring.order.get(self.step?.checked_sub(1)?).copied()
    }

    pub(super) fn looks(
        &self,
        instance: &Instance,
        result: Option<Result<&Coloring, &Failure>>,
    ) -> Vec<Look> {
        let coloring = result.and_then(Result::ok);
        let mut looks = coloring.map_or_else(
            || vec![Look::default(); instance.names.len()],
            |coloring| Look::of(&coloring.locations),
        );
        if let Some((coloring, step)) = coloring.zip(self.step) {
            coloring
                .order
                .iter()
                .skip(step)
                .for_each(|vertex| looks[vertex.index()].location = None);
        }

        if let Some(vertex) = self.variable() {
            let rest = if self.neighborhood_only { Emphasis::Hidden } else { Emphasis::Faded };
            let neighbors = instance.graph.neighbors(vertex).into_iter().flatten();
            spotlight(&mut looks, neighbors, Emphasis::Plain, rest);
            looks[vertex.index()].emphasis = Emphasis::Focus;
        } else if let Some(lit) = self.lit(instance, result, &looks) {
            spotlight(&mut looks, lit, Emphasis::Lit, Emphasis::Faded);
        } else if let Some(vertex) = coloring.and_then(|coloring| self.stepped(coloring)) {
            looks[vertex.index()].emphasis = Emphasis::Focus;
        }
        looks
    }

    fn lit(
        &self,
        instance: &Instance,
        result: Option<Result<&Coloring, &Failure>>,
        looks: &[Look],
    ) -> Option<Vec<Vertex>> {
        match (self.selection, result) {
            (Some(Selection::Location(at)), Some(Ok(_))) => Some(
                instance
                    .graph
                    .vertices()
                    .filter(|v| looks[v.index()].location == Some(at))
                    .collect(),
            ),
            (Some(Selection::Clique), Some(Ok(coloring))) => Some(coloring.clique.clone()),
            _ if !self.search.trim().is_empty() => Some(self.matches(instance)),
            (_, Some(Err(failure))) if failure.clique_is_proof => Some(failure.clique.clone()),
            (_, Some(Err(failure))) => failure.conflicting_pins().map(Vec::from),
            _ => None,
        }
    }
}

fn spotlight(
    looks: &mut [Look],
    on: impl IntoIterator<Item = Vertex>,
    chosen: Emphasis,
    rest: Emphasis,
) {
    looks.iter_mut().for_each(|look| look.emphasis = rest);
    on.into_iter().for_each(|vertex| looks[vertex.index()].emphasis = chosen);
}
