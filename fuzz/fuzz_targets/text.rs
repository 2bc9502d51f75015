//! Any text: what reads as a function prints back, and is refused or allocated rightly.

#![no_main]

use regtint_formats::{Source, function};
use regtint_testkit::trials;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(file) = function::read(&Source::new("fuzzed", text)) {
        trials::round_trip(&file);
        trials::any_function(&file);
    }
});
