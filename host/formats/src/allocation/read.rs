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
pub fn read(
    source: &Source,
    instances: &[Instance],
) -> Result<Vec<Vec<Option<Claim>>>, Diagnostic> {
    let by_graph = instances.iter().map(|instance| vec![None; instance.names.len()]).collect();
    let mut claims = Claims { instances, by_graph };
    let after_brace = source.text().trim_start().strip_prefix('{');
    if after_brace.is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
        || source.has_extension(&["json", "jsonl"])
    {
        read_json(source, &mut claims)?;
    } else {
        read_csv(source, &mut claims)?;
    }
    Ok(claims.by_graph)
}

struct Claims<'a> {
    instances: &'a [Instance],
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
        let index = graph.checked_sub(1).filter(|&index| index < self.instances.len());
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
        let columns = if self.instances.len() > 1 { 3 } else { 2 };
        row.expect_cells(columns..=columns)?;
        let (name, location, graph) = (row.cell(0), row.cell(1), row.cell(2));
        let claim = match sheet::register_number(location) {
            Some(number) => Claim::Register(number),
            None if ["memory", "spilled", "spill", "m"]
                .iter()
                .any(|word| location.eq_ignore_ascii_case(word)) =>
            {
                Claim::Memory
            }
            None => return Err(format!("{} is not a register number", excerpt(location))),
        };
        let graph = if columns == 2 {
            Ok(1)
        } else {
            graph.parse().map_err(|_| format!("{} is not the number of a graph", excerpt(graph)))
        };
        self.add(graph?, name, sheet::variable, claim)
    }
}

fn read_csv(source: &Source, claims: &mut Claims<'_>) -> Result<(), Diagnostic> {
    const HINT: &str =
        "a row is a variable and its register, as in `x,1`, then its graph if there are several";
    let mut sheet = Sheet::new(source);
    sheet.skip_preamble(|cell| {
        claims.instances.iter().any(|i| sheet::variable(&i.names, cell).is_some())
    })?;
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
            let added = claims.add(report.graph.unwrap_or(place), name, Names::vertex, claim);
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
