//! The state of a straight-line program, after the model of `GreenThumb` (Phothilimthana et al.).
//!
//! The specification runs first, with no limits. Each candidate then runs on a clone of the same
//! start, with the specification's final state as its *reference*: it is refused as soon as it
//! reads, writes or prints what the specification did not. Inverse operations run a state backwards,
//! and a cost says how many bits one state is from another.
//!
//! Everything works on any [`Domain`]. On terms, `==` compares their form, a reference refuses only
//! what is surely outside it, and `difference` gives the term that a solver needs.
//!
//! ```
//! use regtint_machine::state::{Refusal, State};
//! use regtint_machine::{Numbers, parse};
//!
//! let mut numbers = Numbers(|| 40);
//! let start = State::new(&mut numbers, 4);
//! let mut reference = start.clone();
//! reference.run(&mut numbers, parse("sw $t0, 0($a0)")?.instructions())?;
//! assert!(reference.world.memory.updates().eq([(40, 40)]));
//!
//! let mut candidate = start.clone_against(&reference);
//! let outcome = candidate.run(&mut numbers, parse("sw $t0, 4($a0)")?.instructions());
//! assert_eq!(outcome, Err(Refusal::Store));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod memory;
mod queue;
mod world;

use std::hash::Hash;

pub use memory::Memory;
pub use queue::{InputQueue, OutputQueue};
pub use world::World;

use crate::{Domain, Instruction, Processor, execute};

/// Why a run fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Refusal {
    #[error("the reference does not read this address")]
    Load,
    #[error("the reference does not write this address")]
    Store,
    #[error("the reference reads no further input")]
    Pop,
    #[error("the reference does not print this here")]
    Push,
    #[error("the queue is full")]
    Overflow,
    #[error("the queue has nothing to undo")]
    Underflow,
    #[error("only straight-line code is supported, without branches, calls or addresses of labels")]
    Control,
    #[error("`$v0` must be known here to be 1, to print an integer, or 5, to read one")]
    Service,
}

/// The registers, and everything else.
#[derive(Clone, Debug)]
pub struct State<W> {
    /// What each register holds.
    pub registers: [W; 32],
    /// Memory and the queues.
    pub world: World<W>,
}

impl<W: Copy + Eq + Hash> State<W> {
    /// A start with fresh registers, whose queues hold `capacity` words each.
    pub fn new(domain: &mut impl Domain<Word = W>, capacity: usize) -> Self {
        let word = |number| if number == 0 { domain.constant(0) } else { domain.fresh() };
        Self { registers: std::array::from_fn(word), world: World::new(capacity) }
    }

    /// A clone that may do only what `reference` has done.
    pub fn clone_against(&self, reference: &Self) -> Self {
        Self { registers: self.registers, world: self.world.clone_against(&reference.world) }
    }

    /// Runs `code`, until an instruction is refused.
    pub fn run(
        &mut self,
        domain: &mut impl Domain<Word = W>,
        code: impl IntoIterator<Item = Instruction>,
    ) -> Result<(), Refusal> {
        let mut cpu = Running { state: self, domain };
        code.into_iter().try_for_each(|instruction| execute(&mut cpu, instruction))
    }
}

struct Running<'a, D: Domain> {
    state: &'a mut State<D::Word>,
    domain: &'a mut D,
}

impl<D: Domain> Processor for Running<'_, D> {
    type Word = D::Word;
    type Fault = Refusal;

    fn domain(&mut self) -> &mut impl Domain<Word = D::Word> {
        self.domain
    }

    fn registers(&mut self) -> &mut [D::Word; 32] {
        &mut self.state.registers
    }

    fn load(&mut self, address: D::Word) -> Result<D::Word, Refusal> {
        self.state.world.memory.load(self.domain, address)
    }

    fn store(&mut self, address: D::Word, word: D::Word) -> Result<(), Refusal> {
        self.state.world.memory.store(self.domain, address, word)
    }

    fn read(&mut self) -> Result<D::Word, Refusal> {
        self.state.world.input.pop(self.domain)
    }

    fn print(&mut self, word: D::Word) -> Result<(), Refusal> {
        self.state.world.print(self.domain, word)
    }

    fn control(&mut self, instruction: Instruction) -> Result<(), Refusal> {
        Err(if instruction == Instruction::Syscall { Refusal::Service } else { Refusal::Control })
    }
}
