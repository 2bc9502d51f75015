//! Functions that a real compiler gave to regalloc2.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use regalloc2::serialize::SerializableFunction;

/// The `*.jsonl.gz` files in `folder`, each with its name, sorted.
pub fn files(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(".jsonl.gz") {
            files.push((name.to_owned(), entry.path()));
        }
    }
    files.sort();
    Ok(files)
}

/// Reads a gzipped file that has a function as JSON on each line.
pub fn read(path: &Path) -> io::Result<Vec<SerializableFunction>> {
    let lines = BufReader::new(GzDecoder::new(File::open(path)?)).lines();
    lines.map(|line| Ok(serde_json::from_str(&line?)?)).collect()
}
