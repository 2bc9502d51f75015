//! The `regtint` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    regtint_cli::main()
}
