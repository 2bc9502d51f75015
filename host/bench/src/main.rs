//! Benchmarks beside the peers, in one run. Each prints a Markdown table.

mod boost;
mod coloring;
mod command;
mod inputs;
mod peers;
mod quality;
mod ranges;
mod timing;
mod viewer;

use std::path::PathBuf;

use clap::Parser;

/// Benchmarks regtint beside its peers. Build it with --release.
#[derive(Parser)]
enum Benchmark {
    /// Colouring alone, beside the Rust crates and Boost Graph
    Coloring {
        /// A folder of DIMACS graphs with the `*.i.*.col` files, DSJC1000.5 and wap04a
        dimacs: PathBuf,
        /// Run only the workloads whose name holds this text
        #[arg(long, default_value = "")]
        only: String,
    },
    /// The registers that `best` needs, beside the best-known counts
    Quality {
        /// A folder of DIMACS graphs, with an index.tsv of name, vertices, edges and best count
        dimacs: PathBuf,
        /// The steps that each search may take
        #[arg(long, default_value_t = regtint::color::Effort::HIGH.0)]
        steps: u64,
    },
    /// The whole command on generated live ranges of growing size, under each algorithm
    Ranges {
        /// A release build of the command
        #[arg(default_value = "target/release/regtint")]
        regtint: PathBuf,
    },
    /// Layout beside Graphviz's sfdp, and the time that a frame takes while panning
    Viewer {
        /// Graph files
        graphs: Vec<PathBuf>,
    },
    /// The whole command on the CSV of a 1,000-clique, beside only reading that file
    Command {
        /// A release build of the command
        #[arg(default_value = "target/release/regtint")]
        regtint: PathBuf,
    },
}

fn main() -> anyhow::Result<()> {
    match Benchmark::parse() {
        Benchmark::Coloring { dimacs, only } => coloring::run(&dimacs, &only),
        Benchmark::Quality { dimacs, steps } => quality::run(&dimacs, steps),
        Benchmark::Ranges { regtint } => ranges::run(&regtint),
        Benchmark::Viewer { graphs } => viewer::run(&graphs),
        Benchmark::Command { regtint } => command::run(&regtint),
    }
}
