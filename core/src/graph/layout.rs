//! How a graph lies in its words.
//!
//! ```text
//! | header | a tally per place | a row of bits per place |
//! ```
//!
//! A tally is the vertex's degree plus one, or zero where the place is vacant. The matrix is
//! symmetric, and its diagonal and the rows and columns of vacant places are zero. So all zeros
//! is the empty graph, and a `static` one takes no flash.

use bytemuck::{Pod, TransparentWrapper, Zeroable};

use crate::bits::{self, Rows, Set, Word};
use crate::index::{Idx, Vertex};
use crate::scratch::{room, set_room};
use crate::table::{Table, broken, span, span_mut, zero};

/// The most vertices that a graph can hold.
pub const MAX_VERTICES: usize = u16::MAX as usize;

/// The words of storage that a graph of up to `capacity` vertices needs.
///
/// A capacity above [`MAX_VERTICES`] counts as that many.
pub const fn storage_len(capacity: usize) -> usize {
    let capacity = if capacity < MAX_VERTICES { capacity } else { MAX_VERTICES };
    HEADER_WORDS + tally_words(capacity) + capacity * bits::words(capacity)
}

/// The room in a scratch buffer that holds such a graph on any target.
pub(crate) const fn storage_room(capacity: usize) -> usize {
    HEADER_WORDS + room::<u16>(capacity) + capacity * set_room(capacity)
}

const HEADER_WORDS: usize = size_of::<Header>() / size_of::<Word>();

const fn tally_words(capacity: usize) -> usize {
    bits::units(capacity * size_of::<u16>(), size_of::<Word>())
}

/// The largest capacity that fits in `len` words, found a bit at a time.
fn capacity_of(len: usize) -> usize {
    (0..u16::BITS).rev().fold(0, |capacity, bit| {
        let larger = capacity | 1 << bit;
        if storage_len(larger) <= len { larger } else { capacity }
    })
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    /// Zero until the first vertex is added; the storage's length decides it.
    capacity: usize,
    pub(super) bound: usize,
    pub(super) vertices: usize,
    pub(super) edges: usize,
}

/// A graph's storage. Its methods keep the invariants, given arguments that were checked.
#[derive(TransparentWrapper)]
#[repr(transparent)]
pub(super) struct Words([Word]);

struct PartsMut<'a> {
    header: &'a mut Header,
    tallies: Table<'a, Vertex, u16>,
    rows: Rows<'a, Vertex, Vertex>,
}

impl Words {
    #[inline(always)]
    pub(super) fn header(&self) -> &Header {
        const EMPTY: &Header = &Header { capacity: 0, bound: 0, vertices: 0, edges: 0 };
        self.0.first_chunk::<HEADER_WORDS>().map_or(EMPTY, bytemuck::must_cast_ref)
    }

    fn header_mut(&mut self) -> Option<&mut Header> {
        self.0.first_chunk_mut::<HEADER_WORDS>().map(bytemuck::must_cast_mut)
    }

    pub(super) fn capacity(&self) -> usize {
        match self.header().capacity {
            0 => capacity_of(self.0.len()),
            known => known,
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn matrix(&self) -> Matrix<'_> {
        let &Header { capacity, bound, .. } = self.header();
        let body = self.0.get(HEADER_WORDS..).unwrap_or_default();
        let (tallies, rows) = body.split_at_checked(tally_words(capacity)).unwrap_or_default();
        Matrix {
            tallies: span(bytemuck::must_cast_slice(tallies), 0, bound),
            rows,
            stride: bits::words(capacity),
            width: bits::words(bound),
        }
    }

    #[inline]
    fn parts_mut(&mut self) -> Option<PartsMut<'_>> {
        let (header, body) = self.0.split_first_chunk_mut::<HEADER_WORDS>()?;
        let header: &mut Header = bytemuck::must_cast_mut(header);
        let (tallies, rows) = body.split_at_mut_checked(tally_words(header.capacity))?;
        let tallies = Table::new(bytemuck::must_cast_slice_mut(tallies));
        Some(PartsMut { tallies, rows: Rows::new(rows, bits::words(header.capacity)), header })
    }

    pub(super) fn lowest_vacancy(&self) -> Vertex {
        let &Header { bound, vertices, .. } = self.header();
        let hole = || self.matrix().tallies.iter().position(|&tally| tally == 0);
        Vertex::from_index(if vertices < bound { hole().unwrap_or(bound) } else { bound })
    }

