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
//! **Invariant.** A contender's saturation is the number of registers forbidden to it.
//!
//! **Cost.** O(V² log V / w + VK) time for words of w bits, and O(V (K + log V)) bits of space.

use super::draft::Draft;
use super::{Allocation, Error, Problem};
use crate::bits::{self, Set};
use crate::counters::Counters;
use crate::index::{Register, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::Table;

/// Colours the most constrained vertex first.
///
/// It is slower than [`welsh_powell`](super::welsh_powell()), often needs fewer registers, and is
/// exact on bipartite graphs. It never uses more registers than the largest degree + 1.
pub fn dsatur<'a>(problem: &Problem<'a>, scratch: &'a mut [u64]) -> Result<Allocation<'a>, Error> {
    let (mut draft, mut arena) = Draft::start(problem, problem.graph.matrix(), work, scratch)?;
    Dsatur::new(&draft, &mut arena.nested()).run(&mut draft).ok_or(Error::NotFound)?;
    Ok(draft.finish(arena))
}

pub(super) const fn room(vertices: usize, registers: usize) -> usize {
    Draft::room(vertices, registers, work(vertices, registers))
}

const fn work(vertices: usize, registers: usize) -> usize {
    let counters =
        Counters::room(vertices, registers) + Counters::room(vertices, vertices.saturating_sub(1));
    // A candidate per word, and a word may have only 32 bits.
    2 * set_room(vertices) + counters + scratch::room::<Candidate>(2 * set_room(vertices))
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
    fn new(draft: &Draft<'_>, arena: &mut Arena<'a>) -> Self {
        let vertices = draft.matrix.bound();
        let mut this = Self {
            uncolored: arena.set(vertices),
            contenders: arena.set(vertices),
            saturation: Counters::new(vertices, draft.first_fit.registers(), arena),
            degree: Counters::new(vertices, draft.degree_bound.saturating_sub(1), arena),
            candidates: arena.table(bits::words(vertices)),
        };
        for (vertex, degree) in draft.matrix.degrees() {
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
    fn run(&mut self, draft: &mut Draft<'_>) -> Option<()> {
        while let Some(vertex) = self.most_constrained() {
            let register = draft.settle(vertex)?;
            self.take(vertex, register, draft);
        }
        self.uncolored.iter().try_for_each(|vertex| draft.settle(vertex).map(drop))
    }

    #[inline]
    fn most_constrained(&mut self) -> Option<Vertex> {
        let best = self.candidates.as_mut_slice().iter().max()?;
        (*best != Candidate::NONE).then(|| best.vertex())
    }

    /// Updates the neighbours of `vertex`, which now holds `register`.
    #[inline]
    fn take(&mut self, vertex: Vertex, register: Register, draft: &mut Draft<'_>) {
        self.uncolored.remove(vertex);
        self.contenders.remove(vertex);
        let (own_word, _) = bits::locate(vertex);
        for (word, &row) in draft.matrix.row(vertex).words().iter().enumerate() {
            let neighbors = row & self.contenders.word(word);
            if neighbors != 0 || word == own_word {
                let newly_forbidden = draft.first_fit.forbid_word(register, word, neighbors);
                self.saturation.increment(word, newly_forbidden);
                self.contenders.retain_word(word, self.degree.decrement(word, neighbors));
                self.elect(word);
            }
        }
    }

    /// Finds the best contender of a word anew.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn elect(&mut self, word: usize) {
        let (saturation, tied) = self.saturation.largest(word, self.contenders.word(word));
        let (degree, tied) = self.degree.largest(word, tied);
        self.candidates[word] = match tied {
            0 => Candidate::NONE,
            _ => Candidate::new(saturation, degree, bits::lowest(word, tied)),
        };
    }
}
