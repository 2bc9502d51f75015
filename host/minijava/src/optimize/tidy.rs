//! Removes needless jumps, unreachable blocks and unused results, and lays the blocks out.

use crate::vapor::{Block, BlockId, Exit, Function, Inst, Value, flow};

pub(super) fn tidy(function: &mut Function) {
    remove_unused(function);
    shorten_jumps(function);
    lay_out(function);
}

/// Keeps the pure instructions whose variables are read, however indirectly, by others.
fn remove_unused(function: &mut Function) {
    let (mut sources, mut needed) = (vec![Vec::new(); function.variables.len()], Vec::new());
    for inst in function.insts() {
        let list = inst
            .results()
            .find(|_| inst.is_pure())
            .map_or(&mut needed, |to| &mut sources[to.0 as usize]);
        list.extend(inst.values().filter_map(|value| value.var()));
    }
    needed.extend(
        function
            .blocks
            .iter()
            .flat_map(|block| block.exit.values())
            .filter_map(|value| value.var()),
    );
    let mut is_needed = vec![false; sources.len()];
    while let Some(var) = needed.pop() {
        is_needed[var.0 as usize] = true;
        needed.append(&mut sources[var.0 as usize]);
    }
    for block in &mut function.blocks {
        block.insts.retain(|inst| match *inst {
            Inst::Copy(to, from) if from == Value::Var(to) => false,
            _ => !inst.is_pure() || inst.results().any(|to| is_needed[to.0 as usize]),
        });
    }
}

fn shorten_jumps(function: &mut Function) {
    // Where going to each block really leads. Later blocks come first, which settles whole chains.
    let (mut ends, mut errors): (Vec<_>, _) =
        (function.ids().collect(), foldhash::HashMap::default());
    for id in function.ids().rev().filter(|&id| function[id].insts.is_empty()) {
        ends[id.0 as usize] = match &function[id].exit {
            Exit::Goto(to) => ends[to.0 as usize],
            Exit::Error(text) => *errors.entry(text).or_insert(id),
            _ => id,
        };
    }
    for id in function.ids() {
        function[id].exit.targets_mut().for_each(|target| *target = ends[target.0 as usize]);
        match function[id].exit {
            Exit::Branch(_, [yes, no]) if yes == no => function[id].exit = Exit::Goto(yes),
            Exit::Goto(to) if matches!(&function[to], Block { insts, exit: Exit::Return(_), .. } if insts.is_empty()) =>
            {
                function[id].exit = function[to].exit.clone();
            }
            _ => {}
        }
    }
}

/// Keeps loops together, and puts the errors last.
fn lay_out(function: &mut Function) {
    let mut order: Vec<BlockId> =
        flow::analyse(function, &mut Vec::new()).0.order().iter().map(|&it| it.into()).collect();
    order[1..].sort_by_key(|&id| matches!(function[id].exit, Exit::Error(_)));
    function.reorder(&order);
}
