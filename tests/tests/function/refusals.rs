//! Each kind of invalid function, with what the validator says of it.

use crate::assert_refused;

#[test]
fn values() {
    let diamond = "registers r0; start:; test -> left, right; left:; a = op; jump -> end; right:; jump -> end; end:; return a";
    let partly = "may be undefined there: a path gets there without passing its definition at line";
    assert_refused(diamond, &format!("`a` is needed at line 10, but {partly} 5"));
    assert_refused(
        &format!("form mutable; {diamond}"),
        &format!("`a` is needed at line 11, but {partly} 6"),
    );
    assert_refused(
        "registers r0; start:; a = op a; return",
        &format!("`a` is needed at line 3, but {partly} 3"),
    );
    assert_refused(
        "registers r0; start:; return a",
        "`a` is needed at line 3, but may be undefined there: nothing defines it",
    );
    assert_refused(
        "registers r0; start:; a = op; a = op; return",
        "`a` is defined again at line 4: it is also defined at line 3",
    );
}

#[test]
fn control_flow() {
    let mismatch = "the arguments that `start` passes do not match the parameters of `end`";
    for (args, cause) in [
        ("", "it passes 0 for 1"),
        ("a, a", "it passes 2 for 1"),
        ("f", "`f` and `p` differ in class"),
    ] {
        let text = format!(
            "registers r0, f0; float f; start:; a, f = op; jump -> end({args}); end(p):; return"
        );
        assert_refused(&text, &format!("{mismatch}: {cause}"));
    }
    assert_refused("registers r0; start:; return; lost:; return", "`lost` is unreachable");
    assert_refused(
        "registers r0; start:; jump -> end; end:",
        "`end` has no instructions of its own",
    );
    assert_refused(
        "registers r0; start(a):; return",
        "the entry, `start`, does not exist or has parameters",
    );
}

#[test]
fn a_vanishing_copy_with_constraints() {
    for copy in ["b:r1 = copy a", "b = copy a:stack", "b:reuse(0) = copy a"] {
        assert_refused(
            &format!("registers r0-r1; form mutable; start:; a = op; {copy}; return b"),
            "line 5 is a copy, so it needs just one def and one use, of the same class, and no \
             constraints or clobbers",
        );
    }
}

#[test]
fn constraints() {
    let invalid = "operand 0 of line 4 has an invalid constraint";
    let unmet = "no registers were found that meet the constraints of line 4";
    for (inst, message, cause) in [
        ("b:r5 = op", invalid, "r5 is not an allocatable register of its class"),
        ("op @r1", invalid, "r1 is allocatable, and so is not reserved"),
        ("b:<1, c:<1 = op", unmet, "it needs 2 int registers at once, and can have 1"),
        ("b = op a:late [clobbers r0]", unmet, "it needs 2 int registers at once, and can have 1"),
        ("op a:<0", unmet, "it needs 1 int register at once, and can have 0"),
        ("b:r0:early = op a:r0", unmet, "operands 0 and 1 both need r0"),
        (
            "b:reuse(0) = op a:r0 [clobbers r0]",
            unmet,
            "operand 0 needs r0, which is also clobbered",
        ),
    ] {
        assert_refused(
            &format!("registers r0-r1; start:; a = op; {inst}; return"),
            &format!("{message}: {cause}"),
        );
    }
}
