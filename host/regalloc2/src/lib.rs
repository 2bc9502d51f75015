//! Runs regtint on anything that implements [`regalloc2::Function`].
//!
//! ```
//! use regtint_regalloc2::{Allocator, Error};
//!
//! fn frame_size(
//!     allocator: &mut Allocator,
//!     function: &impl regalloc2::Function,
//!     env: &regalloc2::MachineEnv,
//! ) -> Result<usize, Error> {
//!     Ok(allocator.run(function, env)?.num_spillslots)
//! }
//!
//! let allocator = Allocator::new("linear-scan".parse().unwrap());
//! assert!(allocator.output().edits.is_empty());
//! ```
//!
//! | option | treatment |
//! |---|---|
//! | preferred and non-preferred registers | Handed out in that order. Which are callee-saved is inferred from the clobbers of calls. |
//! | `scratch_by_class` | Never written, since no move needs it. |
//! | `fixed_stack_slots` | Refused. |
//! | `spillslot_size` | Rounded up to a power of two, and at most 256. |
//! | `multi_spillslot_named_by_last_slot` | Honoured. |
//! | `is_block_cold` | A cold block weighs a sixteenth of what its loop depth gives. |
//! | `debug_value_labels` | Honoured. A function that has any is also checked, which takes longer. |
//! | `allow_multiple_vreg_defs` | Refused only if an instruction does define a value twice. |

mod debug;
mod input;
mod operand;
mod output;

pub use input::{Registers, Source};
pub use output::Imported;
use output::Naming;
use regalloc2::{MachineEnv, Output, SpillSlot};
pub use regtint::function::Strategy;
use regtint::function::{self, Function, Inst, Machine, Position, Violation, scratch_estimate};

/// Why there is no output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Core refused the function.
    #[error(transparent)]
    Allocation(#[from] function::Error),
    /// The machine has `fixed_stack_slots`.
    #[error("`fixed_stack_slots` are not supported")]
    FixedStackSlots,
    /// This instruction defines a value twice.
    #[error("{0} defines a value twice: `allow_multiple_vreg_defs` is not supported")]
    MultipleDefs(Inst),
    /// The check that finds the debug locations failed, which is a fault in regtint.
    #[error("the allocation is wrong: {0}")]
    Wrong(#[from] Violation),
}

/// A register allocator for regalloc2's clients. It keeps its memory from run to run.
#[derive(Clone, Debug, Default)]
pub struct Allocator {
    strategy: Strategy,
    scratch: Vec<u64>,
    scratch_used: usize,
    registers: Registers,
    conversions: input::Conversions,
    output: Output,
}

impl Allocator {
    /// An allocator that uses `strategy`.
    pub fn new(strategy: Strategy) -> Self {
        Self { strategy, ..Self::default() }
    }

    /// Allocates `function`.
    pub fn run(
        &mut self,
        function: &impl regalloc2::Function,
        env: &MachineEnv,
    ) -> Result<&Output, Error> {
        self.output.debug_locations.clear();
        match self.fill_output(function, env) {
            Ok(()) => Ok(&self.output),
            Err(error) => {
                self.output = Output::default();
                Err(name_option(error, function))
            }
        }
    }

    fn fill_output(
        &mut self,
        function: &impl regalloc2::Function,
        env: &MachineEnv,
    ) -> Result<(), Error> {
        if !env.fixed_stack_slots.is_empty() {
            return Err(Error::FixedStackSlots);
        } else if !self.registers.describe(env) {
            self.registers = Registers::new(env);
        }
        input::prefetch(function);
        output::lay_out(function, &mut self.output);
        let source = Source::new(function).remembering(self.conversions);
        let machine = source.machine(&self.registers);
        let estimate =
            scratch_estimate(function.num_blocks(), function.num_insts(), function.num_vregs());
        self.scratch_used = with_room(&mut self.scratch, estimate, |scratch| {
            let allocation = self.strategy.allocate(&source, &machine, scratch)?;
            if allocation.frame_size() as usize > SpillSlot::MAX {
                return Err(function::Error::TooLarge.into());
            }
            output::export(&allocation, Naming::new(function, &machine), &mut self.output);
            Ok(allocation.scratch_used())
        })?;
        self.conversions = source.conversions();
        if !function.debug_value_labels().is_empty() {
            add_debug_locations(&source, &machine, &mut self.scratch, &mut self.output)?;
        }
        Ok(())
    }

    /// The result of the last run. It is empty if that failed.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// The length of the shortest scratch buffer, in words, with which core gave that result.
    pub fn scratch_used(&self) -> usize {
        self.scratch_used
    }
}

/// Runs `job` in `scratch`, which first gets the `needed` length, and grows until that suffices.
#[inline]
fn with_room<T>(
    scratch: &mut Vec<u64>,
    mut needed: usize,
    mut job: impl FnMut(&mut [u64]) -> Result<T, Error>,
) -> Result<T, Error> {
    loop {
        if scratch.len() < needed {
            *scratch = vec![0; needed.max(2 * scratch.len())];
        }
        match job(scratch) {
            Err(Error::Allocation(function::Error::ScratchTooSmall { needed: more })) => {
                needed = more;
            }
            outcome => return outcome,
        }
    }
}

#[cold]
fn add_debug_locations<F: regalloc2::Function>(
    source: &Source<'_, F>,
    machine: &Machine<'_>,
    scratch: &mut Vec<u64>,
    output: &mut Output,
) -> Result<(), Error> {
    let assignment = Imported::new(source.function, machine, output);
    let locations = with_room(scratch, 0, |scratch| {
        let checked = function::check(source, machine, &assignment, scratch)
            .map_err(|violation| violation.error().map_or(violation.into(), Error::from))?;
        Ok(debug::locations(source, machine, &assignment, &checked))
    })?;
    output.debug_locations = locations;
    Ok(())
}

/// Blames `allow_multiple_vreg_defs` for an `error` that relying on it has caused.
#[cold]
fn name_option(error: Error, function: &impl regalloc2::Function) -> Error {
    let Error::Allocation(function::Error::Redefined(value, Position::Inst(inst))) = error else {
        return error;
    };
    let source = Source::new(function);
    let defs = source.operands(inst).filter(|it| it.role().is_def() && it.value() == Some(value));
    if function.allow_multiple_vreg_defs() && defs.count() > 1 {
        Error::MultipleDefs(inst)
    } else {
        error
    }
}
