//! Terms as gates in a SAT solver.
//!
//! A term becomes 32 literals when it is first asked about. Adders ripple, shifters are barrels, and
//! a multiplier adds shifted rows. Gates fold constants and are shared, and the solver keeps what it
//! has learnt from one question to the next.

use std::array;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use foldhash::HashMap;
use regtint_machine::Alu;

use crate::term::{Node, Term, Terms};

/// The most gates, which is about 300 multiplications.
const MAX_GATES: u64 = 1 << 19;

/// So many gates take as long to make as a conflict does.
const GATES_PER_CONFLICT: u64 = 16;

/// The lowest first.
type Bits = [Lit; 32];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Solution {
    Found,
    None,
    Unknown,
}

/// Stops the solver after so many conflicts.
struct Countdown(u64);

impl Callbacks for Countdown {
    fn on_new_clause(&mut self, _: &[Lit], _: ClauseKind) {
        self.0 = self.0.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

pub(super) struct Circuit {
    solver: Solver<Countdown>,
    /// The most [work](Self::work) that it may do.
    budget: u64,
    truth: Lit,
    words: HashMap<Term, Bits>,
    gates: HashMap<[Lit; 3], Lit>,
}

impl Circuit {
    pub(super) fn new(conflicts: u64) -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Countdown(0));
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        let (words, gates) = Default::default();
        Self { solver, budget: conflicts, truth, words, gates }
    }

    pub(super) fn conflicts_left(&self) -> u64 {
        self.budget.saturating_sub(self.work())
    }

    /// Looks for an input on which `a` and `b` differ, for at most `limit` conflicts.
    pub(super) fn distinguish(&mut self, terms: &Terms, a: Term, b: Term, limit: u64) -> Solution {
        if a == b {
            return Solution::None;
        }
        let Some((a, b)) = self.word(terms, a).zip(self.word(terms, b)) else {
            return Solution::Unknown;
        };
        let gap = self.bitwise(a, b, Self::xor);
        let differs = self.any(gap);
        // A conflict takes longer in a larger circuit.
        self.solver.cb_mut().0 = limit.min(self.conflicts_left() / (1 + self.gate_count() / 8192));
        let answer = self.solver.solve_limited(&[differs]);
        match answer {
            _ if answer == lbool::TRUE => Solution::Found,
            _ if answer == lbool::FALSE => Solution::None,
            _ => Solution::Unknown,
        }
    }

    /// What the solver has done so far, in conflicts of a small circuit.
    fn work(&self) -> u64 {
        let searching = self.solver.num_conflicts() + self.solver.num_propagations() / 256;
        searching + self.gate_count() / GATES_PER_CONFLICT
    }

    fn gate_count(&self) -> u64 {
        self.solver.num_vars().into()
    }

    /// The value of `term` in the input that was found last, if it has a part in the circuit.
    pub(super) fn value(&self, term: Term) -> Option<i32> {
        let bit = |&literal| i32::from(self.solver.value_lit(literal) == lbool::TRUE);
        Some(self.words.get(&term)?.iter().rev().fold(0, |word, literal| word << 1 | bit(literal)))
    }

    /// `None` if it takes too many gates.
    fn word(&mut self, terms: &Terms, root: Term) -> Option<Bits> {
        for term in terms.cone(root, |term| self.words.contains_key(&term)) {
            (self.gate_count() < MAX_GATES && self.conflicts_left() > 0).then_some(())?;
            let bits = match terms.node(term) {
                Node::Constant(number) => {
                    array::from_fn(|bit| self.truth ^ (number >> bit & 1 == 0))
                }
                Node::Variable(_) => array::from_fn(|_| self.fresh()),
                Node::Compute(alu, a, b) => self.compute(alu, self.words[&a], self.words[&b]),
                Node::Choose(test, zero, other) => {
                    let test = self.any(self.words[&test]);
                    self.select(test, self.words[&other], self.words[&zero])
                }
            };
            self.words.insert(term, bits);
        }
        Some(self.words[&root])
    }

