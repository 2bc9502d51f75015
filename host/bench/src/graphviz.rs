//! Times Graphviz's layout programs.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// The seconds that `program` takes on `dot`, less those that it takes only to read and print that.
pub(crate) fn seconds(program: &str, dot: &[u8]) -> Result<f64> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, dot)?;
    let once = |program: &str| {
        let start = Instant::now();
        let output = Command::new(program).arg(file.path()).output().context("install Graphviz")?;
        ensure!(output.status.success(), "{program} failed");
        Ok(start.elapsed().as_secs_f64())
    };
    let best = |program| anyhow::Ok(once(program)?.min(once(program)?).min(once(program)?));
    Ok(best(program)? - best("nop")?)
}
