//! From instructions to a plan, by value numbering on terms.
//!
//! An instruction whose term is already at hand makes no step. That removes moves, reloads and
//! repeated work, and folds constants and offsets. A backward pass then removes the stores that are
//! overwritten or private, unless a load may see them. It is quadratic only in accesses to memory.

use foldhash::HashMap;
use regtint_machine::{Alu, Domain, Instruction, Register, service};

use super::{Plan, Step, Value};
use crate::term::{Node, Term, Terms};
use crate::{Contract, Sequence};

impl Plan {
    pub(crate) fn lift(code: &Sequence, contract: Contract) -> Self {
        let (terms, mut state) = Terms::with_start(contract.scratch);
        let (values, addresses) = Default::default();
        let mut lifter = Lifter { terms, plan: Self::new(), values, addresses, frame: None };
        lifter.values.insert(state.registers[0], Value::ZERO);
        for register in code.live_in(contract.live_out).iter() {
            lifter.define(state.registers[register.index()], |_| Step::Input(register));
        }
        let end = code.run(&mut lifter.terms, &state);
        lifter.open_frame([&state, &end].map(|it| it.registers[Register::SP.index()]));
        for &instruction in code.instructions() {
            let before = state.registers;
            state.run(&mut lifter.terms, [instruction]).expect("a sequence has run before");
            lifter.instruction(instruction, |it| before[it.index()], &state.registers);
        }
        for register in (contract.live_out - Register::ZERO.into()).iter() {
            let value = lifter.value(state.registers[register.index()]);
            lifter.plan.outputs.push((register, value));
        }
        lifter.without_dead_stores().pruned()
    }
}

struct Lifter {
    terms: Terms,
    plan: Plan,
    /// It has every term that a register has held, except for constants not yet used.
    values: HashMap<Term, Value>,
    /// The address of each load and store.
    addresses: HashMap<Value, Term>,
    /// The first `$sp` and the last, if the code leaves a new frame.
    frame: Option<[Term; 2]>,
}

impl Lifter {
    /// A new frame is made first and addressed from its own `$sp`, as an interrupt may destroy what
    /// is stored below that.
    fn open_frame(&mut self, [first, last]: [Term; 2]) {
        if let (Some(base), size @ -0x8000..0) = self.terms.split(last)
            && base == first
        {
            self.define(last, |this| Step::Immediate(Alu::Add, this.value(first), size));
            self.frame = Some([first, last]);
        }
    }

    fn instruction(
        &mut self,
        instruction: Instruction,
        before: impl Fn(Register) -> Term,
        after: &[Term; 32],
    ) {
        let result = after[instruction.target().unwrap_or(Register::V0).index()];
        match instruction {
            Instruction::Compute(alu, _, a, b) => {
                self.define(result, |this| this.computation(result, alu, before(a), before(b)));
            }
            Instruction::Immediate(alu, _, a, number) => {
                let b = self.terms.constant(number);
                self.define(result, |this| this.computation(result, alu, before(a), b));
            }
            Instruction::Load(_, offset, base) => {
                self.define(result, |this| this.access(before(base), offset, Step::Load));
            }
            Instruction::Store(from, offset, base) => {
                let word = self.value(before(from));
                let step =
                    self.access(before(base), offset, |base, at| Step::Store(base, at, word));
                self.plan.add(step);
            }
            _ if self.terms.known(before(Register::V0)) == Some(service::READ_INTEGER) => {
                self.define(result, |_| Step::Read);
            }
            _ => {
                let word = self.value(before(Register::A0));
                self.plan.add(Step::Print(word));
            }
        }
    }

    /// Adds the step that makes `term`, unless that is at hand or constant.
    fn define(&mut self, term: Term, step: impl FnOnce(&mut Self) -> Step) {
        if !self.values.contains_key(&term) && self.terms.known(term).is_none() {
            let step = step(self);
            self.values.insert(term, self.plan.add(step));
        }
    }

    fn value(&mut self, term: Term) -> Value {
        if let Some(&value) = self.values.get(&term) {
            return value;
        }
        let number = self.terms.known(term).expect("only constants are made late");
        let step = if Step::can_make(number) {
            Step::constant(number)
        } else {
            let high = self.terms.constant(number & !0xffff);
            Step::Immediate(Alu::Or, self.value(high), number & 0xffff)
        };
        *self.values.entry(term).or_insert(self.plan.add(step))
    }

    /// It prefers the simplified form of `result`, if that takes one instruction.
    fn computation(&mut self, result: Term, alu: Alu, a: Term, b: Term) -> Step {
        if let Node::Compute(alu, a, b) = self.terms.node(result)
            && let (Some(&a), Some(number)) = (self.values.get(&a), self.terms.known(b))
        {
            if alu.takes(number) {
                return Step::Immediate(alu, a, number);
            } else if alu == Alu::Mul && number.count_ones() == 1 {
                return Step::Immediate(Alu::ShiftLeft, a, number.trailing_zeros().cast_signed());
            }
        }
        Step::Compute(alu, self.value(a), self.value(b))
    }

    /// The step must be added next.
    fn access(&mut self, base: Term, offset: i16, step: impl Fn(Value, i16) -> Step) -> Step {
        let distance = self.terms.constant(offset.into());
        let address = self.terms.compute(Alu::Add, base, distance);
        let origin = match (self.terms.split(address), self.frame) {
            ((Some(origin), _), Some([first, last])) if origin == first => last,
            ((Some(origin), _), _) => origin,
            ((None, _), _) if self.values.contains_key(&base) => base,
            ((None, number), _) => self.terms.constant(number.wrapping_add(0x8000) & !0xffff),
        };
        let gap = self.terms.compute(Alu::Sub, address, origin);
        let is_at_hand = self.values.contains_key(&origin) || self.terms.known(origin).is_some();
        let folded =
            self.terms.known(gap).and_then(|gap| gap.try_into().ok()).filter(|_| is_at_hand);
        let (base, offset) = folded.map_or((base, offset), |gap| (origin, gap));
        let base = self.value(base);
        self.addresses.insert(Value::at(self.plan.steps.len()), address);
        step(base, offset)
    }

    fn without_dead_stores(&self) -> Plan {
        let mut is_needed = vec![false; self.plan.steps.len()];
        self.plan.outputs.iter().for_each(|(_, value)| is_needed[value.index()] = true);
        // The accesses that stay, the latest first.
        let mut later: Vec<(Step, Term)> = Vec::new();
        for (value, step) in self.plan.iter().rev() {
            let address = self.addresses.get(&value).copied();
            is_needed[value.index()] |= match (step, address) {
                (Step::Store(..), Some(address)) => self.is_seen(address, &later),
                _ => step.has_effect(),
            };
            if is_needed[value.index()] {
                step.operands().for_each(|operand| is_needed[operand.index()] = true);
                later.extend(address.map(|address| (step, address)));
            }
        }
        self.plan.reordered(self.plan.iter().map(|it| it.0).filter(|it| is_needed[it.index()]))
    }

    fn is_seen(&self, address: Term, later: &[(Step, Term)]) -> bool {
        let verdict = |&(step, other): &(Step, Term)| match (step, self.terms.same(address, other))
        {
            (Step::Load(..), Some(true) | None) => Some(true),
            (_, Some(true)) => Some(false),
            _ => None,
        };
        later.iter().rev().find_map(verdict).unwrap_or(!self.terms.is_scratch(address))
    }
}
