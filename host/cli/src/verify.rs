//! `regtint verify`

use std::path::PathBuf;

use clap::Args;
use regtint_driver::{Settings, files};
use regtint_formats::{Diagnostic, allocation};

use crate::input::GraphInput;
use crate::{Answer, numbered, output};

/// Check an allocation against its interference graph
#[derive(Args)]
#[command(after_help = "Example:\n  regtint verify graph.csv allocation.csv -k 8")]
pub(crate) struct Verify {
    #[command(flatten)]
    input: GraphInput,
    /// Rows of variable and register, or the JSON that `color` writes; `-` is standard input
    allocation: PathBuf,
    /// Reject an allocation that has variables in memory
    #[arg(long)]
    no_spill: bool,
}

impl Verify {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        let instances = self.input.open(Some(&self.allocation))?;
        let claims = allocation::read(
            &files::read(&self.allocation)?,
            &instances,
            self.input.only.map(usize::from),
        )?;
        // A file that says "memory" means it, and the verdict counts those spills.
        let settings = Settings { spill: !self.no_spill, ..self.input.settings() };
        let mut answer = Answer::Yes;
        for ((number, instance), claims) in numbered(&instances).zip(claims) {
            match regtint_driver::verify(instance, &settings, &claims) {
                Ok(verified) => {
                    output::print(|out| writeln!(out, "{}", output::about(number, verified)))?;
                }
                Err(fault) => {
                    output::remark(output::about(number, format_args!("invalid: {fault}")));
                    answer = Answer::No;
                }
            }
        }
        Ok(answer)
    }
}
