//! `regtint color`

use std::ops::ControlFlow;

use clap::Args;
use clap::builder::TypedValueParser;
use indicatif::{ProgressBar, ProgressStyle};
use regtint::color::{Effort, Strategy};
use regtint_driver::{EFFORTS, Failure, Format, Settings};
use regtint_formats::allocation::Colored;
use regtint_formats::{Coloring, Diagnostic, Instance};

use crate::input::GraphInput;
use crate::output::{self, Output};
use crate::{Answer, numbered, one_of};

/// Give each variable of an interference graph a register
#[derive(Args)]
#[command(after_help = "Example:\n  regtint color graph.csv -k 8 --format json")]
pub(crate) struct Color {
    #[command(flatten)]
    input: GraphInput,
    /// How to colour
    #[arg(long, default_value_t, value_parser = one_of(&Strategy::ALL, Strategy::name))]
    strategy: Strategy,
    /// Put variables in memory when registers run out, instead of failing
    #[arg(long)]
    spill: bool,
    /// How long `best` may search: milliseconds, a tenth of a second, or ten seconds
    #[arg(long, default_value = "normal", value_parser = one_of(&EFFORTS, |(name, _)| name).map(|(_, effort)| effort))]
    effort: Effort,
    /// How to write the result [default: as the extension of -o says, or table]
    #[arg(long, value_parser = one_of(&Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    output: Output,
}

impl Color {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        self.output.spare(self.input.paths())?;
        let instances = self.input.open(None)?;
        let implied = self.output.implied(Format::ALL.map(|format| (format.name(), format)));
        let format = self.format.or(implied).unwrap_or(Format::Table);
        if format == Format::Svg && instances.len() > 1 {
            return Err(self
                .input
                .error("an SVG file shows one graph, and this holds several")
                .hint("pick one with --graph N"));
        }
        let results: Vec<_> = instances.iter().map(|instance| self.allocate(instance)).collect();

        let mut colored = Vec::new();
        for ((number, instance), result) in numbered(&instances).zip(&results) {
            match result {
                Ok(coloring) => colored.push(Colored { instance, coloring, number }),
                Err(failure) if failure.conflicting_pins().is_some() => {
                    return Err(self.input.error(output::about(number, failure.explain(instance))));
                }
                Err(failure) => output::remark(output::about(number, failure.explain(instance))),
            }
        }
        if !colored.is_empty() {
            self.output.write(|out| regtint_driver::export(out, format, &colored))?;
        }
        Ok(if colored.len() == instances.len() { Answer::Yes } else { Answer::No })
    }

    fn allocate(&self, instance: &Instance) -> Result<Coloring, Failure> {
        const TICKS: u16 = 100;
        let settings = Settings {
            strategy: self.strategy,
            spill: self.spill,
            effort: self.effort,
            ..self.input.settings()
        };
        // The bar shows only on a terminal.
        let bar = if self.effort > Effort::NORMAL {
            ProgressBar::new(TICKS.into())
        } else {
            ProgressBar::hidden()
        };
        bar.set_style(
            ProgressStyle::with_template("searching {bar:40} {percent}%")
                .expect("a valid template"),
        );
        let result = regtint_driver::allocate(instance, &settings, &|done| {
            bar.set_position((done * f32::from(TICKS)) as u64);
            ControlFlow::Continue(())
        });
        bar.finish_and_clear();
        result
    }
}
