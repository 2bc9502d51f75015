//! `regtint color`

use clap::Args;
use regtint::color::Strategy;
use regtint_driver::{Format, Settings};
use regtint_formats::Diagnostic;

use crate::input::GraphInput;
use crate::output::{self, Output};
use crate::{Answer, one_of};

/// Give each variable of an interference graph a register
#[derive(Args)]
#[command(after_help = "Example:\n  regtint color graph.csv -k 8 --format json")]
pub(crate) struct Color {
    #[command(flatten)]
    input: GraphInput,
    /// How to colour
    #[arg(long, default_value_t, value_parser = one_of(&Strategy::ALL, Strategy::name))]
    strategy: Strategy,
    /// How to write the result
    #[arg(long, default_value = "table", value_parser = one_of(&Format::ALL, Format::name))]
    format: Format,
    #[command(flatten)]
    output: Output,
}

impl Color {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        self.output.spare([self.input.graph.as_path()])?;
        let instance = &self.input.open()?[0];
        let settings = Settings { strategy: self.strategy, ..self.input.settings() };
        match regtint_driver::allocate(instance, &settings) {
            Ok(coloring) => {
                self.output
                    .write(|out| regtint_driver::export(out, self.format, instance, &coloring))?;
                Ok(Answer::Yes)
            }
            Err(failure) => {
                output::remark(failure.explain(instance));
                Ok(Answer::No)
            }
        }
    }
}
