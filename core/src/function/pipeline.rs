//! The passes that every strategy runs, in their order.

use super::emit::Edits;
use super::liveness::Liveness;
use super::program::Program;
use super::room::Room;
use super::scan::{self, Policy};
use super::slots::{self, Frame};
use super::{Allocation, Error, Function, Inst, Machine, RegSet, emit, webs};

/// A function that is loaded and analysed, and waits for a policy.
pub(super) struct Job<'a, 's> {
    pub(super) machine: &'a Machine<'a>,
    pub(super) clobbers: &'a dyn Fn(Inst) -> RegSet,
    pub(super) program: Program<'s>,
    pub(super) liveness: Liveness<'s>,
    pub(super) room: Room<'s>,
}

/// Loads `function`, and hands it to `strategy`.
#[inline(always)]
pub(super) fn allocate<'s>(
    function: &impl Function,
    machine: &Machine<'_>,
    scratch: &'s mut [u64],
    strategy: impl FnOnce(&mut Job<'_, 's>) -> Result<Edits<'s>, Error>,
) -> Result<Allocation<'s>, Error> {
    let mut room = Room::new(scratch);
    let (program, liveness) = Program::load(function, machine, &mut room)?;
    let mut job =
        Job { machine, clobbers: &|inst| function.clobbers(inst), program, liveness, room };
    let Edits { lists, edits, frame, written } = strategy(&mut job)?;
    let (program, values, peak) = (job.program, job.liveness.values, job.room.peak());
    Ok(Allocation { program, values, lists, edits, frame_size: frame.size, written, peak })
}

impl<'s> Job<'_, 's> {
    /// Allocates under `policy`.
    #[inline(always)]
    pub(super) fn run<P: Policy>(&mut self, policy: &mut P) -> Result<Edits<'s>, Error> {
        let (transfers, outcome) = scan::run(self, policy)?;
        let Self { machine, program, liveness, room, .. } = self;
        let mut frame = Frame::default();
        if outcome.spills {
            slots::extend_lives(program, liveness);
            let sharing = if P::SHARES_SLOTS {
                webs::join(program, liveness, transfers, room)?
            } else {
                None
            };
            frame = slots::assign(liveness.values, sharing, machine, room)?;
        }
        emit::emit(self, transfers, &outcome, frame)
    }
}
