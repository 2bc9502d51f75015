//! Files in, files out: the formats that regtint reads and writes, with names for variables and
//! errors that give their file and line.

pub mod allocation;
pub mod function;
pub mod graph;
pub mod ranges;
pub mod tables;
pub mod text;

mod annotations;
mod coloring;
mod instance;
mod names;
mod sheet;
mod sketch;
mod source;

pub use annotations::Annotations;
pub use coloring::Coloring;
pub use instance::{HostGraph, Instance};
pub use names::{MAX_NAME_LEN, NameError, Names};
pub use sketch::Sketch;
pub use source::{Diagnostic, Severity, Source};
