//! Ranges files: a line `name: 1+,2,3-` for each range, and `#` comments.

use std::sync::Arc;

use indexmap::IndexSet;
use regtint::ranges::{Mark, Range, Variable, Webs};

use crate::names::{canonical, check};
use crate::text::excerpt;
use crate::{Diagnostic, Severity, Source};

/// The names of the variables, in the order of their numbers.
pub(super) type Variables = IndexSet<Box<str>, foldhash::fast::RandomState>;

/// The contents of a ranges file.
#[derive(Clone, Debug, Default)]
pub struct RangesFile {
    /// What messages call it.
    pub name: String,
    /// What the user should know about how it was read.
    pub notes: Vec<Diagnostic>,
    pub(super) variables: Arc<Variables>,
    /// Each range's variable, and its place in `marks`.
    entries: Vec<(Variable, std::ops::Range<usize>)>,
    marks: Vec<Mark>,
}

impl RangesFile {
    /// The ranges, in the order of the file.
    pub fn ranges(&self) -> Vec<Range<'_>> {
        self.entries
            .iter()
            .map(|(variable, place)| Range {
                variable: *variable,
                marks: &self.marks[place.clone()],
            })
            .collect()
    }

    /// The name of `variable`.
    pub fn name_of(&self, variable: Variable) -> &str {
        &self.variables[variable.index()]
    }
}

fn statements(source: &Source) -> impl Iterator<Item = &str> {
    source.lines().filter(|line| !line.starts_with(['#', '\u{1a}']))
}

/// Whether `source` begins like a ranges file rather than like a graph.
pub fn recognizes(source: &Source) -> bool {
    let first = statements(source).next().and_then(|line| line.split_once(':'));
    let is_a_range = |(name, points): (&str, &str)| {
        let marks: Result<Vec<_>, _> = tokens(points).take(64).map(mark).collect();
        let is_marked = |mark: &Mark| !mark.covers_read() || !mark.covers_write();
        // `a:1,2` could be an edge, and `c version: 2` a DIMACS comment.
        marks.is_ok_and(|marks| {
            marks.iter().any(is_marked) || (marks.len() > 2 && !name.contains(' '))
        })
    };
    !source.has_extension(&["csv", "col"]) && first.is_some_and(is_a_range)
}

/// Reads a ranges file.
pub fn read(source: &Source) -> Result<RangesFile, Diagnostic> {
    const FORM: &str = "a range is written `name: 1+,2,3-`";
    let (mut file, mut variables) = (
        RangesFile { name: source.name().to_owned(), ..RangesFile::default() },
        Variables::default(),
    );
    for line in statements(source) {
        let Some((name, points)) = line.split_once(':').filter(|(name, _)| !name.is_empty()) else {
            return Err(source
                .error_in(line, format!("expected a name and `:`, found {}", excerpt(line)))
                .hint(FORM));
        };
        check(name).map_err(|error| source.error_in(line, error))?;
        let start = file.marks.len();
        for token in tokens(points) {
            file.marks
                .push(mark(token).map_err(|message| source.error_on(token, message).hint(FORM))?);
        }
        if file.marks.len() > Webs::MAX_MARKS {
            return Err(source.error_in(line, format!("more than {} points", Webs::MAX_MARKS)));
        } else if file.marks.len() > start {
            let variable =
                Variable::new(variables.insert_full(canonical(name.trim_end()).into()).0 as u32);
            file.entries.push((variable, start..file.marks.len()));
        } else if file.notes.is_empty() {
            let warning = source.error_in(
                line,
                format!("{} is live on no line; skipped all such ranges", excerpt(name)),
            );
            file.notes.push(warning.lowered_to(Severity::Warning));
        }
    }
    Ok(RangesFile { variables: Arc::new(variables), ..file })
}

fn tokens(points: &str) -> impl Iterator<Item = &str> {
    let points = points.split_once('#').map_or(points, |(points, _comment)| points);
    points.split(',').map(str::trim).filter(|token| !token.is_empty())
}

#[inline]
fn mark(token: &str) -> Result<Mark, String> {
    let (number, kind): (_, fn(u64) -> Mark) = match token.as_bytes() {
        [.., b'+'] => (&token[..token.len() - 1], Mark::def),
        [.., b'-'] => (&token[..token.len() - 1], Mark::last_use),
        _ => (token, Mark::through),
    };
    // `parse` would take `+3`, which is more likely `3+` the wrong way round.
    match number.trim_end().parse().ok().filter(|_| !number.starts_with('+')) {
        Some(line) if line <= Mark::MAX_LINE => Ok(kind(line)),
        _ if !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()) => {
            Err(format!("{} is beyond the last line, {}", excerpt(token), Mark::MAX_LINE))
        }
        _ => Err(format!("{} is not a line number with an optional `+` or `-`", excerpt(token))),
    }
}
