//! The middle of the window: one drawing, or the four of a function side by side.

use eframe::egui::{Rect, Ui, UiBuilder};

use super::{Canvas, Port};
use crate::state::{State, View};

/// The drawings of a function. The last pane also shows the views of graphs.
const VIEWS: [View; 4] = [View::Listing, View::Sea, View::ControlFlow, View::Network];

#[derive(Default)]
pub(crate) struct Panes([Canvas; 4]);

impl Panes {
    /// The canvas that shows `view`.
    pub(crate) fn canvas(&self, view: View) -> &Canvas {
        &self.0[Self::index(view)]
    }

    fn index(view: View) -> usize {
        VIEWS.iter().position(|&it| it == view).unwrap_or(VIEWS.len() - 1)
    }

    pub(crate) fn take_requests(&mut self, state: &mut State) {
        let (fit, in_view) = (std::mem::take(&mut state.wants_fit), state.wants_in_view.take());
        self.0.iter_mut().for_each(|canvas| canvas.request(fit, in_view));
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, port: &mut Port<'_>) {
        if port.state.view != View::Overview {
            return self.0[Self::index(port.state.view)].show(ui, port, port.state.view);
        }
        let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.55);
        let ((listing, flow), (sea, network)) =
            (left.split_top_bottom_at_fraction(0.6), right.split_top_bottom_at_fraction(0.68));
        let frames: [Rect; 4] = [listing, sea, flow, network];
        for ((canvas, view), frame) in self.0.iter_mut().zip(VIEWS).zip(frames) {
            ui.scope_builder(UiBuilder::new().max_rect(frame), |ui| canvas.show(ui, port, view));
            let stroke = ui.visuals().widgets.noninteractive.bg_stroke;
            ui.painter()
                .line(vec![frame.left_bottom(), frame.left_top(), frame.right_top()], stroke);
        }
    }
}
