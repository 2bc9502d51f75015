//! Reading inputs whole, and writing outputs so that a failure loses nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use regtint_formats::{Diagnostic, Source};
use same_file::Handle;

/// The most bytes that an input may have.
pub const MAX_INPUT_LEN: u64 = 1 << 30;

/// What messages call the input at `path`.
pub fn name(path: &Path) -> String {
    if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Reads a file, or standard input if `path` is `-`.
pub fn read(path: &Path) -> Result<Source, Diagnostic> {
    let name = name(path);
    let source = if path == "-" {
        read_limited(&name, io::stdin(), 0)
    } else {
        File::open(path).and_then(|file| read_limited(&name, &file, file.metadata()?.len()))
    };
    source.map_err(|error| Diagnostic::error(name, format!("cannot read it: {error}")))
}

/// A stream does not know its length, so the limit also applies while reading.
fn read_limited(name: &str, input: impl Read, known_len: u64) -> io::Result<Source> {
    let mut input = input.take(MAX_INPUT_LEN + 1);
    if known_len <= MAX_INPUT_LEN {
        let source = Source::decode(name, &mut input)?;
        if input.limit() > 0 {
            return Ok(source);
        }
    }
    Err(io::Error::other("it is larger than the limit of 1 GiB"))
}

/// Writes a file. What was there stays until `contents` has succeeded and is on disk.
pub fn write(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    replace(path, contents).map_err(|error| {
        Diagnostic::error(path.display().to_string(), format!("cannot write it: {error}"))
    })
}

/// Makes a folder, and those that lead to it.
pub fn create_folder(path: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(path)
        .map_err(|error| Diagnostic::error(name(path), format!("cannot create it: {error}")))
}

/// Whether writing `output` would replace the file that is read as `input`.
pub fn same_file(input: &Path, output: &Path) -> bool {
    let input = if input == "-" { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && input == handle(output)
}

/// Refuses an `output` that would replace one of `inputs`.
pub fn spare<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    output: &Path,
) -> Result<(), Diagnostic> {
    if output.is_file() && inputs.into_iter().any(|input| same_file(input, output)) {
        return Err(Diagnostic::error(
            name(output),
            "this is also an input, and would be overwritten",
        ));
    }
    Ok(())
}

/// Only a plain file is opened, since opening a pipe would wait for its other end.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
    if let Some(stream) = handle(path).and_then(|file| streams.find(|stream| *stream == file)) {
        // The shell has opened it, perhaps to append to it.
        return buffered(stream.as_file(), contents);
    } else if path.is_file() {
        // Renaming would succeed even on a file that its owner has protected.
        File::options().append(true).open(path)?;
    } else if path.exists() || path.is_symlink() {
        // A device, a pipe or a dangling link has no contents to lose, and must not be replaced.
        return buffered(&File::create(path)?, contents);
    }
    // Write through a link rather than over it. On Linux the draft has no name until it is complete.
    let mut draft =
        AtomicWriteFile::open(fs::canonicalize(path).or_else(|_| std::path::absolute(path))?)?;
    buffered(&mut draft, contents)?;
    draft.commit()
}

/// Runs `contents` on a buffer in front of `out`, and flushes it.
pub fn buffered(
    out: impl Write,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    contents(&mut out)?;
    out.flush()
}
