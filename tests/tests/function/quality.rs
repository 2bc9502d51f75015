//! Tiny functions whose best allocation is plain to see.

use regtint::function::{Edit, Home, Inst, Location, Reg, RegSet, Site, Strategy};
use regtint_formats::function::{FunctionFile, Placement};

use crate::{parse, place};

/// The edits in the blocks with these numbers, and on the edges that leave them.
fn edits_in(file: &FunctionFile, placement: &Placement, blocks: &[usize]) -> Vec<Edit> {
    let is_inside = |site: &Site| match *site {
        Site::Before(inst) => {
            blocks.iter().any(|&it| file.routine.blocks[it].insts.contains(&inst.number()))
        }
        Site::Edge(from, _) => blocks.contains(&from.index()),
        Site::Entry => false,
    };
    placement
        .edits
        .iter()
        .filter(|(site, _)| is_inside(site))
        .flat_map(|(_, edits)| edits.clone())
        .collect()
}

fn all_edits(text: &str, strategy: Strategy) -> Vec<Edit> {
    place(&parse(text), strategy).edits.into_values().flatten().collect()
}

#[test]
fn a_counting_loop_has_no_move_inside() {
    let file = parse(
        "registers r0-r7; start:; z:r0, n:r1 = op; jump -> head(z, z, z, z)
         head(i, a, b, c):; test i, n -> body, end
         body:; a2 = add a, i; b2 = xor b, a2; c2 = or c, b2; i2 = add i, 1; jump -> head(i2, a2, b2, c2)
         end:; return a:r0, b:r1, c:r2",
    );
    for strategy in Strategy::ALL {
        assert_eq!(edits_in(&file, &place(&file, strategy), &[1, 2]), [], "{strategy}");
    }
}

#[test]
fn what_a_loop_does_not_use_is_spilled_around_it() {
    let file = parse(
        "registers r0-r3; start:; a, b, c, d = op; jump -> head(a)
         head(i):; test i -> body, end
         body:; x = op i; y = op x; j = op x, y, b; jump -> head(j)
         end:; return c, d",
    );
    for strategy in Strategy::ALL {
        assert_eq!(edits_in(&file, &place(&file, strategy), &[1, 2]), [], "{strategy}");
    }
}

#[test]
fn a_value_crosses_a_call_in_a_callee_saved_register_and_others_avoid_those() {
    let machine = "registers r0-r3; callee-saved r0-r1; start:";
    let text = format!("{machine}; a = op; b = op; call b [clobbers r2-r3]; return a");
    assert_eq!(all_edits(&text, Strategy::Greedy), []);
    let leaf = parse(&format!("{machine}; a = op; b = op; return a, b"));
    assert_eq!(place(&leaf, Strategy::Greedy).written & leaf.target.callee_saved, RegSet::EMPTY);
}

#[test]
fn a_store_goes_to_the_rare_path() {
    let file = parse(
        "registers r0-r1; start weight 100:; a = op; test a -> rare, usual
         rare weight 1:; call [clobbers r0-r1]; jump -> end
         usual weight 99:; jump -> end
         end weight 100:; return a",
    );
    assert_eq!(edits_in(&file, &place(&file, Strategy::Greedy), &[0, 2, 3]), []);
}

#[test]
fn two_address_chains_end_in_the_register_that_is_wanted() {
    let text = "registers r0-r7; start:; a = op; b = op; c:reuse(0) = add a, b; d:reuse(0) = add c, b; return d:r5";
    for strategy in [Strategy::Greedy, Strategy::Coloring] {
        assert_eq!(all_edits(text, strategy), [], "{strategy}");
    }
}

#[test]
fn copies_of_variables_vanish() {
    let file = parse(
        "registers r0-r3; form mutable; start:; n:r0 = op; i = copy n; jump -> head
         head:; t = copy i; t = add t, 1; i = copy t; test i -> head, end
         end:; return i:r0",
    );
    for strategy in Strategy::ALL {
        let placement = place(&file, strategy);
        assert_eq!(placement.locations.iter().filter(|it| it.is_none()).count(), 3);
        assert_eq!(edits_in(&file, &placement, &[1]), [], "{strategy}");
    }
}

#[test]
fn a_constant_is_made_again_and_never_stored() {
    let file = parse(
        "registers r0; recomputable k; start:; k = const 7; op k; call [clobbers r0]; return k",
    );
    for strategy in Strategy::ALL {
        let placement = place(&file, strategy);
        assert_eq!((placement.frame_size, placement.edits.len()), (0, 1));
        assert!(matches!(
            placement.edits[&Site::Before(Inst::new(3))][..],
            [Edit::Recompute { .. }]
        ));
    }
}

#[test]
fn a_stack_argument_stays_in_its_home() {
    let file = parse("registers r0; home a 5; start:; op a; call [clobbers r0]; return a:stack");
    for strategy in Strategy::ALL {
        let (placement, home) = (place(&file, strategy), Home::new(5));
        assert_eq!(
            edits_in(&file, &placement, &[0]),
            [Edit::LoadHome { from: home, to: Reg::int(0) }]
        );
        assert_eq!(
            (placement.frame_size, &placement.locations[2]),
            (0, &Some(vec![Location::Home(home)]))
        );
    }
}

#[test]
fn an_irreducible_loop_gives_no_parameters_to_the_merges_after_it() {
    let each = |line: fn(usize) -> String| (0..6).map(line).collect::<String>();
    let [defs, updates, uses] =
        [|n| format!("v{n} = op;"), |n| format!("v{n} = op v{n};"), |n| format!("op v{n};")]
            .map(each);
    let [reducible, irreducible] = ["p", "p, q"].map(|entries| {
        let file = parse(&format!(
            "registers r0-r1; form mutable; start:; {defs} test -> {entries}
             p:; test -> q, next; q:; jump -> p; next:; {updates} jump -> head
             head:; x = op; y = op; test x, y -> head, end; end:; {uses} return"
        ));
        place(&file, Strategy::LinearScan).edits.into_values().flatten().count()
    });
    assert!(irreducible <= reducible, "{reducible}, then {irreducible}");
}
