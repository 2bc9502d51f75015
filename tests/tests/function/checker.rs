//! Wrong outputs, each beside a right one that differs from it in one place.

use regtint::function::{Block, Class, Edit, Inst, Location, Reg, Site, Slot, Violation};
use regtint_driver::function::check;
use regtint_formats::function::Placement;

use crate::parse;

fn location(word: &str) -> Location {
    let number: u8 = word[1..].parse().unwrap();
    match &word[..1] {
        "s" => Location::Slot(Slot::new(number.into())),
        "f" => Location::Reg(Reg::new(Class::Float, number)),
        _ => Location::Reg(Reg::int(number)),
    }
}

fn edit(from: &str, to: &str) -> Edit {
    match (location(from), location(to)) {
        (Location::Reg(from), Location::Reg(to)) => Edit::Move { from, to },
        (Location::Reg(from), Location::Slot(to)) => Edit::Store { from, to },
        (Location::Slot(from), Location::Reg(to)) => Edit::Load { from, to },
        _ => unreachable!(),
    }
}

/// Reads edits such as `r0>s1` and locations, with a `;` after each instruction's.
fn placement(text: &str) -> Placement {
    let mut placement = Placement { frame_size: 4, ..Placement::default() };
    for (inst, words) in (0..).map(Inst::new).zip(text.split(';').map(str::split_whitespace)) {
        let edits =
            words.clone().filter_map(|word| word.split_once('>')).map(|(from, to)| edit(from, to));
        placement.edits.insert(Site::Before(inst), edits.collect());
        placement
            .locations
            .push(Some(words.filter(|word| !word.contains('>')).map(location).collect()));
    }
    placement
}

const MACHINE: &str = "registers r0-r3, f0-f1; slot-size float 2; float f; start:";

/// The `?` in `output` is right as the first of `choices`, and as the second gives `violation`.
#[track_caller]
fn assert_tells_apart(body: &str, output: &str, choices: [&str; 2], violation: &str) {
    let file = parse(&format!("{MACHINE}; {body}"));
    let verdicts = choices.map(|choice| {
        let verdict =
            check(&file.routine, &file.target.machine(), &placement(&output.replace('?', choice)));
        verdict.err().map(|violation| violation.to_string())
    });
    assert_eq!(verdicts.each_ref().map(Option::as_deref), [None, Some(violation)], "{body}");
}

#[test]
fn operands_that_must_not_share() {
    let missing = "operand 1 of i1 may not find its value in its location";
    assert_tells_apart("a = op; b:early = op a", "r0; ? r0", ["r1", "r0"], missing);
    assert_tells_apart("a = op; b = op a:late", "r0; ? r0", ["r1", "r0"], missing);
    assert_tells_apart(
        "a = op; b = op a:late [clobbers r1]",
        "r0; r0>? r2 ?",
        ["r3", "r1"],
        missing,
    );
    let late = "operand 2 of i1 may not find its value in its location";
    assert_tells_apart(
        "a = op; b:reuse(0) = op a, a:late",
        "r0; r0>r1 r0 r0 ?",
        ["r1", "r0"],
        late,
    );
    let collision = "operand 0 of i0 collides with a clobber or another operand";
    assert_tells_apart("unused, b = op; return b", "? r0; r0", ["r1", "r0"], collision);
    assert_tells_apart("unused = op [clobbers r0]", "?", ["r1", "r0"], collision);
    let collision = collision.replace("i0", "i1");
    assert_tells_apart(
        "a = op; b:reuse(0):early = op a, a",
        "r0; r0>r1 r0 r0 ?",
        ["r1", "r0"],
        &collision,
    );
}

#[test]
fn constraints() {
    for (def, right, wrong) in [
        ("b:reuse(0)", "r0", "r1"),
        ("b:<2", "r1", "r2"),
        ("b:<2", "r1", "s0"),
        ("b:r2", "r2", "r1"),
        ("b:stack", "s0", "r0"),
        ("b", "r0", "s0"),
    ] {
        let violation =
            format!("operand 0 of i1 is in {}, against its constraint", location(wrong));
        assert_tells_apart(
            &format!("a = op; {def} = op a"),
            "r0; ? r0",
            [right, wrong],
            &violation,
        );
    }
    assert_tells_apart(
        "a = op",
        "?",
        ["r0", "r0 r1"],
        "i0 does not have one location for each operand",
    );
}

#[test]
fn locations_that_do_not_exist() {
    for (def, right, wrong) in
        [("a", "r3", "r4"), ("a", "r0", "f0"), ("a:any", "s3", "s4"), ("f:any", "s2", "s1")]
    {
        let violation =
            format!("operand 0 of i0 is in {}, which is not there for it", location(wrong));
        assert_tells_apart(&format!("{def} = op"), "?", [right, wrong], &violation);
    }
    for wrong in ["r9", "f0", "s4"] {
        let violation = format!("`{}` at i1 is not a valid edit", edit("r0", wrong));
        assert_tells_apart("a = op; return", "r0; r0>?", ["r1", wrong], &violation);
    }
}

#[test]
fn slots() {
    let missing = "operand 0 of i2 may not find its value in its location";
    assert_tells_apart("a = op; op; return a", "r0; r0>s0; ?>r1 r1", ["s0", "s1"], missing);
    assert_tells_apart(
        "f:stack = op; a:stack = op; return f:stack",
        "s0; ?; s0",
        ["s2", "s1"],
        missing,
    );
    assert_tells_apart(
        "a:stack = op; f:stack = op; return a:stack",
        "s1; ?; s1",
        ["s2", "s0"],
        missing,
    );
}

#[test]
fn control_flow() {
    let branch = "a, b = op; test a -> x, y; x:; return b; y:; return b";
    let missing = "operand 0 of i1 may not find its value in its location";
    assert_tells_apart(branch, "r0 r1; ?; r1; r1", ["r0", "r1"], missing);
    // Only the second round finds the wrong value.
    let counter = "a = op; jump -> head(a); head(i):; j = op i; jump -> head(j)";
    let stale = "operand 1 of i2 may not find its value in its location";
    assert_tells_apart(counter, "r0; ; ? r0; ", ["r0", "r1"], stale);
}

#[test]
fn ssa_form_has_no_edits_on_edges() {
    let mut placement = placement("r0; ; r1");
    let (site, copy) = (Site::Edge(Block::new(0), 0), edit("r0", "r1"));
    placement.edits.insert(site, vec![copy]);
    let verdicts = ["form mutable", "form ssa"].map(|form| {
        let file = parse(&format!("{form}; {MACHINE}; a = op; jump -> end; end:; return a"));
        check(&file.routine, &file.target.machine(), &placement).err()
    });
    assert_eq!(verdicts, [None, Some(Violation::BadEdit(site, copy))]);
}
