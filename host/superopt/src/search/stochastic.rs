//! A Markov chain over plans, as in STOKE (Schkufza, Sharma and Aiken).
//!
//! Each move changes an operation, an operand or a whole step, or swaps two steps. Metropolis's rule
//! accepts it by an energy of length and wrong bits, so a chain can cross plans that are wrong. Spare
//! steps that nothing needs drift freely until a move brings them into use. A plan that its reference
//! refuses is never accepted.

use fastrand::Rng;
use regtint_machine::Alu;

use super::suite::{Suite, Trace};
use super::vocabulary::Vocabulary;
use crate::lanes::TESTS;
use crate::plan::{Plan, Step, Value};

/// The steps that one chain runs, roughly, with an access counting for many.
const WORK: usize = 4_000_000;
const ACCESS_WORK: usize = 100;
const SPARE_STEPS: usize = 6;

/// A shorter plan that passes the tests, if the chain with this `seed` meets one.
pub(super) fn wander(start: &Plan, suite: &Suite, seed: u64) -> Option<Plan> {
    let mut rng = Rng::with_seed(seed);
    // Some chains keep close to right plans, and others roam.
    let (strictness, temperature) = (0.5 + 2.5 * rng.f64(), 0.15 + 0.5 * rng.f64());
    let mut mover = Mover { rng, vocabulary: Vocabulary::basic(&start.steps) };
    let (mut plan, mut trace) = (mover.padded(start), Trace::default());
    let (mut energy, mut is_needed) = (f64::from(start.length()), Vec::new());
    plan.mark_needed(&mut is_needed);

    let accesses = start.steps.iter().filter(|step| step.touches_world()).count();
    let mut proposal = plan.clone();
    for _ in 0..WORK / (plan.steps.len() + ACCESS_WORK * accesses) {
        proposal.steps.clone_from(&plan.steps);
        proposal.outputs.clone_from(&plan.outputs);
        if mover.change(&mut proposal, &is_needed) {
            let Ok(errors) = suite.errors(&proposal, &mut trace) else { continue };
            let needed = proposal.steps.iter().zip(&trace.is_needed).filter(|it| *it.1);
            let length: u32 = needed.map(|(step, _)| step.length()).sum();
            if errors == 0 && length < start.length() {
                return Some(proposal.pruned());
            }
            let wrongness = f64::from(errors.min(1)) + (f64::from(errors) / TESTS as f64).sqrt();
            // A wrong plan gains nothing by being far shorter than the goal.
            let next = f64::from(length.max(start.length() - 1)) + strictness * wrongness;
            if next > energy && mover.rng.f64() > ((energy - next) / temperature).exp() {
                continue;
            }
            energy = next;
            is_needed.clone_from(&trace.is_needed);
        }
        std::mem::swap(&mut plan, &mut proposal);
    }
    None
}

struct Mover {
    rng: Rng,
    vocabulary: Vocabulary,
}

impl Mover {
    /// `plan`, with spare steps here and there.
    fn padded(&mut self, plan: &Plan) -> Plan {
        let (inputs, rest): (Vec<_>, Vec<_>) =
            plan.iter().map(|it| it.0).partition(|&value| plan[value].length() == 0);
        let (mut padded, mut order) = (plan.clone(), [&inputs[..], &rest].concat());
        for _ in 0..SPARE_STEPS {
            order.insert(self.rng.usize(inputs.len()..order.len()), padded.add(Step::constant(0)));
        }
        padded.reordered(order)
    }

    /// Makes one move, and tells whether the result may differ.
    fn change(&mut self, plan: &mut Plan, is_needed: &[bool]) -> bool {
        let place = Value::at(self.rng.usize(1..plan.steps.len()));
        let mut step = plan[place];
        match (self.rng.u8(0..8), step) {
            (_, Step::Input(_)) => return false,
            (0, _) => return self.bypass(plan, place),
            (1, _) => return swap(plan, place),
            (2 | 3, Step::Compute(_, a, b)) => step = Step::Compute(self.operation(), a, b),
            (2 | 3, Step::Immediate(_, a, _)) => step = self.immediate(a),
            (4 | 5, _) => {
                let (index, new) = (self.rng.usize(0..2), self.operand(plan, place));
                step.operands_mut().take(index + 1).last().into_iter().for_each(|it| *it = new);
            }
            (6, _) => {
                let operand = self.operand(plan, place);
                step = self.immediate(operand);
            }
            _ => {
                let operands = [(); 2].map(|()| self.operand(plan, place));
                step = Step::Compute(self.operation(), operands[0], operands[1]);
            }
        }
        plan.steps[place.index()] = step;
        is_needed[place.index()]
    }

    /// Gives the users of a step an earlier value instead.
    fn bypass(&mut self, plan: &mut Plan, place: Value) -> bool {
        let new = self.operand(plan, place);
        rename(plan, |value| if value == place { new } else { value });
        true
    }

    fn operand(&mut self, plan: &Plan, user: Value) -> Value {
        Some(Value(self.rng.u32(0..user.0)))
            .filter(|&it| plan[it].has_value())
            .unwrap_or(Value::ZERO)
    }

    fn operation(&mut self) -> Alu {
        *self.rng.choice(&self.vocabulary.operations).expect("there are operations")
    }

    fn immediate(&mut self, operand: Value) -> Step {
        let &(alu, number) = self.rng.choice(&self.vocabulary.immediates).expect("there are some");
        Step::Immediate(alu, operand, number)
    }
}

/// Exchanges a step with the one before it, unless it uses that.
fn swap(plan: &mut Plan, place: Value) -> bool {
    let before = Value(place.0 - 1);
    let is_free = plan[before].length() > 0 && plan[place].operands().all(|it| it != before);
    if is_free {
        plan.steps.swap(before.index(), place.index());
        rename(plan, |it| {
            if it == place {
                before
            } else if it == before {
                place
            } else {
                it
            }
        });
    }
    is_free
}

fn rename(plan: &mut Plan, name: impl Fn(Value) -> Value) {
    plan.steps.iter_mut().for_each(|step| *step = step.renamed(&name));
    plan.outputs.iter_mut().for_each(|(_, value)| *value = name(*value));
}
