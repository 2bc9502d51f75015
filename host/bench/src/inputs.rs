//! The graphs that the benchmarks run on.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use regtint::Vertex;
use regtint::graph::{GraphIn, storage_len};
use regtint_formats::graph::{self, Header};
use regtint_formats::{HostGraph, Instance};

pub(crate) fn open(path: &Path) -> Result<Instance> {
    let source = regtint_driver::files::read(path)?;
    Ok(graph::read(&source, Header::Detect)?.instances.remove(0))
}

/// The graphs that come from register allocation of real code.
pub(crate) fn register_graphs(dimacs: &Path) -> Result<Vec<HostGraph>> {
    let entries = dimacs.read_dir().with_context(|| dimacs.display().to_string())?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths
        .retain(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(".i.")));
    paths.sort();
    ensure!(!paths.is_empty(), "{} holds no *.i.*.col files", dimacs.display());
    paths.iter().map(|path| Ok(open(path)?.graph)).collect()
}

/// A hundred graphs like those of straight-line code: most values die young, and a few live long.
pub(crate) fn small_functions(vertices: u16, capacity: usize) -> Result<Vec<HostGraph>> {
    let mut random = fastrand::Rng::with_seed(vertices.into());
    let mut function = || {
        let mut graph = GraphIn::with_storage(vec![0; storage_len(capacity)]);
        let mut live: Vec<(Vertex, u16)> = Vec::new();
        for now in 0..vertices {
            let value = graph.new_vertex()?;
            live.retain(|&(_, last_use)| last_use > now);
            graph.add_edges(live.iter().map(|&(other, _)| (value, other)))?;
            let longest = if random.u8(..5) == 0 { vertices } else { 6 };
            live.push((value, now + random.u16(1..=longest)));
        }
        Ok(graph)
    };
    (0..100).map(|_| function()).collect()
}
