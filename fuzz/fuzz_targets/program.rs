//! Any text, in each language: what is read compiles, and every stage reads back.

#![no_main]

use regtint_formats::Source;
use regtint_minijava::{Code, Level, Options, Stage};

const STAGES: [Stage; 4] = [Stage::Java, Stage::Vapor, Stage::VaporM, Stage::Mips];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = Options { checks: true, registers: 4, ..Options::default() };
    for from in STAGES {
        let read = Code::read(text, from, options);
        let Ok(mut code) = read.map_err(|it| it.render(&Source::new("fuzzed", text))) else {
            continue;
        };
        for stage in STAGES.into_iter().filter(|&stage| stage >= from.max(Stage::Vapor)) {
            code = code.lower_to(stage, options).unwrap();
            Code::read(&code.to_string(), stage, Options { level: Level::Plain, ..options })
                .unwrap();
        }
    }
});
