//! A small counter per vertex, bit-sliced so that one operation serves a whole word of vertices.
//!
//! Each word of vertices has `depth` planes, and plane `i` holds bit `i` of every counter in that
//! word. Adding one to any subset is a ripple carry through the planes; finding the largest is a
//! descent from the top plane. Both take at most `depth` steps, however many vertices take part.

use crate::bits::{self, Word};
use crate::index::Vertex;
use crate::scratch::{Arena, set_room};
use crate::table::{span, span_mut};

pub(crate) struct Counters<'s> {
    planes: &'s mut [Word],
    /// The planes that each word has room for.
    stride: usize,
    /// The planes that any counter has reached so far.
    depth: usize,
}

/// The bits needed to count to `most`.
const fn depth(most: usize) -> usize {
    most.bit_width() as usize
}

impl<'s> Counters<'s> {
    pub(crate) const fn room(vertices: usize, most: usize) -> usize {
        set_room(vertices) * depth(most)
    }

    /// Counters at zero that can count to `most`.
    pub(crate) fn new(vertices: usize, most: usize, arena: &mut Arena<'s>) -> Self {
        let stride = depth(most);
        Self { planes: arena.zeroed(bits::words(vertices) * stride), stride, depth: 0 }
    }

    #[inline(always)]
    fn planes_mut(&mut self, word: usize) -> &mut [Word] {
        span_mut(self.planes, word * self.stride, self.depth)
    }

    /// Sets a counter that is still zero.
    #[inline]
    pub(crate) fn start_at(&mut self, vertex: Vertex, mut value: usize) {
        let (word, bit) = bits::locate(vertex);
        self.depth = self.depth.max(depth(value));
        for plane in self.planes_mut(word) {
            *plane |= bit * (value & 1);
            value >>= 1;
        }
    }

    /// Adds one for each of `members`, which is word number `word` of a set.
    #[inline]
    pub(crate) fn increment(&mut self, word: usize, members: Word) {
        let mut carry = members;
        for plane in self.planes_mut(word) {
            *plane ^= carry;
            carry &= !*plane;
        }
        if carry != 0 {
            self.depth += 1;
            self.planes_mut(word).last_mut().into_iter().for_each(|top| *top = carry);
        }
    }

    /// Subtracts one for each of `members`, which is word number `word` of a set. Returns the
    /// vertices of that word whose counter is not zero.
    #[inline]
    pub(crate) fn decrement(&mut self, word: usize, members: Word) -> Word {
        let (mut borrow, mut nonzero) = (members, 0);
        for plane in self.planes_mut(word) {
            *plane ^= borrow;
            borrow &= *plane;
            nonzero |= *plane;
        }
        nonzero
    }

    /// The largest value among `members`, and those that have it.
    #[inline]
    pub(crate) fn largest(&self, word: usize, mut members: Word) -> (u32, Word) {
        let mut value = 0;
        for plane in span(self.planes, word * self.stride, self.depth).iter().rev() {
            let ahead = members & plane;
            value = value << 1 | u32::from(ahead != 0);
            members = core::hint::select_unpredictable(ahead != 0, ahead, members);
        }
        (value, members)
    }
}
