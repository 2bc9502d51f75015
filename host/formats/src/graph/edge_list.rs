//! CSV edge lists: two names in a row interfere, and one name is a lone variable.

use std::io::{self, Write};

use csv::QuoteStyle;

use super::{Edges, GraphFile, Header, Kind};
use crate::sheet::{Row, Sheet, looks_like_formula};
use crate::text::excerpt;
use crate::{Diagnostic, Instance, Names, Source};

const HEADERS: [[&str; 2]; 2] = [["source", "target"], ["from", "to"]];

pub(super) fn read(source: &Source, header: Header) -> Result<GraphFile, Diagnostic> {
    let mut notes = preamble(source, header)?;
    let mut sheet = Sheet::new(source)?;
    for _ in &notes {
        sheet.next_row()?;
    }
    let mut list = EdgeList::default();
    while let Some(row) = sheet.next_row()? {
        list.add(&row)?;
    }
    list.refuse_unseparated(source)?;
    Ok(GraphFile {
        kind: Kind::Csv,
        instances: vec![list.edges.finish(list.names, source, &mut notes)],
        notes,
    })
}

/// Writes an edge list that reads back with the same names in the same order.
pub fn write(out: &mut dyn Write, instance: &Instance) -> io::Result<()> {
    let is_plain = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_.%$".contains(c));
    let all_plain = instance.names.iter().all(|(_, name)| is_plain(name));
    let quotes = if all_plain { QuoteStyle::Necessary } else { QuoteStyle::Always };
    let mut csv = csv::WriterBuilder::new().flexible(true).quote_style(quotes).from_writer(out);
    // A blank keeps a spreadsheet from seeing a formula, and is no part of the name when read.
    let cell = |name: &str| format!("{}{name}", if looks_like_formula(name) { " " } else { "" });
    let cells: Vec<_> = instance.names.iter().map(|(_, name)| cell(name)).collect();

    csv.write_record(HEADERS[0])?;
    for b in instance.graph.vertices() {
        let neighbors = instance.graph.neighbors(b).into_iter().flatten();
        let mut earlier = neighbors.take_while(|&a| a < b).peekable();
        if earlier.peek().is_none() {
            csv.write_record([&cells[b.index()]])?;
        }
        earlier.try_for_each(|a| csv.write_record([&cells[a.index()], &cells[b.index()]]))?;
    }
    csv.flush()
}

/// A note for each row above the data.
fn preamble(source: &Source, header: Header) -> Result<Vec<Diagnostic>, Diagnostic> {
    /// More one-cell rows than this above a header are variables, not titles.
    const MOST_TITLES: usize = 10;
    let skipped = |row: &Row<'_>| row.skipped().hint("--no-header reads it as data");
    let mut sheet = Sheet::new(source)?;
    let (mut notes, mut titles) = (Vec::new(), Vec::new());
    while header != Header::Absent
        && notes.len() <= MOST_TITLES
        && let Some(row) = sheet.next_row()?
    {
        if row.len() == 1 {
            titles.push(row.cell(0).to_owned());
            notes.push(skipped(&row));
        } else if header == Header::Present || is_header(&row) {
            notes.push(skipped(&row));
            return Ok(notes);
        } else {
            break;
        }
    }
    // Without a header there is one title at most, or several lines marked as comments.
    let mut count = 0;
    for title in titles.iter().take_while(|title| title.contains(' ') || header == Header::Present)
    {
        if (count > 0 && !title.starts_with('#')) || is_in_an_edge(source, title)? {
            break;
        }
        count += 1;
    }
    notes.truncate(count);
    Ok(notes)
}

fn is_header(row: &Row<'_>) -> bool {
    HEADERS
        .iter()
        .any(|names| (0..2).all(|column| row.cell(column).eq_ignore_ascii_case(names[column])))
}

fn is_in_an_edge(source: &Source, text: &str) -> Result<bool, Diagnostic> {
    let mut sheet = Sheet::new(source)?;
    while let Some(row) = sheet.next_row()? {
        if row.len() > 1 && (row.cell(0) == text || row.cell(1) == text) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[derive(Default)]
struct EdgeList {
    names: Names,
    edges: Edges,
    /// The first row that may be an edge with the wrong separator, and the number of such rows.
    unseparated: Option<(usize, usize)>,
}

impl EdgeList {
    #[inline]
    fn add(&mut self, row: &Row<'_>) -> Result<(), Diagnostic> {
        let (first, second) = (row.cell(0), row.cell(1));
        if row.len() > 2 {
            const HINT: &str = "a row is one edge, `a,b`, or one lone variable; quote a name that holds a separator";
            return row.expect_cells(1..=2).map_err(|message| row.error(message).hint(HINT));
        }
        if first.is_empty() {
            let error = row.error(format!("the cell before {} is empty", excerpt(second)));
            return Err(error.hint("a lone variable goes in the first column"));
        }
        let a = self.names.intern(first).map_err(|e| row.error(e))?;
        if second.is_empty() {
            return self.check_lone(row);
        }
        let b = self.names.intern(second).map_err(|e| row.error(e))?;
        self.edges.add(a, b, || row.offset());
        Ok(())
    }

    /// An edge that is read as one name would silently lose an interference.
    fn check_lone(&mut self, row: &Row<'_>) -> Result<(), Diagnostic> {
        if row.has_foreign_separator() {
            let message = format!("{} is not separated like the other rows", excerpt(row.cell(0)));
            return Err(row
                .error(message)
                .hint("use one separator, or quote a name that holds one"));
        }
        if !row.is_quoted() && row.cell(0).contains([' ', '|']) {
            self.unseparated.get_or_insert((row.offset(), 0)).1 += 1;
        }
        Ok(())
    }

    /// Refuses a file in which no row is an edge, but most look like one.
    fn refuse_unseparated(&self, source: &Source) -> Result<(), Diagnostic> {
        match self.unseparated {
            Some((offset, rows)) if self.edges.pairs.is_empty() && 2 * rows > self.names.len() => {
                let error = source.error_at(offset, "no row has two cells, so there are no edges");
                Err(error
                    .hint("separate two names by `,`, `;` or a tab, or quote a name with spaces"))
            }
            _ => Ok(()),
        }
    }
}
