//! The start of one concrete run.

use fastrand::Rng;
use regtint_machine::state::{InputQueue, Memory, State, World};
use regtint_machine::{Numbers, Register};

use crate::{MAX_INSTRUCTIONS, Sequence, lanes};

/// All that a sequence can read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// The contents of each register.
    pub registers: [i32; 32],
    /// Addresses with their words.
    pub memory: Vec<(i32, i32)>,
    /// The integers that wait to be read.
    pub integers: Vec<i32>,
}

impl Input {
    /// A random input for the test in `lane`, with all that `code` reads.
    pub(crate) fn sample(code: &Sequence, rng: &mut Rng, lane: usize) -> Self {
        let stack = lanes::sample_stack(rng);
        let mut numbers = Numbers(|| lanes::sample(rng, lane));
        let mut start = State::new(&mut numbers, MAX_INSTRUCTIONS);
        start.registers[Register::SP.index()] = stack;
        let World { memory, input, .. } = code.run(&mut numbers, &start).world;
        Self { registers: start.registers, memory: memory.initial(), integers: input.slots() }
    }

    /// The state to run from.
    pub fn start(&self) -> State<i32> {
        let world = World {
            memory: Memory::new(self.memory.iter().copied()),
            input: InputQueue::new(MAX_INSTRUCTIONS, self.integers.clone()),
            ..World::new(MAX_INSTRUCTIONS)
        };
        State { registers: self.registers, world }
    }
}
