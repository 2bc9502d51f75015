//! `regtint verify`

use std::path::PathBuf;

use clap::Args;
use regtint_driver::files;
use regtint_formats::{Diagnostic, allocation};

use crate::input::GraphInput;
use crate::{Answer, output};

/// Check an allocation against its interference graph
#[derive(Args)]
#[command(after_help = "Example:\n  regtint verify graph.csv allocation.csv -k 8")]
pub(crate) struct Verify {
    #[command(flatten)]
    input: GraphInput,
    /// Rows of variable and register, or the JSON that `color` writes; `-` is standard input
    allocation: PathBuf,
}

impl Verify {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        if self.input.graph == *"-" && self.allocation == *"-" {
            return Err(Diagnostic::error("<stdin>", "it cannot hold both graph and allocation"));
        }
        let instance = &self.input.open()?[0];
        let claims = allocation::read(&files::read(&self.allocation)?, instance)?;
        match regtint_driver::verify(instance, &self.input.settings(), &claims) {
            Ok(verified) => output::print(|out| writeln!(out, "{verified}")).map(|()| Answer::Yes),
            Err(fault) => {
                output::remark(format_args!("invalid: {fault}"));
                Ok(Answer::No)
            }
        }
    }
}
