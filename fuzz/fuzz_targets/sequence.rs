//! Any text: what reads as straight-line MIPS is shortened to something that is not refuted.

#![no_main]

use regtint_superopt::{Contract, Effort, Scratch, Sequence, Verdict, prove, shorten};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(code) = Sequence::parse(text) else { return };
    let written = code.instructions().iter().filter_map(|instruction| instruction.target());
    let contract =
        Contract { live_out: written.step_by(3).collect(), scratch: Scratch::new(0, 16) };
    let effort = Effort { conflicts: 500, trials: 50_000, chains: 0 };
    let best = Sequence::parse(&shorten(&code, contract, effort, 0, &|_| ()).to_string()).unwrap();
    assert!(!matches!(prove(&code, &best, contract, effort), Verdict::Different(_)));
});
