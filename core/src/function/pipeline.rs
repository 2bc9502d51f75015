//! The passes that every strategy runs, in their order.

use super::emit::Edits;
use super::liveness::Liveness;
use super::program::Program;
use super::room::Room;
use super::scan::{Outcome, Transfer};
use super::slots::{self, Frame};
use super::{Allocation, Error, Function, Inst, Machine, RegSet, emit, webs};

/// A function that is loaded and analysed, and waits for a policy.
pub(super) struct Job<'a, 's> {
    pub(super) machine: &'a Machine<'a>,
    pub(super) clobbers: &'a dyn Fn(Inst) -> RegSet,
    pub(super) program: Program<'s>,
    pub(super) liveness: Liveness<'s>,
}

/// Allocates `function`. The `strategy` prepares its policy and runs the scan. With `shares_slots`,
/// block parameters are given the slots of their arguments where they can be.
#[inline(always)]
pub(super) fn allocate<'s>(
    function: &impl Function,
    machine: &Machine<'_>,
    scratch: &'s mut [u64],
    strategy: impl FnOnce(&mut Job<'_, '_>, &mut Room<'_>) -> Result<Outcome, Error>,
    shares_slots: bool,
) -> Result<Allocation<'s>, Error> {
    let room = &mut Room::new(scratch);
    let (program, liveness) = Program::load(function, machine, room)?;
    let mut job = Job { machine, clobbers: &|inst| function.clobbers(inst), program, liveness };
    let outcome = room.scope(|room| strategy(&mut job, room))?;
    let transfers = room.salvage::<usize, Transfer>(outcome.transfers)?.as_slice();
    let Job { program, mut liveness, .. } = job;
    let mut frame = Frame::default();
    if outcome.spills {
        slots::extend_lives(&program, &mut liveness);
        frame = room.scope(|room| {
            let sharing = if shares_slots {
                webs::join(&program, &mut liveness, transfers, room)?
            } else {
                None
            };
            slots::assign(liveness.values, sharing, machine, room)
        })?;
    }
    let values = &*liveness.values;
    let Edits { lists, edits, frame, written } =
        emit::emit(machine, values, program.site_count(), transfers, &outcome, frame, room)?;
    Ok(Allocation {
        program,
        values,
        lists,
        edits,
        frame_size: frame.size,
        written,
        peak: room.peak(),
    })
}
