//! The left panel: the settings, how good the result is, and how it came about.

use std::collections::BTreeMap;

use eframe::egui::{Button, DragValue, Grid, Key, RichText, Slider, Stroke, Ui};
use regtint::color::Strategy;
use regtint_driver::{EFFORTS, Failure, Settings};
use regtint_formats::Coloring;
use regtint_formats::text::{count, excerpt};

use super::Port;
use super::style::{color, heading, swatch};
use crate::state::{Command, Outcome, Selection};

pub(crate) fn show(ui: &mut Ui, port: &mut Port<'_>) {
    ui.add_space(8.0);
    // A fixed height keeps the controls below from jumping while K is dragged.
    ui.vertical(|ui| {
        ui.set_min_height(116.0);
        match port.state.outcome().map(|outcome| &outcome.result) {
            Some(Ok(coloring)) => success(ui, port, coloring),
            Some(Err(failure)) => refusal(ui, port, failure),
            None if port.state.is_idle() => {
                port.on_click(&ui.button("Allocate"), Command::Configure(port.state.settings));
            }
            None => {}
        }
    });
    settings(ui, port);
    comparison(ui, port);
    if let Some(coloring) = port.state.coloring().filter(|coloring| !coloring.order.is_empty()) {
        stepper(ui, port, coloring);
        legend(ui, port, coloring);
    }
}

fn success(ui: &mut Ui, port: &mut Port<'_>, coloring: &Coloring) {
    ui.label(RichText::new(count(coloring.registers_used, "register")).size(28.0).strong());
    let verdict = if coloring.optimal { "Optimal" } else { "Not proven optimal" };
    ui.label(match coloring.spills() {
        0 => format!("{verdict}. Lower bound: {}", coloring.lower_bound),
        spills => format!("{spills} spilled, at a cost of {}. {verdict}.", coloring.spill_cost),
    });
    let moves = port.state.document.instance.annotations.moves.len();
    if moves > 0 {
        ui.label(format!("{} of {} left", coloring.remaining_moves.len(), count(moves, "move")));
    }
    if coloring.clique.len() > 1 {
        let is_shown = port.state.exploration.selection == Some(Selection::Clique);
        let button = Button::new(format!("Show {} that all interfere", coloring.clique.len()))
            .selected(is_shown);
        port.on_click(&ui.add(button), Command::Select((!is_shown).then_some(Selection::Clique)));
    }
}

fn refusal(ui: &mut Ui, port: &Port<'_>, failure: &Failure) {
    let headline = if failure.is_proven() { "Impossible" } else { "Not found" };
    ui.label(RichText::new(headline).size(28.0).color(color(port.state.theme.accent)));
    ui.label(if failure.clique_is_proof {
        let (size, registers) = (failure.clique.len(), count(failure.registers, "register"));
        format!("The {size} marked variables all interfere, so {registers} cannot do.")
    } else {
        failure.explain(&port.state.document.instance)
    });
}

fn settings(ui: &mut Ui, port: &mut Port<'_>) {
    heading(ui, "Registers on offer");
    let mut settings = port.state.settings;
    let used = port.state.coloring().map_or(1, |coloring| coloring.registers_used.max(1));
    let instance = &port.state.document.instance;
    let offered = settings.registers_for(instance);
    let (mut limited, mut registers) = (offered.is_some(), offered.unwrap_or(used));
    ui.horizontal(|ui| {
        let label = ui.checkbox(&mut limited, "Limit K to").id;
        let before = registers;
        registers -= u16::from(ui.add_enabled(registers > 1, Button::new("−")).clicked());
        ui.add(DragValue::new(&mut registers).range(1..=u16::MAX - 1).speed(0.05))
            .labelled_by(label);
        registers += u16::from(ui.button("+").clicked());
        limited |= registers != before;
    });
    if limited.then_some(registers) != offered {
        // Without a limit of the user's, the file's own K applies.
        settings.registers = limited.then_some(registers);
    }
    ui.checkbox(&mut settings.spill, "Spill when they run out");
    if instance.annotations.lifetimes.is_some() {
        port.on_click(
            &ui.add_enabled(port.state.can_split(), Button::new("Split webs to fit")),
            Command::Split,
        );
    }
    ui.horizontal(|ui| {
        ui.label("Effort");
        for (name, effort) in EFFORTS {
            ui.selectable_value(&mut settings.effort, effort, name);
        }
    });
    if settings != port.state.settings {
        port.send(Command::Configure(settings));
    }
}

