//! Orders a plan so that it needs few moves.
//!
//! A step whose result belongs in a live register waits for the other readers of that register's
//! first contents, if it can. Accesses to memory and the queues keep their order. This is list
//! scheduling, and quadratic at worst.

use super::{Plan, Step, Value};

impl Plan {
    pub(super) fn scheduled(&self) -> Self {
        let mut readers = self.use_counts();
        // The input that each step would overwrite, if it wrote straight to its output.
        let mut victims = vec![None; self.steps.len()];
        for &(register, value) in &self.outputs {
            readers[value.index()] -= 1;
            victims[value.index()] = self.iter().find(|it| it.1 == Step::Input(register));
        }
        let (inputs, mut pending): (Vec<_>, Vec<_>) =
            self.iter().partition(|(_, step)| matches!(step, Step::Input(_)));
        let mut order: Vec<Value> = inputs.into_iter().map(|(value, _)| value).collect();
        let mut is_done: Vec<_> = self.steps.iter().map(|step| step.length() == 0).collect();
        while !pending.is_empty() {
            let next_access = pending.iter().find(|it| it.1.touches_world()).map(|it| it.0);
            let is_due = |&(value, step): &(Value, Step)| {
                let is_harmless = victims[value.index()].is_none_or(|(victim, _)| {
                    let own = step.operands().filter(|&operand| operand == victim).count();
                    readers[victim.index()] as usize == own
                });
                is_harmless
                    && step.operands().all(|operand| is_done[operand.index()])
                    && (!step.touches_world() || next_access == Some(value))
            };
            let (value, step) = pending.remove(pending.iter().position(is_due).unwrap_or(0));
            step.operands().for_each(|operand| readers[operand.index()] -= 1);
            is_done[value.index()] = true;
            order.push(value);
        }
        self.reordered(order)
    }
}
