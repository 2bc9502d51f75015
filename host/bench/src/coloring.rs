//! Colouring alone: each strategy beside the peers' version of it.

use std::path::Path;

use anyhow::Result;
use regtint::color::{self, Problem, Strategy};
use regtint_formats::HostGraph;

use crate::boost::Boost;
use crate::inputs::{self, register_graphs, small_functions};
use crate::peers::{Peers, on_each};
use crate::timing::{Contender, micros, race};

pub(crate) fn run(dimacs: &Path, only: &str) -> Result<()> {
    let single = |name| anyhow::Ok(vec![inputs::open(&dimacs.join(name))?.graph]);
    let workloads = [
        ("register graphs", register_graphs(dimacs)?),
        ("100 of 8 vertices", small_functions(8, 8)?),
        ("100 of 32 vertices", small_functions(32, 32)?),
        ("100 of 128 vertices", small_functions(128, 128)?),
        ("100 of 10 in room for 4,096", small_functions(10, 4096)?),
        ("DSJC1000.5", single("DSJC1000.5.col")?),
        ("wap04a", single("wap04a.col")?),
    ];
    let boost = Boost::compile()?;
    println!("| graphs | strategy | µs | peer | µs | ratio |\n|---|---|--:|---|--:|--:|");
    for (name, graphs) in workloads.iter().filter(|(name, _)| name.contains(only)) {
        let peers = Peers::new(graphs);
        let largest_first = vec![("Boost", boost.contender("largest-first", graphs)?)];
        compare(name, graphs, Strategy::WelshPowell, peers.by_degree());
        compare(name, graphs, Strategy::WelshPowell, largest_first);
        compare(name, graphs, Strategy::Dsatur, peers.dsatur());
        let smallest_last = vec![("Boost", boost.contender("smallest-last", graphs)?)];
        compare(name, graphs, Strategy::Chaitin, smallest_last);
        if name.starts_with("register") {
            let fastest = vec![("our welsh-powell", ours(graphs, Strategy::WelshPowell))];
            compare(name, graphs, Strategy::Best, fastest);
        }
    }
    Ok(())
}

fn ours(graphs: &[HostGraph], strategy: Strategy) -> Contender<'_> {
    let vertices = graphs.iter().map(|graph| graph.vertex_bound()).max().unwrap_or(0);
    let mut scratch = vec![0; color::scratch_len(vertices, vertices)];
    on_each(graphs, move |graph| {
        let allocation = strategy.color(&Problem::unlimited(graph), &mut scratch);
        allocation.expect("registers and scratch space suffice").registers_used()
    })
}

/// Prints a row for `strategy` and the fastest of `peers`.
fn compare<'a>(
    name: &str,
    graphs: &'a [HostGraph],
    strategy: Strategy,
    peers: Vec<(&str, Contender<'a>)>,
) {
    let (names, mut contenders): (Vec<_>, Vec<_>) = peers.into_iter().unzip();
    contenders.push(ours(graphs, strategy));
    let mut times = race(&mut contenders);
    let time = times.pop().expect("ours ran last");
    if let Some((peer, theirs)) = names.iter().zip(times).min_by(|a, b| a.1.total_cmp(&b.1)) {
        let (ratio, time, theirs) = (theirs / time, micros(time), micros(theirs));
        println!("| {name} | {strategy} | {time} | {peer} | {theirs} | {ratio:.2} |");
    }
}
