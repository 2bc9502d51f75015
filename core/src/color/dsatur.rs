//! Brélaz's DSATUR (1979).
//!
//! **Method.** Take the uncoloured vertex whose neighbours hold the most different registers (its
//! saturation); break ties by the most uncoloured neighbours, then by lowest index. Give it the
//! lowest register that it can take; repeat.
//!
//! Nothing here visits neighbours one at a time. Both counts are bit-sliced [`Counters`], and each
//! word of vertices caches its best candidate, which only a change in that word recomputes.
//!
//! **Invariants.** `forbidden[r]` holds the uncoloured neighbours of the holders of `r`, and an
//! uncoloured vertex's saturation is the number of such sets that hold it.
//!
//! **Cost.** O(V² log V / w + VK) time for words of w bits, and O(V (K + log V)) bits of space.

use super::allocation::Draft;
use super::{Allocation, Error, Problem, strategy};
use crate::bits::{self, Rows, Set};
use crate::counters::Counters;
use crate::graph::Matrix;
use crate::index::{Idx, Register, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::Table;

/// Colours the most constrained vertex first.
///
/// It is slower than [`welsh_powell`](super::welsh_powell()), often needs fewer registers, and is
/// exact on bipartite graphs. It never uses more registers than the largest degree + 1.
pub fn dsatur<'a>(problem: &Problem<'a>, scratch: &'a mut [u64]) -> Result<Allocation<'a>, Error> {
    let matrix = problem.graph.matrix();
    let registers = problem.useful_registers().min(matrix.bound());
    let mut arena = strategy::arena(scratch, room(matrix.bound(), registers))?;
    let mut draft = Draft::new(matrix.bound(), &mut arena);
    let used = Dsatur::new(matrix, registers, &mut arena.nested()).run(&mut draft)?;
    Ok(draft.finish(problem, used, arena))
}

pub(super) const fn room(vertices: usize, registers: usize) -> usize {
    let sets = (1 + registers) * set_room(vertices);
    let counters =
        Counters::room(vertices, registers) + Counters::room(vertices, vertices.saturating_sub(1));
    let candidates = scratch::room::<Candidate>(vertices.div_ceil(u32::BITS as usize));
    Draft::room(vertices, registers, sets + counters + candidates)
}

/// A vertex behind its priority, so that the largest value goes next. Zero is no vertex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Candidate(u64);

impl Candidate {
    const NONE: Self = Self(0);

    fn new(saturation: u32, degree: u32, vertex: Vertex) -> Self {
        Self(u64::from(saturation) << 32 | u64::from(degree << 16 | u32::from(!vertex.number())))
    }

    fn vertex(self) -> Vertex {
        Vertex::new(!self.0 as u16)
    }

    fn saturation(self) -> usize {
        (self.0 >> 32) as usize
    }
}

struct Dsatur<'a> {
    matrix: Matrix<'a>,
    registers: usize,
    /// The registers below this have a holder and a valid row in `forbidden`.
    used: usize,
    forbidden: Rows<'a, Register, Vertex>,
    uncolored: &'a mut Set<Vertex>,
    saturation: Counters<'a>,
    /// The number of uncoloured neighbours.
    degree: Counters<'a>,
    /// The best uncoloured vertex in each word.
    candidates: Table<'a, usize, Candidate>,
}

impl<'a> Dsatur<'a> {
    fn new(matrix: Matrix<'a>, registers: usize, arena: &mut Arena<'a>) -> Self {
        let vertices = matrix.bound();
        let mut this = Self {
            matrix,
            registers,
            used: 0,
            forbidden: arena.dirty_rows(registers, vertices),
            uncolored: arena.set(vertices),
            saturation: Counters::new(vertices, registers, arena),
            degree: Counters::new(vertices, matrix.max_degree(), arena),
            candidates: arena.table(bits::words(vertices)),
        };
        for (vertex, degree) in matrix.degrees() {
            this.uncolored.insert(vertex);
            this.degree.start_at(vertex, degree);
        }
        (0..bits::words(vertices)).for_each(|word| this.elect(word));
        this
    }

    fn run(mut self, draft: &mut Draft<'_>) -> Result<u16, Error> {
        while let Some(next) = self.most_constrained() {
            let register = self.lowest_free(next).ok_or(Error::NotFound)?;
            draft.assign(next.vertex(), register);
            self.take(next.vertex(), register);
        }
        Ok(self.used as u16)
    }

    fn most_constrained(&mut self) -> Option<Candidate> {
        let best = self.candidates.as_mut_slice().iter().copied().fold(Candidate::NONE, Ord::max);
        (best != Candidate::NONE).then_some(best)
    }

    fn lowest_free(&mut self, candidate: Candidate) -> Option<Register> {
        if candidate.saturation() < self.used {
            let mut registers = (0..self.used).map(Register::from_index);
            return registers.find(|&r| !self.forbidden[r].contains(candidate.vertex()));
        }
        (self.used < self.registers).then(|| {
            let fresh = Register::from_index(self.used);
            self.forbidden[fresh].clear();
            self.used += 1;
            fresh
        })
    }

    /// Updates the neighbours of `vertex`, which now holds `register`.
    fn take(&mut self, vertex: Vertex, register: Register) {
        self.uncolored.remove(vertex);
        let (own_word, _) = bits::locate(vertex);
        for (word, &row) in self.matrix.row(vertex).words().iter().enumerate() {
            let neighbors = row & self.uncolored.word(word);
            if neighbors != 0 {
                let newly_forbidden = self.forbidden[register].insert_word(word, neighbors);
                self.saturation.increment(word, newly_forbidden);
                self.degree.decrement(word, neighbors);
            }
            if neighbors != 0 || word == own_word {
                self.elect(word);
            }
        }
    }

    /// Finds the best candidate of a word anew.
    #[inline]
    fn elect(&mut self, word: usize) {
        let (saturation, tied) = self.saturation.largest(word, self.uncolored.word(word));
        let (degree, tied) = self.degree.largest(word, tied);
        self.candidates[word] = match tied {
            0 => Candidate::NONE,
            _ => Candidate::new(saturation, degree, bits::lowest(word, tied)),
        };
    }
}
