//! The right panel: finding variables, and reading and editing the selected one.

use eframe::egui::{
    Align, Button, Key, Label, Layout, Modifiers, Response, RichText, ScrollArea, TextEdit, Ui,
};
use regtint::Vertex;
use regtint_formats::tables::{describe_cost, parse_cost, parse_register};
use regtint_formats::text::{count, printable};

use super::Port;
use super::style::{heading, swatch};
use crate::state::{Command, Edit, Selection};

/// What is typed into the fields but not yet sent.
#[derive(Default)]
pub(crate) struct Inspector {
    new_variable: String,
    new_neighbor: String,
    pin: String,
    cost: String,
}

impl Inspector {
    pub(crate) fn show(&mut self, ui: &mut Ui, port: &mut Port<'_>) {
        let (state, instance) = (port.state, &port.state.document.instance);
        let matches = state.exploration.matches(instance);
        ui.add_space(10.0);
        search(ui, port, &matches);
        if state.function.is_none()
            && let Some(name) = entry(ui, &mut self.new_variable, "New variable", "Add", |name| {
                (!name.is_empty()).then(|| name.to_owned())
            })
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
            if state.function.is_none() {
                port.on_click(&ui.button("Remove"), Command::Edit(Edit::RemoveVariable(vertex)));
            }
        });
        let mut alone = state.exploration.neighborhood_only;
        if ui.checkbox(&mut alone, "Only its neighbourhood").changed() {
            port.explore(|exploration| exploration.neighborhood_only = alone);
        }

        if state.function.is_some() {
            heading(ui, &count(neighbors.len(), "neighbour"));
            return list(ui, port, &neighbors, None);
        }
        self.constraints(ui, port, vertex);

        heading(ui, &count(neighbors.len(), "neighbour"));
        if let Some(other) = entry(ui, &mut self.new_neighbor, "Interferes with", "Join", |name| {
            instance.names.vertex(name)
        }) {
            port.send(Command::Edit(Edit::Connect(vertex, other)));
        }
        list(ui, port, &neighbors, Some(vertex));
    }

    fn constraints(&mut self, ui: &mut Ui, port: &mut Port<'_>, vertex: Vertex) {
        let instance = &port.state.document.instance;
        if let Some(&pin) = instance.annotations.pins.get(&vertex) {
            ui.horizontal(|ui| {
                ui.label(format!("Pinned to r{}", instance.number(pin)));
                port.on_click(&ui.button("Unpin"), Command::Edit(Edit::Pin(vertex, None)));
            });
            return;
        }
        let offered = port.state.settings.registers_for(instance).unwrap_or(u16::MAX);
        let register =
            |text: &str| parse_register(instance, text).ok().filter(|r| r.number() < offered);
        if let Some(register) = entry(ui, &mut self.pin, "Register", "Pin", register) {
            port.send(Command::Edit(Edit::Pin(vertex, Some(register))));
        }
        let cost = instance.annotations.costs.get(&vertex).copied().unwrap_or_default();
        let hint = format!("Spill cost: {}", describe_cost(cost));
        if let Some(cost) = entry(ui, &mut self.cost, &hint, "Set", |text| parse_cost(text).ok()) {
            port.send(Command::Edit(Edit::Cost(vertex, cost)));
        }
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

/// A field with a button. Gives what `parse` makes of the text once the user confirms it.
fn entry<T>(
    ui: &mut Ui,
    text: &mut String,
    hint: &str,
    verb: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    let confirmed = ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let clicked = ui.add_enabled(parse(text.trim()).is_some(), Button::new(verb)).clicked();
            let field = field(ui, text, hint);
            clicked || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)))
        })
    });
    let value = parse(text.trim()).filter(|_| confirmed.inner.inner)?;
    text.clear();
    Some(value)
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
