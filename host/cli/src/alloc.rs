//! `regtint alloc`

use std::path::PathBuf;

use clap::Args;
use regtint::function::{Error, Form, Strategy};
use regtint_driver::files;
use regtint_driver::function::{Failure, allocate, cost};
use regtint_formats::Diagnostic;
use regtint_formats::function::{Listing, read};

use crate::output::{self, Output};
use crate::{Answer, one_of};

/// Give each operand of a function a location, and list the moves and spills that this takes
#[derive(Args)]
#[command(
    after_help = "Example:\n  regtint alloc gui/samples/dot-product.fn --strategy linear-scan"
)]
pub(crate) struct Alloc {
    /// A function and its machine, as text; `-` is standard input
    function: PathBuf,
    /// How to allocate
    #[arg(long, default_value = "greedy", value_parser = one_of(&Strategy::ALL, Strategy::name))]
    strategy: Strategy,
    #[command(flatten)]
    output: Output,
}

impl Alloc {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        self.output.spare([&*self.function])?;
        let file = &read(&files::read(&self.function)?)?;
        let placement = &match allocate(&file.routine, &file.target.machine(), self.strategy) {
            Ok(placement) => placement,
            Err(Failure::Refused(diagnosis)) => {
                let diagnostic = Diagnostic {
                    hint: hint(diagnosis.error, file.routine.form).map(String::from),
                    ..file.labels.error(diagnosis.error.position(), diagnosis)
                };
                if !matches!(diagnosis.error, Error::Unsatisfied(_) | Error::NoRegisters(_)) {
                    return Err(diagnostic);
                }
                output::report(&diagnostic);
                return Ok(Answer::No);
            }
            Err(failure) => return Err(file.labels.error(None, failure)),
        };
        let cost =
            cost(&file.routine, placement).map_err(|error| file.labels.error(None, error))?;
        self.output.write(|out| write!(out, "{}", Listing { file, placement, cost }))?;
        Ok(Answer::Yes)
    }
}

/// What to write instead. Core cannot say, since it knows no text format.
fn hint(error: Error, form: Form) -> Option<&'static str> {
    match error {
        Error::Redefined(..)
        | Error::CriticalEdge(..)
        | Error::LoopToEntry(_)
        | Error::Unreachable(_)
            if form == Form::Ssa =>
        {
            Some("SSA form forbids this; to allow it, begin the file with `form mutable`")
        }
        // The parser has seen that the entry exists.
        Error::BadEntry(_) => {
            Some("define the arguments in the first instruction, as in `a:r0 = arguments`")
        }
        _ => None,
    }
}
