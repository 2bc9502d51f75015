//! Which registers Vapor-M still needs. A set can only grow 23 times, so the cost is linear.

use regtint_machine::{Register, Registers};

use crate::vapor::{ARGUMENTS, Block, CALLEE_SAVED, CALLER_SAVED, Exit, Function, Inst, Value};

fn read<'a>(values: impl Iterator<Item = &'a Value>) -> Registers {
    values.filter_map(|value| Some(value.var()?.register())).collect()
}

/// What is live after each instruction of `block`, and then what is live before them all.
pub(super) fn within(block: &Block, mut live: Registers) -> (Vec<Registers>, Registers) {
    live = live | read(block.exit.values());
    let mut afters = vec![live; block.insts.len()];
    for (inst, after) in block.insts.iter().zip(&mut afters).rev() {
        *after = live;
        live = match inst {
            Inst::Call(..) => (live - CALLER_SAVED) | ARGUMENTS,
            _ => live - inst.results().map(|to| to.register()).collect(),
        } | read(inst.values());
    }
    (afters, live)
}

/// What is live after the exit of each block, in a function that `is_called` or else ends the program.
pub(super) fn after_blocks(function: &Function, is_called: bool) -> Vec<Registers> {
    let mut sources = vec![Vec::new(); function.blocks.len()];
    function
        .ids()
        .for_each(|id| function[id].exit.targets().for_each(|to| sources[to.0 as usize].push(id)));
    let returned = |block: &Block| {
        if is_called && matches!(block.exit, Exit::Return(_)) {
            CALLEE_SAVED | Register::V0.into()
        } else {
            Registers::default()
        }
    };
    let (mut afters, mut pending): (Vec<_>, Vec<_>) =
        (function.blocks.iter().map(returned).collect(), function.ids().collect());
    while let Some(id) = pending.pop() {
        let (_, before) = within(&function[id], afters[id.0 as usize]);
        for &source in &sources[id.0 as usize] {
            let after = &mut afters[source.0 as usize];
            if std::mem::replace(after, *after | before) != *after {
                pending.push(source);
            }
        }
    }
    afters
}
