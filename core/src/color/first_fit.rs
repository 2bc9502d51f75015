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

use crate::bits::{self, Set, Word, units};
use crate::index::{Idx, Register, Vertex};
use crate::scratch::{Arena, set_room};
use crate::table::{broken, span_mut, zero};

const BANK: usize = 8;

pub(super) struct FirstFit<'s> {
    /// Indexed by bank, then by word of vertices.
    lines: &'s mut [[Word; BANK]],
    width: usize,
    open: usize,
    registers: usize,
}

impl<'s> FirstFit<'s> {
    pub(super) const fn room(vertices: usize, registers: usize) -> usize {
        units(registers, BANK) * BANK * set_room(vertices)
    }

    #[inline]
    pub(super) fn new(vertices: usize, registers: usize, arena: &mut Arena<'s>) -> Self {
        let width = bits::words(vertices);
        let lines = arena.dirty(units(registers, BANK) * BANK * width).as_chunks_mut().0;
        Self { lines, width, open: 0, registers }
    }

    /// The number of registers on offer.
    pub(super) fn registers(&self) -> usize {
        self.registers
    }

    /// The lowest register that is not forbidden to `vertex`.
    #[inline(always)]
    pub(super) fn lowest_free(&mut self, vertex: Vertex) -> Option<Register> {
        let (word, bit) = bits::locate(vertex);
        for bank in 0..self.open {
            let line = self.lines.get(bank * self.width + word).or_else(|| broken(None))?;
            // Testing the last set first also avoids wide loads, which wait on recent writes.
            let [a, b, c, d, e, f, g, last] = line;
            let shut = last & bit != 0 && a & b & c & d & e & f & g & bit != 0;
            if !shut && let Some(lane) = line.iter().position(|set| set & bit == 0) {
                return self.on_offer(bank * BANK + lane);
            }
        }
        let first = self.on_offer(self.open * BANK)?;
        zero(self.bank_mut(self.open).as_flattened_mut());
        self.open += 1;
        Some(first)
    }

    fn bank_mut(&mut self, bank: usize) -> &mut [[Word; BANK]] {
        span_mut(self.lines, bank * self.width, self.width)
    }

    fn on_offer(&self, index: usize) -> Option<Register> {
        (index < self.registers).then(|| Register::from_index(index))
    }

    /// Forbids `register` to all of `vertices`.
    #[inline]
    pub(super) fn forbid(&mut self, register: Register, vertices: &Set<Vertex>) {
        let (bank, lane) = (register.index() / BANK, register.index() % BANK);
        for (line, &word) in self.bank_mut(bank).iter_mut().zip(vertices.words()) {
            line[lane] |= word;
        }
    }

    /// Forbids `register` to `members` of word number `word`, and returns those it is news to.
    #[inline]
    pub(super) fn forbid_word(&mut self, register: Register, word: usize, members: Word) -> Word {
        let (bank, lane) = (register.index() / BANK, register.index() % BANK);
        let Some(line) = self.lines.get_mut(bank * self.width + word) else { return broken(0) };
        let set = &mut line[lane];
        members & !core::mem::replace(set, *set | members)
    }
}
