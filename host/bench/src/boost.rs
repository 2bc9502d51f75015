//! Boost Graph as a contender: a small C++ program that times itself on request.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use regtint_formats::HostGraph;
use tempfile::TempDir;

use crate::timing::Contender;

pub(crate) struct Boost {
    folder: TempDir,
}

impl Boost {
    pub(crate) fn compile() -> Result<Self> {
        const NEEDS: &str =
            "this needs a C++ compiler and Boost Graph (Debian: g++ libboost-graph-dev)";
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("boost.cpp"), include_str!("boost.cpp"))?;
        let mut compiler = Command::new("c++");
        compiler.args(["-O3", "-DNDEBUG", "-o", "boost", "boost.cpp"]).current_dir(&folder);
        ensure!(compiler.status().context(NEEDS)?.success(), NEEDS);
        Ok(Self { folder })
    }

    /// Colours in the order `largest-first` or `smallest-last`.
    pub(crate) fn contender(&self, ordering: &str, graphs: &[HostGraph]) -> Result<Contender<'_>> {
        let mut program = Command::new(self.folder.path().join("boost"));
        let mut child =
            program.arg(ordering).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut requests = BufWriter::new(child.stdin.take().context("no stdin")?);
        let mut answers = BufReader::new(child.stdout.take().context("no stdout")?).lines();
        writeln!(requests, "{}", graphs.len())?;
        for graph in graphs {
            writeln!(requests, "{} {}", graph.vertex_bound(), graph.edge_count())?;
            for (a, b) in graph.edges() {
                writeln!(requests, "{} {}", a.number(), b.number())?;
            }
        }
        let mut ask = move |times| -> Result<Duration> {
            writeln!(requests, "{times}")?;
            requests.flush()?;
            let answer = answers.next().context("no answer")??;
            let (nanos, _colors) = answer.split_once(' ').context("a short answer")?;
            Ok(Duration::from_nanos(nanos.parse()?))
        };
        Ok(Box::new(move |times| ask(times).expect("the Boost program failed")))
    }
}
