//! Choosing a strategy at run time, and sizing its scratch buffer.

use core::fmt;
use core::str::FromStr;

use super::{Allocation, Error, Problem, best, chaitin, dsatur, greedy, welsh_powell};
use crate::graph::MAX_VERTICES;
use crate::scratch::larger;

/// The length of a scratch buffer that suffices for every strategy, on any graph whose vertices
/// are numbered below `vertices`, with up to `registers` registers.
pub const fn scratch_len(vertices: usize, registers: usize) -> usize {
    let (mut longest, mut rest) = (0, Strategy::ALL.as_slice());
    while let [strategy, others @ ..] = rest {
        longest = larger(longest, strategy.scratch_len(vertices, registers));
        rest = others;
    }
    longest
}

/// A way to colour a graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Strategy {
    /// See [`best()`].
    #[default]
    Best,
    /// See [`welsh_powell()`].
    WelshPowell,
    /// See [`dsatur()`].
    Dsatur,
    /// See [`chaitin()`].
    Chaitin,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: [Self; 4] = [Self::Best, Self::WelshPowell, Self::Dsatur, Self::Chaitin];

    /// The name that it prints as and parses from.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Chaitin => "chaitin",
            Self::WelshPowell => "welsh-powell",
            Self::Dsatur => "dsatur",
        }
    }

    /// The length of a scratch buffer that suffices for this strategy, on any graph whose vertices
    /// are numbered below `vertices`, with up to `registers` registers.
    pub const fn scratch_len(self, vertices: usize, registers: usize) -> usize {
        let vertices = if vertices < MAX_VERTICES { vertices } else { MAX_VERTICES };
        let registers = if registers < MAX_VERTICES { registers } else { MAX_VERTICES };
        match self {
            Self::Best => best::room(vertices, registers),
            Self::WelshPowell => greedy::welsh_powell::room(vertices, registers),
            Self::Dsatur => greedy::dsatur::room(vertices, registers),
            Self::Chaitin => chaitin::room(vertices, registers),
        }
    }

    /// Colours with this strategy. Calling this links all of them.
    pub fn color<'a>(
        self,
        problem: &Problem<'a>,
        scratch: &'a mut [u64],
    ) -> Result<Allocation<'a>, Error> {
        match self {
            Self::Best => best(problem, scratch),
            Self::Chaitin => chaitin(problem, scratch),
            Self::WelshPowell => welsh_powell(problem, scratch),
            Self::Dsatur => dsatur(problem, scratch),
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The name is not that of a [`Strategy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[error("unknown strategy")]
pub struct UnknownStrategy;

impl FromStr for Strategy {
    type Err = UnknownStrategy;

    fn from_str(name: &str) -> Result<Self, UnknownStrategy> {
        Self::ALL.into_iter().find(|strategy| strategy.name() == name).ok_or(UnknownStrategy)
    }
}
