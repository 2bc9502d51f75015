//! A plan as the tool's report, as a line per web, and as JSON.

use std::fmt::{self, Display};
use std::io::{self, Write};

use indexmap::IndexMap;
use regtint::Location;
use regtint::ranges::Mark;
use serde::Serialize;

use super::Plan;
use crate::text::printable;

/// Marks as a file has them: `1+,2,3-`.
pub fn points(marks: &[Mark]) -> impl Display {
    fmt::from_fn(move |f| {
        for (index, mark) in marks.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            mark.fmt(f)?;
        }
        Ok(())
    })
}

/// Writes the webs, then a row for each by register, with those in memory last.
pub fn write_report(out: &mut dyn Write, plan: &Plan) -> io::Result<()> {
    writeln!(out, "# The webs, each with its points in ascending order")?;
    for (number, name, [before, after]) in plan.cuts() {
        let name = printable(name);
        writeln!(
            out,
            "# {name} is split between lines {before} and {after}, into web{number} and web{}",
            number + 1
        )?;
    }
    writeln!(out, "webs: {}", plan.locations.len())?;
    for (number, part) in plan.parts().enumerate() {
        writeln!(out, "web{number}: {}", points(part.marks))?;
    }
    writeln!(out, "# The registers in use, and where each web lives; M is memory")?;
    writeln!(out, "registers: {}", plan.registers_used)?;
    let mut rows: Vec<_> = plan.locations.iter().copied().zip(0_u32..).collect();
    rows.sort_unstable();
    rows.into_iter().try_for_each(|(location, number)| match location {
        Location::Register(register) => writeln!(out, "{register}: web{number}"),
        Location::Memory => writeln!(out, "M: web{number}"),
    })
}

/// Writes `web0 a [lines: 1 2 3] -> register 0`, or `-> spilled`, for each web.
pub fn write_webs(out: &mut dyn Write, plan: &Plan) -> io::Result<()> {
    for (number, part) in plan.parts().enumerate() {
        write!(out, "web{number} {} [lines:", printable(plan.name_of(part.variable)))?;
        part.marks.iter().try_for_each(|mark| write!(out, " {}", mark.line()))?;
        match part.location {
            Location::Register(register) => writeln!(out, "] -> register {}", register.number())?,
            Location::Memory => writeln!(out, "] -> spilled")?,
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Report<'a> {
    registers_used: u16,
    lower_bound: usize,
    optimal: bool,
    assignment: IndexMap<String, u16>,
    spilled: Vec<String>,
    feasible: bool,
    webs: Vec<WebEntry<'a>>,
    splits: Vec<Split<'a>>,
}

#[derive(Serialize)]
struct WebEntry<'a> {
    name: String,
    variable: &'a str,
    points: String,
}

#[derive(Serialize)]
struct Split<'a> {
    variable: &'a str,
    webs: [String; 2],
    lines: [u64; 2],
}

/// Writes one JSON object on one line.
pub fn write_json(out: &mut dyn Write, plan: &Plan) -> io::Result<()> {
    let name = |number: usize| format!("web{number}");
    let parts = || plan.parts().enumerate();
    let report = Report {
        registers_used: plan.registers_used,
        lower_bound: plan.pressure,
        optimal: plan.optimal,
        assignment: parts()
            .filter_map(|(n, part)| Some((name(n), part.location.register()?.number())))
            .collect(),
        spilled: parts()
            .filter(|(_, part)| part.location == Location::Memory)
            .map(|(n, _)| name(n))
            .collect(),
        feasible: plan.refusal.is_none(),
        webs: parts()
            .map(|(n, part)| WebEntry {
                name: name(n),
                variable: plan.name_of(part.variable),
                points: points(part.marks).to_string(),
            })
            .collect(),
        splits: plan
            .cuts()
            .map(|(n, variable, lines)| Split { variable, webs: [name(n), name(n + 1)], lines })
            .collect(),
    };
    serde_json::to_writer(&mut *out, &report)?;
    writeln!(out)
}
