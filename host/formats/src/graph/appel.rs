//! The graphs of Appel and George's register allocation data.
//!
//! ```text
//! Graph 1:
//! K=21
//! 32 --> 6 7 33
//! 3<->32 2<->33
//! ```
//!
//! A row lists the neighbours of a node, and `a<->b` is a move. The nodes below K are the registers
//! themselves, so they come out pinned. A node need not have a row of its own.

use regtint::color::Move;
use regtint::{Register, Vertex};

use super::{Edges, GraphFile, Kind};
use crate::text::excerpt;
use crate::{Annotations, Diagnostic, Instance, Names, Source};

pub(super) fn recognizes(source: &Source) -> bool {
    let mut lines = source.lines().skip_while(|line| line.starts_with('#'));
    let first = lines.next().unwrap_or_default();
    let second = lines.next().unwrap_or_default();
    let begins_a_graph = |line: &str| register_count(line).is_some() || line.contains("-->");
    (is_heading(first) && (begins_a_graph(second) || first.ends_with(':') && second.is_empty()))
        || (register_count(first).is_some() && second.contains("-->"))
}

/// `Graph 1:`, or in Portuguese `Grafo 1:`.
fn is_heading(line: &str) -> bool {
    let number = ["graph", "grafo"].iter().find_map(|word| {
        line.split_at_checked(5).filter(|(start, _)| start.eq_ignore_ascii_case(word))
    });
    number.is_some_and(|(_, rest)| rest.trim_end_matches(':').trim().parse::<u64>().is_ok())
}

/// The text after `K=`.
fn register_count(line: &str) -> Option<&str> {
    Some(line.strip_prefix(['K', 'k'])?.trim_start().strip_prefix('=')?.trim())
}

pub(super) fn read(source: &Source) -> Result<GraphFile, Diagnostic> {
    let mut file = GraphFile { kind: Kind::Appel, instances: Vec::new(), notes: Vec::new() };
    let mut lines = source.lines().filter(|line| !line.starts_with(['#', '\u{1a}'])).peekable();
    while let Some(mut line) = lines.next() {
        if is_heading(line) {
            line = lines.next().unwrap_or(line);
        }
        let registers = register_count(line).and_then(|count| count.parse().ok());
        let expected = || {
            source.error_in(
                line,
                format!(
                    "expected `K=` and the number of registers, up to 65,535, found {}",
                    excerpt(line)
                ),
            )
        };
        let mut graph = Reader::new(registers.ok_or_else(expected)?);
        while let Some(line) = lines.next_if(|line| !is_heading(line)) {
            graph.add_line(line, source).map_err(|message| source.error_in(line, message))?;
        }
        file.instances.push(graph.finish(source, &mut file.notes));
    }
    Ok(file)
}

struct Reader {
    names: Names,
    edges: Edges,
    annotations: Annotations,
}

impl Reader {
    fn new(registers: u16) -> Self {
        let annotations =
            Annotations { registers: Some(registers), first_register: 0, ..Annotations::default() };
        Self { names: Names::default(), edges: Edges::default(), annotations }
    }

    fn add_line(&mut self, line: &str, source: &Source) -> Result<(), String> {
        if let Some((node, neighbors)) = line.split_once("-->") {
            let a = self.node(node.trim())?;
            for neighbor in neighbors.split_whitespace() {
                let b = self.node(neighbor)?;
                self.edges.add(a, b, || source.offset_of(line));
            }
            return Ok(());
        }
        let spaced = line.replace("<->", " <-> ");
        for words in spaced.split_whitespace().collect::<Vec<_>>().chunks(3) {
            let &[a, "<->", b] = words else {
                return Err(format!(
                    "expected `A --> B C` or `A<->B`, found {}",
                    excerpt(&words.join(" "))
                ));
            };
            let ends = [self.node(a)?, self.node(b)?];
            self.annotations.moves.push(Move { ends, weight: 1 });
        }
        Ok(())
    }

    fn node(&mut self, word: &str) -> Result<Vertex, String> {
        let number: u64 =
            word.parse().map_err(|_| format!("{} is not the number of a node", excerpt(word)))?;
        let vertex = self.names.intern(&number.to_string()).map_err(|error| error.to_string())?;
        if let Some(register) =
            u16::try_from(number).ok().filter(|&n| Some(n) < self.annotations.registers)
        {
            self.annotations.pins.insert(vertex, Register::new(register));
        }
        Ok(vertex)
    }

    fn finish(self, source: &Source, notes: &mut Vec<Diagnostic>) -> Instance {
        Instance { annotations: self.annotations, ..self.edges.finish(self.names, source, notes) }
    }
}
