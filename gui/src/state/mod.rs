//! Everything that the viewer knows, and every change to it. None of it needs a window.

mod allocations;
mod document;
mod edit;
mod exploration;
mod export;
mod filing;
mod function;
mod loading;
mod splitting;
mod storage;

use std::sync::Arc;

use eframe::egui::Pos2;
use regtint::Vertex;
use regtint_draw::layout::Layout;
use regtint_draw::palette::Theme;
use regtint_draw::scene::Look;
use regtint_driver::{Failure, Settings};
use regtint_formats::ranges::RangesFile;
use regtint_formats::{Coloring, Diagnostic, Severity};

pub use allocations::{Allocations, Outcome};
pub use document::Document;
pub use edit::Edit;
pub use exploration::{Exploration, Selection};
pub use export::Export;
use filing::{Destination, Filing};
pub use filing::{Question, Reply};
pub use function::{Offer, OpenFunction};
pub use loading::{Arrangement, Origin, Page};

use crate::platform::{Dialogs, Task, Waker};
use crate::samples::SAMPLES;
pub use crate::samples::Sample;

/// Something that the user asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Open a graph.
    Open(Origin),
    /// Open the graph at this place of the same file.
    Turn(usize),
    /// Pick a file to open.
    Browse,
    /// Save the graph as CSV.
    Save,
    /// Save it under another name.
    SaveAs,
    /// Write the allocation or the picture.
    Export(Export),
    /// Close the window.
    Close,
    /// Answer the [question](State::question).
    Reply(Reply),
    /// Change the graph.
    Edit(Edit),
    /// Take back the last edit.
    Undo,
    /// Make it again.
    Redo,
    /// Allocate with other settings.
    Configure(Settings),
    /// Allocate the open function with other settings.
    Reallocate(Offer),
    /// Split the webs of a ranges file so that they fit the registers.
    Split,
    /// Lay the graph out anew.
    Arrange(Arrangement),
    /// Move a vertex.
    Drag(Vertex, Pos2),
    /// Move a node of the chart in this view.
    DragNode(View, usize, Pos2),
    /// Pick something out, or nothing.
    Select(Option<Selection>),
    /// Select a variable and bring it into view.
    Reveal(Vertex),
    /// Look at something else.
    Explore(Exploration),
    /// Draw the graph in another way.
    Show(View),
    /// Bring the whole drawing into view.
    Fit,
    /// Stop loading, laying out and allocating.
    Cancel,
    /// Clear the notices.
    Dismiss,
}

/// How the graph is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// As discs and lines.
    Network,
    /// As its bit matrix.
    Matrix {
        /// Whether rows are grouped by register, rather than in the order of the file.
        grouped: bool,
    },
    /// As bars along the lines of the program, if it was made from live ranges.
    Timeline,
    /// For a function: its listing, with the live ranges.
    Listing,
    /// For a function: its sea of nodes.
    Sea,
    /// For a function: its control-flow graph.
    ControlFlow,
    /// For a function: those three and the network, side by side.
    Overview,
}

/// A message above the drawing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// How much it matters.
    pub severity: Severity,
    /// What it says.
    pub text: String,
}

impl Notice {
    fn note(text: String) -> Self {
        Self { severity: Severity::Note, text }
    }

    fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl From<&Diagnostic> for Notice {
    fn from(diagnostic: &Diagnostic) -> Self {
        // The hints of notes name options of the command.
        let hint = diagnostic.hint.clone().filter(|_| diagnostic.severity == Severity::Error);
        Self {
            severity: diagnostic.severity,
            text: Diagnostic { hint, ..diagnostic.clone() }.to_string(),
        }
    }
}

/// Work in the background.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    /// What it is.
    pub name: &'static str,
    /// How much of it is done, if it can be cancelled.
    pub fraction: Option<f32>,
}

