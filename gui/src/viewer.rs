//! The window: one frame after another.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{
    self, CentralPanel, Context, Frame, Panel, Pos2, ScrollArea, Ui, ViewportCommand,
};
use regtint::Vertex;

use crate::platform::Dialogs;
use crate::state::{Command, Origin, State, View};
use crate::views::{Inspector, Panes, Port, allocation, function, menu, messages, style, toolbar};

/// The viewer application.
pub struct Viewer {
    state: State,
    panes: Panes,
    inspector: Inspector,
    title: String,
}

impl Viewer {
    /// A viewer that starts to open `file`, or else a sample.
    pub fn new(context: &Context, file: Option<PathBuf>, dialogs: Box<dyn Dialogs>) -> Self {
        style::install(context);
        let context = context.clone();
        let state = State::new(file, dialogs, Arc::new(move || context.request_repaint()));
        Self {
            state,
            panes: Panes::default(),
            inspector: Inspector::default(),
            title: String::new(),
        }
    }

    /// Everything that it knows.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Where `vertex` is in the window, while the graph is drawn as discs and lines.
    pub fn position_of(&self, vertex: Vertex) -> Pos2 {
        self.panes.canvas(View::Network).transform() * self.state.document.layout[vertex]
    }

    /// Where the first node about `vertex` is in the window, while the sea of nodes is drawn.
    pub fn node_of(&self, vertex: Vertex) -> Option<Pos2> {
        Some(
            self.panes.canvas(View::Sea).transform()
                * self.state.function.as_ref()?.sea.place_of(vertex)?,
        )
    }

    /// Draws one frame, and carries out what the user did in it.
    pub fn show(&mut self, ui: &mut Ui) {
        self.state.poll();
        self.state.theme = style::theme(ui.ctx().theme());
        self.panes.take_requests(&mut self.state);

        let mut port = Port { state: &self.state, commands: Vec::new() };
        menu::shortcuts(ui, &mut port);
        Panel::top("menu").show(ui, |ui| menu::bar(ui, &mut port));
        Panel::bottom("status").show(ui, |ui| {
            messages::status(ui, &mut port, self.panes.canvas(View::Network).thinning());
        });
        let side = style::side_frame(ui);
        Panel::left("allocation").frame(side).exact_size(280.0).resizable(false).show(ui, |ui| {
            ScrollArea::vertical().show(ui, |ui| match &self.state.function {
                Some(open) => function::show(ui, &mut port, open),
                None => allocation::show(ui, &mut port),
            });
        });
        Panel::right("variables")
            .frame(side)
            .default_size(230.0)
            .show(ui, |ui| self.inspector.show(ui, &mut port));
        CentralPanel::no_frame()
            .frame(Frame::NONE.fill(style::color(port.state.theme.background)))
            .show(ui, |ui| {
                toolbar::show(ui, &mut port);
                messages::notices(ui, &mut port);
                self.panes.show(ui, &mut port);
            });
        messages::question(ui.ctx(), &mut port);

        let mut commands = port.commands;
        let dropped =
            ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        commands.extend(dropped.map(|path| Command::Open(Origin::File(path))));
        if !commands.is_empty() {
            ui.ctx().request_repaint();
        }
        // An edit renumbers the vertices that other commands name, so it comes last and alone.
        let edits = |c: &Command| matches!(c, Command::Edit(_) | Command::Undo | Command::Redo);
        let (edits, others): (Vec<_>, Vec<_>) = commands.into_iter().partition(edits);
        others
            .into_iter()
            .chain(edits.into_iter().take(1))
            .for_each(|command| self.state.apply(command));
        self.retitle(ui.ctx());
    }

    /// Holds a close back until the state agrees to it.
    fn guard_close(&mut self, context: &Context) {
        if context.input(|input| input.viewport().close_requested()) && !self.state.may_close {
            self.state.apply(Command::Close);
            if !self.state.may_close {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
                context.send_viewport_cmd(ViewportCommand::Minimized(false));
            }
        } else if self.state.may_close {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn retitle(&mut self, context: &Context) {
        let mark = if self.state.document.is_modified() { "*" } else { "" };
        let title = format!("{mark}{} - regtint", self.state.origin.name());
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Viewer {
    // Unlike `ui`, this also runs while the window is minimized, when it can still be closed.
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.state.poll();
        self.guard_close(context);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
