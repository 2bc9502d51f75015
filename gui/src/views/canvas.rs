//! The drawing, and what the pointer does on it.

use std::sync::Arc;

use eframe::egui::emath::TSTransform;
use eframe::egui::{CursorIcon, Event, Key, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo};
use regtint::Vertex;
use regtint_draw::scene::timeline::Timeline;
use regtint_draw::scene::{Camera, Emphasis, Shape, Subject, matrix, network};
use regtint_formats::ranges::Lifetimes;
use regtint_formats::text::excerpt;

use super::Port;
use super::paint::paint;
use crate::state::{Command, Edit, OpenFunction, Selection, State, View};

/// More lines than this take longer to draw than a frame lasts, and show no more.
const MOST_LINES: usize = 25_000;

const MOST_ZOOM: f32 = 6.0;
const MOST_ZOOM_TO_FIT: f32 = 2.4;

#[derive(Default)]
pub(crate) struct Canvas {
    transform: TSTransform,
    /// The area that the drawing was last fitted to, until the user moves it or a part of it.
    fitted_to: Option<Rect>,
    wants_fit: bool,
    wants_in_view: Option<Vertex>,
    /// The index of the vertex or node that is being dragged.
    dragged: Option<usize>,
    thinning: usize,
    /// The timeline, and what it was made from.
    timeline: Option<(Arc<Lifetimes>, Timeline)>,
}

impl Canvas {
    pub(crate) fn transform(&self) -> TSTransform {
        self.transform
    }

    /// One line in so many was drawn in the last frame.
    pub(crate) fn thinning(&self) -> usize {
        self.thinning
    }

    /// Asks the camera, for this frame, to fit the drawing or to bring a variable into view.
    pub(super) fn request(&mut self, fit: bool, in_view: Option<Vertex>) {
        (self.wants_fit, self.wants_in_view) = (fit, in_view);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, port: &mut Port<'_>, view: View) {
        let state = port.state;
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Drawing"));
        let looks = state.looks();
        let subject =
            Subject { instance: &state.document.instance, looks: &looks, theme: &state.theme };
        let (shapes, thinning) = match view {
            View::Network => self.network(&response, port, &subject),
            View::Matrix { grouped } => (self.matrix(&response, port, &subject, grouped), 1),
            View::Listing => (self.listing(&response, port, &subject), 1),
            View::Sea | View::ControlFlow | View::Overview => {
                (self.chart(&response, port, &subject, view), 1)
            }
            View::Timeline => (self.timeline(&response, port, &subject), 1),
        };
        if std::mem::replace(&mut self.thinning, thinning) != thinning {
            ui.ctx().request_repaint();
        }
        paint(&painter, shapes);
    }

    fn network(
        &mut self,
        response: &Response,
        port: &mut Port<'_>,
        subject: &Subject<'_>,
    ) -> (Vec<Shape>, usize) {
        let (state, layout) = (port.state, &port.state.document.layout);
        let dragged =
            self.drag(response, |camera, at| Some(vertex_at(at, camera, state, subject)?.index()));
        // A reload can take the vertex away in mid-drag.
        let dragged = dragged.filter(|&(index, _)| index < layout.positions.len());
        port.commands
            .extend(dragged.map(|(index, to)| Command::Drag(Vertex::new(index as u16), to)));
        let fitting =
            Camera::fitting(network::extent(subject, layout), response.rect, MOST_ZOOM_TO_FIT);
        let camera = self.aim(response, fitting, |vertex| layout[vertex]);
        let hovered = response.hover_pos().and_then(|at| vertex_at(at, &camera, state, subject));
        interact(response, port, hovered, hovered.map(|vertex| describe(state, vertex)));
        let drawing = network::draw(subject, layout, &camera, MOST_LINES);
        (drawing.shapes, drawing.thinning)
    }

