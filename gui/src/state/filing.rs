//! Opening, reloading, saving and closing.
//!
//! A document is only ever replaced in [`State::leave_for`], which asks first if it has unsaved
//! edits. That is after the new graph has loaded, so edits made meanwhile count too, and a bad file
//! raises no question.

use std::path::PathBuf;

use regtint_formats::Diagnostic;

use super::document::Revision;
use super::export::Writer;
use super::loading::{Loaded, Request};
use super::storage::{self, Fingerprint};
use super::{Document, Exploration, Export, Notice, Offer, Origin, Page, State, View};

use crate::platform::{self, Choice, Task, Watch};

/// The user's answer when unsaved edits are at stake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Save them, then go on.
    Save,
    /// Go on without them.
    Discard,
    /// Stay with them.
    Cancel,
}

/// What would end unsaved edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Another graph is about to open.
    Open,
    /// The file has changed on disk.
    Reload,
    /// The window is about to close.
    Close,
}

pub(super) enum Destination {
    Graph(Box<Loaded>),
    Exit,
}

enum Purpose {
    Open,
    Save,
    Export(Writer),
}

struct Written {
    path: PathBuf,
    /// If it is the document that was written: which revision, and the text.
    saved: Option<(Revision, Fingerprint)>,
}

#[derive(Default)]
pub(super) struct Filing {
    pub(super) loading: Option<Task<Result<Loaded, Diagnostic>>>,
    writing: Option<Task<Result<Written, Diagnostic>>>,
    dialog: Option<Task<Option<PathBuf>>>,
    purpose: Option<Purpose>,
    /// Where we go once the user has replied and any write has ended.
    waiting: Option<Destination>,
    watch: Option<Watch>,
    /// The text of the open file, as we last saw or wrote it.
    fingerprint: Fingerprint,
    /// Whether saving may replace the open file, which it may not if that would change its format.
    is_csv: bool,
}

impl Filing {
    /// Whether a dialog is open or a file is being written. One such thing happens at a time.
    pub(super) fn is_occupied(&self) -> bool {
        self.dialog.is_some() || self.is_writing()
    }

    pub(super) fn is_writing(&self) -> bool {
        self.writing.is_some()
    }
}

impl State {
    /// What the user must be asked before anything else happens.
    pub fn question(&self) -> Option<Question> {
        match self.filing.waiting.as_ref().filter(|_| !self.filing.is_occupied())? {
            Destination::Graph(loaded) if loaded.is_reload => Some(Question::Reload),
            Destination::Graph(_) => Some(Question::Open),
            Destination::Exit => Some(Question::Close),
        }
    }

    pub(super) fn open(&mut self, origin: Origin, index: usize, is_reload: bool) {
        let previous =
            is_reload.then(|| (self.document.instance.clone(), self.document.layout.clone()));
        let registers = self.offer.registers.filter(|_| origin == self.origin);
        let offer = Offer { registers, ..self.offer };
        let request = Request { origin, index, arrangement: self.arrangement, offer, previous };
        self.filing.loading =
            Some(Task::spawn(&self.waker, |monitor| request.run(monitor).transpose()));
    }

    pub(super) fn browse(&mut self) {
        self.ask_path(Purpose::Open, "");
    }

    pub(super) fn save(&mut self) {
        match &self.origin {
            Origin::File(path) if self.filing.is_csv && !self.filing.is_occupied() => {
                self.save_to(path.clone());
            }
            _ => self.save_as(),
        }
    }

    pub(super) fn save_as(&mut self) {
        if self.function.is_none() {
            self.ask_path(Purpose::Save, "csv");
        }
    }

    pub(super) fn export(&mut self, export: Export) {
        if let Some(writer) = export.writer(self) {
            self.ask_path(Purpose::Export(writer), export.extension());
        }
    }

    pub(super) fn reply(&mut self, reply: Reply) {
        match (reply, self.question()) {
            // Saving in place would lose what changed on disk instead.
            (Reply::Save, Some(Question::Reload)) => {
                self.filing.waiting = None;
                self.save_as();
            }
            (Reply::Save, _) => self.save(),
            (Reply::Discard, _) => self.proceed(),
            (Reply::Cancel, _) => self.filing.waiting = None,
        }
    }

    pub(super) fn leave_for(&mut self, destination: Destination) {
        self.filing.waiting = Some(destination);
        self.proceed_if_safe();
    }