/// Everything that the viewer knows.
pub struct State {
    /// Where the document came from.
    pub origin: Origin,
    /// Which graph of its file it is.
    pub page: Page,
    /// The open graph.
    pub document: Document,
    /// How to allocate.
    pub settings: Settings,
    /// What each strategy made of it.
    pub allocations: Allocations,
    /// The open function, if the graph is that of its values.
    pub function: Option<OpenFunction>,
    /// How to allocate that.
    pub offer: Offer,
    /// What the user is looking at.
    pub exploration: Exploration,
    /// How the graph is drawn.
    pub view: View,
    /// How its vertices were placed.
    pub arrangement: Arrangement,
    /// The colours of the drawing.
    pub theme: Theme,
    /// Messages for the user.
    pub notices: Vec<Notice>,
    /// Whether the window may close now.
    pub may_close: bool,
    /// Requests to the camera, which the canvas takes.
    pub(crate) wants_fit: bool,
    pub(crate) wants_in_view: Option<Vertex>,
    filing: Filing,
    arranging: Option<Task<Layout>>,
    /// The file that the graph was made from, if that holds live ranges.
    ranges: Option<Arc<RangesFile>>,
    splitting: Option<Task<splitting::Split>>,
    reallocating: Option<Task<Result<OpenFunction, Diagnostic>>>,
    dialogs: Box<dyn Dialogs>,
    waker: Waker,
}

impl State {
    /// Starts to open `file`, or else a sample.
    pub fn new(file: Option<std::path::PathBuf>, dialogs: Box<dyn Dialogs>, waker: Waker) -> Self {
        let mut state = Self {
            origin: Origin::New,
            page: Page::default(),
            document: Document::default(),
            settings: Settings::default(),
            allocations: Allocations::default(),
            exploration: Exploration::default(),
            view: View::Network,
            arrangement: Arrangement::Force,
            theme: Theme::LIGHT,
            notices: Vec::new(),
            may_close: false,
            wants_fit: true,
            wants_in_view: None,
            filing: Filing::default(),
            arranging: None,
            ranges: None,
            splitting: None,
            function: None,
            offer: Offer::default(),
            reallocating: None,
            dialogs,
            waker,
        };
        state.open(file.map_or(Origin::Sample(&SAMPLES[0]), Origin::File), 0, false);
        state
    }

    /// Carries out `command`, or starts to.
    pub fn apply(&mut self, command: Command) {
        match command {
            Command::Open(origin) => self.open(origin, 0, false),
            Command::Turn(index) => self.open(self.origin.clone(), index, false),
            Command::Browse => self.browse(),
            Command::Save => self.save(),
            Command::SaveAs => self.save_as(),
            Command::Export(export) => self.export(export),
            Command::Close => self.leave_for(Destination::Exit),
            Command::Reply(reply) => self.reply(reply),
            Command::Edit(edit) => self.edit(&edit),
            Command::Undo if self.document.can_undo() => self.change_graph(Document::undo),
            Command::Redo if self.document.can_redo() => self.change_graph(Document::redo),
            Command::Undo | Command::Redo => {}
            Command::Configure(settings) => self.configure(settings),
            Command::Reallocate(offer) => self.reallocate(offer),
            Command::DragNode(view, node, to) => {
                let centre = self
                    .function
                    .as_mut()
                    .and_then(|it| it.chart_mut(view).layout.centres.get_mut(node));
                centre.into_iter().for_each(|centre| *centre = to);
            }
            Command::Split => self.split(),
            Command::Arrange(arrangement) => self.arrange(arrangement),
            Command::Drag(vertex, to) => self.document.layout[vertex] = to,
            Command::Select(selection) => {
                self.explore(Exploration { selection, ..self.exploration.clone() });
            }
            Command::Reveal(vertex) => {
                self.apply(Command::Select(Some(Selection::Variable(vertex))));
                self.wants_in_view = Some(vertex);
            }
            Command::Explore(exploration) => self.explore(exploration),
            Command::Show(view) => (self.view, self.wants_fit) = (view, true),
            Command::Fit => self.wants_fit = true,
            Command::Cancel => {
                (self.filing.loading, self.arranging, self.splitting) = (None, None, None);
                self.reallocating = None;
                self.allocations.cancel();
            }
            Command::Dismiss => self.notices.clear(),
        }
    }

