//! What keeps a search bounded and repeatable: a count of steps, and a seeded source of chance.

use crate::color::{Observer, Problem};

/// A step is about one table entry read or written. None depends on the size of a word.
pub(super) struct Budget<'a> {
    spent: u64,
    total: u64,
    observer: Option<&'a Observer<'a>>,
    next_report: u64,
}

/// A count of steps spent at which to stop.
#[derive(Clone, Copy)]
pub(super) struct Deadline(u64);

impl<'a> Budget<'a> {
    const STEPS_PER_REPORT: u64 = 1 << 20;
    /// As good as endless, and far from overflow.
    const MOST: u64 = 1 << 62;
    /// The most that all allowances together may overdraw.
    const OVERDRAFT: u64 = 4_000_000;

    pub(super) fn of(problem: &Problem<'a>) -> Self {
        Self {
            spent: 0,
            total: problem.effort.0.min(Self::MOST),
            observer: problem.observer,
            next_report: Self::STEPS_PER_REPORT,
        }
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, steps: usize) {
        self.spent += steps as u64;
    }

    /// The steps that are left before `deadline`.
    pub(super) fn left_until(&self, deadline: Deadline) -> u64 {
        deadline.0.saturating_sub(self.spent)
    }

    pub(super) fn left(&self) -> u64 {
        self.total.saturating_sub(self.spent)
    }

    /// The steps for a search that is likely to finish, even if the budget is nearly spent.
    pub(super) fn allowance(&self) -> u64 {
        (self.total + Self::OVERDRAFT).saturating_sub(self.spent).min(Self::OVERDRAFT / 4)
    }

    /// The deadline `steps` from now, even if that is beyond the budget.
    pub(super) fn after(&self, steps: u64) -> Deadline {
        Deadline(self.spent.saturating_add(steps))
    }

    #[inline(always)]
    pub(super) fn is_before(&mut self, deadline: Deadline) -> bool {
        if self.spent >= self.next_report {
            self.report();
        }
        self.spent < deadline.0
    }

    #[cold]
    fn report(&mut self) {
        self.next_report = self.spent + Self::STEPS_PER_REPORT;
        if self.observer.is_some_and(|observer| observer(self.spent).is_break()) {
            // Jumping to the end passes every deadline that is pending.
            (self.spent, self.observer) = (self.spent.max(self.total + Self::OVERDRAFT), None);
        }
    }
}

/// Marsaglia's xorshift generator.
#[derive(Clone, Copy)]
pub(super) struct Chance(u64);

impl Chance {
    pub(super) const fn new() -> Self {
        Self(0x9e37_79b9_7f4a_7c15)
    }

    #[inline(always)]
    pub(super) fn bits(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 32) as u32
    }

    /// A number below `bound`, or 0 if there is none.
    #[inline(always)]
    pub(super) fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.bits()) * bound as u64) >> 32) as usize
    }
}

/// Keeps the candidate with the least key, and any of several such with equal chance.
pub(super) struct Least<K, T> {
    pub(super) key: K,
    pub(super) candidate: Option<T>,
    ties: usize,
}

impl<K: Ord + Copy, T> Least<K, T> {
    /// Takes no candidate whose key is above `most`.
    pub(super) fn up_to(most: K) -> Self {
        Self { key: most, candidate: None, ties: 0 }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, key: K, candidate: T, chance: &mut Chance) {
        if key <= self.key {
            self.ties = if key < self.key { 1 } else { self.ties + 1 };
            if self.ties == 1 || chance.below(self.ties) == 0 {
                (self.key, self.candidate) = (key, Some(candidate));
            }
        }
    }
}
