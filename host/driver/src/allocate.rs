//! Colours an instance with core, in a buffer of the right size, and verifies the result.

use std::ops::ControlFlow;

use regtint::Vertex;
use regtint::color::{self, Error, Problem};
use regtint_formats::text::{count, excerpt, printable};
use regtint_formats::{Coloring, Instance};

use crate::Settings;

/// Why there is no allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What core said.
    pub cause: Error,
    /// The number of registers that were on offer.
    pub registers: u16,
    /// Vertices that all interfere, ascending.
    pub clique: Vec<Vertex>,
    /// Whether they alone show that no allocation exists.
    pub clique_is_proof: bool,
}

impl Failure {
    fn new(cause: Error, problem: &Problem<'_>) -> Self {
        let mut clique =
            with_scratch(|scratch| color::find_clique(problem, scratch).map(<[_]>::to_vec))
                .unwrap_or_default();
        clique.sort_unstable();
        let ran_out =
            matches!(cause, Error::NotFound | Error::Impossible) && !problem.constraints().spill;
        let clique_is_proof = ran_out && clique.len() > problem.registers().into();
        Self { cause, registers: problem.registers(), clique, clique_is_proof }
    }

    /// Whether it is proven that no allocation exists.
    pub fn is_proven(&self) -> bool {
        self.cause != Error::NotFound || self.clique_is_proof
    }

    /// The two variables whose pins contradict each other, if that is the cause.
    pub fn conflicting_pins(&self) -> Option<[Vertex; 2]> {
        if let Error::ConflictingPins(a, b) = self.cause { Some([a, b]) } else { None }
    }

    /// The reason in one line.
    pub fn explain(&self, instance: &Instance) -> String {
        let (registers, size) = (count(self.registers, "register"), self.clique.len());
        let names: Vec<_> = self.clique.iter().map(|&v| printable(&instance.names[v])).collect();
        match self.cause {
            _ if self.clique_is_proof && size == 1 => {
                format!("impossible with {registers}: {} needs one", names[0])
            }
            _ if self.clique_is_proof => format!(
                "impossible with {registers}: these {size} variables all interfere: {}",
                names.join(", ")
            ),
            Error::Impossible => {
                format!("impossible with {registers}: a complete search found no allocation")
            }
            Error::NotFound => {
                format!("not found with {registers}, though an allocation may exist")
            }
            Error::ConflictingPins(a, b) => {
                let number = instance.number(instance.annotations.pins[&a]);
                let [a, b] = [a, b].map(|vertex| excerpt(&instance.names[vertex]));
                format!("{a} and {b} interfere, but both are pinned to register {number}")
            }
            other => other.to_string(),
        }
    }
}

/// Colours `instance`. The result has passed the verifier.
///
/// `progress` is told what fraction of the effort is spent, and may end the search early.
///
/// # Panics
/// If core returns a wrong allocation, which would be a bug.
pub fn allocate(
    instance: &Instance,
    settings: &Settings,
    progress: &dyn Fn(f32) -> ControlFlow<()>,
) -> Result<Coloring, Failure> {
    let Settings { strategy, effort, .. } = *settings;
    let observer = |spent| progress((spent as f32 / effort.0 as f32).min(1.0));
    settings.with_problem(instance, |problem| {
        let problem = problem.with_observer(&observer);
        let result = with_scratch(|scratch| {
            let allocation = strategy.color(&problem, scratch)?.with_lower_bound();
            if let Err(violation) = color::verify(&problem, |vertex| allocation.location(vertex)) {
                panic!("{strategy} returned a wrong allocation: {violation}");
            }
            Ok(Coloring::new(strategy, &allocation))
        });
        result.map_err(|cause| Failure::new(cause, &problem))
    })
}

/// Runs `task` with the scratch buffer that it asks for. Core asks before it does any long work.
fn with_scratch<T>(mut task: impl FnMut(&mut [u64]) -> Result<T, Error>) -> Result<T, Error> {
    let mut scratch = Vec::new();
    loop {
        match task(&mut scratch) {
            Err(Error::ScratchTooSmall { needed }) => scratch = vec![0; needed],
            result => return result,
        }
    }
}
