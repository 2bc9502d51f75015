//! Any text: a graph, then after a form feed its tables and allocation. What is read is coloured.

#![no_main]

use std::ops::ControlFlow;

use regtint::color::Effort;
use regtint_driver::{Format, Settings};
use regtint_formats::Source;
use regtint_formats::allocation::{self, Colored};
use regtint_formats::graph::{self, Header};
use regtint_formats::tables::Table;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, rest) = text.split_once('\x0c').unwrap_or((text, ""));
    let Ok(mut file) = graph::read(&Source::new("graph", first), Header::default()) else { return };
    let rest = Source::new("rest", rest);
    for table in Table::ALL {
        _ = table.read(&rest, &mut file.instances);
    }
    let claims = allocation::read(&rest, &file.instances, None).unwrap_or_default();
    let settings = Settings { effort: Effort(1000), spill: true, ..Settings::default() };
    for (instance, claims) in file.instances.iter().zip(claims) {
        _ = regtint_driver::verify(instance, &settings, &claims);
    }
    for instance in file.instances.iter().filter(|it| it.names.len() < 200) {
        let go_on = |_| ControlFlow::Continue(());
        let Ok(coloring) = regtint_driver::allocate(instance, &settings, &go_on) else { continue };
        let mut csv = Vec::new();
        let colored = Colored { instance, coloring: &coloring, number: None };
        regtint_driver::export(&mut csv, Format::Csv, &[colored]).unwrap();
        let csv = Source::new("csv", String::from_utf8(csv).unwrap());
        let claims = allocation::read(&csv, std::slice::from_ref(instance), None).unwrap();
        regtint_driver::verify(instance, &settings, &claims[0]).unwrap();
    }
});
