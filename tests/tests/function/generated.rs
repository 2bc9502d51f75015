//! Seeded random functions. `fuzz/` runs the same trials on other seeds.

use std::collections::HashSet;
use std::mem::discriminant;

use regtint::function::Strategy;
use regtint_testkit::generate::{self, Dialect};
use regtint_testkit::{shapes, trials};

use crate::place;

#[test]
fn valid_functions_pass_the_checker_and_run() {
    (0..1500).for_each(trials::valid_function);
}

#[test]
fn they_pass_the_checker_of_regalloc2() {
    (0..300).for_each(trials::second_opinion);
}

#[test]
fn damaged_functions_are_refused_or_allocated_rightly() {
    let refusals = (0..2000).filter_map(trials::damaged_function);
    let kinds: HashSet<_> = refusals.map(|error| discriminant(&error)).collect();
    assert!(kinds.len() >= 13, "only {} kinds of error came up", kinds.len());
}

#[test]
fn the_checker_rejects_damaged_allocations() {
    let failing = (0..2000).filter(|&seed| trials::damaged_allocation(seed)).count();
    assert!(failing > 400, "only {failing} changes did any damage");
}

#[test]
fn the_text_survives_printing_and_parsing() {
    for (seed, dialect) in (0..200).zip(Dialect::ALL.into_iter().cycle()) {
        let file = generate::function(seed, dialect);
        let again = trials::round_trip(&file);
        assert_eq!(again.target.machine().allocatable(), file.target.machine().allocatable());
        assert_eq!(again.routine.values().count(), file.routine.values().count());
        place(&again, Strategy::Greedy);
    }
}

#[test]
fn room_grows_linearly_in_every_shape() {
    for (name, shape) in shapes::ALL {
        let [small, large] = [2000, 8000].map(|insts| {
            let file = shape(insts);
            let (routine, machine, mut scratch) =
                (&file.routine, &file.target.machine(), vec![0; 1 << 20]);
            Strategy::ALL.into_iter().for_each(|strategy| _ = place(&file, strategy));
            let allocation = regtint::function::greedy(routine, machine, &mut scratch).unwrap();
            [
                allocation.scratch_used(),
                regtint_driver::function::check(routine, machine, &allocation).unwrap(),
            ]
        });
        assert!(
            large[0] < 5 * small[0] && large[1] < 7 * small[1],
            "{name}: {small:?}, then {large:?}"
        );
    }
}
