//! What is known of a graph besides its edges.

use std::collections::BTreeMap;
use std::sync::Arc;

use regtint::color::{Move, SpillCost};
use regtint::{Register, Vertex};

use crate::ranges::Lifetimes;

/// Pins, costs and moves, and what a file says of its registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotations {
    /// The number of registers on offer, if the file says.
    pub registers: Option<u16>,
    /// The number by which users know the first register.
    pub first_register: u16,
    /// What the registers are called, if not by their numbers.
    pub register_names: Vec<String>,
    /// The variables that must have a certain register.
    pub pins: BTreeMap<Vertex, Register>,
    /// The spill costs that are given. The others are 1.
    pub costs: BTreeMap<Vertex, SpillCost>,
    /// The moves.
    pub moves: Vec<Move>,
    /// When each vertex is live, if the graph was made from live ranges and still agrees with them.
    pub lifetimes: Option<Arc<Lifetimes>>,
}

impl Default for Annotations {
    fn default() -> Self {
        Self {
            registers: None,
            first_register: 1,
            register_names: Vec::new(),
            pins: BTreeMap::new(),
            costs: BTreeMap::new(),
            moves: Vec::new(),
            lifetimes: None,
        }
    }
}

impl Annotations {
    /// Follows the vertices to new numbers, and forgets those that get none.
    pub(crate) fn renumber(&mut self, new: impl Fn(Vertex) -> Option<Vertex>) {
        self.lifetimes = None;
        self.pins =
            self.pins.iter().filter_map(|(&vertex, &pin)| Some((new(vertex)?, pin))).collect();
        self.costs =
            self.costs.iter().filter_map(|(&vertex, &cost)| Some((new(vertex)?, cost))).collect();
        let moved =
            |copy: &Move| Some(Move { ends: [new(copy.ends[0])?, new(copy.ends[1])?], ..*copy });
        self.moves = self.moves.iter().filter_map(moved).collect();
    }
}
