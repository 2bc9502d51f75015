//! Decides which windows to enumerate, at which lengths, within a budget.
//!
//! The cheapest task comes first, so easy gains shrink the plan before anything long is tried. A task
//! is known by the form of its values, and so is not repeated when another part of the plan changes.

use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::enumerate::{Shape, enumerate};
use super::vocabulary::Vocabulary;
use super::window::Window;
use crate::lanes::Lanes;
use crate::plan::{Plan, Step, Value};

/// No budget reaches further.
const MAX_LENGTH: u32 = 8;
/// A task may take so many times its estimate.
const OVERRUN: u64 = 64;
/// What it costs to prepare a window, in trials.
const PREPARATION: u64 = 3000;

pub(super) struct Task<'a> {
    window: &'a Window,
    vocabulary: Rc<Vocabulary>,
    shape: Shape,
    trials: u64,
    key: u64,
}

pub(super) struct Agenda {
    budget: u64,
    spent: u64,
    closed: HashSet<u64>,
    /// The greatest length at which every program has been tried in every window.
    covered: u32,
}

impl Agenda {
    pub(super) fn new(budget: u64) -> Self {
        Self { budget, spent: 0, closed: HashSet::default(), covered: 0 }
    }

    pub(super) fn share_spent(&self) -> f32 {
        self.spent.min(self.budget) as f32 / self.budget.max(1) as f32
    }

    /// Whether `plan` computes one result, for which all shorter programs have been tried.
    pub(super) fn has_covered(&self, plan: &Plan) -> bool {
        let results = plan.outputs.iter().filter(|(_, value)| plan[*value].length() > 0);
        let is_pure = !plan.steps.iter().any(|step| step.touches_world());
        plan.length() < 2 || is_pure && results.count() == 1 && plan.length() - 1 <= self.covered
    }

    /// The open tasks, the cheapest first.
    pub(super) fn tasks<'a>(
        &mut self,
        plan: &Plan,
        windows: &'a [Window],
        values: &[Lanes],
    ) -> Vec<Task<'a>> {
        self.spent += PREPARATION * windows.len() as u64;
        self.covered = MAX_LENGTH;
        let (forms, mut tasks) = (forms(plan), Vec::new());
        for window in windows {
            let basic = Vocabulary::basic(&window.freed);
            let rich = basic.enriched(&lanes(window, values), &values[window.root.index()]);
            let named = window.leaves.iter().chain([&window.root]).map(|it| forms[it.index()]);
            let form = FixedState::default().hash_one(named.collect::<Vec<_>>());
            for (is_rich, vocabulary) in [(false, Rc::new(basic)), (true, Rc::new(rich))] {
                tasks.extend(shapes(window.freed.len() as u32 - 1).map(|shape| Task {
                    window,
                    vocabulary: vocabulary.clone(),
                    shape,
                    trials: shape.trials(window.leaves.len() - 1, &vocabulary),
                    key: FixedState::default().hash_one((form, is_rich, shape)),
                }));
            }
        }
        tasks.retain(|task| !self.closed.contains(&task.key));
        tasks.sort_by_key(|task| task.trials);
        tasks
    }

    /// `plan` with a shorter window, if the budget allows the task and it finds one.
    pub(super) fn attempt(
        &mut self,
        task: &Task<'_>,
        plan: &Plan,
        values: &[Lanes],
    ) -> Option<Plan> {
        let Task { window, ref vocabulary, shape, trials, .. } = *task;
        let left = self.budget.saturating_sub(self.spent);
        // Where the tests are poor guides, a task takes far more than its estimate.
        let allowed = left.min(trials.saturating_mul(OVERRUN));
        let (goal, mut unused) = (&values[window.root.index()], allowed);
        let steps = (trials <= left)
            .then(|| enumerate(&lanes(window, values), goal, vocabulary, shape, &mut unused))
            .flatten();
        self.spent += allowed - unused;
        if trials > left && shape.backward == 1 {
            self.covered = self.covered.min(shape.forward);
        }
        let name = |value: Value| match window.leaves.get(value.index()) {
            Some(&leaf) => leaf,
            None => Value::at(plan.steps.len() + value.index() - window.leaves.len()),
        };
        let steps: Vec<Step> = steps?.into_iter().map(|step| step.renamed(name)).collect();
        Some(plan.replacing(window.root, &steps, Value::at(plan.steps.len() + steps.len() - 1)))
    }

    /// Notes that `task` leads nowhere.
    pub(super) fn close(&mut self, task: &Task<'_>) {
        self.closed.insert(task.key);
    }
}

fn lanes(window: &Window, values: &[Lanes]) -> Vec<Lanes> {
    window.leaves.iter().map(|leaf| values[leaf.index()]).collect()
}

/// The shapes of programs up to length `most`.
fn shapes(most: u32) -> impl Iterator<Item = Shape> {
    let split = |length: u32| {
        let backwards = if length == 1 { 0..=0 } else { 1..=2.min(length - 1) };
        backwards.map(move |backward| Shape { forward: length - backward, backward })
    };
    (1..=most.min(MAX_LENGTH)).flat_map(split)
}

/// A hash of each value's expression. Those of accesses also count the effects before them.
fn forms(plan: &Plan) -> Vec<u64> {
    let (mut forms, mut effects) = (Vec::<u64>::new(), 0);
    for &step in &plan.steps {
        effects += u32::from(step.has_effect());
        let operands: Vec<_> = step.operands().map(|operand| forms[operand.index()]).collect();
        let moment = step.touches_world().then_some(effects);
        forms.push(FixedState::default().hash_one((
            step.renamed(|_| Value::ZERO),
            operands,
            moment,
        )));
    }
    forms
}
