//! The `regtint` command: arguments and printing. The work is done by `regtint-driver`.

mod alloc;
mod color;
mod compile;
mod graph;
mod input;
mod menu;
mod output;
mod ranges;
mod superopt;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use regtint_formats::Diagnostic;

/// A register allocator that needs no heap.
#[derive(Parser)]
#[command(
    name = "regtint",
    version,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true
)]
#[command(
    after_help = "Exit status: 0 done; 1 the answer is no; 2 bad input or usage; 3 undecided."
)]
struct Cli {
    /// Batch mode: RANGES REGISTERS OUTPUT, or FOLDER RANGES REGISTERS OUTPUT to read under
    /// dataset/FOLDER and write under outputs/FOLDER
    #[arg(short, num_args = 3..=4, value_name = "FILE")]
    batch: Vec<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Color(color::Color),
    Verify(verify::Verify),
    Ranges(ranges::Ranges),
    Datasets(ranges::Datasets),
    Menu(menu::Menu),
    Alloc(alloc::Alloc),
    Check(compile::Check),
    Compile(compile::Compile),
    Run(compile::Run),
    Graph(graph::Graph),
    Equiv(superopt::Equiv),
    Superopt(superopt::Superopt),
    /// Print the script that completes this command in a shell
    #[command(after_help = "Example:\n  source <(regtint completions bash)")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

/// How a command ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
    /// It has reported what is wrong with the input.
    BadInput,
    Undecided,
}

impl Cli {
    fn run(self) -> Result<Answer, Diagnostic> {
        match self.command {
            Some(Command::Color(command)) => command.run(),
            Some(Command::Verify(command)) => command.run(),
            Some(Command::Ranges(command)) => command.run(),
            Some(Command::Datasets(command)) => command.run(),
            Some(Command::Menu(command)) => command.run(),
            Some(Command::Alloc(command)) => command.run(),
            Some(Command::Check(command)) => command.run(),
            Some(Command::Compile(command)) => command.run(),
            Some(Command::Run(command)) => command.run(),
            Some(Command::Graph(command)) => command.run(),
            Some(Command::Equiv(command)) => command.run(),
            Some(Command::Superopt(command)) => command.run(),
            Some(Command::Completions { shell }) => completions(shell),
            None => ranges::batch(&self.batch),
        }
    }
}

/// Runs the command on this process's arguments.
pub fn main() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => cli.run(),
        Err(usage) if usage.use_stderr() => usage.exit(),
        // Left to itself, clap ends well even if the help could not be written.
        Err(help) => {
            help.print().or_else(|error| output::print_failed(&error)).map(|()| Answer::Yes)
        }
    };
    match outcome {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Ok(Answer::BadInput) => ExitCode::from(2),
        Ok(Answer::Undecided) => ExitCode::from(3),
        Err(error) => {
            output::report(&error);
            ExitCode::from(2)
        }
    }
}

fn completions(shell: Shell) -> Result<Answer, Diagnostic> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "regtint", &mut script);
    output::print(|out| out.write_all(&script)).map(|()| Answer::Yes)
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
