//! Reading and laying out a graph, off the window's thread.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regtint::Graph;
use regtint_draw::layout::Layout;
use regtint_driver::{function, ranges as webs};
use regtint_formats::graph::{self, GraphFile, Header, Kind};
use regtint_formats::ranges::{self, RangesFile};
use regtint_formats::text::printable;
use regtint_formats::{Diagnostic, Instance, Source};

use super::document::carry_over;
use super::storage::{self, Fingerprint};
use super::{Offer, OpenFunction};
use crate::platform::{self, Monitor};
use crate::samples::Sample;

/// Where a graph comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A file.
    File(PathBuf),
    /// The viewer itself.
    Sample(&'static Sample),
    /// Nowhere: the user started from nothing.
    New,
}

impl Origin {
    /// The file's path, or a name for one.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Sample(sample) => Path::new(sample.file),
            Self::New => Path::new("untitled.csv"),
        }
    }

    /// The file's name without its folder, safe to show.
    pub fn name(&self) -> String {
        printable(&self.path().file_name().unwrap_or_default().to_string_lossy()).into_owned()
    }

    fn source(&self) -> Result<Source, Diagnostic> {
        match self {
            Self::File(path) => platform::read(path),
            Self::Sample(sample) => Ok(Source::new(sample.file, sample.text)),
            Self::New => Ok(Source::new("", "")),
        }
    }
}

/// How the vertices are placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// By springs.
    Force,
    /// On a circle, in the order of the file.
    Circle,
}

impl Arrangement {
    /// The layout, unless the task is called off.
    pub(super) fn lay_out(self, graph: &Graph, monitor: &Monitor) -> Option<Layout> {
        match self {
            Self::Force => Layout::force_directed(graph, &mut |done| monitor.report(done)),
            Self::Circle => ControlFlow::Continue(Layout::circular(graph.vertex_count())),
        }
        .continue_value()
    }
}

/// Which of the graphs of a file is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Page {
    /// Its place, from 0.
    pub index: usize,
    /// The number of graphs in the file.
    pub count: usize,
}

/// A graph to fetch.
pub(super) struct Request {
    pub(super) index: usize,
    pub(super) origin: Origin,
    pub(super) arrangement: Arrangement,
    pub(super) offer: Offer,
    /// On a reload, what is on the screen.
    pub(super) previous: Option<(Arc<Instance>, Layout)>,
}

pub(super) struct Loaded {
    pub(super) origin: Origin,
    pub(super) page: Page,
    pub(super) is_reload: bool,
    pub(super) ranges: Option<Arc<RangesFile>>,
    pub(super) function: Option<OpenFunction>,
    pub(super) is_csv: bool,
    pub(super) fingerprint: Fingerprint,
    pub(super) notes: Vec<Diagnostic>,
    pub(super) instance: Arc<Instance>,
    pub(super) layout: Layout,
}

impl Request {
    /// The graph or its error, unless the task is called off.
    pub(super) fn run(self, monitor: &Monitor) -> Result<Option<Loaded>, Diagnostic> {
        /// With more new variables than this, a fresh layout is better than a patched one.
        const MOST_NEW: usize = 20;
        let source = self.origin.source()?;
        let mut loaded = Loaded {
            origin: self.origin.clone(),
            page: Page::default(),
            is_reload: self.previous.is_some(),
            ranges: None,
            function: None,
            is_csv: false,
            fingerprint: Fingerprint::of(source.text().as_bytes()),
            notes: Vec::new(),
            instance: Arc::default(),
            layout: Layout::default(),
        };
        if function::recognizes(&source) {
            self.read_function(&source, &mut loaded)?;
        } else {
            self.read_graph(&source, &mut loaded)?;
        }
        let instance = &loaded.instance;
        let is_similar = |(old, _): &&(Arc<Instance>, Layout)| {
            let new = instance.names.iter().filter(|(_, name)| old.names.vertex(name).is_none());
            new.count() <= MOST_NEW.min(instance.names.len() / 2)
        };
        let layout = match self.previous.as_ref().filter(is_similar) {
            Some((old, places)) => Some(carry_over(&old.names, places, instance)),
            None => self.arrangement.lay_out(&instance.graph, monitor),
        };
        Ok(layout.map(|layout| Loaded { layout, ..loaded }))
    }

    fn page(&self, count: usize) -> Page {
        Page { index: self.index.min(count - 1), count }
    }

    fn read_graph(&self, source: &Source, loaded: &mut Loaded) -> Result<(), Diagnostic> {
        let live_ranges = ranges::recognizes(source).then(|| ranges::read(source)).transpose()?;
        let mut file = match &live_ranges {
            Some(file) => {
                let instance = webs::instance(&webs::webs(file)?)
                    .map_err(|error| Diagnostic::error(source.name(), error))?;
                GraphFile {
                    kind: Kind::Ranges,
                    instances: vec![instance],
                    notes: file.notes.clone(),
                }
            }
            None => graph::read(source, Header::Detect)?,
        };
        if let Origin::File(path) = &self.origin {
            storage::read_tables(path, &mut file)?;
        }
        loaded.page = self.page(file.instances.len());
        loaded.instance = Arc::new(file.instances.swap_remove(loaded.page.index));
        (loaded.ranges, loaded.is_csv, loaded.notes) =
            (live_ranges.map(Arc::new), file.kind == Kind::Csv, file.notes);
        Ok(())
    }

    fn read_function(&self, source: &Source, loaded: &mut Loaded) -> Result<(), Diagnostic> {
        let mut files = function::open(source, function::Level::Local)?;
        let names = files.iter().map(|file| file.labels.function.clone()).collect();
        loaded.page = self.page(files.len());
        let function =
            OpenFunction::new(names, Arc::new(files.swap_remove(loaded.page.index)), self.offer)?;
        (loaded.instance, loaded.function) =
            (Arc::new(function.study.interference().build()), Some(function));
        Ok(())
    }
}
