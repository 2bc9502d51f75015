//! The row above the drawing, which chooses how it is drawn.

use eframe::egui::{Button, Frame, Margin, Ui};

use super::Port;
use crate::state::{Arrangement, Command, Page, View};

const FUNCTION_VIEWS: [(&str, View); 4] = [
    ("All", View::Overview),
    ("Listing", View::Listing),
    ("IR graph", View::Sea),
    ("Control flow", View::ControlFlow),
];

pub(crate) fn show(ui: &mut Ui, port: &mut Port<'_>) {
    let state = port.state;
    Frame::NONE.inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (label, view) in FUNCTION_VIEWS.into_iter().filter(|_| state.function.is_some()) {
                port.on_click(&ui.selectable_label(state.view == view, label), Command::Show(view));
            }
            for (label, arrangement) in
                [("Force", Arrangement::Force), ("Circle", Arrangement::Circle)]
            {
                let is_current = state.arrangement == arrangement;
                // Coming back from the matrix keeps the vertices where the user dragged them.
                let command = if is_current {
                    Command::Show(View::Network)
                } else {
                    Command::Arrange(arrangement)
                };
                port.on_click(
                    &ui.selectable_label(is_current && state.view == View::Network, label),
                    command,
                );
            }
            for (label, grouped) in [("Matrix", false), ("Grouped matrix", true)] {
                let view = View::Matrix { grouped };
                port.on_click(&ui.selectable_label(state.view == view, label), Command::Show(view));
            }
            if state.document.instance.annotations.lifetimes.is_some() {
                port.on_click(
                    &ui.selectable_label(state.view == View::Timeline, "Timeline"),
                    Command::Show(View::Timeline),
                );
            }
            ui.separator();
            port.on_click(&ui.button("Fit"), Command::Fit);
            let Page { index, count } = state.page;
            if count > 1 && state.function.is_none() {
                ui.separator();
                port.on_click(
                    &ui.add_enabled(index > 0, Button::new("Previous graph")),
                    Command::Turn(index.saturating_sub(1)),
                );
                ui.label(format!("{} of {count}", index + 1));
                port.on_click(
                    &ui.add_enabled(index + 1 < count, Button::new("Next graph")),
                    Command::Turn(index + 1),
                );
            }
        });
    });
}
