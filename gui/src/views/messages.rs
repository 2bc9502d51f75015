//! What the viewer tells the user and asks of them: the status line, notices, and the question.

use std::time::Duration;

use eframe::egui::{Align, Context, Frame, Id, Layout, Margin, Modal, ProgressBar, Ui};
use regtint_formats::Severity;
use regtint_formats::text::count;

use super::Port;
use crate::state::{Command, Question, Reply};

pub(crate) fn status(ui: &mut Ui, port: &mut Port<'_>, thinning: usize) {
    let (state, graph) = (port.state, &port.state.document.instance.graph);
    ui.horizontal(|ui| {
        ui.set_min_height(22.0);
        let (variables, edges) =
            (count(graph.vertex_count(), "variable"), count(graph.edge_count(), "interference"));
        ui.label(format!("{}: {variables}, {edges}", state.origin.name()));
        if thinning > 1 {
            ui.weak(format!(
                "One line in {thinning} is drawn. Select a variable or use the matrix to see all."
            ));
        }
        let Some(activity) = state.activity() else { return };
        ui.ctx().request_repaint_after(Duration::from_millis(80));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(fraction) = activity.fraction {
                port.on_click(&ui.small_button("Stop"), Command::Cancel);
                ui.add(ProgressBar::new(fraction).desired_width(140.0).desired_height(8.0));
            }
            ui.label(activity.name);
        });
    });
}

pub(crate) fn notices(ui: &mut Ui, port: &mut Port<'_>) {
    for notice in &port.state.notices {
        let tint = match notice.severity {
            Severity::Error => ui.visuals().error_fg_color,
            Severity::Warning => ui.visuals().warn_fg_color,
            Severity::Note => ui.visuals().hyperlink_color,
        };
        let frame = Frame::NONE.fill(tint.gamma_multiply(0.15)).corner_radius(5);
        frame.outer_margin(Margin::symmetric(10, 0)).inner_margin(8).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                port.on_click(&ui.small_button("Dismiss"), Command::Dismiss);
                ui.vertical(|ui| ui.label(&notice.text));
            });
        });
    }
}

pub(crate) fn question(context: &Context, port: &mut Port<'_>) {
    let Some(question) = port.state.question() else { return };
    let (situation, labels) = match question {
        Question::Open => {
            ("Another graph is about to open.", ["Save first", "Discard my edits", "Cancel"])
        }
        Question::Close => {
            ("The window is about to close.", ["Save first", "Discard my edits", "Cancel"])
        }
        Question::Reload => {
            ("The file has changed on disk.", ["Save my edits as…", "Reload", "Keep my edits"])
        }
    };
    let modal = Modal::new(Id::unique("question")).show(context, |ui| {
        ui.heading(format!("{} has unsaved edits", port.state.origin.name()));
        ui.label(situation);
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (label, reply) in
                labels.into_iter().zip([Reply::Save, Reply::Discard, Reply::Cancel])
            {
                port.on_click(&ui.button(label), Command::Reply(reply));
            }
        });
    });
    if modal.should_close() {
        port.send(Command::Reply(Reply::Cancel));
    }
}