    fn compute(&mut self, alu: Alu, a: Bits, b: Bits) -> Bits {
        let zero = !self.truth;
        let reversed = |bits: Bits| -> Bits { array::from_fn(|bit| bits[31 - bit]) };
        let biased = |bits: Bits| array::from_fn(|bit| bits[bit] ^ (bit == 31));
        match alu {
            Alu::Add => self.add(a, b, zero),
            Alu::Sub => self.add(a, b.map(|bit| !bit), self.truth),
            Alu::And => self.bitwise(a, b, Self::and),
            Alu::Or => self.bitwise(a, b, Self::or),
            Alu::Xor => self.bitwise(a, b, Self::xor),
            Alu::Nor => self.bitwise(a, b, Self::or).map(|bit| !bit),
            Alu::Less => self.less(biased(a), biased(b)),
            Alu::LessUnsigned => self.less(a, b),
            Alu::ShiftLeft => reversed(self.shift_right(reversed(a), b, zero)),
            Alu::ShiftRightUnsigned => self.shift_right(a, b, zero),
            Alu::ShiftRight => self.shift_right(a, b, a[31]),
            Alu::Mul => (0..32).fold([zero; 32], |sum, row| {
                let shifted = array::from_fn(|bit| bit.checked_sub(row).map_or(zero, |it| a[it]));
                let addend = self.bitwise(shifted, [b[row]; 32], Self::and);
                self.add(sum, addend, zero)
            }),
        }
    }

    fn add(&mut self, a: Bits, b: Bits, mut carry: Lit) -> Bits {
        array::from_fn(|bit| {
            let propagates = self.xor(a[bit], b[bit]);
            let sum = self.xor(propagates, carry);
            carry = self.mux(propagates, carry, a[bit]);
            sum
        })
    }

    fn less(&mut self, a: Bits, b: Bits) -> Bits {
        let mut result = [!self.truth; 32];
        for (a, b) in a.into_iter().zip(b) {
            let decides = self.xor(a, b);
            result[0] = self.mux(decides, b, result[0]);
        }
        result
    }

    fn shift_right(&mut self, word: Bits, count: Bits, fill: Lit) -> Bits {
        (0..5).fold(word, |word, stage| {
            let shifted = array::from_fn(|bit| *word.get(bit + (1 << stage)).unwrap_or(&fill));
            self.select(count[stage], shifted, word)
        })
    }

    fn select(&mut self, test: Lit, yes: Bits, no: Bits) -> Bits {
        self.bitwise(yes, no, |this, yes, no| this.mux(test, yes, no))
    }

    fn bitwise(&mut self, a: Bits, b: Bits, gate: impl Fn(&mut Self, Lit, Lit) -> Lit) -> Bits {
        array::from_fn(|bit| gate(self, a[bit], b[bit]))
    }

    fn any(&mut self, bits: Bits) -> Lit {
        bits.into_iter().fold(!self.truth, |any, bit| self.or(any, bit))
    }

    fn and(&mut self, a: Lit, b: Lit) -> Lit {
        self.mux(a.min(b), a.max(b), !self.truth)
    }

    fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        self.mux(a.min(b), !a.max(b), a.max(b))
    }

    /// The only gate: `yes` if `test` holds, and otherwise `no`.
    fn mux(&mut self, test: Lit, yes: Lit, no: Lit) -> Lit {
        // Within a branch, the test is known.
        let given = |literal: Lit, holds: bool| match literal.var() == test.var() {
            true => self.truth ^ ((literal == test) != holds),
            false => literal,
        };
        if test.var() == self.truth.var() {
            return if test == self.truth { yes } else { no };
        }
        match (given(yes, true), given(no, false)) {
            (yes, no) if yes == no => yes,
            (yes, no) if !test.sign() => self.mux(!test, no, yes),
            (yes, no) if !yes.sign() => !self.mux(test, !yes, !no),
            (yes, no) if yes == self.truth && no == !self.truth => test,
            (yes, no) => self.gate(test, yes, no),
        }
    }

    fn gate(&mut self, test: Lit, yes: Lit, no: Lit) -> Lit {
        if let Some(&out) = self.gates.get(&[test, yes, no]) {
            return out;
        }
        let out = self.fresh();
        // The last pair is implied, but lets equal inputs propagate before the test is decided.
        for negate in [false, true] {
            let (yes, no, out) = (yes ^ negate, no ^ negate, out ^ negate);
            for clause in [[!test, !yes, out], [test, !no, out], [!yes, !no, out]] {
                self.solver.add_clause_reuse(&mut clause.to_vec());
            }
        }
        self.gates.insert([test, yes, no], out);
        out
    }

    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }
}
