//! Allocates a function in a buffer that grows as needed, checks the result and weighs it.

use regtint::function::{
    self, Assignment, Block, Cost, Diagnosis, Error, Function, Location, Machine, Position,
    Strategy, Value, Violation, scratch_estimate,
};

use super::Placement;

/// Why there is no allocation to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The function was refused.
    #[error(transparent)]
    Refused(#[from] Diagnosis),
    /// The allocator has a fault.
    #[error("the allocation is wrong, which is a fault in regtint: {0}")]
    Wrong(#[from] Violation),
}

impl Failure {
    /// Where the fault is, if it has a place.
    pub fn position(self) -> Option<Position> {
        if let Self::Refused(diagnosis) = self { diagnosis.error.position() } else { None }
    }
}

/// Runs `job` in ever larger buffers, for as long as `cause` finds that it lacked room.
fn with_room<T, E>(
    function: &impl Function,
    mut job: impl FnMut(&mut [u64]) -> Result<T, E>,
    cause: impl Fn(&E) -> Option<Error>,
) -> Result<T, E> {
    // The count of values is only a bound, and may be absurd.
    let [blocks, insts] = [function.block_count(), function.inst_count()].map(|n| n as usize);
    let mut len = scratch_estimate(blocks, insts, insts);
    loop {
        let outcome = job(&mut vec![0; len]);
        match outcome.as_ref().err().and_then(&cause) {
            Some(Error::ScratchTooSmall { needed }) => len = needed.max(2 * len),
            _ => return outcome,
        }
    }
}

/// Allocates `function`, and checks the result.
pub fn allocate(
    function: &impl Function,
    machine: &Machine<'_>,
    strategy: Strategy,
) -> Result<Placement, Failure> {
    let placement = allocate_unchecked(function, machine, strategy)?;
    check(function, machine, &placement)?;
    Ok(placement)
}

/// Allocates `function`. That takes a fraction of the time that checking it does.
pub fn allocate_unchecked(
    function: &impl Function,
    machine: &Machine<'_>,
    strategy: Strategy,
) -> Result<Placement, Failure> {
    let run = |scratch: &mut [u64]| {
        strategy.allocate(function, machine, scratch).map(|it| Placement::new(function, &it))
    };
    let explain =
        |error| validate(function, machine).err().unwrap_or(Diagnosis { error, cause: None });
    Ok(with_room(function, run, |&error| Some(error)).map_err(explain)?)
}

/// Tells whether `function` can be allocated, and why not.
pub fn validate(function: &impl Function, machine: &Machine<'_>) -> Result<(), Diagnosis> {
    let run = |scratch: &mut [u64]| function::validate(function, machine, scratch);
    with_room(function, run, |diagnosis| Some(diagnosis.error))
}

/// Checks `assignment`, and returns the words of scratch space that this needed.
pub fn check(
    function: &impl Function,
    machine: &Machine<'_>,
    assignment: &impl Assignment,
) -> Result<usize, Violation> {
    let run = |scratch: &mut [u64]| {
        function::check(function, machine, assignment, scratch).map(|it| it.scratch_used())
    };
    with_room(function, run, |violation| violation.error())
}

/// Checks `assignment`, and returns [where the values are](function::Checked::live_ins).
pub fn live_ins(
    function: &impl Function,
    machine: &Machine<'_>,
    assignment: &impl Assignment,
) -> Result<Vec<(Block, Value, Option<Location>)>, Violation> {
    let run = |scratch: &mut [u64]| {
        function::check(function, machine, assignment, scratch).map(|it| it.live_ins().collect())
    };
    with_room(function, run, |violation| violation.error())
}

/// What `assignment` adds to `function`.
pub fn cost(function: &impl Function, assignment: &impl Assignment) -> Result<Cost, Error> {
    with_room(
        function,
        |scratch| function::cost(function, assignment, scratch),
        |&error| Some(error),
    )
}
