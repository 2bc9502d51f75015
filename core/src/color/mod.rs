//! Graph colouring: a register for each vertex, such that no neighbours share one.
//!
//! State a [`Problem`], and pass it with a scratch buffer to a strategy:
//!
//! | strategy | picks next | use it for |
//! |---|---|---|
//! | [`welsh_powell()`] | the largest degree | the least time and flash |
//! | [`dsatur()`] | the most constrained vertex | fewer registers on hard graphs |
//!
//! The [`Allocation`] borrows from the buffer, whose old contents never matter. A strategy that is
//! never called is not linked. [`Strategy`] chooses one at run time and says how much scratch
//! space each needs, [`verify()`] checks any allocation, and [`find_clique`] explains a failure.

mod allocation;
mod clique;
mod draft;
mod dsatur;
mod error;
mod first_fit;
mod problem;
mod strategy;
mod verify;
mod welsh_powell;

pub use allocation::Allocation;
pub use clique::find_clique;
pub use dsatur::dsatur;
pub use error::Error;
pub use problem::Problem;
pub use strategy::{Strategy, UnknownStrategy, scratch_len};
pub use verify::{Violation, verify};
pub use welsh_powell::welsh_powell;
