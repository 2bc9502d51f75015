//! Properties that hold for every seed. Tests try the first seeds, and the fuzzer any. Each panics
//! if it fails.

use fastrand::Rng;
use regtint::function::{Assignment, Error, Function, Inst, RegSet, Strategy};
use regtint_driver::function::{Failure, allocate, check, validate};
use regtint_formats::Source;
use regtint_formats::function::{FunctionFile, Placement, read};
use regtint_regalloc2::Allocator;

use crate::foreign::{self, Foreign};
use crate::generate::{self, Dialect};
use crate::{execute, mutate};

fn generated(seed: u64) -> FunctionFile {
    generate::function(seed, Dialect::ALL[seed as usize % Dialect::ALL.len()])
}

/// Whether some random paths find all their values.
fn runs(file: &FunctionFile, placement: &Placement, rng: &mut Rng) -> Result<(), Inst> {
    let machine = file.target.machine();
    (0..3).try_for_each(|_| execute::run(&file.routine, &machine, placement, rng, |_, _| {}))
}

/// A valid function is allocated by every strategy, passes the checker, and runs.
pub fn valid_function(seed: u64) {
    let file = &generated(seed);
    let (routine, machine) = (&file.routine, &file.target.machine());
    for strategy in Strategy::ALL {
        let placement = allocate(routine, machine, strategy)
            .unwrap_or_else(|failure| panic!("seed {seed}, {strategy}: {failure}\n{file}"));
        assert_eq!(
            runs(file, &placement, &mut Rng::with_seed(seed)),
            Ok(()),
            "seed {seed}, {strategy}"
        );

        let kept = (0..routine.inst_count()).map(Inst::new).filter(|&it| !placement.vanished(it));
        let by_insts = kept.flat_map(|inst| {
            let placed = routine.operands(inst).zip(placement.locations(inst));
            let defs = placed
                .filter(|(operand, _)| operand.role().is_def())
                .filter_map(|(_, at)| at.reg());
            defs.chain(routine.clobbers(inst).iter())
        });
        let by_edits = placement.edits.values().flatten().filter_map(|edit| edit.target().reg());
        assert_eq!(
            placement.written,
            by_insts.chain(by_edits).collect::<RegSet>(),
            "seed {seed}, {strategy}"
        );
    }
}

/// Through the adapter, regalloc2's checker accepts the result too.
pub fn second_opinion(seed: u64) {
    let file = generate::function(seed, Dialect::Regalloc2);
    let mut function = Foreign::new(&file);
    function.names_last_slot = seed.is_multiple_of(2);
    for strategy in Strategy::ALL {
        let mut allocator = Allocator::new(strategy);
        let output = allocator.run(&function, &function.env).expect("it is valid");
        assert_eq!(
            foreign::check(&function, &function.env, output),
            Ok(()),
            "seed {seed}, {strategy}\n{file}"
        );
    }
}

/// A damaged function is refused, or else allocated rightly. Returns the refusal.
pub fn damaged_function(seed: u64) -> Option<Error> {
    let (mut file, rng) = (generated(seed), &mut Rng::with_seed(seed));
    (0..rng.u8(1..4)).for_each(|_| _ = mutate::function(rng, &mut file.routine));
    any_function(&file)
}

/// Every strategy agrees with the validator on `file`, and what it allocates is right.
pub fn any_function(file: &FunctionFile) -> Option<Error> {
    let (routine, machine) = (&file.routine, &file.target.machine());
    let refusal = validate(routine, machine).err();
    for strategy in Strategy::ALL {
        match (allocate(routine, machine, strategy), refusal) {
            (Ok(placement), None) => {
                assert_eq!(runs(file, &placement, &mut Rng::with_seed(0)), Ok(()));
            }
            (Err(Failure::Refused(_)), Some(_)) => {}
            (outcome, _) => panic!("{strategy}: {:?} against {refusal:?}\n{file}", outcome.err()),
        }
    }
    _ = check(routine, machine, &Placement::default());
    refusal.map(|diagnosis| diagnosis.error)
}

/// The checker rejects a damaged allocation that fails to run. Tells whether it did fail.
pub fn damaged_allocation(seed: u64) -> bool {
    let (file, rng) = (&generated(seed), &mut Rng::with_seed(seed));
    let (routine, machine) = (&file.routine, &file.target.machine());
    let mut placement = allocate(routine, machine, Strategy::Greedy).expect("it is valid");
    mutate::placement(rng, &mut placement);
    let (fails, verdict) =
        (runs(file, &placement, rng).is_err(), check(routine, machine, &placement));
    assert!(!fails || verdict.is_err(), "seed {seed}: the checker missed a fault");
    fails
}

/// What `file` prints as reads back, and prints the same again. Returns what was read.
pub fn round_trip(file: &FunctionFile) -> FunctionFile {
    let text = file.to_string();
    let again =
        read(&Source::new("printed", &text)).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(again.to_string(), text);
    again
}
