//! Colours an instance with core, in buffers of the right size, and verifies the result.

use regtint::Vertex;
use regtint::color::{self, Problem, Strategy};
use regtint_formats::text::{count, printable};
use regtint_formats::{Coloring, Instance};

/// What the user asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The number of registers on offer, or `None` for as few as possible.
    pub registers: Option<u16>,
    /// How to colour.
    pub strategy: Strategy,
}

impl Settings {
    pub(crate) fn problem<'a>(&self, instance: &'a Instance) -> Problem<'a> {
        Problem::new(&instance.graph, self.registers.unwrap_or(u16::MAX))
    }
}

/// Why there is no allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The number of registers that were on offer.
    pub registers: u16,
    /// Vertices that all interfere, ascending. If they outnumber the registers, they are the proof.
    pub clique: Vec<Vertex>,
}

impl Failure {
    /// Whether it is proven that no allocation exists.
    pub fn is_proven(&self) -> bool {
        self.clique_is_proof()
    }

    /// Whether the clique alone shows that no allocation exists.
    pub fn clique_is_proof(&self) -> bool {
        self.clique.len() > self.registers.into()
    }

    /// The reason in one line.
    pub fn explain(&self, instance: &Instance) -> String {
        let (registers, size) = (count(self.registers, "register"), self.clique.len());
        let names: Vec<_> = self.clique.iter().map(|&v| printable(&instance.names[v])).collect();
        match (self.is_proven(), names.as_slice()) {
            (true, [name]) => format!("impossible with {registers}: {name} needs one"),
            (true, _) => format!(
                "impossible with {registers}: these {size} variables all interfere: {}",
                names.join(", ")
            ),
            (false, _) => format!("not found with {registers}, though as few as {size} might do"),
        }
    }
}

/// Colours `instance`. The result has passed the verifier.
///
/// # Panics
/// If core returns a wrong allocation, which would be a bug.
pub fn allocate(instance: &Instance, settings: &Settings) -> Result<Coloring, Failure> {
    let problem = settings.problem(instance);
    let strategies = &[settings.strategy];
    let useful_registers = instance.graph.max_degree() + 1;
    let mut scratch = vec![0; color::scratch_len(instance.names.len(), useful_registers)];

    let mut best: Option<Coloring> = None;
    for &strategy in strategies {
        let Ok(allocation) = strategy.color(&problem, &mut scratch) else { continue };
        if let Err(violation) = color::verify(&problem, |vertex| allocation.location(vertex)) {
            panic!("{strategy} returned a wrong allocation: {violation}");
        }
        let found = Coloring::new(strategy, &allocation.with_lower_bound());
        if found.optimal {
            return Ok(found);
        }
        best = best.into_iter().chain([found]).min_by_key(|coloring| coloring.registers_used);
    }
    best.ok_or_else(|| {
        let clique = color::find_clique(&instance.graph, &mut scratch);
        let mut clique = clique.expect("the scratch buffer suits every strategy").to_vec();
        clique.sort_unstable();
        Failure { registers: problem.registers(), clique }
    })
}
