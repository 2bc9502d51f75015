//! What the user asks for, and how that and an instance make a problem for core.

use std::collections::BTreeMap;

use regtint::Vertex;
use regtint::color::{Constraints, Effort, Problem, Strategy};
use regtint_formats::Instance;

/// The levels of effort that users choose from, with their names.
pub const EFFORTS: [(&str, Effort); 3] =
    [("low", Effort::LOW), ("normal", Effort::NORMAL), ("high", Effort::HIGH)];

/// What the user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The number of registers on offer. The default is what the file says, or no limit.
    pub registers: Option<u16>,
    /// How to colour.
    pub strategy: Strategy,
    /// Whether variables may go to memory.
    pub spill: bool,
    /// How long `best` may search.
    pub effort: Effort,
}

impl Settings {
    /// The number of registers on offer for `instance`, unless there is no limit.
    pub fn registers_for(&self, instance: &Instance) -> Option<u16> {
        self.registers.or(instance.annotations.registers)
    }

    /// Lends `task` the problem that these settings make of `instance`.
    pub(crate) fn with_problem<T>(
        &self,
        instance: &Instance,
        task: impl FnOnce(Problem<'_>) -> T,
    ) -> T {
        let annotations = &instance.annotations;
        let (pins, costs) =
            (dense(&annotations.pins, Some), dense(&annotations.costs, |cost| cost));
        let constraints = Constraints {
            pins: &pins,
            allowed: &[],
            spill: self.spill,
            costs: &costs,
            moves: &annotations.moves,
        };
        let problem =
            Problem::new(&instance.graph, self.registers_for(instance).unwrap_or(u16::MAX))
                .with_effort(self.effort);
        let is_plain = !self.spill && pins.is_empty() && annotations.moves.is_empty();
        task(if is_plain { problem } else { problem.with_constraints(&constraints) })
    }
}

/// A table indexed by vertex, with the default wherever `given` has nothing.
fn dense<T: Copy, U: Default>(given: &BTreeMap<Vertex, T>, entry: impl Fn(T) -> U) -> Vec<U> {
    let vertices = given.last_key_value().into_iter().flat_map(|(last, _)| 0..=last.number());
    vertices
        .map(|number| given.get(&Vertex::new(number)).map_or_default(|&value| entry(value)))
        .collect()
}
