//! Every parallel move among four places, executed.

use fastrand::Rng;
use regtint::function::Strategy;
use regtint_testkit::execute;

use crate::{parse, place};

/// A loop passes its four parameters back to itself in each of the 256 ways. With fewer registers,
/// some of them are in slots and no register is free.
#[test]
fn a_loop_permutes_and_duplicates_its_parameters() {
    let mut longest = 0;
    for registers in 1..=5 {
        for choice in 0..256 {
            let args =
                [0, 2, 4, 6].map(|shift| ["a", "b", "c", "d"][choice >> shift & 3]).join(", ");
            let file = parse(&format!(
                "registers r0-r{}; start:; w = op; x = op; y = op; z = op; jump -> head(w, x, y, z)
                 head(a, b, c, d):; op a; op b; op c; op d; jump -> head({args})",
                registers - 1
            ));
            for strategy in Strategy::ALL {
                let (placement, rng) = (place(&file, strategy), &mut Rng::with_seed(0));
                let ran =
                    execute::run(&file.routine, &file.target.machine(), &placement, rng, |_, _| {});
                assert_eq!(ran, Ok(()), "{strategy}\n{file}");
                longest = placement.edits.values().map(Vec::len).fold(longest, usize::max);
            }
        }
    }
    assert!(longest > 6, "no move went from slot to slot");
}

#[test]
fn fixed_operands_take_the_fewest_moves() {
    for choice in 0..256_usize {
        let sources = [0, 2, 4, 6].map(|shift| choice >> shift & 3);
        let uses: Vec<_> = (0..4).map(|reg| format!("v{}:r{reg}", sources[reg])).collect();
        let text = format!(
            "registers r0-r4; start:; v0:r0, v1:r1, v2:r2, v3:r3 = op; return {}",
            uses.join(", ")
        );
        // Each misplaced register takes a move, and each cycle one more. It is counted at its lowest.
        let orbit =
            |reg: usize| std::iter::successors(Some(sources[reg]), |&it| Some(sources[it])).take(4);
        let misplaced = (0..4).filter(|&reg| sources[reg] != reg);
        let cycles = misplaced.clone().filter(|&reg| orbit(reg).min() == Some(reg)).count();
        for strategy in Strategy::ALL {
            let placement = place(&parse(&text), strategy);
            assert!(
                placement.edits.values().flatten().count() <= misplaced.clone().count() + cycles,
                "{text}"
            );
            assert_eq!(placement.frame_size, 0, "{text}");
        }
    }
}
