//! Pictures of graphs and their allocations, shared by the command and the viewer.

pub mod dot;
pub mod palette;
