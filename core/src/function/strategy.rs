//! Choosing a strategy at run time, and sizing the scratch buffer.

use core::fmt;
use core::str::FromStr;

use super::{Allocation, Error, Function, Machine, coloring, greedy, linear_scan, pipeline};
pub use crate::color::UnknownStrategy;

/// An estimate of the scratch buffer that `greedy` and `linear-scan` need for a function with so
/// many blocks, instructions and values, in words.
///
/// The true need depends on what is live where. [`Allocation::scratch_used`] reports it, and
/// [`Error::ScratchTooSmall`] says when the estimate fell short.
pub const fn scratch_estimate(blocks: usize, insts: usize, values: usize) -> usize {
    128 + 28 * blocks + 12 * insts + values
}

/// A way to allocate a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Strategy {
    /// See [`greedy()`].
    #[default]
    Greedy,
    /// See [`linear_scan()`].
    LinearScan,
    /// See [`coloring()`].
    Coloring,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: [Self; 3] = [Self::Greedy, Self::LinearScan, Self::Coloring];

    /// The name that it prints as and parses from.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Greedy => "greedy",
            Self::LinearScan => "linear-scan",
            Self::Coloring => "coloring",
        }
    }

    /// Allocates with this strategy. Calling this links all of them.
    pub fn allocate<'s>(
        self,
        function: &impl Function,
        machine: &Machine<'_>,
        scratch: &'s mut [u64],
    ) -> Result<Allocation<'s>, Error> {
        let run = match self {
            Self::Greedy => greedy::run,
            Self::LinearScan => linear_scan::run,
            Self::Coloring => coloring::run,
        };
        pipeline::allocate(function, machine, scratch, run, self != Self::LinearScan)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Strategy {
    type Err = UnknownStrategy;

    fn from_str(name: &str) -> Result<Self, UnknownStrategy> {
        Self::ALL.into_iter().find(|strategy| strategy.name() == name).ok_or(UnknownStrategy)
    }
}
