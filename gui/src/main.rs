//! The `regtint-gui` program.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use eframe::egui::ViewportBuilder;
use regtint_gui::Viewer;
use regtint_gui::platform::SystemDialogs;

/// See a register allocation, and why it came out that way.
#[derive(Parser)]
#[command(
    name = "regtint-gui",
    version,
    after_help = "Example:\n  regtint-gui gui/samples/queens.col"
)]
struct Arguments {
    /// A graph, live ranges, a function or a program [default: a sample]
    file: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Arguments { file } = Arguments::parse();
    let viewport = ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([760.0, 480.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create = |creation: &eframe::CreationContext<'_>| {
        Ok(Box::new(Viewer::new(&creation.egui_ctx, file, Box::new(SystemDialogs))) as _)
    };
    match eframe::run_native("regtint", options, Box::new(create)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: cannot open a window: {error}");
            eprintln!("  hint: `regtint color FILE --format svg` draws the picture without one");
            ExitCode::FAILURE
        }
    }
}