    /// Takes in whatever the background work has finished.
    pub fn poll(&mut self) {
        self.poll_files();
        self.poll_split();
        self.poll_function();
        self.allocations.collect();
        if let Some(layout) = Task::collect(&mut self.arranging) {
            (self.document.layout, self.wants_fit) = (layout, true);
        }
    }

    /// The background work that the user is waiting for.
    pub fn activity(&self) -> Option<Activity> {
        let under_way = |name, fraction: Option<f32>| fraction.map(|_| Activity { name, fraction });
        let waiting =
            self.filing.is_writing().then_some(Activity { name: "Writing", fraction: None });
        waiting
            .or_else(|| under_way("Opening", self.filing.loading.as_ref().map(Task::fraction)))
            .or_else(|| under_way("Laying out", self.arranging.as_ref().map(Task::fraction)))
            .or_else(|| under_way("Splitting", self.splitting.as_ref().map(Task::fraction)))
            .or_else(|| under_way("Allocating", self.reallocating.as_ref().map(Task::fraction)))
            .or_else(|| under_way("Allocating", self.allocations.fraction()))
    }

    /// Whether nothing is going on in the background, and no file dialog is open.
    pub fn is_idle(&self) -> bool {
        self.activity().is_none() && !self.filing.is_occupied()
    }

    /// What the chosen strategy made of the graph.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.allocations.of(self.settings.strategy)
    }

    /// The chosen strategy's allocation.
    pub fn coloring(&self) -> Option<&Coloring> {
        self.result()?.ok()
    }

    fn result(&self) -> Option<Result<&Coloring, &Failure>> {
        let of_function = self.function.as_ref().map(|function| Ok(&function.coloring));
        of_function.or_else(|| Some(self.outcome()?.result.as_ref()))
    }

    /// How each vertex is shown.
    pub fn looks(&self) -> Vec<Look> {
        self.exploration.looks(&self.document.instance, self.result())
    }

    fn edit(&mut self, edit: &Edit) {
        if self.function.is_some() {
            return self.notices =
                vec![Notice::note("To change a function, edit its file.".into())];
        }
        let sketch = match edit.apply(&self.document.instance) {
            Ok(sketch) => sketch,
            Err(text) => return self.notices = vec![Notice { severity: Severity::Error, text }],
        };
        self.notices.clear();
        self.change_graph(|document| document.edit(&sketch));
        if let Edit::AddVariable(name) = edit
            && let Some(added) = self.document.instance.names.vertex(name.trim())
        {
            self.apply(Command::Reveal(added));
        }
    }

    /// Lets `change` replace the graph, and renews all that was worked out from the old one.
    fn change_graph(&mut self, change: impl FnOnce(&mut Document)) {
        let old = self.document.instance.clone();
        change(&mut self.document);
        if let Some(vertex) = self.exploration.variable() {
            let same = self.document.instance.names.vertex(&old.names[vertex]);
            self.apply(Command::Select(same.map(Selection::Variable)));
        }
        (self.arranging, self.wants_in_view, self.exploration.step) = (None, None, None);
        self.splitting = None;
        if self.view == View::Timeline && self.document.instance.annotations.lifetimes.is_none() {
            self.apply(Command::Show(View::Network));
        }
        self.allocations = Allocations::default();
        if self.function.is_none() {
            self.allocations.start(&self.document.instance, self.settings, &self.waker);
        }
    }

    fn configure(&mut self, settings: Settings) {
        let same_problem =
            Settings { strategy: self.settings.strategy, ..settings } == self.settings;
        self.settings = settings;
        if !same_problem || self.outcome().is_none() {
            self.allocations.start(&self.document.instance, settings, &self.waker);
        }
    }

    fn arrange(&mut self, arrangement: Arrangement) {
        let instance = self.document.instance.clone();
        (self.arrangement, self.view) = (arrangement, View::Network);
        self.arranging = Some(Task::spawn(&self.waker, move |monitor| {
            arrangement.lay_out(&instance.graph, monitor)
        }));
    }

    fn explore(&mut self, exploration: Exploration) {
        let isolated = |e: &Exploration| e.variable().filter(|_| e.neighborhood_only);
        self.wants_fit |= isolated(&exploration) != isolated(&self.exploration);
        self.exploration = exploration;
    }
}
