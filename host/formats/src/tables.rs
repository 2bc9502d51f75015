//! Files that add to a graph: rows of spill costs, of moves, and of pins.

use std::collections::BTreeMap;
use std::io::{self, Write};

use regtint::color::{Move, SpillCost};
use regtint::{Register, Vertex};

use crate::sheet::{self, Row, guarded};
use crate::text::excerpt;
use crate::{Diagnostic, Instance, Source};

/// A kind of file that adds to a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// Rows of a variable and its spill cost, or `never`.
    Costs,
    /// Rows of two variables and optionally a weight.
    Moves,
    /// Rows of a variable and its register.
    Pins,
}

impl Table {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Costs, Self::Moves, Self::Pins];

    /// What users call it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Costs => "costs",
            Self::Moves => "moves",
            Self::Pins => "pins",
        }
    }

    const fn header(self) -> &'static [&'static str] {
        match self {
            Self::Costs => &["variable", "cost"],
            Self::Moves => &["source", "target", "weight"],
            Self::Pins => &["variable", "register"],
        }
    }

    /// Adds each row to every instance that has its variables. Returns notes on what it skipped.
    pub fn read(
        self,
        source: &Source,
        instances: &mut [Instance],
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let mut sheet = sheet::Sheet::new(source)?;
        let is_variable =
            |cell: &str| instances.iter().any(|i| sheet::variable(&i.names, cell).is_some());
        // Two misspelt names look like a header, so above moves only the usual words make one.
        let is_header = |row: &Row<'_>| match self {
            Self::Moves => ["source", "from", "src", "name", "variable"]
                .iter()
                .any(|word| row.cell(0).to_lowercase().starts_with(word)),
            _ => parse_cost(row.cell(1)).is_err(),
        };
        let notes = sheet.skip_preamble(is_variable, is_header)?;
        while let Some(row) = sheet.next_row()? {
            let hint = || format!("a row is {}", self.header().join(", "));
            self.add_row(&row, instances).map_err(|message| row.error(message).hint(hint()))?;
        }
        Ok(notes)
    }

    fn add_row(self, row: &Row<'_>, instances: &mut [Instance]) -> Result<(), String> {
        row.expect_cells(2..=self.header().len())?;
        let columns = if self == Self::Moves { 2 } else { 1 };
        let mut unknown = Some(0);
        for instance in instances {
            let vertex = |column| sheet::variable(&instance.names, row.cell(column)).ok_or(column);
            match vertex(0).and_then(|a| Ok([a, vertex(columns - 1)?])) {
                Ok(vertices) => unknown = self.add(row, vertices, instance).map(|()| None)?,
                Err(column) => unknown = unknown.and(Some(column)),
            }
        }
        unknown.map_or(Ok(()), |column| Err(sheet::not_a_variable(row.cell(column))))
    }

    fn add(self, row: &Row<'_>, ends: [Vertex; 2], instance: &mut Instance) -> Result<(), String> {
        match self {
            Self::Costs => set_once(
                &mut instance.annotations.costs,
                ends[0],
                parse_cost(row.cell(1))?,
                row.cell(0),
            ),
            Self::Pins => pin(instance, ends[0], row.cell(1)),
            Self::Moves => {
                let weight = if row.len() == 2 { 1 } else { whole_number(row.cell(2))? };
                instance.annotations.moves.push(Move { ends, weight });
                Ok(())
            }
        }
    }

    /// Whether `instance` has nothing of this kind.
    pub fn is_empty(self, instance: &Instance) -> bool {
        self.rows(instance).is_empty()
    }

    /// Writes what `instance` has of this kind, to go with its graph as CSV.
    pub fn write(self, out: &mut dyn Write, instance: &Instance) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(self.header())?;
        self.rows(instance).iter().try_for_each(|row| csv.write_record(row))?;
        csv.flush()
    }

    fn rows(self, instance: &Instance) -> Vec<Vec<String>> {
        let (annotations, name) =
            (&instance.annotations, |vertex| guarded(&instance.names[vertex]));
        match self {
            Self::Costs => annotations
                .costs
                .iter()
                .map(|(&v, &cost)| vec![name(v), describe_cost(cost)])
                .collect(),
            // Beside a CSV, registers are numbered from 1 wherever the graph came from.
            Self::Pins => annotations
                .pins
                .iter()
                .map(|(&v, pin)| vec![name(v), (pin.index() + 1).to_string()])
                .collect(),
            Self::Moves => {
                let row = |&Move { ends: [a, b], weight }: &Move| {
                    vec![name(a), name(b), weight.to_string()]
                };
                annotations.moves.iter().map(row).collect()
            }
        }
    }
}

/// Pins `vertex` to the register that users know as `register`.
pub fn pin(instance: &mut Instance, vertex: Vertex, register: &str) -> Result<(), String> {
    let register = parse_register(instance, register)?;
    set_once(&mut instance.annotations.pins, vertex, register, &instance.names[vertex])
}

/// Reads a register as users write it for `instance`: `3` or `r3`.
pub fn parse_register(instance: &Instance, text: &str) -> Result<Register, String> {
    let register = sheet::register_number(text).and_then(|number| instance.register(number));
    register.filter(|register| register.number() < u16::MAX).ok_or_else(|| {
        format!(
            "{} is not a register: they are numbered from {}, and there are at most 65,535",
            excerpt(text),
            instance.annotations.first_register
        )
    })
}

/// Reads a spill cost: a whole number, or `never`.
pub fn parse_cost(text: &str) -> Result<SpillCost, String> {
    let is_never =
        ["never", "inf", "infinity", "∞"].iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_never { Ok(SpillCost::Never) } else { whole_number(text).map(SpillCost::Finite) }
}

/// What [`parse_cost`] reads back.
pub fn describe_cost(cost: SpillCost) -> String {
    match cost {
        SpillCost::Finite(cost) => cost.to_string(),
        SpillCost::Never => "never".to_owned(),
    }
}

fn whole_number(text: &str) -> Result<u32, String> {
    // `1.000` is one in some countries and a thousand in others.
    let is_ambiguous = text
        .split_once('.')
        .is_some_and(|(_, fraction)| fraction.len() == 3 && !fraction.contains(['e', 'E']));
    match text.parse::<f64>() {
        Ok(number) if f64::from(number as u32) == number && !is_ambiguous => Ok(number as u32),
        _ => Err(format!(
            "{} is not a plain whole number from 0 to {}; scale fractions up",
            excerpt(text),
            u32::MAX
        )),
    }
}

fn set_once<T: Copy + PartialEq>(
    table: &mut BTreeMap<Vertex, T>,
    vertex: Vertex,
    value: T,
    name: &str,
) -> Result<(), String> {
    let agrees = *table.entry(vertex).or_insert(value) == value;
    agrees.ok_or_else(|| format!("{} is given two different values", excerpt(name)))
}
