//! The right panel: finding variables, and reading and editing the selected one.

use eframe::egui::{
    Align, Button, Key, Label, Layout, Modifiers, Response, RichText, ScrollArea, TextEdit, Ui,
};
use regtint::Vertex;
use regtint_formats::text::{count, printable};

use super::Port;
use super::style::{heading, swatch};
use crate::state::{Command, Edit, Selection};

/// What is typed into the fields but not yet sent.
#[derive(Default)]
pub(crate) struct Inspector {
    new_variable: String,
    new_neighbor: String,
}

impl Inspector {
    pub(crate) fn show(&mut self, ui: &mut Ui, port: &mut Port<'_>) {
        let (state, instance) = (port.state, &port.state.document.instance);
        let matches = state.exploration.matches(instance);
        ui.add_space(10.0);
        search(ui, port, &matches);
        if let Some(name) =
            entry(ui, &mut self.new_variable, "New variable", "Add", |name| !name.is_empty())
        {
            port.send(Command::Edit(Edit::AddVariable(name)));
        }

        if let Some(vertex) = state.exploration.variable() {
            return self.details(ui, port, vertex);
        }
        let (title, listed) = match (state.exploration.selection, state.coloring()) {
            (Some(Selection::Location(at)), Some(coloring)) => (
                "Sharing it",
                instance.graph.vertices().filter(|&v| coloring.location(v) == at).collect(),
            ),
            (Some(Selection::Clique), Some(coloring)) => ("The clique", coloring.clique.clone()),
            _ if !state.exploration.search.trim().is_empty() => ("Matches", matches),
            _ => ("Variables", instance.graph.vertices().collect()),
        };
        heading(ui, &format!("{title} ({})", listed.len()));
        list(ui, port, &listed, None);
    }

    fn details(&mut self, ui: &mut Ui, port: &mut Port<'_>, vertex: Vertex) {
        let (state, instance) = (port.state, &port.state.document.instance);
        let neighbors: Vec<_> = instance.graph.neighbors(vertex).into_iter().flatten().collect();
        heading(ui, "Selected");
        ui.add(
            Label::new(RichText::new(printable(&instance.names[vertex])).monospace().size(20.0))
                .truncate(),
        );
        ui.horizontal(|ui| {
            location(ui, port, vertex);
            ui.label(format!("degree {}", neighbors.len()));
            port.on_click(&ui.button("Remove"), Command::Edit(Edit::RemoveVariable(vertex)));
        });
        let mut alone = state.exploration.neighborhood_only;
        if ui.checkbox(&mut alone, "Only its neighbourhood").changed() {
            port.explore(|exploration| exploration.neighborhood_only = alone);
        }

        heading(ui, &count(neighbors.len(), "neighbour"));
        let other = |name: &str| instance.names.vertex(name);
        let typed = entry(ui, &mut self.new_neighbor, "Interferes with", "Join", |name| {
            other(name).is_some()
        });
        if let Some(other) = typed.as_deref().and_then(other) {
            port.send(Command::Edit(Edit::Connect(vertex, other)));
        }
        list(ui, port, &neighbors, Some(vertex));
    }
}

fn search(ui: &mut Ui, port: &mut Port<'_>, matches: &[Vertex]) {
    let mut text = port.state.exploration.search.clone();
    let field = field(ui, &mut text, "Search");
    if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F)) {
        field.request_focus();
    }
    if field.changed() {
        port.explore(|exploration| (exploration.search, exploration.selection) = (text, None));
    } else if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        port.commands.extend(matches.first().copied().map(Command::Reveal));
    }
}

/// A text field whose hint is also its name for screen readers.
fn field(ui: &mut Ui, text: &mut String, hint: &str) -> Response {
    let field = ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(hint));
    field
}

/// A field with a button. Gives the text once it is `valid` and the user confirms it.
fn entry(
    ui: &mut Ui,
    text: &mut String,
    hint: &str,
    verb: &str,
    valid: impl Fn(&str) -> bool,
) -> Option<String> {
    let confirmed = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let clicked = ui.add_enabled(valid(text.trim()), Button::new(verb)).clicked();
            let field = field(ui, text, hint);
            clicked || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)))
        })
    });
    (confirmed.inner.inner && valid(text.trim())).then(|| std::mem::take(text).trim().to_owned())
}

fn location(ui: &mut Ui, port: &mut Port<'_>, vertex: Vertex) {
    let state = port.state;
    if let Some(at) = state.coloring().map(|coloring| coloring.location(vertex)) {
        let response = ui.add(swatch(&state.document.instance, at, &state.theme));
        port.on_click(&response, Command::Select(Some(Selection::Location(at))));
    }
}

/// A row per vertex. If they are the neighbours of `centre`, each can be cut loose from it.
fn list(ui: &mut Ui, port: &mut Port<'_>, vertices: &[Vertex], centre: Option<Vertex>) {
    const ROW: f32 = 22.0;
    let names = &port.state.document.instance.names;
    ScrollArea::vertical().id_salt(centre).auto_shrink(false).show_rows(
        ui,
        ROW,
        vertices.len(),
        |ui, rows| {
            for &vertex in &vertices[rows] {
                ui.horizontal(|ui| {
                    ui.set_height(ROW);
                    location(ui, port, vertex);
                    if let Some(centre) = centre {
                        let cut = ui
                            .add(Button::new("×").frame(false))
                            .on_hover_text("Remove this interference");
                        port.on_click(&cut, Command::Edit(Edit::Disconnect(centre, vertex)));
                    }
                    let name = RichText::new(printable(&names[vertex])).monospace();
                    port.on_click(
                        &ui.add(Button::new(name).frame(false).truncate()),
                        Command::Reveal(vertex),
                    );
                });
            }
        },
    );
}
