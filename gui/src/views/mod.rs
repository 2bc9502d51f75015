//! The parts of the window. A view reads the state, and changes it only by sending commands.

pub(crate) mod allocation;
pub(crate) mod function;
pub(crate) mod menu;
pub(crate) mod messages;
pub(crate) mod style;
pub(crate) mod toolbar;

mod canvas;
mod inspector;
mod paint;
mod panes;

use canvas::Canvas;
use eframe::egui::Response;
pub(crate) use inspector::Inspector;
pub(crate) use panes::Panes;

use crate::state::{Command, Exploration, State};

/// What a view reads, and where it puts what the user asks for.
pub(crate) struct Port<'a> {
    pub(crate) state: &'a State,
    pub(crate) commands: Vec<Command>,
}

impl Port<'_> {
    fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    fn on_click(&mut self, response: &Response, command: Command) {
        if response.clicked() {
            self.send(command);
        }
    }

    fn explore(&mut self, change: impl FnOnce(&mut Exploration)) {
        let mut exploration = self.state.exploration.clone();
        change(&mut exploration);
        self.send(Command::Explore(exploration));
    }
}
