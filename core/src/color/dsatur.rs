//! Brélaz's DSATUR (1979).
//!
//! **Method.** Take the uncoloured vertex whose neighbours hold the most different registers (its
//! saturation); break ties by the most uncoloured neighbours, then by lowest index. Give it the
//! lowest register that it can take; repeat.
//!
//! Nothing here visits neighbours one at a time. Both counts are bit-sliced [`Counters`], and each
//! word of vertices caches its best candidate, which only a change in that word recomputes.
//!
//! A vertex with no uncoloured neighbour left can neither affect another nor be affected, so it
//! leaves the contest and is coloured at the end. The result is the same.
//!
//! **Invariant.** A contender's saturation is the number of registers that [`FirstFit`] forbids it.
//!
//! **Cost.** O(V² log V / w + VK) time for words of w bits, and O(V (K + log V)) bits of space.

use super::allocation::Draft;
use super::first_fit::FirstFit;
use super::{Allocation, Error, Problem, strategy};
use crate::bits::{self, Set};
use crate::counters::Counters;
use crate::graph::Matrix;
use crate::index::{Register, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::Table;

/// Colours the most constrained vertex first.
///
/// It is slower than [`welsh_powell`](super::welsh_powell()), often needs fewer registers, and is
/// exact on bipartite graphs. It never uses more registers than the largest degree + 1.
pub fn dsatur<'a>(problem: &Problem<'a>, scratch: &'a mut [u64]) -> Result<Allocation<'a>, Error> {
    let matrix = problem.graph.matrix();
    let registers = matrix.degree_bound().min(problem.registers.into());
    let mut arena = strategy::arena(scratch, room(matrix.bound(), registers))?;
    let mut draft = Draft::new(problem.graph, &mut arena);
    Dsatur::new(matrix, registers, &mut arena.nested()).run(&mut draft)?;
    Ok(draft.finish(arena))
}

pub(super) const fn room(vertices: usize, registers: usize) -> usize {
    let sets = FirstFit::room(vertices, registers) + 2 * set_room(vertices);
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
}

struct Dsatur<'a> {
    matrix: Matrix<'a>,
    first_fit: FirstFit<'a>,
    uncolored: &'a mut Set<Vertex>,
    /// The uncoloured vertices that have an uncoloured neighbour.
    contenders: &'a mut Set<Vertex>,
    saturation: Counters<'a>,
    /// The number of uncoloured neighbours.
    degree: Counters<'a>,
    /// The best contender in each word.
    candidates: Table<'a, usize, Candidate>,
}

impl<'a> Dsatur<'a> {
    #[inline]
    fn new(matrix: Matrix<'a>, registers: usize, arena: &mut Arena<'a>) -> Self {
        let vertices = matrix.bound();
        let mut this = Self {
            matrix,
            first_fit: FirstFit::new(vertices, registers, arena),
            uncolored: arena.set(vertices),
            contenders: arena.set(vertices),
            saturation: Counters::new(vertices, registers, arena),
            degree: Counters::new(vertices, matrix.degree_bound().saturating_sub(1), arena),
            candidates: arena.table(bits::words(vertices)),
        };
        for (vertex, degree) in matrix.degrees() {
            this.uncolored.insert(vertex);
            if degree > 0 {
                this.contenders.insert(vertex);
                this.degree.start_at(vertex, degree);
            }
        }
        (0..bits::words(vertices)).for_each(|word| this.elect(word));
        this
    }

    #[inline]
    fn run(mut self, draft: &mut Draft<'_>) -> Result<(), Error> {
        let mut step = 0;
        let mut color = |vertex, first_fit: &mut FirstFit<'_>| {
            let register = first_fit.lowest_free(vertex).ok_or(Error::NotFound)?;
            draft.order[step] = vertex;
            draft.assign(vertex, register);
            step += 1;
            Ok(register)
        };
        while let Some(vertex) = self.most_constrained() {
            let register = color(vertex, &mut self.first_fit)?;
            self.take(vertex, register);
        }
        self.uncolored.iter().try_for_each(|vertex| color(vertex, &mut self.first_fit).map(drop))
    }

    #[inline]
    fn most_constrained(&mut self) -> Option<Vertex> {
        let best = self.candidates.as_mut_slice().iter().max()?;
        (*best != Candidate::NONE).then(|| best.vertex())
    }

    /// Updates the neighbours of `vertex`, which now holds `register`.
    #[inline]
    fn take(&mut self, vertex: Vertex, register: Register) {
        self.uncolored.remove(vertex);
        self.contenders.remove(vertex);
        let (own_word, _) = bits::locate(vertex);
        for (word, &row) in self.matrix.row(vertex).words().iter().enumerate() {
            let neighbors = row & self.contenders.word(word);
            if neighbors != 0 || word == own_word {
                let newly_forbidden = self.first_fit.forbid_word(register, word, neighbors);
                self.saturation.increment(word, newly_forbidden);
                self.contenders.retain_word(word, self.degree.decrement(word, neighbors));
                self.elect(word);
            }
        }
    }

    /// Finds the best contender of a word anew.
    #[inline(always)]
    fn elect(&mut self, word: usize) {
        let (saturation, tied) = self.saturation.largest(word, self.contenders.word(word));
        let (degree, tied) = self.degree.largest(word, tied);
        self.candidates[word] = match tied {
            0 => Candidate::NONE,
            _ => Candidate::new(saturation, degree, bits::lowest(word, tied)),
        };
    }
}
