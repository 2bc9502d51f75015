//! The kinds of word that instructions run on.

use std::fmt::Debug;
use std::hash::Hash;

use crate::Alu;

/// Words and their arithmetic. They may be numbers, or terms that stand for numbers.
pub trait Domain {
    /// What a register holds. Equal words stand for the same number.
    type Word: Copy + Eq + Hash + Debug;
    /// Whether words that are not equal may still stand for the same number.
    const IS_SYMBOLIC: bool;

    /// The word for `number`.
    fn constant(&mut self, number: i32) -> Self::Word;
    /// The word for the result of `alu`.
    fn compute(&mut self, alu: Alu, a: Self::Word, b: Self::Word) -> Self::Word;
    /// `zero` if `test` is zero, and otherwise `other`.
    fn choose(&mut self, test: Self::Word, zero: Self::Word, other: Self::Word) -> Self::Word;
    /// An arbitrary word, for an input.
    fn fresh(&mut self) -> Self::Word;
    /// The number that `word` stands for, if that is certain.
    fn known(&self, word: Self::Word) -> Option<i32>;

    /// Whether two words stand for the same number, if that is certain.
    fn same(&self, a: Self::Word, b: Self::Word) -> Option<bool> {
        if a == b { Some(true) } else { self.known(a).and(self.known(b)).map(|_| false) }
    }

    /// The number of bits in which two words may differ.
    fn distance(&self, a: Self::Word, b: Self::Word) -> u32 {
        match (self.known(a), self.known(b)) {
            (Some(a), Some(b)) => (a ^ b).count_ones(),
            _ if a == b => 0,
            _ => i32::BITS,
        }
    }
}

/// Plain numbers. The function supplies the fresh ones.
#[derive(Clone, Copy, Debug)]
pub struct Numbers<F = fn() -> i32>(pub F);

impl Numbers {
    /// Every fresh number is zero.
    pub const ZEROS: Self = Self(|| 0);
}

impl<F: FnMut() -> i32> Domain for Numbers<F> {
    type Word = i32;
    const IS_SYMBOLIC: bool = false;

    fn constant(&mut self, number: i32) -> i32 {
        number
    }

    #[inline(always)]
    fn compute(&mut self, alu: Alu, a: i32, b: i32) -> i32 {
        alu.apply(a, b)
    }

    fn choose(&mut self, test: i32, zero: i32, other: i32) -> i32 {
        if test == 0 { zero } else { other }
    }

    fn fresh(&mut self) -> i32 {
        self.0()
    }

    fn known(&self, word: i32) -> Option<i32> {
        Some(word)
    }
}
