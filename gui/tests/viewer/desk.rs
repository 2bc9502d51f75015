//! A folder to work in, and file dialogs that a test answers.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use regtint_gui::platform::{Choice, Dialogs};
use tempfile::TempDir;

/// A triangle with a tail.
pub(crate) const GRAPH: &str = "x,y\ny,z\nz,x\nz,tail\n";

pub(crate) struct Desk {
    folder: TempDir,
    picks: Picks,
}

/// The paths that the next dialogs give. When they run out, the user cancels.
#[derive(Clone, Default)]
struct Picks(Arc<Mutex<VecDeque<PathBuf>>>);

impl Dialogs for Picks {
    fn open(&self) -> Choice {
        Box::pin(std::future::ready(self.0.lock().unwrap().pop_front()))
    }

    fn save(&self, _: &Path) -> Choice {
        self.open()
    }
}

impl Desk {
    /// A folder that holds [`GRAPH`] as `g.csv`.
    pub(crate) fn new() -> Self {
        let desk = Self { folder: tempfile::tempdir().unwrap(), picks: Picks::default() };
        desk.write("g.csv", GRAPH);
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn dialogs(&self) -> Box<dyn Dialogs> {
        Box::new(self.picks.clone())
    }

    pub(crate) fn will_pick(&self, name: &str) {
        self.picks.0.lock().unwrap().push_back(self.path(name));
    }
}

/// Waits for other threads. The limit only keeps a failing test from hanging.
#[track_caller]
pub(crate) fn until(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
