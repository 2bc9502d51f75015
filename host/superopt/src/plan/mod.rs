//! Code without registers: each step is one value, made once.
//!
//! Searches work on plans, where moves and spills do not exist and no two programs differ only in
//! the names of temporaries. Core's allocator turns a plan back into instructions.

mod emit;
mod lift;
mod schedule;

use std::ops::Index;

use regtint_machine::{Alu, Instruction, Register};

/// The result of the step with this index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Value(pub(crate) u32);

impl Value {
    /// The first step of every plan reads `$zero`.
    pub(crate) const ZERO: Self = Self(0);

    pub(crate) fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    /// What a register holds at the start.
    Input(Register),
    Compute(Alu, Value, Value),
    /// The number fits one instruction.
    Immediate(Alu, Value, i32),
    /// From a base and an offset.
    Load(Value, i16),
    /// To a base and an offset, of a word.
    Store(Value, i16, Value),
    Read,
    Print(Value),
}

impl Step {
    pub(crate) fn constant(number: i32) -> Self {
        Self::Immediate(Alu::Add, Value::ZERO, number)
    }

    /// Whether one instruction makes `number`.
    pub(crate) fn can_make(number: i32) -> bool {
        Instruction::constant(Register::V0, number).length() == 1
    }

    pub(crate) fn operands_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let operands = match self {
            Self::Input(_) | Self::Read => [None, None],
            Self::Immediate(_, a, _) | Self::Load(a, _) | Self::Print(a) => [Some(a), None],
            Self::Compute(_, a, b) | Self::Store(a, _, b) => [Some(a), Some(b)],
        };
        operands.into_iter().flatten()
    }

    pub(crate) fn operands(mut self) -> impl Iterator<Item = Value> {
        let mut operands = self.operands_mut().map(|operand| *operand);
        [operands.next(), operands.next()].into_iter().flatten()
    }

    pub(crate) fn renamed(mut self, mut name: impl FnMut(Value) -> Value) -> Self {
        self.operands_mut().for_each(|operand| *operand = name(*operand));
        self
    }

    /// Whether its value follows from its operands alone.
    pub(crate) fn is_pure(self) -> bool {
        matches!(self, Self::Compute(..) | Self::Immediate(..))
    }

    /// Whether it is needed even if its value is not.
    pub(crate) fn has_effect(self) -> bool {
        matches!(self, Self::Store(..) | Self::Read | Self::Print(_))
    }

    /// Whether it has a place in the order of accesses to memory and the queues.
    pub(crate) fn touches_world(self) -> bool {
        self.has_effect() || matches!(self, Self::Load(..))
    }

    pub(crate) fn has_value(self) -> bool {
        !matches!(self, Self::Store(..) | Self::Print(_))
    }

    /// The instructions that it takes, apart from moves and from naming a service.
    pub(crate) fn length(self) -> u32 {
        (!matches!(self, Self::Input(_))).into()
    }
}

/// Operands precede their users.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Plan {
    pub(crate) steps: Vec<Step>,
    /// What each live register ends up with.
    pub(crate) outputs: Vec<(Register, Value)>,
}

impl Index<Value> for Plan {
    type Output = Step;

    fn index(&self, value: Value) -> &Step {
        &self.steps[value.index()]
    }
}

impl Plan {
    pub(crate) fn new() -> Self {
        Self { steps: vec![Step::Input(Register::ZERO)], outputs: Vec::new() }
    }

    pub(crate) fn add(&mut self, step: Step) -> Value {
        self.steps.push(step);
        Value::at(self.steps.len() - 1)
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (Value, Step)> + Clone {
        self.steps.iter().enumerate().map(|(index, &step)| (Value::at(index), step))
    }

    pub(crate) fn length(&self) -> u32 {
        self.steps.iter().map(|step| step.length()).sum()
    }

    /// How often each value is an operand or an output.
    pub(crate) fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.steps.len()];
        let operands = self.steps.iter().flat_map(|step| step.operands());
        operands.chain(self.outputs.iter().map(|it| it.1)).for_each(|it| counts[it.index()] += 1);
        counts
    }

    /// Sets `is_needed` to whether an output or an effect depends on each step.
    pub(crate) fn mark_needed(&self, is_needed: &mut Vec<bool>) {
        is_needed.clear();
        is_needed.extend(self.steps.iter().map(|step| step.has_effect()));
        self.outputs.iter().for_each(|(_, value)| is_needed[value.index()] = true);
        for (value, step) in self.iter().rev() {
            if is_needed[value.index()] {
                step.operands().for_each(|operand| is_needed[operand.index()] = true);
            }
        }
    }

    /// Without the steps that are not needed.
    pub(crate) fn pruned(&self) -> Self {
        let mut is_needed = Vec::new();
        self.mark_needed(&mut is_needed);
        self.reordered(self.iter().map(|(value, _)| value).filter(|it| is_needed[it.index()]))
    }

    /// With only the steps in `order`, which has each operand before its users.
    pub(crate) fn reordered(&self, order: impl IntoIterator<Item = Value>) -> Self {
        let (mut plan, mut names) = (Self::new(), vec![Value::ZERO; self.steps.len()]);
        for value in order.into_iter().filter(|&value| value != Value::ZERO) {
            names[value.index()] = plan.add(self[value].renamed(|it| names[it.index()]));
        }
        plan.outputs = self.outputs.iter().map(|&(to, value)| (to, names[value.index()])).collect();
        plan
    }

    /// With `result` in place of `root`. The values of `steps` are numbered after those of this plan.
    /// Their other operands precede `root`, and so does `result` unless it is one of them.
    pub(crate) fn replacing(&self, root: Value, steps: &[Step], result: Value) -> Self {
        let name = |value| if value == root { result } else { value };
        let renamed = self.steps.iter().map(|step| step.renamed(name));
        let outputs = self.outputs.iter().map(|&(to, value)| (to, name(value))).collect();
        let plan = Self { steps: renamed.chain(steps.iter().copied()).collect(), outputs };
        let (root, old) = (root.index(), self.steps.len());
        let order = (0..root).chain(old..plan.steps.len()).chain(root + 1..old);
        plan.reordered(order.map(Value::at)).pruned()
    }
}
