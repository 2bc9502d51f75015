//! An allocation from CSV or JSON, exactly as the file claims it. Judging it is not done here.

use std::fmt;

use regtint::Vertex;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::needs_apostrophe;
use crate::sheet::{Row, Sheet};
use crate::text::excerpt;
use crate::{Diagnostic, Instance, Names, Source};

/// Where a file says that a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// In the register that users know by this number, which may be no register at all.
    Register(i64),
    /// In memory.
    Memory,
}

/// Reads an allocation for `instance`: a claim for each vertex that the file mentions.
pub fn read(source: &Source, instance: &Instance) -> Result<Vec<Option<Claim>>, Diagnostic> {
    let mut claims = Claims { names: &instance.names, by_vertex: vec![None; instance.names.len()] };
    let after_brace = source.text().trim_start().strip_prefix('{');
    if after_brace.is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
        || source.has_extension(&["json", "jsonl"])
    {
        read_json(source, &mut claims)?;
    } else {
        read_csv(source, &mut claims)?;
    }
    Ok(claims.by_vertex)
}

struct Claims<'a> {
    names: &'a Names,
    by_vertex: Vec<Option<Claim>>,
}

impl Claims<'_> {
    fn add(&mut self, name: &str, claim: Claim) -> Result<(), String> {
        let unknown = || format!("{} is not a variable of the graph", excerpt(name));
        let vertex: Vertex = self.names.vertex(name).ok_or_else(unknown)?;
        match self.by_vertex[vertex.index()].replace(claim) {
            Some(earlier) if earlier != claim => {
                Err(format!("{} is given two locations", excerpt(name)))
            }
            _ => Ok(()),
        }
    }

    /// The name in a cell, without the apostrophe that kept it from being a formula.
    fn unguarded<'c>(&self, cell: &'c str) -> &'c str {
        let bare = cell.strip_prefix('\'').filter(|bare| needs_apostrophe(bare));
        bare.filter(|bare| self.names.vertex(bare).is_some()).unwrap_or(cell)
    }
}

fn read_csv(source: &Source, claims: &mut Claims<'_>) -> Result<(), Diagnostic> {
    let mut sheet = Sheet::new(source);
    // Titles and one header may come before the data.
    let (mut above_data, mut title) = (true, None);
    while let Some(row) = sheet.next_row()? {
        let name = claims.unguarded(row.cell(0));
        let is_variable = claims.names.vertex(name).is_some();
        match claim(row.cell(1)) {
            Some(claim) if row.len() == 2 => claims.add(name, claim).map_err(|e| row.error(e))?,
            None if above_data && row.len() == 1 && !is_variable => {
                title.get_or_insert_with(|| malformed(&row));
                continue;
            }
            None if above_data && row.len() == 2 && (!is_variable || row.cell(1) == "register") => {
            }
            _ => return Err(malformed(&row)),
        }
        above_data = false;
    }
    title.filter(|_| above_data).map_or(Ok(()), Err)
}

/// Reads `3`, `r3`, `3.0`, or a word for memory.
fn claim(cell: &str) -> Option<Claim> {
    if ["memory", "spilled", "spill", "m"].iter().any(|word| cell.eq_ignore_ascii_case(word)) {
        return Some(Claim::Memory);
    }
    let number = cell.strip_prefix(['r', 'R']).unwrap_or(cell);
    number.strip_suffix(".0").unwrap_or(number).parse().ok().map(Claim::Register)
}

fn malformed(row: &Row<'_>) -> Diagnostic {
    let message = match row.len() {
        1 => format!("{} has no register beside it", excerpt(row.cell(0))),
        2 => format!("{} is not a register number", excerpt(row.cell(1))),
        _ => format!("unexpected third cell {}", excerpt(row.cell(2))),
    };
    row.error(message).hint("a row is a variable and its register, as in `x,1`")
}

#[derive(Deserialize)]
struct Report {
    #[serde(deserialize_with = "entries")]
    assignment: Vec<(String, i64)>,
    #[serde(default)]
    spilled: Vec<String>,
}

fn read_json(source: &Source, claims: &mut Claims<'_>) -> Result<(), Diagnostic> {
    let report: Report = serde_json::from_str(source.text())
        .map_err(|error| Diagnostic { line: Some(error.line()), ..source.error(error) })?;
    let in_registers =
        report.assignment.iter().map(|(name, number)| (name, Claim::Register(*number)));
    let in_memory = report.spilled.iter().map(|name| (name, Claim::Memory));
    for (name, claim) in in_registers.chain(in_memory) {
        claims.add(name, claim).map_err(|e| source.error(e))?;
    }
    Ok(())
}

/// All entries of an object. A map would keep only the last of two with the same key.
fn entries<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, i64)>, D::Error> {
    struct Entries;

    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, i64)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object of variables and register numbers")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }

    deserializer.deserialize_map(Entries)
}
