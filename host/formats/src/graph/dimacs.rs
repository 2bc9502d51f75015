//! DIMACS graphs: `c` comments, `p edge V E`, then `e A B` with vertices counted from 1.
//!
//! Real files list edges twice and misstate E, so E only serves to notice a file that is cut short.

use regtint::Vertex;
use regtint::graph::MAX_VERTICES;

use super::{Edges, GraphFile, Kind};
use crate::text::excerpt;
use crate::{Diagnostic, NameError, Names, Severity, Source};

pub(super) fn recognizes(source: &Source) -> bool {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let words =
        statements(source).next().map(|line| line.split_whitespace().take(4).collect::<Vec<_>>());
    let begins_like_one = match words.as_deref() {
        Some(["p" | "P", "edge" | "edges" | "col", _, ..]) => true,
        Some(["e" | "E", a, b]) => is_number(a) && is_number(b) && !source.has_extension(&["csv"]),
        _ => false,
    };
    begins_like_one || source.has_extension(&["col", "clq", "dimacs"])
}

/// The lines that are not comments.
fn statements(source: &Source) -> impl Iterator<Item = &str> {
    source.lines().filter(|line| !line.starts_with(['c', 'C', '#', '%', '\u{1a}']))
}

pub(super) fn read(source: &Source) -> Result<GraphFile, Diagnostic> {
    let mut lines = statements(source);
    let first = lines.next().ok_or_else(|| source.error("there is no `p edge V E` line"))?;
    let (vertices, declared_edges) = problem_line(first).map_err(|e| source.error_in(first, e))?;
    let mut edges = Edges::default();
    for line in lines {
        if let Some((a, b)) = edge_line(line, vertices).map_err(|e| source.error_in(line, e))? {
            edges.add(a, b, || source.offset_of(line));
        }
    }

    let mut notes = Vec::new();
    // Some files count each edge in both directions, and list it in one.
    let listed = edges.pairs.len() + edges.loops.len();
    if listed < declared_edges && 2 * listed != declared_edges {
        let message = format!("{declared_edges} edges are declared, but only {listed} follow");
        notes.push(source.error_in(first, message).lowered_to(Severity::Warning));
    }
    let mut names = Names::default();
    for number in 1..=vertices {
        names.intern(&number.to_string()).map_err(|e| source.error_in(first, e))?;
    }
    Ok(GraphFile {
        kind: Kind::Dimacs,
        instances: vec![edges.finish(names, source, &mut notes)],
        notes,
    })
}

/// The numbers of vertices and edges that the line declares.
fn problem_line(line: &str) -> Result<(u16, usize), String> {
    let malformed = || format!("expected `p edge V E`, found {}", excerpt(line));
    let words: Vec<_> = line.split_whitespace().take(5).collect();
    let ["p" | "P", "edge" | "edges" | "col", vertices, edges] = words[..] else {
        return Err(malformed());
    };
    let (Ok(vertices), Ok(edges)) = (vertices.parse::<u128>(), edges.parse()) else {
        return Err(malformed());
    };
    if vertices > MAX_VERTICES as u128 {
        return Err(format!("{}: this graph has {vertices}", NameError::TooMany));
    }
    Ok((vertices as u16, edges))
}

/// The edge on the line, if it is not one of the weights that mean nothing to plain colouring.
fn edge_line(line: &str, vertices: u16) -> Result<Option<(Vertex, Vertex)>, String> {
    let vertex = |word: &str| match word.parse::<u16>() {
        Ok(number) if (1..=vertices).contains(&number) => Ok(Vertex::new(number - 1)),
        _ => Err(format!("{} is not a vertex: they are numbered 1 to {vertices}", excerpt(word))),
    };
    let mut words = line.split_whitespace();
    match std::array::from_fn(|_| words.next()) {
        [Some("e" | "E"), Some(a), Some(b), _weight, None] => Ok(Some((vertex(a)?, vertex(b)?))),
        [Some("n"), Some(_), Some(_), None, None] => Ok(None),
        [Some("p" | "P"), ..] => Err("a second `p` line: a DIMACS file holds one graph".to_owned()),
        _ => Err(format!("expected `e A B`, found {}", excerpt(line))),
    }
}
