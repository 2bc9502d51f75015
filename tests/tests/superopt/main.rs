//! Equivalence proofs and the superoptimizer.

mod proof;
mod random;
mod search;

use regtint_machine::Register;
use regtint_superopt::{Contract, Scratch, Sequence};

/// Semicolons separate its instructions, and its registers need no `$`.
fn code(text: &str) -> Sequence {
    let word = |word: &str| match Register::named(&format!("${word}")) {
        Some(register) if word.starts_with(char::is_alphabetic) => register.to_string(),
        _ => word.to_owned(),
    };
    let line = |line: &str| line.split_whitespace().map(word).collect::<Vec<_>>().join(" ");
    Sequence::parse(&text.split(';').map(line).collect::<Vec<_>>().join("\n")).unwrap()
}

/// With the first 128 bytes of the stack as scratch.
fn live(names: &str) -> Contract {
    let register = |name| Register::named(&format!("${name}")).unwrap();
    Contract {
        live_out: names.split_whitespace().map(register).collect(),
        scratch: Scratch::new(0, 128),
    }
}
