//! Indexing that cannot panic.
//!
//! The linker proves that the graph level has no path to a panic, which rules out `slice[i]`.
//! An index out of range is still a bug: it fails a debug assertion, so tests expose it, and in a
//! release build it lands on a spare element.

use core::hint::black_box;
use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

use crate::index::Idx;

/// Stands in for a value that a broken invariant made unavailable.
#[cold]
#[inline(always)]
pub(crate) fn broken<T>(stand_in: T) -> T {
    debug_assert!(false, "index or length out of range");
    stand_in
}

/// The `len` items from `start` on.
#[inline]
pub(crate) fn span<T>(items: &[T], start: usize, len: usize) -> &[T] {
    items.get(start..).and_then(|rest| rest.get(..len)).unwrap_or_else(|| broken(&[]))
}

/// The `len` items from `start` on.
#[inline]
pub(crate) fn span_mut<T>(items: &mut [T], start: usize, len: usize) -> &mut [T] {
    items.get_mut(start..).and_then(|rest| rest.get_mut(..len)).unwrap_or_else(|| broken(&mut []))
}

/// Clears `items`. On a chip that stays a plain loop: `memset` costs more flash and stack.
#[inline]
pub(crate) fn zero<T: bytemuck::Pod>(items: &mut [T]) {
    items.fill(if cfg!(target_os = "none") { black_box(T::zeroed()) } else { T::zeroed() });
}

/// Copies as many items as both have.
#[inline]
pub(crate) fn copy<T: Copy>(to: &mut [T], from: &[T]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
}

/// A `T` for each index of kind `I`.
pub(crate) struct Table<'s, I, T> {
    items: &'s mut [T],
    spare: T,
    index: PhantomData<I>,
}

impl<'s, I: Idx, T: bytemuck::Pod> Table<'s, I, T> {
    pub(crate) fn new(items: &'s mut [T]) -> Self {
        Self { items, spare: T::zeroed(), index: PhantomData }
    }

    pub(crate) fn as_slice(&self) -> &[T] {
        self.items
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [T] {
        self.items
    }

    pub(crate) fn into_slice(self) -> &'s mut [T] {
        self.items
    }
}

impl<I: Idx, T> Index<I> for Table<'_, I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: I) -> &T {
        self.items.get(index.index()).unwrap_or_else(|| broken(&self.spare))
    }
}

impl<I: Idx, T> IndexMut<I> for Table<'_, I, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut T {
        self.items.get_mut(index.index()).unwrap_or_else(|| broken(&mut self.spare))
    }
}

/// A list that grows within room reserved for it.
pub(crate) struct List<'s, T> {
    room: &'s mut [T],
    len: usize,
}

impl<'s, T: Copy> List<'s, T> {
    pub(crate) fn new(room: &'s mut [T]) -> Self {
        Self { room, len: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_full(&self) -> bool {
        self.len == self.room.len()
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        match self.room.get_mut(self.len) {
            Some(place) => *place = item,
            None => return broken(()),
        }
        self.len += 1;
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        self.room.get(self.len).copied()
    }

    /// Takes out the item at `index`, and puts the last in its place.
    #[inline]
    pub(crate) fn swap_remove(&mut self, index: usize) -> Option<T> {
        let last = self.pop()?;
        Some(core::mem::replace(self.room.get_mut(index)?, last))
    }

    #[inline]
    pub(crate) fn as_slice(&self) -> &[T] {
        span(self.room, 0, self.len)
    }

    pub(crate) fn into_slice(self) -> &'s mut [T] {
        span_mut(self.room, 0, self.len)
    }
}
