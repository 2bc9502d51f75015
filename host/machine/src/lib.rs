//! A subset of MIPS32: its instructions, their text, their meaning, and the [`state`] they change.
//!
//! It has no delay slots, as SPIM and MARS have none by default.

mod domain;
mod instruction;
mod inverse;
mod meaning;
mod parse;
mod print;
mod program;
mod register;
mod simulate;
pub mod state;

pub use domain::{Domain, Numbers};
pub use instruction::{Alu, Condition, Instruction, Label};
pub use inverse::Side;
pub use meaning::{Processor, execute, service};
pub use parse::{SyntaxError, number, parse, parse_located};
pub use program::{Datum, Line, Program};
pub use register::{Register, Registers};
pub use simulate::{Counts, Fault, HEAP_WORDS, simulate};
