//! An allocation from CSV or JSON, exactly as the file claims it. Judging it is not done here.

use std::fmt;

use regtint::Vertex;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::sheet::{self, Row, Sheet};
use crate::text::{count, excerpt};
use crate::{Diagnostic, Instance, Names, Source};

/// Where a file says that a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// In the register that users know by this number, which may be no register at all.
    Register(i64),
    /// In memory.
    Memory,
}

/// Reads an allocation for `instances`: for each, a claim for each vertex that the file mentions.
///
/// If they are `only` the graph with that number, the claims for other graphs are skipped.
pub fn read(
    source: &Source,
    instances: &[Instance],
    only: Option<usize>,
) -> Result<Vec<Vec<Option<Claim>>>, Diagnostic> {
    let by_graph = instances.iter().map(|instance| vec![None; instance.names.len()]).collect();
    let mut claims = Claims { instances, only, by_graph };
    let after_brace = source.text().trim_start().strip_prefix('{');
    if after_brace.is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
        || source.has_extension(&["json", "jsonl"])
    {
        read_json(source, &mut claims)?;
    } else if source
        .lines()
        .any(|line| line.starts_with("variable  ") && line.ends_with("  register"))
    {
        let error = source.error("this is the table that `color` prints for people");
        return Err(error.hint("write it with --format csv or --format json"));
    } else {
        read_csv(source, &mut claims)?;
    }
    Ok(claims.by_graph)
}

struct Claims<'a> {
    instances: &'a [Instance],
    only: Option<usize>,
    by_graph: Vec<Vec<Option<Claim>>>,
}

impl Claims<'_> {
    /// Adds a claim to graph number `graph`, for the vertex that `find` gives for `name`.
    fn add(
        &mut self,
        graph: usize,
        name: &str,
        find: fn(&Names, &str) -> Option<Vertex>,
        claim: Claim,
    ) -> Result<(), String> {
        if self.only.is_some_and(|only| only != graph) {
            return Ok(());
        }
        let index =
            graph.checked_sub(self.only.unwrap_or(1)).filter(|&index| index < self.instances.len());
        let index = index.ok_or_else(|| {
            format!("there is no graph {graph} among {}", count(self.instances.len(), "graph"))
        })?;
        let vertex =
            find(&self.instances[index].names, name).ok_or_else(|| sheet::not_a_variable(name))?;
        match self.by_graph[index][vertex.index()].replace(claim) {
            Some(earlier) if earlier != claim => {
                Err(format!("{} is given two locations", excerpt(name)))
            }
            _ => Ok(()),
        }
    }

    fn add_row(&mut self, row: &Row<'_>) -> Result<(), String> {
        let is_one_of_many = self.only.is_some() || self.instances.len() > 1;
        row.expect_cells(
            2 + usize::from(self.instances.len() > 1)..=2 + usize::from(is_one_of_many),
        )?;
        let (name, location, graph) = (row.cell(0), row.cell(1), row.cell(2));
        let claim = claim(location)
            .ok_or_else(|| format!("{} is not a register number", excerpt(location)))?;
        let number = |text: &str| {
            text.parse().map_err(|_| format!("{} is not the number of a graph", excerpt(text)))
        };
        let graph = if graph.is_empty() { self.only.unwrap_or(1) } else { number(graph)? };
        self.add(graph, name, sheet::variable, claim)
    }
}

fn claim(cell: &str) -> Option<Claim> {
    let is_memory =
        ["memory", "spilled", "spill", "m"].iter().any(|word| cell.eq_ignore_ascii_case(word));
    if is_memory { Some(Claim::Memory) } else { sheet::register_number(cell).map(Claim::Register) }
}

fn read_csv(source: &Source, claims: &mut Claims<'_>) -> Result<(), Diagnostic> {
    const HINT: &str =
        "a row is a variable and its register, as in `x,1`, then its graph if there are several";
    let mut sheet = Sheet::new(source)?;
    let is_variable =
        |cell: &str| claims.instances.iter().any(|i| sheet::variable(&i.names, cell).is_some());
    sheet.skip_preamble(is_variable, |row| claim(row.cell(1)).is_none())?;
    while let Some(row) = sheet.next_row()? {
        claims.add_row(&row).map_err(|message| row.error(message).hint(HINT))?;
    }
    Ok(())
}

#[derive(Deserialize)]
struct Report {
    #[serde(deserialize_with = "entries")]
    assignment: Vec<(String, i64)>,
    #[serde(default)]
    spilled: Vec<String>,
    graph: Option<usize>,
}

fn read_json(source: &Source, claims: &mut Claims<'_>) -> Result<(), Diagnostic> {
    let mut reports = serde_json::Deserializer::from_str(source.text()).into_iter::<Report>();
    for place in 1.. {
        let Some(report) = reports.next() else { break };
        let report = report
            .map_err(|error| Diagnostic { line: Some(error.line()), ..source.error(error) })?;
        let in_registers =
            report.assignment.iter().map(|(name, number)| (name, Claim::Register(*number)));
        let in_memory = report.spilled.iter().map(|name| (name, Claim::Memory));
        for (name, claim) in in_registers.chain(in_memory) {
            let added = claims.add(
                report.graph.or(claims.only).unwrap_or(place),
                name,
                Names::vertex,
                claim,
            );
            added.map_err(|message| source.error_at(reports.byte_offset(), message))?;
        }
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
