//! Checks the constraints of an instruction's operands, and ties each reusing def to its use.

use super::Op;
use crate::function::operand::Turn;
use crate::function::operand::flags::{DEF, EARLY, LATE, REUSED};
use crate::function::{Machine, Reg};

/// Returns the index of an operand whose constraint is invalid, if there is one.
#[inline(never)]
pub(super) fn check(ops: &mut [Op], machine: &Machine<'_>) -> Option<usize> {
    (0..ops.len()).find(|&index| {
        let op = ops[index];
        let is_allocatable = |reg: Reg| machine.allocatable.contains(reg);
        let is_valid = match op.turn {
            Turn::REUSE => {
                op.is(DEF)
                    && ops.get_mut(usize::from(op.place.0)).is_some_and(|input| reuse(input, &op))
            }
            Turn::FIXED => op
                .place
                .reg()
                .is_some_and(|reg| reg.0 / Reg::PER_CLASS == op.class && is_allocatable(reg)),
            Turn::RESERVED => !op.place.reg().is_some_and(is_allocatable),
            _ => true,
        };
        !is_valid
    })
}

/// Marks `input` as the operand whose register `def` takes over, and tells whether it can be.
#[inline(always)]
fn reuse(input: &mut Op, def: &Op) -> bool {
    let is_valid = input.flags & (DEF | EARLY | LATE) == EARLY && input.turn <= Turn::ANY;
    input.flags |= LATE | REUSED;
    if input.turn != Turn::FIXED {
        input.turn = Turn::register(input.turn.limit(), input.flags);
    }
    is_valid && input.class == def.class
}
