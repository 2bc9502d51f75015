//! How few registers `best` gets by with on hard graphs, and how long it takes.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use regtint::color::Effort;
use regtint_driver::Settings;

use crate::inputs;

pub(crate) fn run(dimacs: &Path, steps: u64) -> Result<()> {
    let settings = Settings { effort: Effort(steps), ..Settings::default() };
    let mut index =
        csv::ReaderBuilder::new().delimiter(b'\t').from_path(dimacs.join("index.tsv"))?;
    let (mut graphs, mut reached, mut proven, mut slowest) = (0, 0, 0, Duration::ZERO);
    println!("| graph | registers | best known |\n|---|--:|--:|");
    for row in index.records() {
        let row = row?;
        let (name, best_known) = (&row[0], row[3].parse::<u16>()?);
        let instance = inputs::open(&dimacs.join(format!("{name}.col")))?;
        let start = Instant::now();
        let result = regtint_driver::allocate(&instance, &settings, &|_| ControlFlow::Continue(()));
        let coloring = result.map_err(|failure| anyhow!(failure.explain(&instance)))?;
        slowest = slowest.max(start.elapsed());
        graphs += 1;
        proven += usize::from(coloring.optimal);
        if coloring.registers_used <= best_known {
            reached += 1;
        } else {
            println!("| {name} | {} | {best_known} |", coloring.registers_used);
        }
    }
    println!(
        "\n{reached} of {graphs} at the best-known count, {proven} proven; the slowest took {slowest:.2?}."
    );
    Ok(())
}
