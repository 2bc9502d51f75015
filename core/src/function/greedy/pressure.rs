//! Counts the registers that the values defined in each loop need.
//!
//! One pass over the blocks that lie in loops counts the live values. Inner loops then pass their
//! peaks outwards, with what is live across them added. The cost is linear.

use bytemuck::{Pod, Zeroable};

use super::hints::Hints;
use crate::function::operand::flags::{DEF, LAST};
use crate::function::pipeline::Job;
use crate::function::program::{Op, Shape};
use crate::function::room::{Map, Room};
use crate::function::values::Val;
use crate::function::{Block, Class, Error};

/// A number of values of each class.
type Counts = [i32; 4];

/// The most values that are live at once in a loop and defined in it, by class.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pressure {
    anywhere: [u8; 3],
    at_calls: [u8; 3],
    /// Those of the loop around it that are live at its header.
    passing: [u8; 3],
    has_calls: u8,
}

impl Pressure {
    /// The peak for `class`, and its peak across calls.
    pub(super) fn of(&self, class: Class) -> [i32; 2] {
        [self.anywhere, self.at_calls].map(|peak| peak[class.index()].into())
    }

    pub(super) fn has_calls(&self) -> bool {
        self.has_calls != 0
    }
}

#[inline]
fn raise(peak: &mut [u8; 3], live: Counts) {
    peak.iter_mut()
        .zip(live)
        .for_each(|(peak, live)| *peak = (*peak).max(live.clamp(0, 255) as u8));
}

/// The pressure in each loop, by its header. Also marks what is live around a loop with calls.
#[inline(never)]
pub(super) fn measure<'s>(
    job: &Job<'_, '_>,
    room: &mut Room<'s>,
    hints: &mut Hints<'_>,
) -> Result<&'s Map<Block, Pressure>, Error> {
    let cfg = &job.program.cfg;
    let order = if cfg.has_cycles() { cfg.order() } else { &[] };
    let loops: &mut Map<Block, Pressure> =
        room.zeroed(if order.is_empty() { 0 } else { cfg.len() })?;
    for &block in order.iter().rev() {
        let (body, Some(header)) = (&job.program.bodies[block], cfg.loop_header(block)) else {
            continue;
        };
        if block == header || !body.operands().is_empty() || body.clobbers > 0 {
            count(job, hints, block, block == header, &mut loops[header]);
        }
        if block != header {
            continue;
        }
        let inner = loops[header];
        if inner.has_calls() {
            job.liveness.sets.of(header).iter().for_each(|&chunk| hints.mark_crossing(chunk));
        }
        if let Some(outer) = cfg.enclosing(header).map(|outer| &mut loops[outer]) {
            let with_passing = |peak: [u8; 3]| {
                let sum = |class: usize| i32::from(peak[class]) + i32::from(inner.passing[class]);
                [sum(0), sum(1), sum(2), 0]
            };
            raise(&mut outer.anywhere, with_passing(inner.anywhere));
            if inner.has_calls() {
                raise(&mut outer.at_calls, with_passing(inner.at_calls));
                outer.has_calls = 1;
            }
        }
    }
    Ok(loops)
}

/// Counts through `block` the live values that its innermost loop defines.
#[inline]
fn count(job: &Job<'_, '_>, hints: &Hints<'_>, block: Block, is_header: bool, peak: &mut Pressure) {
    let (program, liveness) = (&job.program, &job.liveness);
    let (body, floor) = (&program.bodies[block], program.floor(program.cfg.enclosing(block)));
    let mut live = Counts::default();
    for chunk in liveness.sets.of(block) {
        chunk
            .from(floor)
            .members()
            .for_each(|value| live[usize::from(liveness.values[value].class & 3)] += 1);
    }
    if is_header {
        raise(&mut peak.passing, core::mem::take(&mut live));
    }
    let step = |live: &mut Counts, ops: &[Op]| {
        for op in ops {
            let dies = op.is(LAST) & (op.value != Val::NONE);
            live[usize::from(op.class & 3)] += i32::from(op.is(DEF)) - i32::from(dies);
        }
    };
    step(&mut live, &program.ops[body.params()]);
    let mut most = live;
    for inst in &program.steps[body.insts] {
        let ops = &program.ops[inst.ops()];
        step(&mut live, ops);
        most = core::array::from_fn(|class| most[class].max(live[class]));
        if inst.shape == Shape::CLOBBERING && hints.is_call_end(inst.ops().end()) {
            let (mut across, results) =
                (live, ops.iter().filter(|op| op.flags & (DEF | LAST) == DEF));
            results.for_each(|op| across[usize::from(op.class & 3)] -= 1);
            raise(&mut peak.at_calls, across);
            peak.has_calls = 1;
        }
    }
    raise(&mut peak.anywhere, most);
}
