//! Inputs on which other allocators have gone wrong.

use std::assert_matches;

use regtint::function::{Edit, Inst, Location, Reg, Site, Strategy};

use crate::{assert_refused, parse, place};

#[test]
fn many_values_across_many_calls() {
    let defs: String = (0..525).map(|n| format!("v{n}:r0 = call [clobbers r1-r5];")).collect();
    let uses: String = (0..525).map(|n| format!("op v{n};")).collect();
    let file = parse(&format!("registers r0-r7; start:; {defs} {uses} return"));
    for strategy in Strategy::ALL {
        assert!((522..=525).contains(&place(&file, strategy).frame_size), "{strategy}");
    }
}

#[test]
fn two_values_fixed_to_one_register() {
    assert_refused(
        "registers r0-r3; start:; a, b = op; return a:r0, b:r0",
        "no registers were found that meet the constraints of line 4: operands 0 and 1 both need r0",
    );
}

#[test]
fn a_result_among_the_clobbers() {
    assert_refused(
        "registers r0-r3; start:; a:r0 = call [clobbers r0-r1]; return a",
        "no registers were found that meet the constraints of line 3: operand 0 needs r0, which is also clobbered",
    );
}

#[test]
fn an_input_that_outlives_its_fixed_register_is_copied_first() {
    let file = parse("registers r0-r1; start:; a:r0 = op; b:r0 = op a:r0; return a, b");
    for strategy in Strategy::ALL {
        let edits: Vec<_> = place(&file, strategy).edits.into_iter().collect();
        let copy = Edit::Move { from: Reg::int(0), to: Reg::int(1) };
        assert_eq!(edits, [(Site::Before(Inst::new(1)), vec![copy])]);
    }
}

#[test]
fn the_same_target_twice_and_a_loop_to_the_entry() {
    let twice = "registers r0-r1; start:; a, b = op; test a -> end(a), end(b); end(c):; return c";
    assert_refused(
        twice,
        "the edge from `start` to `end` is critical: give it a block of its own: its target has other \
         predecessors, and line 4 has other successors, operands or clobbers",
    );
    let back = "registers r0; start:; a = op; test a -> start, end; end:; return a";
    assert_refused(back, "`start` goes back to the entry");
    for strategy in Strategy::ALL {
        assert_eq!(place(&parse(&format!("form mutable; {twice}")), strategy).edits.len(), 1);
        assert_eq!(place(&parse(&format!("form mutable; {back}")), strategy).edits.len(), 0);
    }
}

#[test]
fn overlapping_spills_get_different_slots() {
    let file = parse(
        "registers r0; start:; w = op; a = op; op w; x = op; op a:any; y = op; op y; return x:any",
    );
    for strategy in Strategy::ALL {
        let placement = place(&file, strategy);
        let [a, x] = [4, 7].map(|inst| placement.locations[inst].as_ref().unwrap()[0]);
        assert_matches!((a, x), (Location::Slot(a), Location::Slot(x)) if a != x, "{strategy}");
        assert_eq!(placement.frame_size, 2, "{strategy}: w's slot is used again");
    }
}

#[test]
fn three_inputs_on_two_registers() {
    assert_refused(
        "registers r0-r1; start:; a = op; b = op; c = op; return a, b, c",
        "no registers were found that meet the constraints of line 6: it needs 3 int registers at once, and can have 2",
    );
}

#[test]
fn one_value_read_both_early_and_late() {
    for inst in [
        "d = op b:r0, b:late, b:r1:late",
        "d:r1 = op b, a:<2, a:late",
        "d:<2 = op a:r0, b:r1, a:late",
    ] {
        for defs in ["a:r0, b:r1", "a:r1, b:r0"] {
            let file = parse(&format!("registers r0-r1; start:; {defs} = op; {inst}; return d"));
            Strategy::ALL.into_iter().for_each(|strategy| _ = place(&file, strategy));
        }
    }
}

#[test]
fn a_thousand_spilled_operands_on_one_instruction() {
    let all: Vec<_> = (0..1000).map(|n| format!("v{n}:any")).collect();
    let file = parse(&format!("registers r0-r1; start:; {0} = op; return {0}", all.join(", ")));
    for strategy in Strategy::ALL {
        assert!((998..=1000).contains(&place(&file, strategy).frame_size));
    }
}
