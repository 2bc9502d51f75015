//! Rows of cells, as people type them and spreadsheets save them.
//!
//! Every CSV input is read through here, so all of them accept `,`, `;` or tabs, quotes, blanks
//! around cells, empty rows and empty trailing cells.

use std::fmt;
use std::ops::RangeInclusive;

use csv::StringRecord;
use regtint::Vertex;

use crate::text::excerpt;
use crate::{Diagnostic, Names, Severity, Source};

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// It comes along when a file is copied out of Markdown.
const CODE_FENCE: &str = "```";

/// A row of these is a header even where variables have the same names.
const COLUMN_NAMES: [&str; 5] = ["variable", "register", "graph", "cost", "weight"];

/// The number of rows with a separator that decide which one a file uses.
const SAMPLE_ROWS: usize = 50;

/// A row may be this long. Each cell takes tens of bytes to read, even if it is empty.
const MAX_ROW_LEN: usize = 1 << 20;

/// A reader of the rows that are not empty.
pub(crate) struct Sheet<'a> {
    source: &'a Source,
    /// Where the rows begin in the source.
    start: usize,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    /// Whether a header has put the variables in the second column.
    is_swapped: bool,
}

impl<'a> Sheet<'a> {
    pub(crate) fn new(source: &'a Source) -> Result<Self, Diagnostic> {
        // Looking only at whole stretches costs next to nothing, and finds any row of twice the limit.
        let (stretches, _) = source.text().as_bytes().as_chunks::<MAX_ROW_LEN>();
        let is_unbroken =
            |stretch: &[u8; _]| !stretch.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        if let Some(index) = stretches.iter().position(is_unbroken) {
            return Err(source.error_at(index * MAX_ROW_LEN, "this row is past the limit of 1 MiB"));
        }
        let (separator, start) =
            declared_separator(source.text()).unwrap_or_else(|| (likeliest_separator(source), 0));
        let reader = reader(&source.text()[start..], separator);
        Ok(Self { source, start, reader, record: StringRecord::new(), is_swapped: false })
    }

    // Returning a row through memory stalls the reader's loop.
    #[inline(always)]
    pub(crate) fn next_row(&mut self) -> Result<Option<Row<'_>>, Diagnostic> {
        let mut start = self.offset();
        while self.reader.read_record(&mut self.record).map_err(|e| self.source.error(e))? {
            let len = width(&self.record);
            if len > 1 && self.is_swapped {
                self.record = [1, 0].into_iter().chain(2..len).map(|at| &self.record[at]).collect();
            }
            if len > 1 || (len == 1 && !self.record[0].starts_with(CODE_FENCE)) {
                let raw = &self.source.text()[start..self.offset()];
                let row = Row { source: self.source, raw, record: &self.record, len };
                return row.check_quotes().map(|()| Some(row));
            }
            start = self.offset();
        }
        Ok(None)
    }

    /// Skips titles and a header: rows at the top that are words, and not known as data. Returns a
    /// note for each.
    pub(crate) fn skip_preamble(
        &mut self,
        is_data: impl Fn(&str) -> bool,
        may_be_header: impl Fn(&Row<'_>) -> bool,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let (mut ahead, mut notes) = (Self::new(self.source)?, Vec::new());
        loop {
            let Some(row) = ahead.next_row()? else {
                // One-cell rows with nothing below them are no titles, but data gone wrong.
                return Ok(Vec::new());
            };
            let cells = || (0..row.len()).map(|column| row.cell(column));
            let is_ours = row.len() > 1 && cells().all(|cell| COLUMN_NAMES.contains(&cell));
            if !is_ours && cells().any(|cell| is_data(cell) || register_number(cell).is_some()) {
                break;
            }
            if row.len() > 1 && !may_be_header(&row) {
                break;
            }
            notes.push(row.skipped());
            if row.len() > 1 {
                let is_variables = |column| row.cell(column).eq_ignore_ascii_case(COLUMN_NAMES[0]);
                self.is_swapped = is_variables(1) && !is_variables(0);
                break;
            }
        }
        notes.iter().try_for_each(|_| self.next_row().map(drop))?;
        Ok(notes)
    }

    fn offset(&self) -> usize {
        self.start + self.reader.position().byte() as usize
    }
}

/// A row with at least one cell that is not empty.
pub(crate) struct Row<'a> {
    source: &'a Source,
    /// The row as the file has it, after any line ends that precede it.
    raw: &'a str,
    record: &'a StringRecord,
    len: usize,
}

