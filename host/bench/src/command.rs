//! The whole command, from start to exit, beside the least that reading its input can cost.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::timing::{local, micros, race};

pub(crate) fn run(regtint: &Path) -> Result<()> {
    ensure!(regtint.exists(), "build {} first, with `cargo build --release`", regtint.display());
    let folder = tempfile::tempdir()?;
    let clique = folder.path().join("clique.csv");
    regtint_driver::files::write(&clique, |out| {
        (0..1000).try_for_each(|a| (a + 1..1000).try_for_each(|b| writeln!(out, "v{a},v{b}")))
    })?;

    let color = || {
        let status = Command::new(regtint).arg("color").arg(&clique).stdout(Stdio::null()).status();
        assert!(status.is_ok_and(|status| status.success()), "the command failed");
    };
    let read = || count_cells(&clique).expect("the file is readable");
    let times = race(&mut [local(color), local(read)]);
    println!("| `regtint color`, µs | only reading the CSV, µs | ratio |\n|--:|--:|--:|");
    println!("| {} | {} | {:.1} |", micros(times[0]), micros(times[1]), times[0] / times[1]);
    Ok(())
}

/// Reads the file in the csv crate's fastest way, into one reused record.
fn count_cells(path: &Path) -> Result<usize> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(path)?;
    let (mut record, mut cells) = (csv::ByteRecord::new(), 0);
    while reader.read_byte_record(&mut record)? {
        cells += record.len();
    }
    Ok(cells)
}
