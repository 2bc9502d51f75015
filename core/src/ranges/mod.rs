//! Allocation from live ranges: the lines on which each variable is live.
//!
//! A line has two [points](Point): where it reads, then where it writes. A [`Mark`] says which of
//! them a range covers. Ranges of one variable that share a line form a web, and webs interfere
//! when they share a point.
//!
//! ```
//! use regtint::ranges::{self, Algorithm, Mark, Range, Variable, Webs};
//!
//! // a = …; b = f(a); use(b)
//! let a = [Mark::def(1), Mark::last_use(2)];
//! let b = [Mark::def(2), Mark::last_use(3)];
//! let ranges = [
//!     Range { variable: Variable::new(0), marks: &a },
//!     Range { variable: Variable::new(1), marks: &b },
//! ];
//!
//! let mut storage = [0; Webs::storage_len(2, 4)];
//! let webs = Webs::merge(&ranges, &mut storage)?;
//! let mut scratch = [0; 256];
//! let allocation = ranges::allocate(&webs, 4, Algorithm::Basic, &mut scratch)?;
//! assert_eq!(allocation.registers_used(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allocate;
mod coloring;
mod linear_scan;
mod mark;
mod split;
mod sweep;
mod verify;
mod webs;

pub use allocate::{Algorithm, Allocation, allocate};
pub use mark::{Mark, Point};
pub use sweep::Sweep;
pub use verify::{Part, Violation, verify, verify_scratch_len};
pub use webs::{Range, Webs};

pub use crate::index::{Variable, Web};
use crate::scratch::Arena;

/// Why there are no webs or no allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// The range at this index has no marks.
    #[error("range {0} is live nowhere")]
    EmptyRange(usize),
    /// The ranges have more marks than an index can count.
    #[error("the ranges have more than {} marks", Webs::MAX_MARKS)]
    TooManyMarks,
    /// There are more webs than a graph can hold. Linear scan needs none.
    #[error("{0} webs are too many for a graph")]
    TooManyWebs(usize),
    /// The algorithm found no allocation within its limit. One may still exist.
    #[error("no allocation was found with these registers")]
    NotFound,
    /// It is proven that no allocation within the algorithm's limit exists.
    #[error("no allocation exists with these registers")]
    Impossible,
    /// The buffer is too small.
    #[error("the buffer is too small: it needs at least {needed} words")]
    ScratchTooSmall {
        /// A length that gets further. A later stage may ask for more.
        needed: usize,
    },
}

/// Checks that `arena` has so much `room` free.
fn reserve(arena: &Arena<'_>, room: usize) -> Result<(), Error> {
    if room <= arena.len() {
        Ok(())
    } else {
        Err(Error::ScratchTooSmall { needed: room - arena.len() })
    }
}

/// Runs `task` in `buffer`. Inside, a shortage is counted in the words that are missing.
fn within<'a, T>(
    buffer: &'a mut [u64],
    task: impl FnOnce(&mut Arena<'a>) -> Result<T, Error>,
) -> Result<T, Error> {
    let len = buffer.len();
    task(&mut Arena::new(buffer)).map_err(|error| match error {
        Error::ScratchTooSmall { needed } => Error::ScratchTooSmall { needed: len + needed },
        other => other,
    })
}
