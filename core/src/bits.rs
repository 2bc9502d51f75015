//! Bit sets on raw words, for the hot loops. No operation here can panic.

use core::marker::PhantomData;
use core::ops::{Index, IndexMut};

use bytemuck::TransparentWrapper;

use crate::index::Idx;
use crate::table::{broken, span, span_mut, zero};

/// The unit of a set: whatever the machine is fastest at.
pub(crate) type Word = usize;

type Words = [Word];

pub(crate) const WORD_BITS: usize = Word::BITS as usize;

/// The units of `size` that hold `count`. Counts here are too small to overflow, and `div_ceil`
/// spends flash on that case.
#[allow(clippy::manual_div_ceil)]
#[inline(always)]
pub(crate) const fn units(count: usize, size: usize) -> usize {
    (count + size - 1) / size
}

/// The words that hold `bound` bits.
pub(crate) const fn words(bound: usize) -> usize {
    units(bound, WORD_BITS)
}

/// The number of the word that holds `index`, and its bit there.
#[inline(always)]
pub(crate) fn locate(index: impl Idx) -> (usize, Word) {
    (index.index() / WORD_BITS, 1 << (index.index() % WORD_BITS))
}

/// The lowest member of `bits`, which is word number `word` of a set and not zero.
#[inline(always)]
pub(crate) fn lowest<I: Idx>(word: usize, bits: Word) -> I {
    I::from_index(word * WORD_BITS + bits.trailing_zeros() as usize)
}

/// The members of `bits`, which is word number `word` of a set, ascending.
#[inline(always)]
pub(crate) fn members<I: Idx>(word: usize, mut bits: Word) -> impl Iterator<Item = I> {
    core::iter::from_fn(move || {
        let member = (bits != 0).then(|| lowest(word, bits));
        bits &= bits.wrapping_sub(1);
        member
    })
}

/// A set of indices of kind `I`. An operation on two sets covers the words that both have.
#[derive(TransparentWrapper)]
#[transparent(Words)]
#[repr(transparent)]
pub(crate) struct Set<I> {
    index: PhantomData<I>,
    words: Words,
}

impl<I: Idx> Set<I> {
    pub(crate) fn over(words: &[Word]) -> &Self {
        Self::wrap_ref(words)
    }

    pub(crate) fn over_mut(words: &mut [Word]) -> &mut Self {
        Self::wrap_mut(words)
    }

    pub(crate) fn words(&self) -> &[Word] {
        &self.words
    }

    pub(crate) fn words_mut(&mut self) -> &mut [Word] {
        &mut self.words
    }

    #[inline(always)]
    pub(crate) fn word(&self, word: usize) -> Word {
        self.words.get(word).copied().unwrap_or_else(|| broken(0))
    }

    #[inline(always)]
    pub(crate) fn contains(&self, index: I) -> bool {
        let (word, bit) = locate(index);
        self.word(word) & bit != 0
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, index: I) {
        self.update(index, |word, bit| word | bit);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, index: I) {
        self.update(index, |word, bit| word & !bit);
    }

    #[inline(always)]
    pub(crate) fn toggle(&mut self, index: I) {
        self.update(index, |word, bit| word ^ bit);
    }

    #[inline(always)]
    fn update(&mut self, index: I, change: impl FnOnce(Word, Word) -> Word) {
        let (word, bit) = locate(index);
        match self.words.get_mut(word) {
            Some(word) => *word = change(*word, bit),
            None => broken(()),
        }
    }

    /// Keeps only `members` in word number `word`.
    #[inline(always)]
    pub(crate) fn retain_word(&mut self, word: usize, members: Word) {
        match self.words.get_mut(word) {
            Some(word) => *word &= members,
            None => broken(()),
        }
    }

    pub(crate) fn clear(&mut self) {
        zero(&mut self.words);
    }

    #[inline]
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.combine(other, |_, theirs| theirs);
    }

    #[inline]
    pub(crate) fn intersect(&mut self, other: &Self) {
        self.combine(other, |ours, theirs| ours & theirs);
    }

    #[inline(always)]
    fn combine(&mut self, other: &Self, operation: impl Fn(Word, Word) -> Word) {
        for (ours, &theirs) in self.words.iter_mut().zip(&other.words) {
            *ours = operation(*ours, theirs);
        }
    }

    /// The members, ascending.
    #[inline]
    pub(crate) fn iter(&self) -> Members<'_, I> {
        Members { set: self, next_word: 0, bits: 0 }
    }

    #[inline]
    pub(crate) fn is_disjoint(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).all(|(ours, theirs)| ours & theirs == 0)
    }

    /// The members that `other` has too, ascending.
    #[inline(always)]
    pub(crate) fn common<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = I> + 'a {
        let words = self.words.iter().zip(&other.words).enumerate();
        words.flat_map(|(word, (ours, theirs))| members(word, ours & theirs))
    }

    /// The members above `index`, ascending.
    #[inline]
    pub(crate) fn iter_after(&self, index: I) -> Members<'_, I> {
        let (word, bit) = locate(index);
        Members { set: self, next_word: word + 1, bits: self.word(word) & !(bit | (bit - 1)) }
    }
}

/// The members of a [`Set`], ascending.
pub(crate) struct Members<'a, I> {
    set: &'a Set<I>,
    next_word: usize,
    /// What is left of the word before `next_word`.
    bits: Word,
}

impl<I: Idx> Iterator for Members<'_, I> {
    type Item = I;

    #[inline(always)]
    fn next(&mut self) -> Option<I> {
        while self.bits == 0 {
            self.bits = *self.set.words.get(self.next_word)?;
            self.next_word += 1;
        }
        let member = lowest(self.next_word - 1, self.bits);
        self.bits &= self.bits - 1;
        Some(member)
    }
}

/// A set of `I` for each index of kind `R`.
pub(crate) struct Rows<'s, R, I> {
    words: &'s mut [Word],
    width: usize,
    index: PhantomData<(R, I)>,
}

impl<'s, R, I> Rows<'s, R, I> {
    pub(crate) fn new(words: &'s mut [Word], width: usize) -> Self {
        Self { words, width, index: PhantomData }
    }
}

impl<R: Idx, I: Idx> Index<R> for Rows<'_, R, I> {
    type Output = Set<I>;

    #[inline(always)]
    fn index(&self, row: R) -> &Set<I> {
        Set::over(span(self.words, row.index() * self.width, self.width))
    }
}

impl<R: Idx, I: Idx> IndexMut<R> for Rows<'_, R, I> {
    #[inline(always)]
    fn index_mut(&mut self, row: R) -> &mut Set<I> {
        Set::over_mut(span_mut(self.words, row.index() * self.width, self.width))
    }
}
