//! The viewer: its state alone, the whole application without a display, and the real window.

mod application;
mod desk;
mod state;
mod window;
