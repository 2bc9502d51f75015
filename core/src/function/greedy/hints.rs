//! Looks ahead for a policy: where each value flows, and whether it lives across a call.
//!
//! A value crosses a call if it is defined before the call, and used after it in the same block or
//! live out of that block, or live around a loop that has a call. The cost is one pass over the
//! operands, and a second over the blocks with calls.

use bytemuck::{Pod, Zeroable};

use crate::function::liveness::{Chunk, Dense, LiveSets};
use crate::function::operand::Turn;
use crate::function::operand::flags::{DEF, LAST};
use crate::function::pipeline::Job;
use crate::function::program::{Body, OpId, Program, Shape};
use crate::function::room::{Map, Pile, Room};
use crate::function::values::{Place, Val};
use crate::function::{Block, Class, Error, Inst, Machine, RegSet};

/// What speaks for one register or another.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Hint {
    /// The block parameter that it is passed to, or the def that takes over its register.
    pub(super) heir: Val,
    /// The end of the innermost loop so far that expects it in a register on coming round.
    pub(super) carried_until: OpId,
    /// A count that the choice of a block's first registers needs. Otherwise it is zero.
    pub(super) tally: u32,
    /// How far `usual` leads the vote for that block.
    pub(super) lead: u16,
    /// The register that it has had, or that a value that flows to it has.
    pub(super) usual: Place,
    /// The fixed register of its first use that has one.
    pub(super) wish: Place,
}

pub(super) struct Hints<'s> {
    pub(super) values: &'s mut Map<Val, Hint>,
    /// The values that are live across a call.
    pub(super) crossing: Dense<'s>,
    /// Where each call ends, ascending.
    calls: &'s [OpId],
    /// The registers that fixed uses name.
    pub(super) wished: RegSet,
}

impl<'s> Hints<'s> {
    #[inline(never)]
    pub(super) fn new(job: &Job<'_, '_>, room: &mut Room<'s>) -> Result<Self, Error> {
        let Job { program, liveness, machine, clobbers } = job;
        let (count, cfg) = (liveness.values.len(), &program.cfg);
        let (values, crossing) = (room.zeroed(count)?, Dense::new(count, room)?);
        let mut hints = Self { values, crossing, calls: &[], wished: RegSet::EMPTY };
        let mut calls = room.pile();
        for &block in cfg.order() {
            let body = &program.bodies[block];
            hints.follow_operands(program, body);
            if !body.args().is_empty() {
                hints.follow_args(program, block);
            }
            if body.clobbers > 0 {
                let is_call = |inst| is_call(clobbers(inst), machine);
                hints.cross_calls(program, &liveness.sets, block, is_call, &mut calls)?;
            }
        }
        let calls = calls.len();
        hints.calls = room.keep::<usize, OpId>(calls)?.as_slice();
        Ok(hints)
    }

    /// Where the first call ends that ends after `position` in the block order.
    #[inline]
    pub(super) fn next_call(&self, position: OpId) -> OpId {
        let index = self.calls.partition_point(|&call| call <= position);
        self.calls.get(index).copied().unwrap_or(OpId::NEVER)
    }

    pub(super) fn is_call_end(&self, position: OpId) -> bool {
        position.0 > 0 && self.next_call(OpId(position.0 - 1)) == position
    }

    #[inline(always)]
    pub(super) fn mark_crossing(&mut self, chunk: Chunk) {
        *self.crossing.word(chunk.index) |= chunk.bits;
    }

    #[inline(always)]
    fn follow_operands(&mut self, program: &Program<'_>, body: &Body) {
        for step in &program.steps[body.insts] {
            let ops = if step.shape == Shape::PLAIN { &[] } else { &program.ops[step.ops()] };
            for op in ops {
                if op.turn == Turn::REUSE {
                    let input = ops[usize::from(op.place.0)].value;
                    if ops.iter().any(|other| other.value == input && other.is(LAST)) {
                        self.values[input].heir = op.value;
                    }
                } else if op.turn == Turn::FIXED && !op.is(DEF) {
                    let hint = &mut self.values[op.value];
                    hint.wish = if hint.wish == Place::MEMORY { op.place } else { hint.wish };
                    op.place.reg().inspect(|&reg| self.wished.insert(reg));
                }
            }
        }
    }

    fn follow_args(&mut self, program: &Program<'_>, block: Block) {
        for edge in program.cfg.edges_from(block).iter() {
            let params = &program.ops[program.bodies[program.cfg.edges[edge].to].params()];
            for (param, arg) in params.iter().zip(&program.ops[program.args[edge]]) {
                let heir = &mut self.values[arg.value].heir;
                let is_better = *heir == Val::NONE || program.cfg.is_backward(edge);
                if is_better && param.value != arg.value && !param.is(LAST) {
                    *heir = param.value;
                }
            }
        }
    }

    /// Adds the calls of `block` to `calls`, and marks the values that are live across them.
    #[inline]
    fn cross_calls(
        &mut self,
        program: &Program<'_>,
        sets: &LiveSets<'_>,
        block: Block,
        is_call: impl Fn(Inst) -> bool,
        calls: &mut Pile<'_, usize, OpId>,
    ) -> Result<(), Error> {
        let body = &program.bodies[block];
        let mut next = Val(body.first_value.0 + body.params().len() as u32);
        // The values below this were defined before the latest call.
        let mut older = Val::NONE;
        for inst in body.insts.iter() {
            let (step, first) = (program.steps[inst], next);
            for op in &program.ops[step.ops()] {
                next.0 += u32::from(op.is(DEF));
                if op.value < older {
                    self.mark_crossing(Chunk::of(op.value));
                }
            }
            if step.shape == Shape::CLOBBERING && is_call(inst) {
                older = first;
                calls.push(step.ops().end())?;
            }
        }
        for arg in program.ops[body.args()].iter().filter(|arg| arg.value < older) {
            self.mark_crossing(Chunk::of(arg.value));
        }
        for edge in &program.cfg.edges[program.cfg.edges_from(block)] {
            sets.of(edge.to).iter().for_each(|chunk| self.mark_crossing(chunk.below(older)));
        }
        Ok(())
    }
}

/// Whether an instruction clobbers so much that values had better be in callee-saved registers.
#[inline]
fn is_call(clobbers: RegSet, machine: &Machine<'_>) -> bool {
    let unsaved = machine.allocatable.minus(machine.callee_saved).mask(Class::Int);
    2 * (clobbers.mask(Class::Int) & unsaved).count_ones() >= unsaved.count_ones()
}
