//! The term that is zero exactly where two sequences agree.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use regtint_machine::state::State;
use regtint_machine::{Alu, Domain, Register};

use super::{MAX_TERMS, Values};
use crate::term::{Term, Terms};
use crate::{Contract, Input, Scratch, Sequence};

pub(super) struct Miter {
    pub(super) terms: Terms,
    pub(super) start: State<Term>,
    /// Not zero where they visibly differ, on an input that keeps out of the scratch area.
    pub(super) differs: Term,
    /// Not zero where an address that is not from `$sp` falls in the scratch area.
    trespasses: Term,
    /// Every address that either accesses, and those of the first alone.
    addresses: BTreeSet<Term>,
    first_addresses: BTreeSet<Term>,
}

impl Miter {
    /// `None` if it is too large.
    pub(super) fn new(a: &Sequence, b: &Sequence, contract: Contract) -> Option<Self> {
        let (mut terms, start) = Terms::with_start(contract.scratch);
        let a = a.run(&mut terms, &start);
        let first_addresses: BTreeSet<_> = accessed(&a).collect();
        let b = b.run(&mut terms, &start);
        let addresses = accessed(&b).chain(first_addresses.iter().copied()).collect();
        let zero = terms.constant(0);
        let mut miter =
            Self { terms, start, differs: zero, trespasses: zero, addresses, first_addresses };

        let registers = contract.live_out.iter().map(regtint_machine::Register::index);
        let live = registers.map(|index| (a.registers[index], b.registers[index]));
        let [printed, other_printed] = [&a, &b].map(|it| it.world.output.words().iter().copied());
        for (word, other) in live.chain(printed.zip(other_printed)) {
            let gap = miter.terms.compute(Alu::Xor, word, other);
            miter.differ_if(gap);
        }
        let is_out_of_step = miter.terms.constant((!a.world.keeps_pace_with(&b.world)).into());
        miter.differ_if(is_out_of_step);
        miter.compare_memories(&a, &b, contract.scratch)?;
        miter.assume_private(contract.scratch);
        Some(miter)
    }

    fn differ_if(&mut self, gap: Term) {
        self.differs = self.terms.compute(Alu::Or, self.differs, gap);
    }

    fn compare_memories(
        &mut self,
        a: &State<Term>,
        b: &State<Term>,
        scratch: Option<Scratch>,
    ) -> Option<()> {
        let (a, b) = (&a.world.memory, &b.world.memory);
        if a.updates().eq(b.updates()) {
            return Some(());
        }
        let written: BTreeSet<_> = a.updates().chain(b.updates()).map(|(at, _)| at).collect();
        for address in written {
            let mut gap = a.difference(&mut self.terms, b, address);
            if let Some(scratch) = scratch.filter(|_| self.terms.is_on_stack(address)) {
                let is_dead = self.is_within(scratch, address);
                gap = self.unless(is_dead, gap);
            }
            self.differ_if(gap);
            (self.terms.len() <= MAX_TERMS).then_some(())?;
        }
        Some(())
    }

    /// Rules out the inputs that [`Terms::same`] has taken to be impossible.
    fn assume_private(&mut self, scratch: Option<Scratch>) {
        let Some(scratch) = scratch else { return };
        for address in self.addresses.clone() {
            if !self.terms.is_on_stack(address) {
                let is_within = self.is_within(scratch, address);
                self.trespasses = self.terms.compute(Alu::Or, self.trespasses, is_within);
            }
        }
        self.differs = self.unless(self.trespasses, self.differs);
    }

    fn is_within(&mut self, scratch: Scratch, address: Term) -> Term {
        let (first, last) = scratch.offsets().into_inner();
        let [first, count] = [first, last - first + 1].map(|number| self.terms.constant(number));
        let offset =
            self.terms.compute(Alu::Sub, address, self.start.registers[Register::SP.index()]);
        let index = self.terms.compute(Alu::Sub, offset, first);
        self.terms.compute(Alu::LessUnsigned, index, count)
    }

    fn unless(&mut self, excuse: Term, gap: Term) -> Term {
        let zero = self.terms.constant(0);
        self.terms.choose(excuse, gap, zero)
    }

    /// `gap`, or zero where any address is not a multiple of four.
    pub(super) fn only_where_aligned(&mut self, gap: Term) -> Term {
        let [zero, three] = [0, 3].map(|number| self.terms.constant(number));
        let all = self.addresses.iter().fold(zero, |all, &it| self.terms.compute(Alu::Or, all, it));
        let low_bits = self.terms.compute(Alu::And, all, three);
        self.unless(low_bits, gap)
    }

    /// Not zero where they differ, or the second accesses an address that the first does not.
    pub(super) fn differs_or_strays(&mut self) -> Term {
        let [zero, one] = [0, 1].map(|number| self.terms.constant(number));
        let mut strays = zero;
        for &address in self.addresses.difference(&self.first_addresses) {
            if self.terms.is_scratch(address) {
                continue;
            }
            let is_new = self.first_addresses.iter().fold(one, |is_new, &other| {
                let gap = self.terms.compute(Alu::Xor, address, other);
                self.terms.choose(gap, zero, is_new)
            });
            strays = self.terms.compute(Alu::Or, strays, is_new);
        }
        let strays = self.unless(self.trespasses, strays);
        self.terms.compute(Alu::Or, self.differs, strays)
    }

    /// The input that gives the terms these `values`.
    pub(super) fn input(&self, values: &Values) -> Input {
        self.input_at(&self.addresses, values)
    }

    /// That input, with only the memory that the first sequence accesses.
    pub(super) fn input_of_first(&self, values: &Values) -> Input {
        self.input_at(&self.first_addresses, values)
    }

    fn input_at(&self, addresses: &BTreeSet<Term>, values: &Values) -> Input {
        let value = |term: Term| values.0[term.index()];
        let mut memory = IndexMap::new();
        for (address, word) in self.start.world.memory.initial() {
            if addresses.contains(&address) {
                // Where two reads alias, the earlier one decides.
                memory.entry(value(address)).or_insert(value(word));
            }
        }
        Input {
            registers: self.start.registers.map(value),
            memory: memory.into_iter().collect(),
            integers: self.start.world.input.slots().into_iter().map(value).collect(),
        }
    }
}

fn accessed(state: &State<Term>) -> impl Iterator<Item = Term> {
    let memory = &state.world.memory;
    memory.initial().into_iter().chain(memory.updates()).map(|(address, _)| address)
}
