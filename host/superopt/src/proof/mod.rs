//! Proves two sequences equal at 32 bits, or finds an input on which they differ.
//!
//! Both run on terms from one start, which gives a [`miter`]: a term that is zero exactly where
//! they agree. Random inputs expose most differences. Otherwise the miter is [swept](sweep), and what
//! is left of it goes to a SAT solver as a [`circuit`].

mod circuit;
mod miter;
mod replay;
mod ring;
mod smtlib;
mod sweep;

use std::array;

use fastrand::Rng;
use regtint_machine::{Domain, Register};

use self::circuit::{Circuit, Solution};
use self::miter::Miter;
pub use self::replay::{Counterexample, Difference};
pub use self::smtlib::smtlib;
use crate::lanes::{self, Lanes, TESTS};
use crate::term::Term;
use crate::{Contract, Effort, Input, Sequence};

/// The most terms that are worth an attempt.
const MAX_TERMS: usize = 1 << 19;

/// Whether two sequences are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<C = Counterexample> {
    /// They are, on every input.
    Equal,
    /// They are not.
    Different(Box<C>),
    /// The effort did not suffice to tell.
    Undecided,
}

/// Compares the live registers, the stores, the input and the output of two sequences.
pub fn prove(a: &Sequence, b: &Sequence, contract: Contract, effort: Effort) -> Verdict {
    let Some(mut miter) = Miter::new(a, b, contract) else { return Verdict::Undecided };
    let root = miter.differs;
    match refute(&mut miter, root, &mut { effort.conflicts }) {
        Verdict::Different(mut values) => {
            // Real hardware would trap on an input with an unaligned address. The verdict stands
            // either way, so the search for a better one is brief.
            let (aligned, mut conflicts) = (miter.only_where_aligned(root), Effort::LOW.conflicts);
            if let Verdict::Different(better) = refute(&mut miter, aligned, &mut conflicts) {
                values = better;
            }
            Verdict::Different(Box::new(Counterexample::replay(
                miter.input(&values),
                a,
                b,
                contract,
            )))
        }
        Verdict::Equal => Verdict::Equal,
        Verdict::Undecided => Verdict::Undecided,
    }
}

/// Like [`prove`], and `new` must also read no address that `old` leaves alone, as that might fault.
/// It takes what it spends from `conflicts`.
pub(crate) fn prove_safe(
    old: &Sequence,
    new: &Sequence,
    contract: Contract,
    conflicts: &mut u64,
) -> Verdict<Input> {
    let Some(mut miter) = Miter::new(old, new, contract) else { return Verdict::Undecided };
    let root = miter.differs_or_strays();
    match refute(&mut miter, root, conflicts) {
        Verdict::Different(values) => Verdict::Different(Box::new(miter.input_of_first(&values))),
        Verdict::Equal => Verdict::Equal,
        Verdict::Undecided => Verdict::Undecided,
    }
}

/// The value of every term on some input.
struct Values(Vec<i32>);

/// Looks for an input on which `root` is not zero.
fn refute(miter: &mut Miter, root: Term, conflicts: &mut u64) -> Verdict<Values> {
    let Miter { terms, start, .. } = miter;
    if terms.known(root) == Some(0) {
        return Verdict::Equal;
    } else if terms.len() > MAX_TERMS {
        return Verdict::Undecided;
    }
    let (stack, mut rng) = (start.registers[Register::SP.index()], Rng::with_seed(0));
    let samples: Vec<Lanes> = terms.evaluate(|variable| {
        array::from_fn(|lane| match variable == stack {
            true => lanes::sample_stack(&mut rng),
            false => lanes::sample(&mut rng, lane),
        })
    });
    let size = |&lane: &usize| -> u64 {
        samples.iter().map(|lanes| u64::from(lanes[lane].unsigned_abs())).sum()
    };
    let refuting = (0..TESTS).filter(|&lane| samples[root.index()][lane] != 0);
    if let Some(lane) = refuting.min_by_key(size) {
        return Verdict::Different(Box::new(Values(samples.iter().map(|it| it[lane]).collect())));
    }

    let mut circuit = Circuit::new(*conflicts);
    let (root, zero) = (sweep::sweep(terms, root, &samples, &mut circuit), terms.constant(0));
    let solution = circuit.distinguish(terms, root, zero, u64::MAX);
    *conflicts = circuit.conflicts_left();
    match solution {
        Solution::None => Verdict::Equal,
        Solution::Unknown => Verdict::Undecided,
        Solution::Found => {
            let sampled = |variable: Term| samples[variable.index()][1];
            let values = terms.evaluate(|it| [circuit.value(it).unwrap_or_else(|| sampled(it))]);
            Verdict::Different(Box::new(Values(values.into_flattened())))
        }
    }
}
