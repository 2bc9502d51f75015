//! A JIT from a small bytecode to Thumb-2, with no heap.
//!
//! [`compile`] has three steps. [`Ir::translate`] turns the operand stack into variables, regtint
//! gives those their registers, and [`emit`] writes the code. [`interpret`] says what it must do.

#![no_std]
#![warn(missing_docs)]

pub mod bytecode;
pub mod samples;
pub mod thumb;

mod emit;
mod interpret;
mod ir;
mod translate;

use bytecode::Program;
pub use emit::{Code, emit};
pub use interpret::interpret;
pub use ir::Ir;
use regtint::function::{self, Allocation, Class, Machine, RegSet, Strategy};

/// The arguments of a program, and of the host's function.
pub const ARGUMENTS: usize = 6;

/// The function that [`bytecode::Op::Call`] calls.
pub type Host = extern "C" fn(i32, i32, i32, i32, i32, i32) -> i32;

/// A program has used an index outside its array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfBounds;

/// Why there is no code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The bytecode is wrong at this offset, for this reason.
    #[error("the bytecode is malformed at offset {0}: {1}")]
    Malformed(usize, &'static str),
    /// The program exceeds a limit of the JIT, or its code the buffer.
    #[error("the program is too large")]
    TooLarge,
    /// The allocator refused, as it does if its buffer is too small.
    #[error(transparent)]
    Allocation(#[from] function::Error),
}

/// What generated code reaches besides its arguments. The addresses become part of it.
#[derive(Clone, Copy, Debug)]
pub struct Environment {
    /// The array for loads and stores.
    pub array: *mut [i32],
    /// The function for calls.
    pub host: Host,
}

/// How to compile.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How to allocate.
    pub strategy: Strategy,
    /// How many registers to use, from 4 to 12.
    pub registers: u8,
    /// Words to leave free in the frame. That puts the slots out of the reach of short encodings.
    pub padding: u16,
}

impl Default for Options {
    fn default() -> Self {
        Self { strategy: Strategy::Greedy, registers: 12, padding: 0 }
    }
}

/// By the AAPCS, calls destroy these, and preserve `r4` to `r11`.
const CALLER_SAVED: RegSet = RegSet::range(Class::Int, 0..4);
const CALLEE_SAVED: RegSet = RegSet::range(Class::Int, 4..12);

/// Gives `job` the machine with so many registers. The lowest come first, which suits the 16-bit
/// encodings. `r12` is left to the assembler.
pub fn with_machine<T>(registers: u8, job: impl FnOnce(&Machine<'_>) -> T) -> T {
    let order = [RegSet::range(Class::Int, 0..registers.clamp(4, 12))];
    job(&Machine::new(&order).with_callee_saved(CALLEE_SAVED))
}

/// Compiles `program` into `buffer`. The allocation is returned only to be looked at.
pub fn compile<'c, 's>(
    program: &Program<'_>,
    environment: Environment,
    options: Options,
    ir: &mut Ir,
    scratch: &'s mut [u64],
    buffer: &'c mut [u16],
) -> Result<(Code<'c>, Allocation<'s>), Error> {
    // The steps are not inlined, so that their stack frames do not add up.
    ir.translate(program, environment)?;
    let allocation =
        with_machine(options.registers, |machine| options.strategy.allocate(ir, machine, scratch))?;
    let code = emit(ir, &allocation, allocation.written(), environment, options.padding, buffer)?;
    Ok((code, allocation))
}
