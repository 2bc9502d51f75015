//! Holds the best plan so far, and lets only a proof replace it.

use std::array;

use fastrand::Rng;
use regtint_machine::Registers;

use super::suite::{Suite, Trace};
use crate::lanes::{Lanes, TESTS};
use crate::plan::Plan;
use crate::proof::{Verdict, prove_safe};
use crate::{Contract, Effort, Input, Sequence};

/// The tests that no counterexample replaces.
const LASTING_TESTS: usize = 4;
/// So many proofs that fail use up the conflicts of a search.
const PROOFS: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ruling {
    Accepted,
    /// A counterexample has become a test.
    Refuted,
    /// It is no better, or could not be proved.
    Declined,
}

pub(super) struct Judge {
    contract: Contract,
    /// The registers that the original code writes.
    spare: Registers,
    /// It is equal to the original, through a chain of proofs.
    code: Sequence,
    /// What `code` was made from, once any plan has been accepted.
    plan: Option<Plan>,
    inputs: [Input; TESTS],
    counterexamples: usize,
    conflicts_left: u64,
    conflicts_each: u64,
}

impl Judge {
    pub(super) fn new(code: &Sequence, contract: Contract, effort: Effort, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        Self {
            contract,
            spare: code.written(),
            code: code.clone(),
            plan: None,
            inputs: array::from_fn(|lane| Input::sample(code, rng, lane)),
            counterexamples: 0,
            conflicts_left: effort.conflicts,
            conflicts_each: effort.conflicts / PROOFS,
        }
    }

    pub(super) fn code(&self) -> &Sequence {
        &self.code
    }

    pub(super) fn plan(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.conflicts_left == 0
    }

    pub(super) fn suite(&self) -> Suite {
        Suite::new(&self.code, self.contract, &self.inputs)
    }

    /// The values of the steps of `plan` on the tests.
    pub(super) fn values(suite: &Suite, plan: &Plan) -> Option<Vec<Lanes>> {
        let mut trace = Trace::default();
        suite.run(plan, &mut trace).ok().map(|()| trace.values)
    }

    /// Offers the code to value numbering.
    pub(super) fn tidy(&mut self) -> Ruling {
        self.consider(Plan::lift(&self.code, self.contract))
    }

    pub(super) fn consider(&mut self, plan: Plan) -> Ruling {
        // Even an easy ruling takes time, so that a search on a long plan must end.
        self.conflicts_left = self.conflicts_left.saturating_sub(20 + plan.steps.len() as u64);
        let Some(code) = plan.emit(self.contract, self.spare) else { return Ruling::Declined };
        let is_better =
            |old: &Plan| (code.length(), plan.length()) < (self.code.length(), old.length());
        if !self.plan.as_ref().is_none_or(is_better) {
            return Ruling::Declined;
        }
        let mut conflicts = self.conflicts_each;
        let verdict = prove_safe(&self.code, &code, self.contract, &mut conflicts);
        self.conflicts_left = self.conflicts_left.saturating_sub(self.conflicts_each - conflicts);
        match verdict {
            Verdict::Equal => {
                (self.code, self.plan) = (code, Some(plan));
                Ruling::Accepted
            }
            Verdict::Different(input) => {
                self.inputs[LASTING_TESTS + self.counterexamples % (TESTS - LASTING_TESTS)] =
                    *input;
                self.counterexamples += 1;
                Ruling::Refuted
            }
            Verdict::Undecided => Ruling::Declined,
        }
    }
}
