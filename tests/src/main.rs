//! The `regtint` command, for the tests to run.

fn main() -> std::process::ExitCode {
    regtint_cli::main()
}