impl Row<'_> {
    /// The number of cells, without empty ones at the end.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// A cell without the blanks around it. Past the end of the row it is empty.
    #[inline]
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.record.get(column).map_or("", unpadded)
    }

    /// The place of the row in its source.
    pub(crate) fn offset(&self) -> usize {
        self.source.offset_of(self.raw.trim_start_matches(['\r', '\n']))
    }

    /// Whether the row is one cell only because it is separated differently from the other rows.
    pub(crate) fn has_foreign_separator(&self) -> bool {
        self.len == 1 && self.cell(0).contains(SEPARATORS) && !self.is_quoted()
    }

    /// Whether the first cell is in quotes.
    pub(crate) fn is_quoted(&self) -> bool {
        self.raw.trim_start().starts_with('"')
    }

    pub(crate) fn error(&self, message: impl fmt::Display) -> Diagnostic {
        self.source.error_at(self.offset(), message)
    }

    /// The note that this row was taken for a title or a header.
    pub(crate) fn skipped(&self) -> Diagnostic {
        let cells: Vec<_> = (0..self.len).map(|column| self.cell(column)).collect();
        let what = if self.len == 1 { "title" } else { "header" };
        self.error(format!("skipped the {what} {}", excerpt(&cells.join(","))))
            .lowered_to(Severity::Note)
    }

    pub(crate) fn expect_cells(&self, counts: RangeInclusive<usize>) -> Result<(), String> {
        if self.len < *counts.start() {
            return Err(format!("a cell is missing after {}", excerpt(self.cell(self.len - 1))));
        }
        let extra =
            (*counts.end()..self.len).map(|column| self.cell(column)).find(|cell| !cell.is_empty());
        let place = if *counts.end() == 2 { "third" } else { "fourth" };
        extra.map_or(Ok(()), |cell| Err(format!("unexpected {place} cell {}", excerpt(cell))))
    }

    /// A quote that is never closed swallows the rows after it, which the CSV parser allows.
    #[inline]
    fn check_quotes(&self) -> Result<(), Diagnostic> {
        // One comparison a byte rules out both line ends.
        let is_plain = self.record.as_slice().bytes().all(|byte| byte > b'\r');
        if is_plain { Ok(()) } else { self.check_line_ends() }
    }

    /// Refuses a line end that is not between quotes.
    #[cold]
    fn check_line_ends(&self) -> Result<(), Diagnostic> {
        let closed = |cell: &str| self.raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
        match self.record.iter().find(|cell| cell.contains(['\n', '\r']) && !closed(cell)) {
            Some(cell) => {
                Err(self.error(format!("the quote before {} is not closed", excerpt(cell))))
            }
            None => Ok(()),
        }
    }
}

/// `cell` without its padding, which few cells have.
#[inline]
fn unpadded(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => cell,
        _ => strip_padding(cell),
    }
}

/// Strips blanks, and quotes that the CSV parser took for text because blanks came before them.
#[cold]
fn strip_padding(cell: &str) -> &str {
    let invisible = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}');
    let trimmed = cell.trim_matches(invisible);
    let quoted = trimmed.strip_circumfix('"', '"');
    quoted.filter(|_| cell.starts_with(invisible)).map_or(trimmed, str::trim)
}

#[inline]
fn width(record: &StringRecord) -> usize {
    (0..record.len())
        .rfind(|&column| !unpadded(&record[column]).is_empty())
        .map_or(0, |last| last + 1)
}

fn reader(text: &str, separator: char) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .from_reader(text.as_bytes())
}

/// The separator of a first line such as Excel's `sep=;`, and where that line's text ends.
fn declared_separator(text: &str) -> Option<(char, usize)> {
    match text.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] => Some((char::from(*separator), 5)),
        _ => None,
    }
}

/// The separator under which the most rows have several cells, and then any second cell at all.
fn likeliest_separator(source: &Source) -> char {
    let lines = source.text().split(['\n', '\r']).filter(|line| line.contains(SEPARATORS));
    let sample = lines.take(SAMPLE_ROWS).collect::<Vec<_>>().join("\n");
    let score = |&separator: &char| {
        reader(&sample, separator).into_records().flatten().fold((0, 0), |(filled, split), row| {
            (filled + usize::from(width(&row) > 1), split + usize::from(row.len() > 1))
        })
    };
    // Of equals `max_by_key` takes the last, and the comma should win.
    SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(',')
}

/// Whether a spreadsheet would take a cell that begins like `text` for a formula.
pub(crate) fn looks_like_formula(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@'])
}

/// `name` behind an apostrophe if a spreadsheet needs one to keep it as text. A name that only
/// looks as if it had been given one gets one too, which keeps all names apart.
pub(crate) fn guarded(name: &str) -> String {
    if looks_like_formula(name.trim_start_matches('\'')) {
        format!("'{name}")
    } else {
        name.to_owned()
    }
}

/// The variable that a cell names, [`guarded`] or not.
pub(crate) fn variable(names: &Names, cell: &str) -> Option<Vertex> {
    let bare = cell.strip_prefix('\'').filter(|bare| guarded(bare) == cell);
    bare.and_then(|bare| names.vertex(bare)).or_else(|| names.vertex(cell))
}

pub(crate) fn not_a_variable(name: &str) -> String {
    format!("{} is not a variable of the graph", excerpt(name))
}

/// Reads `3`, `r3` or `3.0`.
pub(crate) fn register_number(cell: &str) -> Option<i64> {
    cell.trim_prefix(['r', 'R']).trim_suffix(".0").parse().ok()
}
