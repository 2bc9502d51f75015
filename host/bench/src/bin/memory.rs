//! The smallest buffer that `greedy` needs, output included, beside the peak heap of regalloc2's Ion
//! with a fresh context. It is a binary of its own, since counting slows every heap allocation.

use std::path::PathBuf;

use clap::Parser;
use regalloc2::RegallocOptions;
use regtint_regalloc2::Allocator;
use regtint_testkit::corpus;

/// Compares the memory of `greedy` with that of regalloc2
#[derive(Parser)]
struct Arguments {
    /// A folder of `*.jsonl.gz` files, with a serialized regalloc2 function on each line
    functions: PathBuf,
}

fn main() -> anyhow::Result<()> {
    println!(
        "| functions | median KiB | most KiB | median share of Ion's | worst share |\n|---|--:|--:|--:|--:|"
    );
    for (name, path) in corpus::files(&Arguments::parse().functions)? {
        let (mut allocator, mut sizes, mut shares) = (Allocator::default(), Vec::new(), Vec::new());
        for function in &corpus::read(&path)? {
            let (env, options) = (function.machine_env(), RegallocOptions::default());
            let heap = allocation_counter::measure(|| _ = regalloc2::run(function, env, &options));
            allocator.run(function, env)?;
            let bytes = 8.0 * allocator.scratch_used() as f64;
            sizes.push(bytes / 1024.0);
            shares.push(bytes / heap.bytes_max as f64);
        }
        let [[median, most], [share, worst]] = [sizes, shares].map(|mut figures| {
            figures.sort_by(f64::total_cmp);
            [figures[figures.len() / 2], figures[figures.len() - 1]]
        });
        println!("| {name} | {median:.1} | {most:.0} | {share:.3} | {worst:.3} |");
    }
    Ok(())
}
