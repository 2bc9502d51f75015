//! Finds the fewest accesses, by running the final states of the tests backwards.
//!
//! Forwards, the *early* values are those that can be had before any store. Backwards, each print
//! and read is undone, and then stores are deleted until memory is as it began. The two meet where
//! every word that is undone is an early value. Deleting a store never bars another, so the choice
//! is greedy. This sees what value numbering cannot, such as a word that is reloaded past a possible
//! alias only to be stored again.

use std::array;

use regtint_machine::state::World;

use super::suite::{Suite, addresses};
use crate::lanes::Lanes;
use crate::plan::{Plan, Step, Value};

/// A plan that passes the tests and loads nothing after its first store, if one is found.
pub(super) fn rewind(plan: &Plan, values: &[Lanes], suite: &Suite) -> Option<Plan> {
    let early = early_values(plan, values, suite);
    let mut rewinder = Rewinder { plan, values, early, suite, worlds: suite.ends.clone() };
    let dialogue = rewinder.undo_dialogue()?;
    let stores = rewinder.undo_stores()?;
    let outputs =
        plan.outputs.iter().map(|&(to, it)| Some((to, rewinder.find(&values[it.index()])?)));
    let mut result = Plan { steps: plan.steps.clone(), outputs: outputs.collect::<Option<_>>()? };

    // A print comes as late as it can: before the read that follows it.
    let (mut order, mut early) = (Vec::new(), rewinder.early.into_iter().peekable());
    let mut dialogue = dialogue.into_iter().rev().peekable();
    while let Some(&next) = early.peek() {
        match dialogue.next_if(|_| plan[next] == Step::Read) {
            Some(print @ Step::Print(word)) => {
                order.push((word < next).then(|| result.add(print))?);
            }
            _ => order.extend(early.next()),
        }
    }
    order.extend(dialogue.chain(stores.into_iter().rev()).map(|step| result.add(step)));
    Some(result.reordered(order).pruned())
}

/// A load is early if memory has held its word at its address from the start.
fn early_values(plan: &Plan, values: &[Lanes], suite: &Suite) -> Vec<Value> {
    let mut early = Vec::new();
    for (value, step) in plan.iter().filter(|(_, step)| step.has_value()) {
        let is_initial = |base, offset| {
            let mut tests = suite.starts.iter().zip(addresses(values, base, offset)).enumerate();
            tests.all(|(lane, (start, address))| {
                start.memory.holding(values[value.index()][lane]).any(|it| it == address)
            })
        };
        if step.operands().all(|operand| early.binary_search(&operand).is_ok())
            && !matches!(step, Step::Load(base, offset) if !is_initial(base, offset))
        {
            early.push(value);
        }
    }
    early
}

struct Rewinder<'a> {
    plan: &'a Plan,
    values: &'a [Lanes],
    /// Ascending.
    early: Vec<Value>,
    suite: &'a Suite,
    worlds: Vec<World<i32>>,
}

impl Rewinder<'_> {
    fn find(&self, words: &Lanes) -> Option<Value> {
        self.early.iter().copied().find(|value| self.values[value.index()] == *words)
    }

    /// The prints and reads, the last first.
    fn undo_dialogue(&mut self) -> Option<Vec<Step>> {
        let mut reads = self.plan.iter().rev().filter(|&(_, step)| step == Step::Read);
        let mut steps = Vec::new();
        loop {
            let World { turns, input, .. } = &mut self.worlds[0];
            if turns.pop_if(|turn| *turn == input.popped()).is_some() {
                let words = array::from_fn(|lane| self.worlds[lane].output.push_inverse());
                steps.push(Step::Print(self.find(&words.map(Result::unwrap_or_default))?));
            } else if let Some((read, step)) = reads.next() {
                let mut tests = self.worlds.iter_mut().zip(self.values[read.index()]);
                let fits = tests.all(|(world, word)| world.input.pop_inverse(word) == Ok(true));
                steps.push(fits.then_some(step)?);
            } else {
                return Some(steps);
            }
        }
    }

    /// The stores, the last first.
    fn undo_stores(&mut self) -> Option<Vec<Step>> {
        let mut sites: Vec<_> = (self.plan.steps.iter().rev())
            .filter_map(
                |&step| if let Step::Store(base, at, _) = step { Some((base, at)) } else { None },
            )
            .filter_map(|(base, offset)| Some((self.find(&self.values[base.index()])?, offset)))
            .collect();
        let mut steps = Vec::new();
        while self.worlds.iter().any(|world| world.memory.updates().next().is_some()) {
            let word_at = |(index, &(base, offset))| Some((index, self.last_word(base, offset)?));
            let (index, word) = sites.iter().enumerate().find_map(word_at)?;
            let (base, offset) = sites.remove(index);
            for (world, address) in self.worlds.iter_mut().zip(addresses(self.values, base, offset))
            {
                world.memory.delete(address);
            }
            steps.push(Step::Store(base, offset, word));
        }
        Some(steps)
    }

    /// The word of the last store that remains, if that can be at this site. In a test where its
    /// address is already undone, a later store hides it, and any word will do.
    fn last_word(&self, base: Value, offset: i16) -> Option<Value> {
        let addresses = addresses(self.values, base, offset);
        let is_hidden = |lane: usize| {
            let mut undone = self.worlds[lane].memory.available(&self.suite.ends[lane].memory);
            undone.any(|address| address == addresses[lane])
        };
        let shown: Vec<_> = (0..addresses.len()).filter(|&lane| !is_hidden(lane)).collect();
        let fits = |word: &Value| {
            shown.iter().all(|&lane| {
                let mut places =
                    self.worlds[lane].memory.updated_with(self.values[word.index()][lane]);
                places.any(|address| address == addresses[lane])
            })
        };
        self.early.iter().copied().find(fits).filter(|_| !shown.is_empty())
    }
}
