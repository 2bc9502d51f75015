//! The `regtint` command: arguments and printing. The work is done by `regtint-driver`.

mod color;
mod input;
mod output;
mod verify;

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use regtint_formats::Diagnostic;

/// A register allocator that needs no heap.
#[derive(Parser)]
#[command(name = "regtint", version)]
#[command(after_help = "Exit status: 0 done; 1 the answer is no; 2 bad input or usage.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Color(color::Color),
    Verify(verify::Verify),
}

/// How a command that understood its input ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
}

/// Runs the command on this process's arguments.
pub fn main() -> ExitCode {
    let outcome: Result<Answer, Diagnostic> = match Cli::parse().command {
        Command::Color(command) => command.run(),
        Command::Verify(command) => command.run(),
    };
    match outcome {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            output::report(&error);
            ExitCode::from(2)
        }
    }
}

/// Parses an argument that names one of `choices`.
fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&choice| name(choice))).try_map(move |given| {
        choices.iter().copied().find(|&choice| name(choice) == given).ok_or("unknown choice")
    })
}

/// Each item with its number from 1, if there are several to tell apart.
fn numbered<T>(items: &[T]) -> impl Iterator<Item = (Option<usize>, &T)> {
    (1..).map(|number| (items.len() > 1).then_some(number)).zip(items)
}