    /// Takes in what the dialog, the tasks and the watch have to report.
    pub(super) fn poll_files(&mut self) {
        if let Some(path) = Task::collect(&mut self.filing.dialog) {
            self.chosen(path);
        }
        match Task::collect(&mut self.filing.writing) {
            Some(Ok(written)) => self.written(written),
            Some(Err(error)) => self.fail(&error),
            None => {}
        }
        match Task::collect(&mut self.filing.loading) {
            Some(Ok(loaded))
                if loaded.is_reload && loaded.fingerprint == self.filing.fingerprint =>
            {
                self.notices.retain(|notice| !notice.is_error());
            }
            Some(Ok(loaded)) => self.leave_for(Destination::Graph(Box::new(loaded))),
            Some(Err(error)) => self.fail(&error),
            None => {}
        }
        self.proceed_if_safe();
        let filing = &self.filing;
        let is_idle = filing.loading.is_none() && filing.waiting.is_none() && !filing.is_occupied();
        if is_idle && filing.watch.as_ref().is_some_and(Watch::take_change) {
            self.open(self.origin.clone(), self.page.index, true);
        }
    }

    fn ask_path(&mut self, purpose: Purpose, extension: &str) {
        if self.filing.is_occupied() {
            return;
        }
        let choice: Choice = match purpose {
            Purpose::Open => self.dialogs.open(),
            _ => self.dialogs.save(&self.origin.path().with_extension(extension)),
        };
        self.filing.dialog = Some(platform::await_choice(choice, &self.waker));
        self.filing.purpose = Some(purpose);
    }

    fn chosen(&mut self, path: Option<PathBuf>) {
        match self.filing.purpose.take().zip(path) {
            Some((Purpose::Open, path)) => self.open(Origin::File(path), 0, false),
            Some((Purpose::Save, path)) => self.save_to(path),
            Some((Purpose::Export(_), path)) if platform::same_file(self.origin.path(), &path) => {
                self.fail(&Diagnostic::error(
                    path.display().to_string(),
                    "an export would replace the graph",
                ));
            }
            Some((Purpose::Export(writer), path)) => {
                let write = move |_: &_| {
                    Some(platform::write(&path, writer).map(|()| Written { path, saved: None }))
                };
                self.filing.writing = Some(Task::spawn(&self.waker, write));
            }
            None => self.filing.waiting = None,
        }
    }

    fn save_to(&mut self, path: PathBuf) {
        let (instance, revision) = (self.document.instance.clone(), self.document.revision);
        self.filing.writing = Some(Task::spawn(&self.waker, move |_| {
            let fingerprint = storage::save(&path, &instance);
            Some(
                fingerprint
                    .map(|fingerprint| Written { path, saved: Some((revision, fingerprint)) }),
            )
        }));
    }

    fn written(&mut self, Written { path, saved }: Written) {
        self.notices = vec![Notice::note(format!("Wrote {}", path.display()))];
        if let Some((revision, fingerprint)) = saved {
            (self.document.saved, self.page) = (revision, Page::default());
            self.adopt(Origin::File(path), true, fingerprint);
        }
    }

    fn fail(&mut self, error: &Diagnostic) {
        self.notices = vec![error.into()];
        self.filing.waiting = None;
    }

    fn proceed_if_safe(&mut self) {
        if !self.document.is_modified() && !self.filing.is_writing() {
            self.proceed();
        }
    }

    fn proceed(&mut self) {
        match self.filing.waiting.take() {
            Some(Destination::Graph(loaded)) => self.show(*loaded),
            Some(Destination::Exit) => self.may_close = true,
            None => {}
        }
    }

    fn show(&mut self, loaded: Loaded) {
        let Loaded {
            origin,
            ranges,
            function,
            page,
            is_reload,
            is_csv,
            fingerprint,
            notes,
            instance,
            layout,
        } = loaded;
        let has_function = function.is_some();
        let had_function = std::mem::replace(&mut self.function, function).is_some();
        self.reallocating = None;
        self.offer.registers.take_if(|_| origin != self.origin);
        if has_function != had_function {
            self.view = if has_function { View::Overview } else { View::Network };
        }
        if is_reload && !has_function && !had_function {
            self.change_graph(|document| document.replace(instance, layout));
            self.document.saved = self.document.revision;
        } else {
            if !is_reload {
                (self.exploration, self.settings.registers, self.wants_fit) =
                    (Exploration::default(), None, true);
            }
            self.change_graph(|document| *document = Document::new(instance, layout));
            if ranges.is_some() {
                self.view = View::Timeline;
            }
        }
        (self.page, self.ranges) = (page, ranges);
        self.notices = notes.iter().map(Notice::from).collect();
        self.adopt(origin, is_csv, fingerprint);
    }

    /// Makes `origin` the document's home.
    fn adopt(&mut self, origin: Origin, is_csv: bool, fingerprint: Fingerprint) {
        if origin != self.origin {
            self.filing.watch = match &origin {
                Origin::File(path) if path != "-" => Watch::new(path, &self.waker)
                    .inspect_err(|error| {
                        self.notices
                            .push(Notice::note(format!("Changes on disk will not show: {error}")));
                    })
                    .ok(),
                _ => None,
            };
        }
        self.filing.is_csv = is_csv && origin.path() != "-";
        (self.origin, self.filing.fingerprint) = (origin, fingerprint);
    }
}
