//! The scratch buffer.

use std::assert_matches;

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
    assert_matches!(failure, Failure::Refused(it) if it.error == Error::TooManyValues);
}

/// The room for allocating the function in `text`, and for checking that.
fn room_for(text: &str) -> [usize; 2] {
    let (file, mut scratch) = (parse(text), vec![0; 1 << 20]);
    let (routine, machine) = (&file.routine, &file.target.machine());
    let allocation = Strategy::Greedy.allocate(routine, machine, &mut scratch).unwrap();
    let checked = regtint_driver::function::check(routine, machine, &allocation).unwrap();
    [allocation.scratch_used(), checked]
}

#[test]
fn variables_that_may_be_unassigned_take_linear_room() {
    let [small, large] = [50, 200].map(|count| {
        let step = |n| {
            format!("test -> set{n}, use{n}; set{n}:; v{n} = op; jump -> use{n}; use{n}:; op v{n};")
        };
        let steps: String = (0..count).map(step).collect();
        room_for(&format!("registers r0-r7; form lenient; start:; {steps} return"))
    });
    assert!(large[0] < 5 * small[0] && large[1] < 5 * small[1], "{small:?}, then {large:?}");
}

/// Carrying the values into the nest would take a round for each loop, and a set for each block.
#[test]
fn an_irreducible_loop_adds_nothing_to_the_live_sets_of_a_nest() {
    let values = (0..320).map(|n| format!("v{n}:any")).collect::<Vec<_>>().join(", ");
    let nest: String =
        (1..300).map(|n| format!("h{n}:; test -> h{}, h{};", n + 1, n - 1)).collect();
    let [reducible, irreducible] = ["p", "p, q"].map(|entries| {
        room_for(&format!(
            "registers r0; form mutable; start:; {values} = op; test -> {entries}
             p:; test -> q, h0; q:; jump -> p; h0:; op {values} -> h1; {nest} h300:; return"
        ))[0]
    });
    assert!(irreducible < reducible + reducible / 10, "{reducible}, then {irreducible}");
}