    pub(super) fn occupy(&mut self, vertex: Vertex) {
        let capacity = self.capacity();
        if let Some(header) = self.header_mut() {
            header.capacity = capacity;
        }
        let Some(PartsMut { header, mut tallies, .. }) = self.parts_mut() else {
            return broken(());
        };
        tallies[vertex] = 1;
        header.vertices += 1;
        header.bound = header.bound.max(vertex.index() + 1);
    }

    pub(super) fn vacate(&mut self, vertex: Vertex) {
        let mut neighbor = self.matrix().row(vertex).iter().next();
        while let Some(other) = neighbor {
            self.set_edge(vertex, other, false);
            neighbor = self.matrix().row(vertex).iter_after(other).next();
        }
        let Some(PartsMut { header, mut tallies, .. }) = self.parts_mut() else {
            return broken(());
        };
        tallies[vertex] = 0;
        header.vertices -= 1;
        let in_use = span(tallies.as_mut_slice(), 0, header.bound);
        header.bound = in_use.iter().rposition(|&tally| tally != 0).map_or(0, |last| last + 1);
    }

    /// Adds an edge that is absent, or removes one that is present.
    #[inline]
    pub(super) fn set_edge(&mut self, a: Vertex, b: Vertex, present: bool) {
        let Some(mut parts) = self.parts_mut() else { return broken(()) };
        let change = if present { 1 } else { -1 };
        parts.header.edges = parts.header.edges.wrapping_add_signed(change.into());
        for (from, to) in [(a, b), (b, a)] {
            parts.rows[from].toggle(to);
            parts.tallies[from] = parts.tallies[from].wrapping_add_signed(change);
        }
    }

    pub(super) fn clear(&mut self) {
        let Some(PartsMut { header, mut tallies, mut rows }) = self.parts_mut() else { return };
        for vertex in (0..header.bound).map(Vertex::from_index) {
            tallies[vertex] = 0;
            zero(span_mut(rows[vertex].words_mut(), 0, bits::words(header.bound)));
        }
        *header = Header { capacity: header.capacity, ..Header::zeroed() };
    }
}

/// What the algorithms read: the part of a graph that is in use, with the header decoded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matrix<'g> {
    tallies: &'g [u16],
    rows: &'g [Word],
    stride: usize,
    width: usize,
}

impl<'g> Matrix<'g> {
    /// Runs `algorithm`. If that is inlined, hosts get a second copy of it for graphs of one word,
    /// without the loops over words. Chips keep their flash.
    #[inline(always)]
    pub(crate) fn specialize<T>(self, algorithm: impl FnOnce(Self) -> T) -> T {
        if cfg!(not(target_os = "none")) && (1..=bits::WORD_BITS).contains(&self.bound()) {
            algorithm(Self { width: 1, ..self })
        } else {
            algorithm(self)
        }
    }

    /// One more than the highest vertex's index.
    pub(crate) fn bound(&self) -> usize {
        self.tallies.len()
    }

    #[inline(always)]
    fn tally(&self, vertex: Vertex) -> usize {
        self.tallies.get(vertex.index()).map_or(0, |&tally| tally.into())
    }

    #[inline(always)]
    pub(crate) fn contains(&self, vertex: Vertex) -> bool {
        self.tally(vertex) != 0
    }

    #[inline(always)]
    pub(crate) fn degree(&self, vertex: Vertex) -> usize {
        self.tally(vertex).saturating_sub(1)
    }

    /// One more than the largest degree, or 0 without vertices. So many registers always suffice.
    #[inline]
    pub(crate) fn degree_bound(&self) -> usize {
        self.tallies.iter().copied().fold(0, u16::max).into()
    }

    /// The neighbours of `vertex`.
    #[inline(always)]
    pub(crate) fn row(&self, vertex: Vertex) -> &'g Set<Vertex> {
        Set::over(span(self.rows, vertex.index() * self.stride, self.width))
    }

    /// Each vertex with its degree, ascending.
    #[inline]
    pub(crate) fn degrees(self) -> impl Iterator<Item = (Vertex, usize)> + use<'g> {
        self.tallies.iter().enumerate().filter_map(|(index, tally)| {
            Some((Vertex::from_index(index), tally.checked_sub(1)?.into()))
        })
    }

    #[inline]
    pub(crate) fn vertices(self) -> impl Iterator<Item = Vertex> + use<'g> {
        self.degrees().map(|(vertex, _)| vertex)
    }
}
