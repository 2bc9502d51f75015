//! Reading inputs whole, and writing outputs so that a failure loses nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use regtint_formats::{Diagnostic, Source};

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

/// Whether both paths lead to one existing file.
pub fn same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b && a.is_file())
}

fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe has no contents to lose, and must not be replaced by a file.
        return buffered(&File::create(path)?, contents);
    }
    // Write through a link rather than over it.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Unlike the default, `create_new` gives the permissions of an ordinary new file.
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        // Renaming would succeed even on a file that its owner has protected.
        File::options().append(true).open(&path)?;
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    buffered(draft.as_file(), contents)?;
    draft.as_file().sync_data()?;
    draft.persist(&path)?;
    Ok(())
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
