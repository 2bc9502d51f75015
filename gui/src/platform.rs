//! Threads, files and dialogs: all that a browser would do differently.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use notify::Watcher;
use regtint_driver::files;
use regtint_formats::{Diagnostic, Source};
use resvg::{tiny_skia, usvg};

/// Asks for a new frame. Nothing else does while the window is idle.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// Work on another thread. Dropping it calls the work off.
pub(crate) struct Task<T> {
    result: mpsc::Receiver<T>,
    monitor: Arc<Monitor>,
}

/// A task's line to the window.
#[derive(Default)]
pub(crate) struct Monitor {
    /// The bits of an `f32`.
    fraction: AtomicU32,
    cancelled: AtomicBool,
}

impl Monitor {
    /// Records how much is done, and says whether anyone still wants the result.
    pub(crate) fn report(&self, fraction: f32) -> ControlFlow<()> {
        self.fraction.store(fraction.to_bits(), Relaxed);
        if self.cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Starts `work`, which gives `None` if it was called off.
    pub(crate) fn spawn(
        waker: &Waker,
        work: impl FnOnce(&Monitor) -> Option<T> + Send + 'static,
    ) -> Self {
        let (sender, result) = mpsc::channel();
        let monitor = Arc::<Monitor>::default();
        let (waker, theirs) = (waker.clone(), monitor.clone());
        std::thread::spawn(move || {
            if let Some(result) = work(&theirs) {
                // The window may have lost interest.
                let _ = sender.send(result);
            }
            waker();
        });
        Self { result, monitor }
    }

    /// Empties `slot` if its task has ended, and gives the result.
    pub(crate) fn collect(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_ref()?.result.try_recv();
        if !matches!(result, Err(mpsc::TryRecvError::Empty)) {
            *slot = None;
        }
        result.ok()
    }

    pub(crate) fn fraction(&self) -> f32 {
        f32::from_bits(self.monitor.fraction.load(Relaxed))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.monitor.cancelled.store(true, Relaxed);
    }
}

/// The result of `work`, and how long it took.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

pub(crate) fn read(path: &Path) -> Result<Source, Diagnostic> {
    files::read(path)
}

pub(crate) fn write(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    files::write(path, contents)
}

pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

pub(crate) fn same_file(a: &Path, b: &Path) -> bool {
    files::same_file(a, b)
}

/// Renders an SVG picture as a PNG, sharp enough for a slide.
pub(crate) fn png(svg: &[u8]) -> io::Result<Vec<u8>> {
    // The window's own fonts make the picture the same everywhere; the system's add other scripts.
    let fonts = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        for data in eframe::egui::FontDefinitions::default().font_data.values() {
            fonts.load_font_data(data.bytes().to_vec());
        }
        fonts.load_system_fonts();
        fonts
    });
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    let tree =
        usvg::Tree::from_data(svg, &Default::default(), &resolvers).map_err(io::Error::other)?;
    let longest = tree.size().width().max(tree.size().height());
    let scale = (2400.0 / longest).clamp(1.0, 4.0);
    let size = tree.size().to_int_size().scale_by(scale);
    let pixmap = size.and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()));
    let mut pixmap = pixmap.ok_or_else(|| io::Error::other("the picture has no size"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(io::Error::other)
}

/// Notices when a file changes.
pub(crate) struct Watch {
    _watcher: notify::RecommendedWatcher,
    changed: Arc<AtomicBool>,
}

impl Watch {
    /// An editor may save in several writes. It has finished when it has been quiet for so long.
    const QUIET: Duration = Duration::from_millis(100);

    pub(crate) fn new(path: &Path, waker: &Waker) -> notify::Result<Self> {
        let path = path.canonicalize()?;
        let (sender, events) = mpsc::channel();
        let file = path.clone();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if event.is_ok_and(|event| !event.kind.is_access() && event.paths.contains(&file)) {
                    let _ = sender.send(());
                }
            })?;
        // Editors save by replacing the file, which would end a watch on the file itself.
        watcher.watch(path.parent().unwrap_or(&path), notify::RecursiveMode::NonRecursive)?;

        let changed = Arc::<AtomicBool>::default();
        let (flag, waker) = (changed.clone(), waker.clone());
        std::thread::spawn(move || {
            while events.recv().is_ok() {
                while events.recv_timeout(Self::QUIET).is_ok() {}
                flag.store(true, Relaxed);
                waker();
            }
        });
        Ok(Self { _watcher: watcher, changed })
    }

    /// Whether the file has changed since this was last asked.
    pub(crate) fn take_change(&self) -> bool {
        self.changed.swap(false, Relaxed)
    }
}

/// The path that the user will pick, or `None` if they cancel.
pub type Choice = Pin<Box<dyn Future<Output = Option<PathBuf>> + Send>>;

/// Waits for a [`Choice`] without holding up the window.
pub(crate) fn await_choice(choice: Choice, waker: &Waker) -> Task<Option<PathBuf>> {
    Task::spawn(waker, |_| Some(pollster::block_on(choice)))
}

/// Asks the user for paths.
pub trait Dialogs {
    /// A file to open.
    fn open(&self) -> Choice;

    /// A file to write. The dialog suggests a name, and asks before replacing a file.
    fn save(&self, suggestion: &Path) -> Choice;
}

/// The operating system's file dialogs.
pub struct SystemDialogs;

impl Dialogs for SystemDialogs {
    fn open(&self) -> Choice {
        let picked = rfd::AsyncFileDialog::new().pick_file();
        Box::pin(async { picked.await.map(PathBuf::from) })
    }

    fn save(&self, suggestion: &Path) -> Choice {
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let folder = suggestion.parent().unwrap_or(suggestion);
        let picked =
            rfd::AsyncFileDialog::new().set_file_name(name).set_directory(folder).save_file();
        Box::pin(async { picked.await.map(PathBuf::from) })
    }
}
