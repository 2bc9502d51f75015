//! The regtint viewer: see an allocation, and why it came out that way.
//!
//! [`state`] holds everything that can be decided without a window. The views draw it and answer
//! with [commands](state::Command), which change it. [`platform`] has all threads and file access.

pub mod platform;
pub mod state;

mod samples;
mod viewer;
mod views;

pub use viewer::Viewer;
