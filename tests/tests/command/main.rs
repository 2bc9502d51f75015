//! The `regtint` command, run as a user runs it.

mod alloc;
mod color;
mod compile;
mod constraints;
mod corpus;
#[cfg(target_os = "linux")]
mod files;
mod graph;
mod graphviz;
mod harness;
mod manual;
mod menu;
mod ranges;
mod superopt;
mod verify;
