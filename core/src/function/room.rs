//! Carves tables out of the caller's buffer, when their sizes depend on the data.
//!
//! No choice depends on what is left, so a buffer as long as the peak suffices. One list at a time
//! may grow: it fills the free space, and is then kept. What is taken within a scope is given back
//! at its end, and the list that was growing there can be salvaged.

use core::cell::Cell;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut, Index, IndexMut};

use bytemuck::{Pod, TransparentWrapper, Zeroable};

use super::Error;
use crate::index::Idx;
use crate::table::zero;

/// The part of the scratch buffer that is still free.
pub(super) struct Room<'s> {
    free: &'s mut [u64],
    capacity: usize,
    /// The most that was in use while some of the free space was borrowed.
    borrowed_peak: usize,
    /// The words that the last scope gave back.
    freed: usize,
}

impl<'s> Room<'s> {
    pub(super) fn new(buffer: &'s mut [u64]) -> Self {
        Self { capacity: buffer.len(), free: buffer, borrowed_peak: 0, freed: 0 }
    }

    fn used(&self) -> usize {
        self.capacity - self.free.len()
    }

    /// The most words that have been in use at once.
    pub(super) fn peak(&self) -> usize {
        self.borrowed_peak.max(self.used())
    }

    /// The free space, for a while. [`Room::note_borrowed`] must hear how much of it was needed.
    pub(super) fn borrow(&mut self) -> &mut [u64] {
        self.free
    }

    pub(super) fn note_borrowed(&mut self, words: usize) {
        self.borrowed_peak = self.borrowed_peak.max(self.used() + words);
    }

    /// Runs `job`, and frees what it takes.
    #[inline]
    pub(super) fn scope<T>(&mut self, job: impl FnOnce(&mut Room<'_>) -> T) -> T {
        let free = self.free.len();
        let mut inner = Room { free: self.free, ..*self };
        let outcome = job(&mut inner);
        (self.borrowed_peak, self.freed) = (inner.peak(), free - inner.free.len());
        outcome
    }

    /// Keeps the `len` items that a list left in the scope that has just ended.
    #[inline]
    pub(super) fn salvage<I: Idx, T: Pod>(
        &mut self,
        len: usize,
    ) -> Result<&'s mut Map<I, T>, Error> {
        self.close_gap(words_for(len, size_of::<T>()));
        self.keep(len)
    }

    fn close_gap(&mut self, words: usize) {
        self.note_borrowed(self.freed + words);
        // `copy_within` would link a kilobyte of `memmove`.
        let cells = Cell::from_mut(&mut *self.free).as_slice_of_cells();
        cells.iter().zip(&cells[self.freed..][..words]).for_each(|(to, from)| to.set(from.get()));
    }

    /// What to report when a growing list has filled the free space.
    pub(super) fn exhausted(&self) -> Error {
        Error::ScratchTooSmall { needed: self.capacity + 1 }
    }

    /// Takes words for `len` items of `size` bytes, and clears them if asked.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn words(&mut self, len: usize, size: usize, clear: bool) -> Result<&'s mut [u64], Error> {
        let words = words_for(len, size);
        if words > self.free.len() {
            return Err(Error::ScratchTooSmall { needed: self.used() + words });
        }
        let (taken, rest) = core::mem::take(&mut self.free).split_at_mut(words);
        self.free = rest;
        if clear {
            zero(taken);
        }
        Ok(taken)
    }

    /// Takes `len` items as they lie: those that a [`Pile`] left there, or arbitrary ones.
    #[inline(always)]
    pub(super) fn keep<I: Idx, T: Pod>(&mut self, len: usize) -> Result<&'s mut Map<I, T>, Error> {
        Ok(Map::wrap_mut(view(self.words(len, size_of::<T>(), false)?, len)))
    }

    /// Takes `len` items, all zero.
    #[inline(always)]
    pub(super) fn zeroed<I: Idx, T: Pod>(
        &mut self,
        len: usize,
    ) -> Result<&'s mut Map<I, T>, Error> {
        Ok(Map::wrap_mut(view(self.words(len, size_of::<T>(), true)?, len)))
    }

    /// An empty list that may grow over all the free space.
    #[inline]
    pub(super) fn pile<I: Idx, T: Pod>(&mut self) -> Pile<'_, I, T> {
        // Indices have 32 bits, and need one number to spare.
        let len = (size_of_val(self.free) / size_of::<T>()).min(u32::MAX as usize - 1);
        Pile { capacity: self.capacity, items: Map::wrap_mut(view(self.free, len)), len: 0 }
    }
}

