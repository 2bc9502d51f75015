//! The menus, and the shortcuts that they list.

use eframe::egui::{self, Button, Key, KeyboardShortcut, MenuBar, Modifiers, Ui};
use regtint_driver::Format;

use super::Port;
use crate::samples::SAMPLES;
use crate::state::{Arrangement, Command, Edit, Export, Origin, State, View};

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);
const PLAIN: Modifiers = Modifiers::NONE;

struct Item {
    label: &'static str,
    shortcut: Option<KeyboardShortcut>,
    /// `None` while the item is disabled.
    command: Option<Command>,
}

fn item(label: &'static str, command: impl Into<Option<Command>>) -> Item {
    Item { label, shortcut: None, command: command.into() }
}

impl Item {
    fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }
}

fn file(state: &State) -> Vec<Item> {
    let allocation = |format| state.coloring().map(|_| Command::Export(Export::Allocation(format)));
    let for_graphs = |command: Option<Command>| command.filter(|_| state.function.is_none());
    vec![
        item("New", Command::Open(Origin::New)).key(CTRL, Key::N),
        item("Open…", Command::Browse).key(CTRL, Key::O),
        item("Save", for_graphs(Some(Command::Save))).key(CTRL, Key::S),
        item("Save as CSV…", for_graphs(Some(Command::SaveAs))).key(CTRL_SHIFT, Key::S),
        item("Export allocation as CSV…", for_graphs(allocation(Format::Csv))),
        item("Export allocation as JSON…", for_graphs(allocation(Format::Json))),
        item("Export allocation as DOT…", allocation(Format::Dot)),
        item(
            "Export function for IGV…",
            state.function.as_ref().map(|_| Command::Export(Export::Igv)),
        ),
        item("Export picture as SVG…", Command::Export(Export::Svg)),
        item("Export picture as PNG…", Command::Export(Export::Png)).key(CTRL, Key::E),
        item("Quit", Command::Close).key(CTRL, Key::Q),
    ]
}

fn edit(state: &State) -> Vec<Item> {
    let remove =
        state.exploration.variable().map(|vertex| Command::Edit(Edit::RemoveVariable(vertex)));
    vec![
        item("Undo", state.document.can_undo().then_some(Command::Undo)).key(CTRL, Key::Z),
        item("Redo", state.document.can_redo().then_some(Command::Redo)).key(CTRL_SHIFT, Key::Z),
        item("Remove variable", remove).key(PLAIN, Key::Delete),
    ]
}

fn view() -> Vec<Item> {
    vec![
        item("Force-directed layout", Command::Arrange(Arrangement::Force)).key(PLAIN, Key::Num1),
        item("Circular layout", Command::Arrange(Arrangement::Circle)).key(PLAIN, Key::Num2),
        item("Matrix in file order", Command::Show(View::Matrix { grouped: false }))
            .key(PLAIN, Key::Num3),
        item("Matrix by register", Command::Show(View::Matrix { grouped: true }))
            .key(PLAIN, Key::Num4),
        item("Fit to window", Command::Fit).key(PLAIN, Key::F),
    ]
}

/// Shortcuts that people also expect, but no menu lists.
fn unlisted() -> Vec<Item> {
    vec![
        item("", Command::Redo).key(CTRL, Key::Y),
        item("", Command::Close).key(CTRL, Key::W),
        item("", Command::Explore(Default::default())).key(PLAIN, Key::Escape),
    ]
}

pub(crate) fn shortcuts(ui: &Ui, port: &mut Port<'_>) {
    if port.state.question().is_some() {
        return;
    }
    let mut items = file(port.state);
    // A field that is being typed in has its own Undo and Delete.
    if !ui.ctx().text_edit_focused() && !ui.ctx().any_popup_open() {
        items.extend([edit(port.state), view(), unlisted()].into_iter().flatten());
    }
    // A shortcut also matches with Shift held, so those that need Shift go first.
    items.sort_by_key(|item| !item.shortcut.is_some_and(|shortcut| shortcut.modifiers.shift));
    for Item { shortcut, command, .. } in items {
        if shortcut.is_some_and(|shortcut| ui.input_mut(|input| input.consume_shortcut(&shortcut)))
        {
            port.commands.extend(command);
        }
    }
}

pub(crate) fn bar(ui: &mut Ui, port: &mut Port<'_>) {
    MenuBar::new().ui(ui, |ui| {
        let samples = SAMPLES.iter().map(|s| item(s.title, Command::Open(Origin::Sample(s))));
        ui.menu_button("File", |ui| list(ui, port, file(port.state)));
        ui.menu_button("Edit", |ui| list(ui, port, edit(port.state)));
        ui.menu_button("View", |ui| list(ui, port, view()));
        ui.menu_button("Samples", |ui| list(ui, port, samples.collect()));
        ui.menu_button("Help", help);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let (label, other) = match ui.ctx().theme() {
                egui::Theme::Dark => ("Light theme", egui::Theme::Light),
                egui::Theme::Light => ("Dark theme", egui::Theme::Dark),
            };
            if ui.button(label).clicked() {
                ui.ctx().set_theme(other);
            }
        });
    });
}

fn list(ui: &mut Ui, port: &mut Port<'_>, items: Vec<Item>) {
    for Item { label, shortcut, command } in items {
        let keys = shortcut.map_or_default(|shortcut| ui.ctx().format_shortcut(&shortcut));
        if ui.add_enabled(command.is_some(), Button::new(label).shortcut_text(keys)).clicked() {
            port.commands.extend(command);
        }
    }
}

fn help(ui: &mut Ui) {
    egui::Grid::new("help").show(ui, |ui| {
        for (gesture, effect) in [
            ("Click", "select a variable"),
            ("Shift+click", "add or remove an interference with the selected one"),
            ("Drag", "move a variable, or the drawing"),
            ("Scroll, + and -", "zoom"),
            ("Double-click", "fit the drawing to the window"),
            ("Left and Right", "step through the colouring"),
            ("Ctrl+F", "search by name"),
            ("Escape", "show everything again"),
        ] {
            ui.strong(gesture);
            ui.label(effect);
            ui.end_row();
        }
    });
}
