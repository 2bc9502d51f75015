//! The left panel while a function is open: its cost, its settings, and the others in its file.

use eframe::egui::{RichText, Slider, Ui};
use regtint::function::Strategy;
use regtint_formats::text::{count, printable};

use super::Port;
use super::allocation::legend;
use super::style::heading;
use crate::state::{Command, OpenFunction};

pub(crate) fn show(ui: &mut Ui, port: &mut Port<'_>, function: &OpenFunction) {
    let (cost, mut offer) = (function.study.cost, port.state.offer);
    ui.add_space(8.0);
    ui.label(RichText::new(format!("Cost {}", cost.weighted)).size(28.0).strong());
    ui.label(
        [(cost.moves, "move"), (cost.stores, "store"), (cost.loads, "load")]
            .map(|(n, noun)| count(n, noun))
            .join(", "),
    );
    ui.weak(format!("Frame size {}", function.study.placement.frame_size));

    heading(ui, "Registers on offer");
    let range = function.register_range();
    let mut registers = offer.registers.unwrap_or(u8::MAX).clamp(*range.start(), *range.end());
    if ui.add(Slider::new(&mut registers, range).text("Registers")).changed() {
        offer.registers = Some(registers);
    }
    heading(ui, "Strategy");
    Strategy::ALL
        .into_iter()
        .for_each(|strategy| _ = ui.radio_value(&mut offer.strategy, strategy, strategy.name()));
    if offer != port.state.offer {
        port.send(Command::Reallocate(offer));
    }
    legend(ui, port, &function.coloring);

    heading(ui, &count(function.names.len(), "function"));
    for (index, name) in function.names.iter().enumerate() {
        port.on_click(
            &ui.selectable_label(index == port.state.page.index, printable(name)),
            Command::Turn(index),
        );
    }
}
