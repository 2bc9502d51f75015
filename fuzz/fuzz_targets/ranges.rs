//! Any text: live ranges, then after a form feed a registers file. What is read is allocated.

#![no_main]

use regtint_driver::ranges::{self, Format};
use regtint_formats::Source;
use regtint_formats::ranges::{read, read_cases, read_config};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, rest) = text.split_once('\x0c').unwrap_or((text, "registers: 2"));
    let (first, rest) = (Source::new("ranges", first), Source::new("registers", rest));
    _ = read_cases(&first);
    let (Ok(file), Ok(config)) = (read(&first), read_config(&rest)) else { return };
    let Ok(plan) = ranges::allocate(&file, config) else { return };
    for (_, format) in Format::ALL {
        _ = ranges::export(&mut std::io::sink(), format, &plan, config.registers);
    }
});