#[inline(always)]
fn words_for(len: usize, size: usize) -> usize {
    len.saturating_mul(size).div_ceil(size_of::<u64>())
}

/// The first `len` items of type `T` in `words`.
#[inline(always)]
fn view<T: Pod>(words: &mut [u64], len: usize) -> &mut [T] {
    let bytes = bytemuck::must_cast_slice_mut::<u64, u8>(words);
    let bytes = bytes.get_mut(..len * size_of::<T>()).unwrap_or_default();
    bytemuck::try_cast_slice_mut(bytes).unwrap_or_default()
}

type Items<T> = [T];

/// A `T` for each index of kind `I`. Input is checked as it is loaded, so no index is out of range.
#[derive(TransparentWrapper)]
#[transparent(Items<T>)]
#[repr(transparent)]
pub(super) struct Map<I, T> {
    index: PhantomData<I>,
    items: Items<T>,
}

impl<I, T> Map<I, T> {
    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[T] {
        &self.items
    }

    #[inline(always)]
    pub(super) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.items
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }
}

impl<I: Idx, T> Index<I> for Map<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: I) -> &T {
        &self.items[index.index()]
    }
}

impl<I: Idx, T> IndexMut<I> for Map<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.items[index.index()]
    }
}

impl<I: Idx, T> Index<Span<I>> for Map<I, T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, span: Span<I>) -> &[T] {
        &self.items[span.start().index()..span.end().index()]
    }
}

impl<I: Idx, T> IndexMut<Span<I>> for Map<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, span: Span<I>) -> &mut [T] {
        &mut self.items[span.start().index()..span.end().index()]
    }
}

/// A list that grows over the free space. [`Room::keep`] makes it last.
pub(super) struct Pile<'r, I, T> {
    items: &'r mut Map<I, T>,
    len: usize,
    capacity: usize,
}

impl<I: Idx, T> Pile<'_, I, T> {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The index that the next item gets.
    #[inline(always)]
    pub(super) fn end(&self) -> I {
        I::from_index(self.len)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: T) -> Result<I, Error> {
        let Some(place) = self.items.items.get_mut(self.len) else {
            core::hint::cold_path();
            return Err(Error::ScratchTooSmall { needed: self.capacity + 1 });
        };
        *place = item;
        self.len += 1;
        Ok(I::from_index(self.len - 1))
    }
}

impl<I, T> Deref for Pile<'_, I, T> {
    type Target = Map<I, T>;

    #[inline(always)]
    fn deref(&self) -> &Map<I, T> {
        self.items
    }
}

impl<I, T> DerefMut for Pile<'_, I, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Map<I, T> {
        self.items
    }
}

/// Consecutive indices of kind `I`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Span<I>([u32; 2], PhantomData<I>);

impl<I: Idx> Span<I> {
    #[inline(always)]
    pub(super) fn new(start: I, end: I) -> Self {
        Self([start.index() as u32, end.index() as u32], PhantomData)
    }

    #[inline(always)]
    pub(super) fn start(self) -> I {
        I::from_index(self.0[0] as usize)
    }

    #[inline(always)]
    pub(super) fn end(self) -> I {
        I::from_index(self.0[1] as usize)
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        (self.0[1] - self.0[0]) as usize
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0[0] == self.0[1]
    }

    /// The index that has `n` before it.
    #[inline(always)]
    pub(super) fn get(self, n: usize) -> Option<I> {
        (n < self.len()).then(|| I::from_index(self.0[0] as usize + n))
    }

    #[inline(always)]
    pub(super) fn iter(self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone {
        (self.0[0]..self.0[1]).map(|index| I::from_index(index as usize))
    }
}

/// An optional index in a table, where all zeros is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Link<I>(u32, PhantomData<I>);

impl<I: Idx> Link<I> {
    pub(super) const NONE: Self = Self(0, PhantomData);

    #[inline(always)]
    pub(super) fn to(index: I) -> Self {
        Self(index.index() as u32 + 1, PhantomData)
    }

    #[inline(always)]
    pub(super) fn get(self) -> Option<I> {
        (self.0 as usize).checked_sub(1).map(I::from_index)
    }

    /// The list that begins here, in which `next` gives the link after each item.
    #[inline(always)]
    pub(super) fn chain(mut self, next: impl Fn(I) -> Self) -> impl Iterator<Item = I> {
        core::iter::from_fn(move || self.get().inspect(|&item| self = next(item)))
    }
}

/// Declares a kind of index that only the allocator sees.
macro_rules! private_index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub(in crate::function) struct $name(pub(in crate::function) u32);

        impl $crate::index::Idx for $name {
            #[inline(always)]
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(super) use private_index;
