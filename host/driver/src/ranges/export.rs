//! Writes a plan in the format that the user picks, and makes a graph of it for the pictures.

use std::io::{self, Write};
use std::sync::Arc;

use regtint::Vertex;
use regtint::ranges::{Range, Sweep, Variable, Web};
use regtint_draw::palette::Theme;
use regtint_draw::scene::{Look, Subject};
use regtint_draw::{dot, svg};
use regtint_formats::ranges::{self, Lifetimes, Plan};
use regtint_formats::{Instance, Sketch};

use super::{with_buffer, with_webs};

/// A way to write a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The report of the original tool.
    Report,
    /// A line per web.
    Webs,
    /// One object on one line.
    Json,
    /// The coloured interference graph, for Graphviz.
    Dot,
    /// A picture of the timeline.
    Svg,
}

impl Format {
    /// Every format, with what users call it.
    pub const ALL: [(&str, Self); 5] = [
        ("report", Self::Report),
        ("webs", Self::Webs),
        ("json", Self::Json),
        ("dot", Self::Dot),
        ("svg", Self::Svg),
    ];
}

/// Writes `plan`, which was made for so many `registers`.
pub fn export(out: &mut dyn Write, format: Format, plan: &Plan, registers: u16) -> io::Result<()> {
    let graph = || instance(plan).map_err(io::Error::other);
    match format {
        Format::Report => ranges::write_report(out, plan),
        Format::Webs => ranges::write_webs(out, plan),
        Format::Json => ranges::write_json(out, plan),
        Format::Dot => dot::write(out, &graph()?, &plan.locations),
        Format::Svg => {
            let subject = Subject {
                instance: &graph()?,
                looks: &Look::of(&plan.locations),
                theme: &Theme::LIGHT,
            };
            svg::write_timeline(out, &subject, Some(registers))
        }
    }
}

/// The interference graph of the webs of `plan`, with their lifetimes. It fails if they are too many.
pub fn instance(plan: &Plan) -> Result<Instance, String> {
    let mut sketch = Sketch::default();
    for (number, part) in plan.parts().enumerate() {
        let name = format!("web{number} {}", plan.name_of(part.variable));
        sketch
            .names
            .intern(&name)
            .map_err(|error| format!("no graph can be made of these webs: {error}"))?;
    }
    // With a variable each, the parts stay apart and keep their numbers.
    let apart: Vec<_> = (0..)
        .zip(plan.parts())
        .map(|(n, part)| Range { variable: Variable::new(n), marks: part.marks })
        .collect();
    let mut instance = sketch.build();
    let pressure = with_webs(&apart, |webs| {
        with_buffer(|scratch| {
            let (sweep, vertex) =
                (Sweep::new(webs, scratch)?, |web: Web| Vertex::new(web.number() as u16));
            let edges = sweep.interferences().map(|(a, b)| (vertex(a), vertex(b)));
            instance
                .graph
                .add_edges(edges)
                .expect("each web has a vertex, and none overlaps itself");
            Ok(sweep.pressure().collect())
        })
    });
    let webs = plan.parts().map(|part| (part.origin, part.marks.to_vec())).collect();
    let lifetimes = Lifetimes { webs, pressure: pressure.map_err(|error| error.to_string())? };
    (instance.annotations.lifetimes, instance.annotations.first_register) =
        (Some(Arc::new(lifetimes)), 0);
    Ok(instance)
}
