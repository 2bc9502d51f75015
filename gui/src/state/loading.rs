//! Reading and laying out a graph, off the window's thread.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regtint::Graph;
use regtint_draw::layout::Layout;
use regtint_driver::ranges as webs;
use regtint_formats::graph::{self, GraphFile, Header, Kind};
use regtint_formats::ranges::{self, RangesFile};
use regtint_formats::text::printable;
use regtint_formats::{Diagnostic, Instance, Source};

use super::document::carry_over;
use super::storage::{self, Fingerprint};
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
    /// On a reload, what is on the screen.
    pub(super) previous: Option<(Arc<Instance>, Layout)>,
}

pub(super) struct Loaded {
    pub(super) origin: Origin,
    pub(super) page: Page,
    pub(super) is_reload: bool,
    pub(super) ranges: Option<Arc<RangesFile>>,
    pub(super) kind: Kind,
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
        let live_ranges = ranges::recognizes(&source).then(|| ranges::read(&source)).transpose()?;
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
            None => graph::read(&source, Header::Detect)?,
        };
        if let Origin::File(path) = &self.origin {
            storage::read_tables(path, &mut file)?;
        }
        let count = file.instances.len();
        let page = Page { index: self.index.min(count - 1), count };
        let instance = Arc::new(file.instances.swap_remove(page.index));

        let is_similar = |(old, _): &&(Arc<Instance>, Layout)| {
            let new = instance.names.iter().filter(|(_, name)| old.names.vertex(name).is_none());
            new.count() <= MOST_NEW.min(instance.names.len() / 2)
        };
        let layout = match self.previous.as_ref().filter(is_similar) {
            Some((old, places)) => Some(carry_over(&old.names, places, &instance)),
            None => self.arrangement.lay_out(&instance.graph, monitor),
        };
        Ok(layout.map(|layout| Loaded {
            origin: self.origin,
            page,
            is_reload: self.previous.is_some(),
            ranges: live_ranges.map(Arc::new),
            kind: file.kind,
            fingerprint: Fingerprint::of(source.text().as_bytes()),
            notes: file.notes,
            instance,
            layout,
        }))
    }
}