    fn matrix(
        &mut self,
        response: &Response,
        port: &mut Port<'_>,
        subject: &Subject<'_>,
        grouped: bool,
    ) -> Vec<Shape> {
        let rows = matrix::rows(subject.looks, grouped);
        let fitting =
            Camera::fitting(matrix::extent(subject, &rows), response.rect, MOST_ZOOM_TO_FIT);
        let camera = self.aim(response, fitting, |vertex| matrix::diagonal(&rows, vertex));
        let cell = response
            .hover_pos()
            .and_then(|at| matrix::cell_at(&rows, camera.transform.inverse() * at));
        interact(
            response,
            port,
            cell.map(|(row, _)| row),
            cell.map(|cell| describe_cell(port.state, cell)),
        );
        matrix::draw(subject, &rows, &camera)
    }

    fn timeline(
        &mut self,
        response: &Response,
        port: &mut Port<'_>,
        subject: &Subject<'_>,
    ) -> Vec<Shape> {
        let Some(lifetimes) = &subject.instance.annotations.lifetimes else { return Vec::new() };
        let known = self.timeline.take().filter(|(source, _)| Arc::ptr_eq(source, lifetimes));
        let timeline = known.map_or_else(|| Timeline::new(lifetimes), |(_, timeline)| timeline);
        let camera =
            self.aim(response, timeline.fitting(response.rect), |vertex| timeline.start_of(vertex));
        let hovered =
            response.hover_pos().and_then(|at| timeline.vertex_at(camera.transform.inverse() * at));
        interact(response, port, hovered, hovered.map(|vertex| describe(port.state, vertex)));
        let shapes = timeline.draw(subject, port.state.settings.registers, &camera);
        self.timeline = Some((lifetimes.clone(), timeline));
        shapes
    }

    fn listing(
        &mut self,
        response: &Response,
        port: &mut Port<'_>,
        subject: &Subject<'_>,
    ) -> Vec<Shape> {
        let Some(OpenFunction { listing, .. }) = &port.state.function else { return Vec::new() };
        let camera = self.aim(response, listing.fitting(response.rect), |vertex| {
            listing.start_of(vertex).unwrap_or_default()
        });
        let hovered =
            response.hover_pos().and_then(|at| listing.vertex_at(camera.transform.inverse() * at));
        interact(response, port, hovered, hovered.map(|vertex| describe(port.state, vertex)));
        listing.draw(subject, &camera)
    }

    fn chart(
        &mut self,
        response: &Response,
        port: &mut Port<'_>,
        subject: &Subject<'_>,
        view: View,
    ) -> Vec<Shape> {
        let Some(chart) = port.state.function.as_ref().map(|it| it.chart(view)) else {
            return Vec::new();
        };
        let dragged =
            self.drag(response, |camera, at| Some(chart.at(camera.transform.inverse() * at)?.0));
        port.commands.extend(dragged.map(|(node, to)| Command::DragNode(view, node, to)));
        let fitting = Camera::fitting(chart.extent(subject.looks), response.rect, 1.3);
        let camera =
            self.aim(response, fitting, |vertex| chart.place_of(vertex).unwrap_or_default());
        let hovered =
            response.hover_pos().and_then(|at| chart.at(camera.transform.inverse() * at)?.1);
        interact(response, port, hovered, hovered.map(|vertex| describe(port.state, vertex)));
        chart.draw(subject.looks, subject.theme, &camera)
    }

    /// What is being dragged, of the things that `pick` finds, and where to in the drawing.
    fn drag(
        &mut self,
        response: &Response,
        pick: impl Fn(&Camera, Pos2) -> Option<usize>,
    ) -> Option<(usize, Pos2)> {
        if response.drag_started() {
            let camera = Camera { transform: self.transform, viewport: response.rect };
            let origin = response.ctx.input(|input| input.pointer.press_origin());
            self.dragged = origin.and_then(|at| pick(&camera, at));
        }
        self.dragged.take_if(|_| !response.dragged());
        self.dragged.zip(response.interact_pointer_pos().map(|at| self.transform.inverse() * at))
    }

