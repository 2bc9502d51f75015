//! The MiniJava compiler and the MIPS simulator.

mod java;
mod outside;
mod vapor;

use regtint::function::Strategy;
use regtint_minijava::{Code, Level, Options, Stage};

const PLAIN: Options = Options {
    level: Level::Plain,
    strategy: Strategy::Greedy,
    registers: 23,
    checks: true,
    superopt: false,
};

/// Every strategy, with all registers and with four, and then the superoptimizer.
fn every_setting() -> impl Iterator<Item = Options> + Clone {
    let with = |strategy| {
        [23, 4].map(|registers| Options { strategy, registers, level: Level::Full, ..PLAIN })
    };
    let shortened = with(Strategy::Greedy).into_iter().chain([PLAIN]);
    let shortened = shortened.map(|options| Options { superopt: true, ..options });
    Strategy::ALL.into_iter().flat_map(with).chain([PLAIN]).chain(shortened)
}

/// What `code` prints, followed by any fault.
fn output(code: &Code) -> String {
    let mut text = Vec::new();
    let fault = code.run(&mut std::io::empty(), &mut text).err();
    String::from_utf8(text).unwrap() + &fault.map_or_default(|fault| format!("fault: {fault}"))
}

/// Asserts that `text` prints `expected` at each stage, as read back from its own text. Returns the
/// last stage.
#[track_caller]
fn assert_prints(text: &str, from: Stage, options: Options, expected: &str) -> Code {
    let mut code =
        Code::read(text, from, options).unwrap_or_else(|error| panic!("{error:?}\n{text}"));
    for stage in
        [Stage::Vapor, Stage::VaporM, Stage::Mips].into_iter().filter(|&stage| stage >= from)
    {
        code = code.lower_to(stage, options).unwrap();
        let again = Code::read(&code.to_string(), stage, PLAIN)
            .unwrap_or_else(|error| panic!("{error:?}\n{code}"));
        assert_eq!(output(&again), expected, "{stage:?}, {options:?}\n{text}");
    }
    code
}
