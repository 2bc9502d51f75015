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

use super::{Draft, Greedy};
use crate::bits::{self, Set};
use crate::color::{Allocation, Error, Problem};
use crate::counters::Counters;
use crate::index::{Color, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::broken;

/// Colours the most constrained vertex first.
///
/// It is slower than [`welsh_powell`](crate::color::welsh_powell()), often needs fewer registers, and is
/// exact on bipartite graphs. It ignores moves.
pub fn dsatur<'a>(problem: &Problem<'a>, scratch: &'a mut [u64]) -> Result<Allocation<'a>, Error> {
    DSATUR.color(problem, scratch)
}

pub(in crate::color) const DSATUR: Greedy = Greedy { work, run, lenient: false };

pub(in crate::color) const fn room(vertices: usize, registers: usize) -> usize {
    super::room(vertices, registers, work(vertices, registers))
}

#[inline]
fn run(draft: &mut Draft<'_, '_>, arena: &mut Arena<'_>) {
    let mut state = Dsatur::new(draft, arena);
    state.enter_all(draft);
    (0..state.candidates.len()).for_each(|word| state.elect(word));
    while let Some(vertex) = state.most_constrained() {
        let color = draft.settle(vertex);
        state.take(vertex, color, draft);
    }
    for vertex in state.uncolored.iter() {
        draft.settle(vertex);
    }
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
    candidates: &'a mut [Candidate],
}

impl<'a> Dsatur<'a> {
    #[inline(always)]
    fn new(draft: &Draft<'_, '_>, arena: &mut Arena<'a>) -> Self {
        let vertices = draft.matrix.bound();
        Self {
            uncolored: arena.set(vertices),
            contenders: arena.set(vertices),
            saturation: Counters::new(vertices, draft.first_fit.len(), arena),
            degree: Counters::new(vertices, draft.degree_bound.saturating_sub(1), arena),
            candidates: arena.dirty(bits::words(vertices)),
        }
    }

    // Apart, its temporaries are off the stack while the colouring runs.
    #[inline(never)]
    fn enter_all(&mut self, draft: &Draft<'_, '_>) {
        for (vertex, degree) in draft.matrix.degrees() {
            self.uncolored.insert(vertex);
            if degree > 0 {
                self.contenders.insert(vertex);
                self.degree.start_at(vertex, degree);
            }
        }
        for word in 0..self.uncolored.words().len() {
            if let Some(rules) = draft.rules {
                (rules.count_denied)(&draft.first_fit, word, &mut self.saturation);
            }
        }
    }

    #[inline]
    fn most_constrained(&self) -> Option<Vertex> {
        let best = self.candidates.iter().max()?;
        (*best != Candidate::NONE).then(|| best.vertex())
    }

    /// Updates the neighbours of `vertex`, which now has `color` or is spilled.
    #[inline]
    fn take(&mut self, vertex: Vertex, color: Option<Color>, draft: &mut Draft<'_, '_>) {
        self.uncolored.remove(vertex);
        self.contenders.remove(vertex);
        let (own_word, _) = bits::locate(vertex);
        for (word, &row) in draft.matrix.row(vertex).words().iter().enumerate() {
            let neighbors = row & self.contenders.word(word);
            if neighbors != 0 || word == own_word {
                if let Some(color) = color {
                    self.saturation
                        .increment(word, draft.first_fit.forbid_word(color, word, neighbors));
                }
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
        let Some(candidate) = self.candidates.get_mut(word) else { return broken(()) };
        *candidate = match tied {
            0 => Candidate::NONE,
            _ => Candidate::new(saturation, degree, bits::lowest(word, tied)),
        };
    }
}