    /// Moves the camera as the state and the user ask.
    fn aim(
        &mut self,
        response: &Response,
        fitting: Camera,
        place: impl Fn(Vertex) -> Pos2,
    ) -> Camera {
        let Camera { transform: fitting, viewport } = fitting;
        if self.wants_fit || self.fitted_to.is_some_and(|fitted| fitted != viewport) {
            (self.transform, self.fitted_to) = (fitting, Some(viewport));
        }
        let before = self.transform;
        if let Some(at) = self.wants_in_view.map(|vertex| self.transform * place(vertex))
            && !viewport.shrink(20.0).contains(at)
        {
            self.transform.translation += viewport.center() - at;
        }
        if self.dragged.is_none() {
            self.transform.translation += response.drag_delta();
        }
        let (factor, pivot) = zoom_gesture(response);
        let least = (fitting.scaling / 3.0).min(before.scaling);
        let factor = (before.scaling * factor).clamp(least, MOST_ZOOM) / before.scaling;
        if factor != 1.0 {
            self.transform =
                TSTransform::new(pivot.to_vec2() * (1.0 - factor), factor) * self.transform;
        }
        if self.transform != before || self.dragged.is_some() {
            self.fitted_to = None;
        }
        Camera { transform: self.transform, viewport }
    }
}

/// By how much the user zooms in this frame, and about which point.
fn zoom_gesture(response: &Response) -> (f32, Pos2) {
    let is_typing = response.ctx.text_edit_focused();
    response.ctx.input(|input| {
        let presses = |key| if is_typing { 0 } else { input.num_presses(key) as i32 };
        let keys = 1.4_f32.powi(presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus));
        match input.pointer.hover_pos().filter(|_| response.hovered()) {
            Some(pointer) => {
                (keys * input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp(), pointer)
            }
            None => (keys, response.rect.center()),
        }
    })
}

fn vertex_at(at: Pos2, camera: &Camera, state: &State, subject: &Subject<'_>) -> Option<Vertex> {
    let reach = (network::radius(camera) + 2.0) / camera.transform.scaling;
    let shown = |vertex: Vertex| subject.looks[vertex.index()].emphasis != Emphasis::Hidden;
    state.document.layout.nearest(camera.transform.inverse() * at, reach, shown)
}

fn interact(
    response: &Response,
    port: &mut Port<'_>,
    hovered: Option<Vertex>,
    tip: Option<String>,
) {
    if let Some(tip) = tip.filter(|_| !response.dragged()) {
        response.clone().on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(tip);
    }
    // Shift may be up again by the time that the frame is drawn.
    let with_shift =
        |event: &Event| matches!(event, Event::PointerButton { modifiers, .. } if modifiers.shift);
    let shift = response.ctx.input(|input| input.events.iter().any(with_shift));
    let graph = &port.state.document.instance.graph;
    let command = match (port.state.exploration.variable().filter(|_| shift), hovered) {
        (_, None) if response.double_clicked() => Command::Fit,
        (Some(a), Some(b)) if graph.interferes(a, b) => Command::Edit(Edit::Disconnect(a, b)),
        (Some(a), Some(b)) => Command::Edit(Edit::Connect(a, b)),
        _ => Command::Select(hovered.map(Selection::Variable)),
    };
    port.on_click(response, command);
}

fn describe(state: &State, vertex: Vertex) -> String {
    let instance = &state.document.instance;
    format!(
        "{}, degree {}",
        excerpt(&instance.names[vertex]),
        instance.graph.degree(vertex).unwrap_or(0)
    )
}

fn describe_cell(state: &State, (row, column): (Vertex, Vertex)) -> String {
    let instance = &state.document.instance;
    let [a, b] = [row, column].map(|vertex| excerpt(&instance.names[vertex]));
    match instance.graph.interferes(row, column) {
        true => format!("{a} and {b} interfere"),
        false if row == column => describe(state, row),
        false => format!("{a} and {b} do not interfere"),
    }
}
