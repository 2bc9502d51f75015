//! Finds the lowest colour that a vertex can take, which is the inner loop of every strategy.
//!
//! **Method.** Keep for each colour the set of vertices that may not have it. Giving a colour
//! to a vertex ORs the vertex's whole row into that set, so no neighbour is visited by itself.
//!
//! Colours come in banks of eight, and a bank stores the eight sets' words side by side. One AND
//! over a cache line then tells whether a vertex is shut out of the whole bank.
//!
//! **Invariant.** Only the first `open` banks hold sets. The others are cleared when first needed,
//! so time follows the colours in use, not those on offer.
//!
//! **Cost.** O(K/8) to find a colour and O(V/w) to take it, for words of w bits; VK bits.

use crate::bits::{self, Set, Word, units};
use crate::index::{Color, Idx, Vertex};
use crate::scratch::{Arena, set_room};
use crate::table::{broken, span_mut, zero};

const BANK: usize = 8;

pub(in crate::color) struct FirstFit<'s> {
    /// Indexed by bank, then by word of vertices.
    lines: &'s mut [[Word; BANK]],
    width: usize,
    open: usize,
    colors: usize,
}

impl<'s> FirstFit<'s> {
    pub(in crate::color) const fn room(vertices: usize, colors: usize) -> usize {
        units(colors, BANK) * BANK * set_room(vertices)
    }

    #[inline]
    pub(in crate::color) fn new(vertices: usize, colors: usize, arena: &mut Arena<'s>) -> Self {
        let width = bits::words(vertices);
        let lines = arena.dirty(units(colors, BANK) * BANK * width).as_chunks_mut().0;
        Self { lines, width, open: 0, colors }
    }

    /// The number of colours on offer.
    pub(in crate::color) fn len(&self) -> usize {
        self.colors
    }

    /// The lowest colour that is not forbidden to `vertex`.
    #[inline(always)]
    pub(in crate::color) fn lowest_free(&mut self, vertex: Vertex) -> Option<Color> {
        let (word, bit) = bits::locate(vertex);
        for bank in 0..self.open {
            let line = self.lines.get(bank * self.width + word).or_else(|| broken(None))?;
            // Testing the last set first avoids wide loads, which would wait on recent writes.
            // A chip has none, and is better off with the plain scan.
            let [.., last] = line;
            let shut = cfg!(not(target_os = "none"))
                && last & bit != 0
                && line.iter().fold(bit, |all, set| all & set) != 0;
            if !shut && let Some(lane) = line.iter().position(|set| set & bit == 0) {
                return self.on_offer(bank * BANK + lane);
            }
        }
        self.open_bank()
    }

    /// Clears the next bank and returns its first colour, unless none is left.
    #[inline(always)]
    pub(in crate::color) fn open_bank(&mut self) -> Option<Color> {
        let first = self.on_offer(self.open * BANK)?;
        zero(self.bank_mut(self.open).as_flattened_mut());
        self.open += 1;
        Some(first)
    }

    /// For each colour in an open bank, the vertices of word number `word` that may not have it.
    #[inline]
    pub(in crate::color) fn forbidden(&self, word: usize) -> impl Iterator<Item = Word> {
        let lines = (0..self.open).filter_map(move |bank| self.lines.get(bank * self.width + word));
        lines.flatten().copied()
    }

    fn bank_mut(&mut self, bank: usize) -> &mut [[Word; BANK]] {
        span_mut(self.lines, bank * self.width, self.width)
    }

    fn on_offer(&self, index: usize) -> Option<Color> {
        (index < self.colors).then(|| Color::from_index(index))
    }

    /// Forbids `color` to all of `vertices`.
    #[inline]
    pub(in crate::color) fn forbid(&mut self, color: Color, vertices: &Set<Vertex>) {
        let (bank, lane) = (color.index() / BANK, color.index() % BANK);
        for (line, &word) in self.bank_mut(bank).iter_mut().zip(vertices.words()) {
            line[lane] |= word;
        }
    }

    /// Forbids `color` to `members` of word number `word`, and returns those it is news to.
    #[inline]
    pub(in crate::color) fn forbid_word(
        &mut self,
        color: Color,
        word: usize,
        members: Word,
    ) -> Word {
        let (bank, lane) = (color.index() / BANK, color.index() % BANK);
        let Some(line) = self.lines.get_mut(bank * self.width + word) else { return broken(0) };
        let set = &mut line[lane];
        members & !core::mem::replace(set, *set | members)
    }
}
