//! Benchmarks beside the peers, in one run. Each prints a Markdown table.

mod boost;
mod coloring;
mod command;
mod functions;
mod graphviz;
mod inputs;
mod layers;
mod peers;
mod quality;
mod ranges;
mod scaling;
mod timing;
#[cfg(feature = "viewer")]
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
    /// Whole functions beside regalloc2: speed, cost, slots and callee-saved registers
    Functions {
        /// A folder of `*.jsonl.gz` files, with a serialized regalloc2 function on each line
        folder: PathBuf,
        /// Run only the files whose name holds this text
        #[arg(long, default_value = "")]
        only: String,
    },
    /// Time and room for each instruction, in functions of 10,000 and of 100,000
    Scaling,
    /// The layered layout of functions, beside Graphviz's dot
    Layers,
    /// Layout beside Graphviz's sfdp, and the time that a frame takes while panning
    #[cfg(feature = "viewer")]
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
        Benchmark::Functions { folder, only } => functions::run(&folder, &only),
        Benchmark::Layers => layers::run(),
        Benchmark::Scaling => scaling::run(),
        #[cfg(feature = "viewer")]
        Benchmark::Viewer { graphs } => viewer::run(&graphs),
        Benchmark::Command { regtint } => command::run(&regtint),
    }
}
