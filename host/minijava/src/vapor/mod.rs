//! The one syntax tree of Vapor and Vapor-M, with its parser, printer and interpreter.
//!
//! A function is kept as basic blocks in the order of its text. In Vapor-M the number of a variable
//! is that of its MIPS register.

pub(crate) mod flow;
mod interpret;
mod parse;
mod print;
mod tree;

pub use interpret::Fault;
pub(crate) use interpret::interpret;
pub(crate) use parse::parse;
pub(crate) use print::Names;
use regtint_machine::{Register, Registers};
pub use tree::Program;

pub(crate) use tree::*;

/// `$a0-$a3`
pub(crate) const ARGUMENTS: Registers = Registers(0xf0);
/// `$s0-$s7`
pub(crate) const CALLEE_SAVED: Registers = Registers(0xff_0000);
/// `$v0`, `$v1`, the arguments, and `$t0-$t8`.
pub(crate) const CALLER_SAVED: Registers = Registers(0x100_fffc);

impl From<Register> for Var {
    fn from(register: Register) -> Self {
        Self(register.number().into())
    }
}

impl Var {
    /// What it is in Vapor-M.
    pub(crate) fn register(self) -> Register {
        Register::new(self.0 as u8)
    }
}
