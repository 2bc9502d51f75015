//! Carves typed tables out of the caller's buffer.
//!
//! An algorithm states its need in a `const fn` built from [`room`] and [`set_room`], checks the
//! buffer against it once, and then takes what it stated. Room is counted in `u64`s and is the
//! same on every target.

use bytemuck::Pod;

use crate::bits::{self, Rows, Set, Word};
use crate::index::Idx;
use crate::table::{List, Table, broken, span_mut, zero};

/// The room that `len` items of type `T` take.
pub(crate) const fn room<T>(len: usize) -> usize {
    bits::units(len * size_of::<T>(), size_of::<u64>())
}

/// The room that a set of indices below `bound` takes.
pub(crate) const fn set_room(bound: usize) -> usize {
    bits::units(bound, u64::BITS as usize)
}

/// The room for two things that are not needed at the same time.
pub(crate) const fn larger(a: usize, b: usize) -> usize {
    if a > b { a } else { b }
}

/// The part of the scratch buffer that is still free.
#[derive(Debug, Default)]
pub(crate) struct Arena<'s> {
    free: &'s mut [u64],
}

impl<'s> Arena<'s> {
    pub(crate) fn new(buffer: &'s mut [u64]) -> Self {
        Self { free: buffer }
    }

    /// An arena for temporaries, whose room is free again once it is dropped.
    pub(crate) fn nested(&mut self) -> Arena<'_> {
        Arena { free: self.free }
    }

    /// The number of words that are free.
    pub(crate) fn len(&self) -> usize {
        self.free.len()
    }

    /// All that is free, as a buffer for another algorithm.
    pub(crate) fn lend(&mut self) -> &mut [u64] {
        self.free
    }

    /// Takes `len` items with arbitrary contents.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn dirty<T: Pod>(&mut self, len: usize) -> &'s mut [T] {
        const { assert!(8 % size_of::<T>() == 0 || size_of::<T>().is_multiple_of(8)) };
        let free = core::mem::take(&mut self.free);
        let Some((taken, rest)) = free.split_at_mut_checked(room::<T>(len)) else {
            return broken(&mut []);
        };
        self.free = rest;
        span_mut(bytemuck::try_cast_slice_mut(taken).unwrap_or_default(), 0, len)
    }

    /// Takes `len` items, all zero.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn zeroed<T: Pod>(&mut self, len: usize) -> &'s mut [T] {
        let items = self.dirty(len);
        zero(items);
        items
    }

    /// Takes a table of zeros.
    pub(crate) fn table<I: Idx, T: Pod>(&mut self, len: usize) -> Table<'s, I, T> {
        Table::new(self.zeroed(len))
    }

    /// Takes an empty list.
    pub(crate) fn list<T: Pod>(&mut self, capacity: usize) -> List<'s, T> {
        List::new(self.dirty(capacity))
    }

    /// Takes an empty set of indices below `bound`.
    pub(crate) fn set<I: Idx>(&mut self, bound: usize) -> &'s mut Set<I> {
        Set::over_mut(self.zeroed::<Word>(bits::words(bound)))
    }

    /// Takes `count` empty sets of indices below `bound`.
    pub(crate) fn rows<R, I>(&mut self, count: usize, bound: usize) -> Rows<'s, R, I> {
        Rows::new(self.zeroed(count * bits::words(bound)), bits::words(bound))
    }

    /// Takes a set with the members of `original`.
    pub(crate) fn copy_of<I: Idx>(&mut self, original: &Set<I>) -> &'s mut Set<I> {
        let copy = Set::over_mut(self.dirty(original.words().len()));
        copy.copy_from(original);
        copy
    }
}
