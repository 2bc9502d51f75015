//! Pictures of graphs and their allocations, shared by the command and the viewer.
//!
//! A [`layout`] places the vertices, a [`scene`] turns them into plain shapes, and the shapes go
//! to [`svg`] or to a screen. [`dot`] leaves all that to Graphviz.

pub mod diagram;
pub mod dot;
pub mod function;
pub mod layout;
pub mod palette;
pub mod scene;
pub mod svg;
