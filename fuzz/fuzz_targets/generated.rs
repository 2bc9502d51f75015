//! Random functions, whole and damaged, under both checkers.

#![no_main]

use regtint_testkit::trials;

libfuzzer_sys::fuzz_target!(|seed: u64| {
    trials::valid_function(seed);
    trials::second_opinion(seed);
    trials::damaged_function(seed);
    trials::damaged_allocation(seed);
});
