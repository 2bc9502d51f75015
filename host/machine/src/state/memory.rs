//! Unbounded memory, as the words that were read before being written and the words written.
//!
//! Each address names a word of its own. A number is found by hashing. A term may equal any address
//! that it does not surely differ from, so a load is a chain of choices: the latest store wins, and
//! then the earliest read, which keeps reads of one address in agreement. That is linear in the
//! accesses so far.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;

use indexmap::IndexMap;

use super::Refusal;
use crate::{Alu, Domain};

/// From address to word, oldest first.
type Words<W> = IndexMap<W, W, foldhash::fast::FixedState>;

/// Memory. Two are equal when their updates are, so writing the old word back still counts.
#[derive(Clone, Debug)]
pub struct Memory<W> {
    /// Clones share it, so that all runs see one initial memory.
    init: Rc<RefCell<Words<W>>>,
    update: Words<W>,
    limits: Option<Rc<Limits<W>>>,
}

/// What a reference has read and written.
#[derive(Debug)]
struct Limits<W> {
    init: Words<W>,
    update: Words<W>,
}

impl<W: Copy + Eq + Hash> Memory<W> {
    /// Memory that starts with these words at these addresses, and with fresh ones elsewhere.
    pub fn new(init: impl IntoIterator<Item = (W, W)>) -> Self {
        let init = Rc::new(RefCell::new(init.into_iter().collect()));
        Self { init, update: Words::default(), limits: None }
    }

    /// A clone that may read only what `reference` has read, or what it has itself written, and
    /// write only where `reference` has.
    pub fn clone_against(&self, reference: &Self) -> Self {
        let (init, update) = (reference.init.borrow().clone(), reference.update.clone());
        Self { limits: Some(Rc::new(Limits { init, update })), ..self.clone() }
    }

    /// The word at `address`.
    pub fn load(&self, domain: &mut impl Domain<Word = W>, address: W) -> Result<W, Refusal> {
        let oldest = match self.update.get(&address) {
            Some(&word) => word,
            None => self.load_initial(domain, address)?,
        };
        let since = self.update.get_index_of(&address).map_or(0, |index| index + 1);
        Ok(overlay(domain, address, oldest, self.update[since..].iter()))
    }

    fn load_initial(&self, domain: &mut impl Domain<Word = W>, address: W) -> Result<W, Refusal> {
        if let Some(limits) = &self.limits {
            if !may_hold(domain, &limits.init, address) && !may_hold(domain, &self.update, address)
            {
                return Err(Refusal::Load);
            } else if let Some((index, _, &word)) = limits.init.get_full(&address) {
                return Ok(overlay(domain, address, word, limits.init[..index].iter().rev()));
            }
        }
        let mut init = self.init.borrow_mut();
        let entry = init.entry(address);
        let (index, word) = (entry.index(), *entry.or_insert_with(|| domain.fresh()));
        Ok(overlay(domain, address, word, init[..index].iter().rev()))
    }

    /// Writes `word` at `address`.
    pub fn store<D: Domain<Word = W>>(
        &mut self,
        domain: &D,
        address: W,
        word: W,
    ) -> Result<(), Refusal> {
        if self.limits.as_ref().is_some_and(|limits| !may_hold(domain, &limits.update, address)) {
            return Err(Refusal::Store);
        }
        if D::IS_SYMBOLIC {
            // It must come last, to win over the stores that may alias it.
            self.delete(address);
        }
        self.update.insert(address, word);
        Ok(())
    }

    /// Undoes the store to `address`, and returns its word.
    pub fn delete(&mut self, address: W) -> Option<W> {
        self.update.shift_remove(&address)
    }

    /// Each address that any clone has read before writing it, with its word.
    pub fn initial(&self) -> Vec<(W, W)> {
        self.init.borrow().iter().map(|(&address, &word)| (address, word)).collect()
    }

    /// Each address that is written, with its word.
    pub fn updates(&self) -> impl Iterator<Item = (W, W)> {
        self.update.iter().map(|(&address, &word)| (address, word))
    }

    /// The addresses that are written with `word`.
    pub fn updated_with(&self, word: W) -> impl Iterator<Item = W> {
        self.updates().filter(move |&(_, held)| held == word).map(|(address, _)| address)
    }

    /// The addresses that hold `word`, whether it was written or was there from the start.
    pub fn holding(&self, word: W) -> impl Iterator<Item = W> {
        let kept = move |&(address, held): &(W, W)| held == word && !self.is_written(address);
        let initial = self.initial().into_iter().filter(kept).map(|(address, _)| address);
        self.updated_with(word).chain(initial)
    }

    /// The addresses that `reference` has written, and this has not.
    pub fn available(&self, reference: &Self) -> impl Iterator<Item = W> {
        reference.update.keys().copied().filter(|&address| !self.is_written(address))
    }

    fn is_written(&self, address: W) -> bool {
        self.update.contains_key(&address)
    }

    /// The wrong bits in the words that `expected` has written. A word that is missing has 32.
    pub fn cost(&self, domain: &impl Domain<Word = W>, expected: &Self) -> u32 {
        let init = self.init.borrow();
        let wrong_bits = |(address, word)| {
            let own = self.update.get(&address).or_else(|| init.get(&address));
            own.map_or(i32::BITS, |&own| domain.distance(own, word))
        };
        expected.updates().map(wrong_bits).sum()
    }

    /// A word that is zero exactly if neither has written `address`, or both have left one word there.
    pub fn difference(&self, domain: &mut impl Domain<Word = W>, other: &Self, address: W) -> W {
        let [zero, one] = [0, 1].map(|number| domain.constant(number));
        let [(wrote, word), (other_wrote, other_word)] = [self, other].map(|memory| {
            let marks = memory.update.keys().map(|address| (address, &one));
            let wrote = select(domain, address, zero, marks);
            (wrote, select(domain, address, zero, memory.update.iter()))
        });
        let in_writing = domain.compute(Alu::Xor, wrote, other_wrote);
        let in_word = domain.compute(Alu::Xor, word, other_word);
        domain.compute(Alu::Or, in_writing, in_word)
    }
}

impl<W: Eq + Hash> PartialEq for Memory<W> {
    fn eq(&self, other: &Self) -> bool {
        self.update == other.update
    }
}

fn may_hold<D: Domain>(domain: &D, words: &Words<D::Word>, address: D::Word) -> bool {
    let may_alias = |&other| domain.same(address, other) != Some(false);
    words.contains_key(&address) || D::IS_SYMBOLIC && words.keys().any(may_alias)
}

/// [`select`], among entries whose addresses are not literally `address`.
fn overlay<'a, D: Domain<Word: 'a>>(
    domain: &mut D,
    address: D::Word,
    word: D::Word,
    entries: impl Iterator<Item = (&'a D::Word, &'a D::Word)>,
) -> D::Word {
    if D::IS_SYMBOLIC { select(domain, address, word, entries) } else { word }
}

/// The word of the last of `entries` that is at `address`, or else `default`.
fn select<'a, D: Domain<Word: 'a>>(
    domain: &mut D,
    address: D::Word,
    default: D::Word,
    entries: impl Iterator<Item = (&'a D::Word, &'a D::Word)>,
) -> D::Word {
    entries.fold(default, |earlier, (&other, &word)| match domain.same(address, other) {
        Some(true) => word,
        Some(false) => earlier,
        None => {
            let gap = domain.compute(Alu::Xor, address, other);
            domain.choose(gap, word, earlier)
        }
    })
}
