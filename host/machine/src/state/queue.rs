//! The words that a program reads, and those that it prints.

use std::cell::RefCell;
use std::rc::Rc;

use super::Refusal;
use crate::Domain;

/// The input. Two are equal when as many words were popped.
#[derive(Clone, Debug)]
pub struct InputQueue<W> {
    /// Clones share them, so that all runs see one input.
    slots: Rc<RefCell<Vec<W>>>,
    popped: usize,
    capacity: usize,
    /// How many words a reference has drawn.
    limit: Option<usize>,
}

impl<W: Copy + Eq> InputQueue<W> {
    /// A queue of `capacity` words. It begins with `words`, and goes on with fresh ones.
    pub fn new(capacity: usize, words: Vec<W>) -> Self {
        Self { slots: Rc::new(RefCell::new(words)), popped: 0, capacity, limit: None }
    }

    /// A clone that may pop only the words that `reference` has.
    pub fn clone_against(&self, reference: &Self) -> Self {
        Self { limit: Some(reference.slots.borrow().len()), ..self.clone() }
    }

    /// Takes the next word.
    pub fn pop(&mut self, domain: &mut impl Domain<Word = W>) -> Result<W, Refusal> {
        if self.popped == self.capacity {
            return Err(Refusal::Overflow);
        } else if self.limit.is_some_and(|limit| self.popped >= limit) {
            return Err(Refusal::Pop);
        }
        let mut slots = self.slots.borrow_mut();
        if slots.len() == self.popped {
            slots.push(domain.fresh());
        }
        self.popped += 1;
        Ok(slots[self.popped - 1])
    }

    /// Undoes the last pop, and tells whether it gave `word`.
    pub fn pop_inverse(&mut self, word: W) -> Result<bool, Refusal> {
        self.popped = self.popped.checked_sub(1).ok_or(Refusal::Underflow)?;
        Ok(self.slots.borrow()[self.popped] == word)
    }

    /// How many words were popped.
    pub fn popped(&self) -> usize {
        self.popped
    }

    /// The words that it began with, and those that any clone has drawn since.
    pub fn slots(&self) -> Vec<W> {
        self.slots.borrow().clone()
    }

    /// 32 for each word that one has popped and the other has not.
    pub fn cost(&self, expected: &Self) -> u32 {
        count_cost(self.popped, expected.popped)
    }
}

impl<W> PartialEq for InputQueue<W> {
    fn eq(&self, other: &Self) -> bool {
        self.popped == other.popped
    }
}

/// The output. Two are equal when the same words were pushed in the same order.
#[derive(Clone, Debug)]
pub struct OutputQueue<W> {
    words: Vec<W>,
    capacity: usize,
    /// What a reference has pushed.
    script: Option<Rc<[W]>>,
}

impl<W: Copy + Eq> OutputQueue<W> {
    /// An empty queue with room for `capacity` words.
    pub fn new(capacity: usize) -> Self {
        Self { words: Vec::new(), capacity, script: None }
    }

    /// A clone that may push only what `reference` has, in its order.
    pub fn clone_against(&self, reference: &Self) -> Self {
        Self { script: Some(reference.words[..].into()), ..self.clone() }
    }

    /// Appends `word`.
    pub fn push(&mut self, domain: &impl Domain<Word = W>, word: W) -> Result<(), Refusal> {
        let strays = |script: &[W]| {
            script.get(self.words.len()).is_none_or(|&next| domain.same(word, next) == Some(false))
        };
        if self.words.len() == self.capacity {
            return Err(Refusal::Overflow);
        } else if self.script.as_deref().is_some_and(strays) {
            return Err(Refusal::Push);
        }
        self.words.push(word);
        Ok(())
    }

    /// Undoes the last push, and returns its word.
    pub fn push_inverse(&mut self) -> Result<W, Refusal> {
        self.words.pop().ok_or(Refusal::Underflow)
    }

    /// The words that were pushed.
    pub fn words(&self) -> &[W] {
        &self.words
    }

    /// 32 for each word that one has pushed and the other has not. The reference guards their values.
    pub fn cost(&self, expected: &Self) -> u32 {
        count_cost(self.words.len(), expected.words.len())
    }
}

impl<W: Eq> PartialEq for OutputQueue<W> {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

fn count_cost(own: usize, expected: usize) -> u32 {
    u32::try_from(own.abs_diff(expected)).unwrap_or(u32::MAX).saturating_mul(i32::BITS)
}
