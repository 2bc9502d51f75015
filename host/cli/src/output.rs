//! Results go to stdout or a file, and everything else to stderr.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use regtint_driver::files;
use regtint_formats::Diagnostic;

#[derive(Args)]
pub(crate) struct Output {
    /// Write the result to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Output {
    pub(crate) fn to(path: PathBuf) -> Self {
        Self { output: Some(path) }
    }

    /// The one of `formats` that the file's extension names, in either case.
    pub(crate) fn implied<F>(
        &self,
        formats: impl IntoIterator<Item = (&'static str, F)>,
    ) -> Option<F> {
        let extension = self.output.as_ref()?.extension()?;
        formats
            .into_iter()
            .find_map(|(name, format)| extension.eq_ignore_ascii_case(name).then_some(format))
    }

    /// Refuses an output that would replace one of `inputs`.
    pub(crate) fn spare<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), Diagnostic> {
        self.output
            .as_deref()
            .filter(|&path| path != "-")
            .map_or(Ok(()), |path| files::spare(inputs, path))
    }

    pub(crate) fn write(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        match &self.output {
            Some(path) if path != "-" => files::write(path, contents),
            _ => print(contents),
        }
    }
}

/// Writes to stdout.
pub(crate) fn print(
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    files::buffered(io::stdout().lock(), contents).or_else(|error| print_failed(&error))
}

/// Judges a failed write to stdout. A reader that has seen enough and left is no error.
pub(crate) fn print_failed(error: &io::Error) -> Result<(), Diagnostic> {
    match error.kind() {
        ErrorKind::BrokenPipe => Ok(()),
        _ => Err(Diagnostic::error("<stdout>", format!("cannot write it: {error}"))),
    }
}

pub(crate) fn report(diagnostic: &Diagnostic) {
    remark(format_args!("{}: {diagnostic}", diagnostic.severity));
}

/// Writes a line to stderr. If that fails there is nobody left to tell.
pub(crate) fn remark(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// `message`, behind the number of the graph that it is about if there are several.
pub(crate) fn about(graph: Option<usize>, message: impl Display) -> String {
    graph.map_or_else(|| message.to_string(), |number| format!("graph {number}: {message}"))
}
