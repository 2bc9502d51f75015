//! Graph colouring: a register for each vertex, such that no neighbours share one.
//!
//! State a [`Problem`], and pass it with a scratch buffer to a strategy:
//!
//! | strategy | picks next | use it for |
//! |---|---|---|
//! | [`best()`] | whatever a bounded search finds | the fewest registers and the cheapest spills |
//! | [`welsh_powell()`] | the largest degree | the least time and flash |
//! | [`dsatur()`] | the most constrained vertex | fewer registers on hard graphs |
//! | [`chaitin()`] | the reverse of simplification | good spills and coalescing without a search |
//!
//! The [`Allocation`] borrows from the buffer, whose old contents never matter. A strategy that is
//! never called is not linked. [`Strategy`] chooses one at run time and says how much scratch
//! space each needs, [`verify()`] checks any allocation, and [`find_clique`] explains a failure.

mod allocation;
mod best;
mod chaitin;
mod clique;
mod constraints;
mod error;
mod greedy;
mod palette;
mod peel;
mod problem;
mod strategy;
mod verify;

pub use allocation::Allocation;
pub use best::best;
pub use chaitin::chaitin;
pub use clique::find_clique;
pub use constraints::{Constraints, Move, SpillCost};
pub use error::Error;
pub use greedy::dsatur::dsatur;
pub use greedy::welsh_powell::welsh_powell;
pub use problem::{Effort, Observer, Problem};
pub use strategy::{Strategy, UnknownStrategy, scratch_len};
pub use verify::{Violation, verify};
