//! The function level of core, through its text format, the driver and the adapter.

mod adapter;
mod builder;
mod cfg;
mod checker;
mod generated;
mod moves;
mod pitfalls;
mod quality;
mod refusals;
mod room;

use regtint::function::Strategy;
use regtint_driver::function::allocate;
use regtint_formats::Source;
use regtint_formats::function::{FunctionFile, Placement, read};

/// Reads a function whose lines may also end in `;`.
#[track_caller]
fn parse(text: &str) -> FunctionFile {
    read(&Source::new("test", text.replace(';', "\n"))).unwrap()
}

/// The checked allocation of `file`.
#[track_caller]
fn place(file: &FunctionFile, strategy: Strategy) -> Placement {
    allocate(&file.routine, &file.target.machine(), strategy)
        .unwrap_or_else(|it| panic!("{strategy}: {it}"))
}

/// Asserts that every strategy refuses the function in `text` with this message.
#[track_caller]
fn assert_refused(text: &str, message: &str) {
    let file = parse(text);
    for strategy in Strategy::ALL {
        let failure = allocate(&file.routine, &file.target.machine(), strategy).unwrap_err();
        assert_eq!(file.labels.error(None, failure).message, message, "{strategy}");
    }
}
