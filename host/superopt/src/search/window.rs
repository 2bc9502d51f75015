//! Cuts a plan into problems for the enumerator, as resubstitution does in logic synthesis.
//!
//! A *cut* of a value is a few values that it follows from. The steps in between are freed if the
//! value is made another way, unless something else uses them. Whatever survives nearby costs nothing,
//! and is offered as a leaf too. Each value keeps a bounded number of cuts, the deepest first.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::plan::{Plan, Step, Value};

const CUT_LEAVES: usize = 4;
const CUTS: usize = 12;
/// The most leaves once survivors are added to a cut, and when there is no cut.
const NEAR_LEAVES: usize = 6;
const FAR_LEAVES: usize = 24;

type Cut = BTreeSet<Value>;

pub(super) struct Window {
    pub(super) root: Value,
    /// Ascending from zero, and before the root.
    pub(super) leaves: Vec<Value>,
    /// The steps that go if the root is made from the leaves.
    pub(super) freed: Vec<Step>,
}

/// Those that free at least two steps.
pub(super) fn windows(plan: &Plan) -> Vec<Window> {
    let (uses, mut windows) = (plan.use_counts(), Vec::new());
    let mut cuts: Vec<Vec<Cut>> = Vec::new();
    for (root, step) in plan.iter() {
        let mut own = if step.is_pure() { merged(step, &cuts) } else { Vec::new() };
        let near = own.iter().map(|cut| {
            let freed = freed(plan, &uses, root, cut);
            (near(plan, root, cut, &freed), freed)
        });
        let far = (step.is_pure() || matches!(step, Step::Load(..))).then(|| {
            let freed = freed(plan, &uses, root, &Cut::new());
            (far(plan, root, &freed), freed)
        });
        for (leaves, freed) in BTreeSet::from_iter(near.chain(far).filter(|it| it.1.len() > 1)) {
            let leaves = [Value::ZERO].into_iter().chain(leaves).collect();
            windows.push(Window {
                root,
                leaves,
                freed: freed.iter().map(|&it| plan[it]).collect(),
            });
        }
        own.push(if root == Value::ZERO { Cut::new() } else { Cut::from([root]) });
        cuts.push(own);
    }
    windows
}

/// The unions of a cut of each operand.
fn merged(step: Step, cuts: &[Vec<Cut>]) -> Vec<Cut> {
    let mut unions = step.operands().fold(vec![Cut::new()], |unions, operand| {
        let extended =
            unions.iter().flat_map(|cut| cuts[operand.index()].iter().map(move |it| cut | it));
        extended.filter(|cut| cut.len() <= CUT_LEAVES).collect()
    });
    unions.sort_by_key(|cut| (cut.len(), cut.last().copied(), cut.clone()));
    unions.dedup();
    // The deepest may be the widest, and must not be crowded out.
    let deepest = unions.iter().min_by_key(|cut| cut.last().copied()).cloned();
    unions.truncate(CUTS);
    unions.extend(deepest.filter(|cut| !unions.contains(cut)));
    unions
}

/// The steps above `cut` that only `root` needs, with `root`.
fn freed(plan: &Plan, uses: &[u32], root: Value, cut: &Cut) -> BTreeSet<Value> {
    let (mut freed, mut pending) = (BTreeSet::new(), vec![root]);
    let mut lost: HashMap<Value, u32> = HashMap::default();
    while let Some(value) = pending.pop() {
        freed.insert(value);
        for operand in plan[value].operands().filter(|it| plan[*it].is_pure() && !cut.contains(it))
        {
            let lost = lost.entry(operand).or_default();
            *lost += 1;
            pending.extend((*lost == uses[operand.index()]).then_some(operand));
        }
    }
    freed
}

/// `cut`, and the survivors that follow from it.
fn near(plan: &Plan, root: Value, cut: &Cut, freed: &BTreeSet<Value>) -> Cut {
    let mut leaves = cut.clone();
    for value in (1..root.0).map(Value).filter(|it| plan[*it].is_pure() && !freed.contains(it)) {
        let is_leaf = |operand| operand == Value::ZERO || leaves.contains(&operand);
        if leaves.len() < NEAR_LEAVES && plan[value].operands().all(is_leaf) {
            leaves.insert(value);
        }
    }
    leaves
}

/// What the freed steps read, and the latest other survivors.
fn far(plan: &Plan, root: Value, freed: &BTreeSet<Value>) -> Cut {
    let read = freed.iter().flat_map(|&value| plan[value].operands());
    let survives = |it: &Value| *it != Value::ZERO && plan[*it].has_value() && !freed.contains(it);
    let mut leaves = Cut::new();
    for value in read.chain((1..root.0).rev().map(Value)).filter(survives) {
        if leaves.len() == FAR_LEAVES {
            break;
        }
        leaves.insert(value);
    }
    leaves
}
