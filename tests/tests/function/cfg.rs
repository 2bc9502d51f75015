//! Order, dominators and loops, against their definitions.

use std::collections::HashSet;

use regtint::function::cfg::Cfg;
use regtint::function::{Block, Form, Function};
use regtint_formats::function::Routine;
use regtint_testkit::generate::{self, Dialect};

/// The blocks that paths from `start` reach without touching `avoided`.
fn reach(routine: &Routine, start: Block, avoided: Option<Block>) -> HashSet<Block> {
    let (mut seen, mut stack) = (HashSet::new(), vec![start]);
    while let Some(block) = stack.pop() {
        if Some(block) != avoided && seen.insert(block) {
            stack.extend(routine.successors(block));
        }
    }
    seen
}

#[test]
fn they_match_their_definitions() {
    let (mut irreducible, mut deepest) = (0, 0);
    for seed in 0..300 {
        let routine = &generate::function(seed, Dialect::Full(Form::Mutable)).routine;
        let mut scratch = vec![0; Cfg::scratch_len(32, 64)];
        let (cfg, dominators) = Cfg::with_dominators(routine, &mut scratch).unwrap();
        let order = cfg.order();
        assert_eq!(
            order.iter().copied().collect::<HashSet<_>>(),
            reach(routine, routine.entry(), None)
        );
        let mut depths = vec![0; order.len()];
        for (rank, &header) in order.iter().enumerate() {
            let around = reach(routine, routine.entry(), Some(header));
            assert!(
                order.iter().all(|&it| dominators.dominates(header, it) != around.contains(&it)),
                "seed {seed}"
            );
            assert!(order[..rank].iter().all(|earlier| around.contains(earlier)), "seed {seed}");

            let latches: HashSet<_> =
                cfg.predecessors(header).filter(|it| !around.contains(it)).collect();
            let is_inside = |block| {
                block == header || !reach(routine, block, Some(header)).is_disjoint(&latches)
            };
            let body = (0..order.len()).filter(|&at| !latches.is_empty() && is_inside(order[at]));
            for (expected, at) in (rank..).zip(body) {
                assert_eq!(at, expected, "seed {seed}: a loop is not contiguous");
                depths[at] += 1;
            }
        }
        assert!(
            order.iter().map(|&block| cfg.loop_depth(block)).eq(depths.iter().copied()),
            "seed {seed}"
        );
        irreducible += u32::from(cfg.is_irreducible());
        deepest = depths.into_iter().fold(deepest, u32::max);
    }
    assert!(
        irreducible > 10 && deepest > 2,
        "{irreducible} are irreducible, and the deepest has {deepest}"
    );
}
