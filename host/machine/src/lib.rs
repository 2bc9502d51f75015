//! A subset of MIPS32: its instructions, their text, and their meaning.
//!
//! It has no delay slots, as SPIM and MARS have none by default.

mod instruction;
mod meaning;
mod parse;
mod print;
mod program;
mod register;
mod simulate;

pub use instruction::{Alu, Condition, Instruction, Label};
pub use meaning::{Processor, execute};
pub use parse::{SyntaxError, parse};
pub use program::{Datum, Line, Program};
pub use register::{Register, Registers};
pub use simulate::{Counts, Fault, HEAP_WORDS, service, simulate};
