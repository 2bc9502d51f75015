//! SAT sweeping: merges equal terms from the inputs upwards.
//!
//! Two sequences often differ in one spot and go on alike. A solver is poor at seeing that through
//! a multiplication, but once the spot is proved equal the rest has the same form. Terms that agree
//! on all samples are the suspects, and each gets a short attempt. A merge is made only on proof, so
//! the result has the value of the root on every input.

use foldhash::HashMap;
use regtint_machine::Domain;

use super::circuit::{Circuit, Solution};
use super::ring::Ring;
use crate::lanes::Lanes;
use crate::term::{Node, Term, Terms};

/// The conflicts for one suspect.
const ATTEMPT: u64 = 1000;

/// It leaves `circuit` at least about half of its conflicts.
pub(super) fn sweep(
    terms: &mut Terms,
    root: Term,
    samples: &[Lanes],
    circuit: &mut Circuit,
) -> Term {
    let reserve = circuit.conflicts_left() / 2;
    let mut ring = Ring::default();
    let mut merged: HashMap<Term, Term> = HashMap::default();
    let mut leaders: HashMap<Term, Term> = HashMap::default();
    let mut by_samples: HashMap<&Lanes, Term> = HashMap::default();
    for old in terms.cone(root, |_| false) {
        let new = match terms.node(old) {
            Node::Compute(alu, a, b) => terms.compute(alu, merged[&a], merged[&b]),
            Node::Choose(test, a, b) => terms.choose(merged[&test], merged[&a], merged[&b]),
            Node::Constant(_) | Node::Variable(_) => old,
        };
        let new = ring.earliest_equal(terms, new);
        let leader = *leaders.entry(new).or_insert_with(|| {
            let lanes = &samples[old.index()];
            let suspect = match lanes.iter().all(|&word| word == lanes[0]) {
                true => terms.constant(lanes[0]),
                false => *by_samples.entry(lanes).or_insert(new),
            };
            let is_worth_it = old != root && circuit.conflicts_left() > reserve;
            let is_equal =
                is_worth_it && circuit.distinguish(terms, new, suspect, ATTEMPT) == Solution::None;
            if is_equal { suspect } else { new }
        });
        merged.insert(old, leader);
    }
    merged[&root]
}
