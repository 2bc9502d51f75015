//! All that a program can change but its registers.

use std::hash::Hash;

use super::{InputQueue, Memory, OutputQueue, Refusal};
use crate::Domain;

/// Memory and both queues.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct World<W> {
    pub memory: Memory<W>,
    pub input: InputQueue<W>,
    pub output: OutputQueue<W>,
    /// For each word that was printed, how many had been read. A prompt must precede its answer.
    pub turns: Vec<usize>,
}

impl<W: Copy + Eq + Hash> World<W> {
    /// A world of fresh words, whose queues hold `capacity` each.
    pub fn new(capacity: usize) -> Self {
        Self {
            memory: Memory::new([]),
            input: InputQueue::new(capacity, Vec::new()),
            output: OutputQueue::new(capacity),
            turns: Vec::new(),
        }
    }

    /// A clone that may do only what `reference` has done.
    pub fn clone_against(&self, reference: &Self) -> Self {
        Self {
            memory: self.memory.clone_against(&reference.memory),
            input: self.input.clone_against(&reference.input),
            output: self.output.clone_against(&reference.output),
            turns: self.turns.clone(),
        }
    }

    /// Pushes `word` to the output, and notes its turn.
    pub fn print(&mut self, domain: &impl Domain<Word = W>, word: W) -> Result<(), Refusal> {
        self.output.push(domain, word)?;
        self.turns.push(self.input.popped());
        Ok(())
    }

    /// Whether both have read and printed as many words, in the same turns.
    pub fn keeps_pace_with(&self, other: &Self) -> bool {
        self.input == other.input && self.turns == other.turns
    }

    /// The costs of its parts.
    pub fn cost(&self, domain: &impl Domain<Word = W>, expected: &Self) -> u32 {
        self.memory.cost(domain, &expected.memory)
            + self.input.cost(&expected.input)
            + self.output.cost(&expected.output)
    }
}
