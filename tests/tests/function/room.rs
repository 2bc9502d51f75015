//! The scratch buffer.

use regtint::function::{Error, MAX_COLORED_VALUES, Strategy, check, cost, validate};
use regtint_driver::function::{Failure, allocate};
use regtint_formats::function::Placement;
use regtint_testkit::generate::{self, Dialect};

use crate::{parse, place};

#[test]
fn the_reported_peak_suffices_exactly_whatever_the_buffer_held() {
    let mut dirty = vec![u64::MAX / 7; 1 << 18];
    for (seed, dialect) in (0..200).zip(Dialect::ALL.into_iter().cycle()) {
        let file = generate::function(seed, dialect);
        let (routine, machine) = (&file.routine, &file.target.machine());
        for strategy in Strategy::ALL {
            let peak = strategy.allocate(routine, machine, &mut dirty).unwrap().scratch_used();
            dirty[..peak].rotate_left(seed as usize % peak);
            let exact = strategy.allocate(routine, machine, &mut dirty[..peak]).unwrap();
            assert_eq!(Placement::new(routine, &exact), place(&file, strategy), "seed {seed}");
            for len in [0, peak / 3, peak * 9 / 10, peak - 1] {
                let error = strategy.allocate(routine, machine, &mut dirty[..len]).unwrap_err();
                let is_apt = matches!(error, Error::ScratchTooSmall { needed } if len < needed && needed <= peak);
                assert!(is_apt, "seed {seed}, {strategy}, {len} of {peak}: {error}");
            }
        }
    }
}

#[test]
fn nothing_touches_the_heap() {
    let (mut first, mut second) = (vec![0; 1 << 18], vec![0; 1 << 18]);
    for (seed, dialect) in (0..40).zip(Dialect::ALL.into_iter().cycle()) {
        let file = generate::function(seed, dialect);
        let (routine, machine) = (&file.routine, &file.target.machine());
        let heap = allocation_counter::measure(|| {
            validate(routine, machine, &mut first).unwrap();
            for strategy in Strategy::ALL {
                let allocation = strategy.allocate(routine, machine, &mut first).unwrap();
                check(routine, machine, &allocation, &mut second).unwrap();
                cost(routine, &allocation, &mut second).unwrap();
            }
        });
        assert_eq!(heap.count_total, 0);
    }
}

#[test]
fn only_coloring_has_a_limit_on_values() {
    let with = |count| {
        let defs: String = (0..count).map(|n| format!("v{n} = op;")).collect();
        parse(&format!("registers r0; start:; {defs} return"))
    };
    place(&with(MAX_COLORED_VALUES), Strategy::Coloring);
    let file = with(MAX_COLORED_VALUES + 1);
    place(&file, Strategy::Greedy);
    let failure = allocate(&file.routine, &file.target.machine(), Strategy::Coloring).unwrap_err();
    assert!(matches!(failure, Failure::Refused(it) if it.error == Error::TooManyValues));
}