/// A row per strategy, which also chooses it.
fn comparison(ui: &mut Ui, port: &mut Port<'_>) {
    heading(ui, "Strategy");
    let state = port.state;
    Grid::new("strategies").num_columns(4).min_col_width(0.0).spacing([10.0, 6.0]).show(ui, |ui| {
        for title in ["", "used", "spills", "time"] {
            ui.weak(title);
        }
        ui.end_row();
        for strategy in Strategy::ALL {
            let choice = ui.radio(state.settings.strategy == strategy, strategy.name());
            port.on_click(&choice, Command::Configure(Settings { strategy, ..state.settings }));
            if let Some(Outcome { result, time }) = state.allocations.of(strategy) {
                ui.label(
                    result.as_ref().map_or("fails".to_owned(), |c| c.registers_used.to_string()),
                );
                ui.label(result.as_ref().map_or(String::new(), |c| c.spill_cost.to_string()))
                    .on_hover_text("The cost of the spills");
                ui.weak(format!("{time:.0?}"));
            }
            ui.end_row();
        }
    });
}

fn stepper(ui: &mut Ui, port: &mut Port<'_>, coloring: &Coloring) {
    heading(ui, "Order of colouring");
    let (exploration, last) = (&port.state.exploration, coloring.order.len());
    let mut step = exploration.step.unwrap_or(last);
    let pressed =
        |ui: &Ui, key| !ui.ctx().egui_wants_keyboard_input() && ui.input(|i| i.key_pressed(key));
    let mut moved = false;
    ui.horizontal(|ui| {
        if ui.button("Back").clicked() || pressed(ui, Key::ArrowLeft) {
            (step, moved) = (step.saturating_sub(1), true);
        }
        ui.spacing_mut().slider_width = 136.0;
        let slider = ui.add(Slider::new(&mut step, 0..=last).show_value(false));
        moved |= slider.changed();
        ui.ctx().accesskit_node_builder(slider.id, |node| node.set_label("Step"));
        if ui.button("Next").clicked() || pressed(ui, Key::ArrowRight) {
            (step, moved) = (exploration.step.map_or(1, |step| step + 1), true);
        }
    });
    if moved {
        port.explore(|exploration| {
            (exploration.step, exploration.selection) = ((step <= last).then_some(step), None);
        });
    }
    ui.vertical(|ui| {
        ui.set_min_height(36.0);
        ui.weak(match (exploration.step, exploration.stepped(coloring)) {
            (Some(step), Some(vertex)) => {
                let instance = &port.state.document.instance;
                let (name, location) =
                    (excerpt(&instance.names[vertex]), coloring.location(vertex));
                let place = if location.register().is_some() { "gets r" } else { "goes to " };
                format!("Step {step} of {last}: {name} {place}{}.", instance.describe(location))
            }
            (Some(_), None) => "Nothing is coloured yet.".to_owned(),
            (None, _) => "Step through the strategy's choices.".to_owned(),
        });
    });
}

pub(super) fn legend(ui: &mut Ui, port: &mut Port<'_>, coloring: &Coloring) {
    heading(ui, "Legend");
    let state = port.state;
    let mut holders = BTreeMap::new();
    coloring.locations.iter().for_each(|&location| *holders.entry(location).or_insert(0) += 1);
    ui.horizontal_wrapped(|ui| {
        for (location, holders) in holders {
            let choice = Some(Selection::Location(location));
            let is_picked = state.exploration.selection == choice;
            let mut button = swatch(&state.document.instance, location, &state.theme);
            if is_picked {
                button = button.stroke(Stroke::new(2.5, color(state.theme.text)));
            }
            let response = ui.add(button).on_hover_text(count(holders, "variable"));
            port.on_click(&response, Command::Select(choice.filter(|_| !is_picked)));
        }
    });
}
