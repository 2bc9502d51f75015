//! Finds the lowest register that a vertex can take, which is the inner loop of every strategy.
//!
//! **Method.** Keep for each register the set of vertices that may not have it. Giving a register
//! to a vertex ORs the vertex's whole row into that set, so no neighbour is visited by itself.
//!
//! Registers come in banks of eight, and a bank stores the eight sets' words side by side. One AND
//! over a cache line then tells whether a vertex is shut out of the whole bank.
//!
//! **Invariant.** Only the first `open` banks hold sets. The others are cleared when first needed,
//! so time follows the registers in use, not those on offer.
//!
//! **Cost.** O(K/8) to find a register and O(V/w) to take it, for words of w bits; VK bits.

use crate::bits::{self, Set, Word};
use crate::index::{Idx, Register, Vertex};
use crate::scratch::{Arena, set_room};
use crate::table::{Table, span_mut};

const BANK: usize = 8;

pub(super) struct FirstFit<'s> {
    /// Indexed by bank, then by word of vertices.
    lines: Table<'s, usize, [Word; BANK]>,
    width: usize,
    open: usize,
    registers: usize,
}

impl<'s> FirstFit<'s> {
    pub(super) const fn room(vertices: usize, registers: usize) -> usize {
        registers.next_multiple_of(BANK) * set_room(vertices)
    }

    #[inline]
    pub(super) fn new(vertices: usize, registers: usize, arena: &mut Arena<'s>) -> Self {
        let width = bits::words(vertices);
        let lines = Table::new(arena.dirty(registers.div_ceil(BANK) * width));
        Self { lines, width, open: 0, registers }
    }

    /// The lowest register that is not forbidden to `vertex`.
    #[inline(always)]
    pub(super) fn lowest_free(&mut self, vertex: Vertex) -> Option<Register> {
        let (word, bit) = bits::locate(vertex);
        for bank in 0..self.open {
            let line = &self.lines[bank * self.width + word];
            // The newest bank is seldom shut, and a wide load would wait on its recent writes.
            let shut = bank + 1 < self.open && line.iter().fold(bit, |all, set| all & set) != 0;
            if !shut && let Some(lane) = line.iter().position(|set| set & bit == 0) {
                return self.on_offer(bank * BANK + lane);
            }
        }
        let first = self.on_offer(self.open * BANK)?;
        span_mut(self.lines.as_mut_slice(), self.open * self.width, self.width).fill([0; BANK]);
        self.open += 1;
        Some(first)
    }

    fn on_offer(&self, index: usize) -> Option<Register> {
        (index < self.registers).then(|| Register::from_index(index))
    }

    /// Forbids `register` to all of `vertices`.
    #[inline]
    pub(super) fn forbid(&mut self, register: Register, vertices: &Set<Vertex>) {
        let (bank, lane) = (register.index() / BANK, register.index() % BANK);
        let lines = span_mut(self.lines.as_mut_slice(), bank * self.width, self.width);
        for (line, &word) in lines.iter_mut().zip(vertices.words()) {
            line[lane] |= word;
        }
    }

    /// Forbids `register` to `members` of word number `word`, and returns those it is news to.
    #[inline]
    pub(super) fn forbid_word(&mut self, register: Register, word: usize, members: Word) -> Word {
        let (bank, lane) = (register.index() / BANK, register.index() % BANK);
        let set = &mut self.lines[bank * self.width + word][lane];
        members & !core::mem::replace(set, *set | members)
    }
}
