//! The text format for a function and its machine, and the listing of an allocation.

mod labels;
mod parse;
mod placement;
mod print;
mod routine;
mod tokens;

pub use labels::Labels;
pub use parse::read;
pub use placement::Placement;
pub use print::Listing;
pub use routine::{BasicBlock, Instruction, Routine, Target};

/// A function with its machine and its names. It prints as the text that [`read`] reads.
#[derive(Clone, Debug, Default)]
pub struct FunctionFile {
    /// The machine.
    pub target: Target,
    /// The function.
    pub routine: Routine,
    /// What its parts are called, and where they stand in the file.
    pub labels: Labels,
}
