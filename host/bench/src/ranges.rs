//! How the time of `regtint -b` grows with the number of webs.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use regtint_driver::files;

/// Each with a number of registers that gives it work to do, and lets it succeed.
const ALGORITHMS: [(&str, u16); 6] = [
    ("basic", 32),
    ("spilling", 6),
    ("splitting", 14),
    ("dsatur", 6),
    ("phantom", 6),
    ("linear-scan", 6),
];

const SIZES: [u64; 4] = [1000, 30_000, 100_000, 1_000_000];

pub(crate) fn run(regtint: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [registers, report] = ["registers", "report"].map(|name| folder.path().join(name));
    let input = |size: u64| folder.path().join(size.to_string());
    SIZES.iter().try_for_each(|&size| files::write(&input(size), |out| write_ranges(out, size)))?;

    println!(
        "| seconds for so many webs | {} |\n|---|--:|--:|--:|--:|",
        SIZES.map(|size| size.to_string()).join(" | ")
    );
    for (algorithm, count) in ALGORITHMS {
        std::fs::write(&registers, format!("registers: {count}\nalgorithm: {algorithm}"))?;
        print!("| {algorithm}, {count} registers |");
        for size in SIZES {
            let mut command = Command::new(regtint);
            command.arg("-b").args([&input(size), &registers, &report]).stderr(Stdio::null());
            let start = Instant::now();
            if command.status()?.success() {
                print!(" {:.3} |", start.elapsed().as_secs_f64());
            } else {
                ensure!(size > 65_535, "{algorithm} failed on {size} webs");
                print!(" refused |");
            }
        }
        println!();
    }
    Ok(())
}

/// Webs of up to 20 lines, one for every two lines of the program. A third have a hole.
fn write_ranges(out: &mut dyn Write, webs: u64) -> io::Result<()> {
    let mut random = fastrand::Rng::with_seed(webs);
    for web in 0..webs {
        let (start, len) = (random.u64(1..2 * webs), random.u64(1..20));
        let hole = if random.u8(..3) == 0 { len / 2..len / 2 + 3 } else { 0..0 };
        write!(out, "v{web}: {start}+")?;
        (1..len)
            .filter(|line| !hole.contains(line))
            .try_for_each(|line| write!(out, ",{}", start + line))?;
        writeln!(out, ",{}-", start + len)?;
    }
    Ok(())
}
