//! What the command and the viewer both do: open a file, size the buffers, allocate, verify, and
//! write the result.

pub mod files;

mod allocate;
mod export;
mod verify;

pub use allocate::{Failure, Settings, allocate};
pub use export::{Format, export};
pub use verify::{Verified, verify};
