//! The open graph, where its vertices are, and its history.

use std::collections::VecDeque;
use std::sync::Arc;

use eframe::egui::{Pos2, Vec2};
use regtint::Vertex;
use regtint_draw::layout::Layout;
use regtint_formats::{Instance, Names, Sketch};

/// The oldest steps are forgotten beyond this many.
const MOST_UNDO_STEPS: usize = 200;

/// Tells the states of a document apart, so that undoing back to the saved one counts as saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Revision(u64);

struct Snapshot {
    sketch: Sketch,
    layout: Layout,
    revision: Revision,
}

/// The open graph.
#[derive(Default)]
pub struct Document {
    /// The graph as it now is.
    pub instance: Arc<Instance>,
    /// Where its vertices are.
    pub layout: Layout,
    pub(super) revision: Revision,
    /// The revision that is on disk.
    pub(super) saved: Revision,
    latest: Revision,
    undo: VecDeque<Snapshot>,
    redo: Vec<Snapshot>,
}

impl Document {
    pub(super) fn new(instance: Arc<Instance>, layout: Layout) -> Self {
        Self { instance, layout, ..Self::default() }
    }

    /// Whether it has edits that are not saved.
    pub fn is_modified(&self) -> bool {
        self.revision != self.saved
    }

    /// Whether there is an edit to undo.
    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    /// Whether there is an edit to redo.
    pub(crate) fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub(super) fn edit(&mut self, sketch: &Sketch) {
        let instance = sketch.build();
        let layout = carry_over(&self.instance.names, &self.layout, &instance);
        self.replace(Arc::new(instance), layout);
    }

    /// Moves on to another graph, as a step that can be undone.
    pub(super) fn replace(&mut self, instance: Arc<Instance>, layout: Layout) {
        if self.undo.len() == MOST_UNDO_STEPS {
            self.undo.pop_front();
        }
        self.undo.push_back(self.snapshot());
        self.redo.clear();
        self.latest.0 += 1;
        (self.instance, self.layout, self.revision) = (instance, layout, self.latest);
    }

    /// The same for a graph that follows from this one, and so has nothing of its own to save.
    pub(super) fn derive(&mut self, instance: Arc<Instance>, layout: Layout) {
        let revision = self.revision;
        self.replace(instance, layout);
        self.revision = revision;
    }

    pub(super) fn undo(&mut self) {
        if let Some(earlier) = self.undo.pop_back() {
            self.redo.push(self.snapshot());
            self.restore(earlier);
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(later) = self.redo.pop() {
            self.undo.push_back(self.snapshot());
            self.restore(later);
        }
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            sketch: self.instance.sketch(),
            layout: self.layout.clone(),
            revision: self.revision,
        }
    }

    /// Only the graph goes back. A vertex that is on the screen stays where it now is.
    fn restore(&mut self, Snapshot { sketch, mut layout, revision }: Snapshot) {
        for (vertex, name) in sketch.names.iter() {
            if let Some(current) = self.instance.names.vertex(name) {
                layout[vertex] = self.layout[current];
            }
        }
        (self.instance, self.layout, self.revision) = (Arc::new(sketch.build()), layout, revision);
    }
}

/// A layout for `instance` that keeps the known `names` in their `places`, and puts each new
/// variable near its known neighbours.
pub(super) fn carry_over(names: &Names, places: &Layout, instance: &Instance) -> Layout {
    let known = |vertex: Vertex| Some(places[names.vertex(&instance.names[vertex])?]);
    let mut occupied = Layout { positions: instance.graph.vertices().filter_map(known).collect() };
    let middle = mean(occupied.positions.iter().copied()).unwrap_or_default();
    let place = |vertex| {
        known(vertex).unwrap_or_else(|| {
            let neighbors = instance.graph.neighbors(vertex).into_iter().flatten();
            occupied.push_near(mean(neighbors.filter_map(known)).unwrap_or(middle))
        })
    };
    Layout { positions: instance.graph.vertices().map(place).collect() }
}

fn mean(points: impl Iterator<Item = Pos2>) -> Option<Pos2> {
    let (sum, count) =
        points.fold((Vec2::ZERO, 0), |(sum, count), p| (sum + p.to_vec2(), count + 1));
    (count > 0).then(|| (sum / count as f32).to_pos2())
}
