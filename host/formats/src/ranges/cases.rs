//! `expected.tsv`: a table of cases and what should come of them.

use std::collections::HashMap;

use crate::sheet::Sheet;
use crate::text::excerpt;
use crate::{Diagnostic, Source};

/// A ranges file to run with a registers file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The path of the ranges file, from the table's folder.
    pub ranges: String,
    /// The path of the registers file, or a number of registers for `phantom`.
    pub registers: String,
    /// What should come of it.
    pub expected: Expectation,
}

/// The columns that a result is held to. One that is absent, empty or `-` asks nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Expectation {
    /// Whether allocation is possible.
    pub feasible: Option<bool>,
    /// The number of webs before any split.
    pub webs: Option<usize>,
    /// The number of registers in use.
    pub registers_used: Option<usize>,
    /// The most registers that may be in use.
    pub registers_at_most: Option<usize>,
    /// The number of spills that `phantom` makes.
    pub fewest_spills: Option<usize>,
}

/// Reads a table whose first row names its columns. Other columns are ignored.
pub fn read_cases(source: &Source) -> Result<Vec<Case>, Diagnostic> {
    let (mut sheet, mut cases) = (Sheet::new(source)?, Vec::new());
    let Some(header) = sheet.next_row()? else { return Ok(cases) };
    let columns: HashMap<_, _> =
        (0..header.len()).map(|column| (header.cell(column).to_lowercase(), column)).collect();
    while let Some(row) = sheet.next_row()? {
        let cell = |name: &str| {
            columns
                .get(name)
                .map(|&column| row.cell(column))
                .filter(|cell| !matches!(*cell, "" | "-"))
        };
        let bad = |name: &str, text: &str| {
            row.error(format!("{} is no value for `{name}`", excerpt(text)))
        };
        let number =
            |name| cell(name).map(|text| text.parse().map_err(|_| bad(name, text))).transpose();
        let path = |name| {
            cell(name)
                .map(str::to_owned)
                .ok_or_else(|| row.error(format!("there is nothing in a column `{name}`")))
        };
        let feasible = cell("feasible").map(|text| match text.to_lowercase().as_str() {
            "yes" => Ok(true),
            "no" => Ok(false),
            _ => Err(bad("feasible", text)),
        });
        let expected = Expectation {
            feasible: feasible.transpose()?,
            webs: number("webs")?,
            registers_used: number("registers_used")?,
            registers_at_most: number("registers_at_most")?,
            fewest_spills: number("fewest_spills")?,
        };
        cases.push(Case { ranges: path("ranges")?, registers: path("registers")?, expected });
    }
    Ok(cases)
}
