//! What the command and the viewer both do: open a file, size the buffers, allocate, verify, and
//! write the result.

pub mod files;
pub mod function;
pub mod ranges;

mod allocate;
mod export;
mod settings;
mod verify;

pub use allocate::{Failure, allocate};
pub use export::{Format, export};
pub use settings::{EFFORTS, Settings};
pub use verify::{Verified, verify};
