//! Code that can be reasoned about.

use std::fmt;

use regtint_machine::state::State;
use regtint_machine::{Domain, Instruction, Program, Register, Registers, SyntaxError};

use crate::term::Terms;

/// The most instructions in a [`Sequence`]. Accesses that may alias cost the square of their number.
pub const MAX_INSTRUCTIONS: usize = 1000;

/// Straight-line code, whose only services are reading and printing an integer. It prints as bare
/// instructions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sequence(Vec<Instruction>);

impl Sequence {
    /// Checks `code`. The error has the index of the first instruction that does not belong.
    pub fn new(code: Vec<Instruction>) -> Result<Self, (usize, String)> {
        if code.len() > MAX_INSTRUCTIONS {
            let message = format!("this is past the limit of {MAX_INSTRUCTIONS} instructions");
            return Err((MAX_INSTRUCTIONS, message));
        }
        let (mut terms, mut state) = Terms::with_start(None);
        for (index, &instruction) in code.iter().enumerate() {
            state.run(&mut terms, [instruction]).map_err(|it| (index, it.to_string()))?;
        }
        Ok(Self(code))
    }

    /// Reads assembly.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let (program, spans) = regtint_machine::parse_located(text)?;
        Self::new(program.instructions().collect())
            .map_err(|(index, message)| SyntaxError { span: spans[index].clone(), message })
    }

    /// Its instructions.
    pub fn instructions(&self) -> &[Instruction] {
        &self.0
    }

    /// The number of machine instructions that it is assembled to.
    pub fn length(&self) -> u32 {
        self.0.iter().map(|instruction| instruction.length()).sum()
    }

    /// The registers that it names as results.
    pub(crate) fn written(&self) -> Registers {
        self.0.iter().filter_map(|instruction| instruction.target()).collect()
    }

    /// The registers whose first contents it may use, or leave in `live_out`.
    pub(crate) fn live_in(&self, live_out: Registers) -> Registers {
        let before = |live, instruction: &Instruction| instruction.live_before(live);
        self.0.iter().rev().fold(live_out, before) - Register::ZERO.into()
    }

    /// The state that it leaves, from a `start` that has no reference.
    pub(crate) fn run<D: Domain>(&self, domain: &mut D, start: &State<D::Word>) -> State<D::Word> {
        let mut state = start.clone();
        state.run(domain, self.0.iter().copied()).expect("a sequence has run before");
        state
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Program::from_iter(self.0.iter().copied()).fmt(f)
    }
}
