//! The adapter for regalloc2's clients.

use std::path::Path;

use fastrand::Rng;
use regalloc2::{Function as _, Inst, PReg, ProgPoint, RegClass};
use regtint::function::{self, Location, Reg, Slot, Strategy};
use regtint_driver::function::check;
use regtint_regalloc2::{Allocator, Error, Imported, Registers, Source};
use regtint_testkit::foreign::{self, Foreign, vreg};
use regtint_testkit::generate::{self, Dialect};
use regtint_testkit::{corpus, execute};

use crate::parse;

#[test]
#[ignore = "needs the corpus"]
fn the_functions_in_the_corpus_pass_both_checkers() {
    /// The time of regalloc2's checker grows with blocks times values.
    const MOST_FOR_REGALLOC2: usize = 150;
    let folder = std::env::var_os("REGTINT_CORPUS").expect("set REGTINT_CORPUS");
    let files = corpus::files(&Path::new(&folder).join("functions")).unwrap();
    assert_eq!(files.len(), 9);
    let mut allocators = Strategy::ALL.map(Allocator::new);
    for (name, path) in files {
        for (number, function) in corpus::read(&path).unwrap().iter().enumerate() {
            let (env, source) = (function.machine_env(), Source::new(function));
            let registers = Registers::new(env);
            let machine = source.machine(&registers);
            for allocator in &mut allocators {
                let output = match allocator.run(function, env) {
                    Err(Error::Allocation(function::Error::TooManyValues)) => continue,
                    outcome => outcome.unwrap(),
                };
                let verdict = check(&source, &machine, &Imported::new(function, &machine, output));
                assert_eq!(verdict.err(), None, "{name} {number}");
                if function.num_insts() <= MOST_FOR_REGALLOC2 {
                    assert_eq!(foreign::check(function, env, output), Ok(()), "{name} {number}");
                }
            }
        }
    }
}

#[test]
fn debug_locations_are_true_disjoint_and_cover_every_use() {
    for seed in 0..200 {
        let file = generate::function(seed, Dialect::Regalloc2);
        let (mut function, routine, machine) =
            (Foreign::new(&file), &file.routine, &file.target.machine());
        let mut values: Vec<_> = routine.values().collect();
        values.sort();
        values.dedup();
        let end = Inst::new(function.num_insts());
        function.labels =
            (0..).zip(&values).map(|(label, &it)| (vreg(it), Inst(0), end, label)).collect();
        let mut allocator = Allocator::default();
        let output = allocator.run(&function, &function.env).unwrap();
        let ranges = &output.debug_locations;
        assert!(ranges.windows(2).all(|pair| (pair[0].0, pair[0].2) <= (pair[1].0, pair[1].1)));

        let assignment = Imported::new(&function, machine, output);
        let ran = execute::run(
            routine,
            machine,
            &assignment,
            &mut Rng::with_seed(seed),
            |inst, state| {
                let (now, mut shown) = (ProgPoint::before(Inst(inst.number())), Vec::new());
                for &(label, _, _, place) in
                    ranges.iter().filter(|range| (range.1..range.2).contains(&now))
                {
                    let value = values[label as usize];
                    let reg = place
                        .as_reg()
                        .map(|reg| Location::Reg(Reg::new(value.class(), reg.hw_enc() as u8)));
                    let slot =
                        place.as_stack().map(|slot| Location::Slot(Slot::new(slot.index() as u32)));
                    assert!(
                        state.holds(reg.or(slot).unwrap(), value),
                        "seed {seed}: {value} at {inst}"
                    );
                    shown.push(value);
                }
                let uses =
                    routine.insts[inst.index()].operands.iter().filter(|it| !it.role().is_def());
                assert!(
                    uses.filter_map(|it| it.value()).all(|it| shown.contains(&it)),
                    "seed {seed}: {inst}"
                );
            },
        );
        assert_eq!(ran, Ok(()));
    }
}

#[test]
fn callee_saved_registers_come_from_the_calls() {
    let file = parse(
        "registers r0-r3; registers r4-r5; start:; a = op; b:r0 = call [clobbers r1, r4-r5]; return a, b",
    );
    let function = Foreign::new(&file);
    let registers = Registers::new(&function.env);
    let saved = Source::new(&function).machine(&registers).callee_saved();
    assert!(saved.iter().eq([2, 3].map(Reg::int)));
    assert!(Allocator::default().run(&function, &function.env).unwrap().edits.is_empty());
}

#[test]
fn a_cold_block_gets_the_spill() {
    let mut function = Foreign::new(&parse(
        "registers r0; start:; a = op; test -> rare, usual; rare:; call [clobbers r0]; jump -> end
         usual:; jump -> end; end:; return a",
    ));
    function.cold = vec![1];
    let mut allocator = Allocator::default();
    let edits = &allocator.run(&function, &function.env).unwrap().edits;
    assert!(edits.iter().map(|(point, _)| point.inst().index()).eq([2, 3]), "{edits:?}");
}

#[test]
fn unsupported_options_are_refused_by_name_and_leave_no_output() {
    fn shared<T: Default + Send + Sync>() -> T {
        T::default()
    }
    let mut allocator: Allocator = shared();
    let mut function = Foreign::new(&parse("registers r0-r1; start:; a = op; return a"));
    assert_eq!(allocator.run(&function, &function.env).unwrap().allocs.len(), 2);
    function.env.fixed_stack_slots.push(PReg::new(9, RegClass::Int));
    assert!(
        allocator
            .run(&function, &function.env)
            .unwrap_err()
            .to_string()
            .contains("fixed_stack_slots")
    );
    assert!(allocator.output().allocs.is_empty());

    let function = Foreign::new(&parse("registers r0-r1; start:; a, a = op; return a"));
    assert!(
        allocator
            .run(&function, &function.env)
            .unwrap_err()
            .to_string()
            .contains("allow_multiple_vreg_defs")
    );
}
