//! `regtint alloc`

use crate::harness::{Folder, Ran, regtint, sample};

fn alloc(text: &str) -> Ran {
    Folder::with(&[("f.fn", text)]).run("alloc f.fn")
}

#[test]
fn the_listing_has_locations_edits_and_cost() {
    let text = "registers r0-r1\ncallee-saved r1\nform mutable\nstart:\n a:r0, b:r1 = arguments\n c = copy a\n \
                call 7, b:r1, -1 [clobbers r0] -> end\nend:\n return c:r0, b, @r13";
    let listing = "start:
    a@r0, b@r1 = arguments
  + store r0 -> slot0
  - c = copy a
    call 7, b@r1, -1 [clobbers r0] -> end
end:
  + load slot0 -> r0
    return c@r0, b@r1, @r13

cost 2: 0 moves, 1 store, 1 load
frame size 1; writes r0-r1; must save r1
";
    assert_eq!(alloc(text).ok(), listing);
    assert_eq!(
        alloc(&format!("\u{feff}{}", text.replace('\n', " # note\r\n\r\n\t"))).ok(),
        listing
    );
}

#[test]
fn every_strategy_takes_the_sample_and_the_manual_quotes_it() {
    let sample = sample("dot-product.fn");
    for strategy in ["linear-scan", "coloring"] {
        assert!(
            regtint(&["alloc", &sample, "--strategy", strategy]).ok().contains("return sum@r0")
        );
    }
    let mut quotes = include_str!("../../../docs/functions.md").split("```text\n").skip(1);
    for whole in [std::fs::read_to_string(&sample).unwrap(), regtint(&["alloc", &sample]).ok()] {
        let quote = quotes.next().unwrap().split("```").next().unwrap();
        assert!(whole.contains(quote), "{quote}");
    }
}

#[test]
fn unreachable_blocks_are_marked() {
    let listing = alloc("registers r0\nform mutable\nstart:\n op\nnext:\n return").ok();
    assert!(listing.starts_with("start:\n    op\nnext:  # unreachable\n  - return\n"), "{listing}");
}

#[test]
fn hints_say_what_to_write_instead() {
    for body in
        ["a = op\na = op", "test -> end, end\nend:\nreturn", "jump -> start", "op\nnext:\nreturn"]
    {
        let text = format!("registers r0\nstart:\n{body}");
        alloc(&text).fails(2, "`form mutable`");
        alloc(&format!("form mutable\n{text}")).ok();
    }
    alloc("registers r0\nstart(a):\nreturn a").fails(2, "`a:r0 = arguments`");
}

#[test]
fn faults_have_their_place() {
    for (body, status, message) in [
        (
            "a:r64 = op",
            2,
            "f.fn:3:3: expected a register, `any`, `stack`, `<N`, `reuse(N)` or `early`, found `r64`",
        ),
        ("op a b", 2, "f.fn:3:6: expected the end of the line, found `b`"),
        ("op \u{1b}[31m", 2, "f.fn:3:4: expected a name, found `\\u{1b}`"),
        ("jump -> nowhere", 2, "f.fn:3:9: no block is labelled `nowhere`"),
        ("jump -> start\nop", 2, "f.fn:4: this follows the branch that ends its block"),
        ("op\nstart:", 2, "f.fn:4:1: `start` labels two blocks"),
        ("op\nreturn a", 2, "f.fn:4: `a` is needed at line 4"),
        ("a = op\nb:reuse(1) = op 7, a", 2, "f.fn:4: there is no use for `reuse(1)`"),
        ("a, b = op", 1, "f.fn:3: no registers were found"),
    ] {
        alloc(&format!("registers r0\nstart:\n{body}")).fails(status, message);
    }
    alloc("start:\nreturn").fails(2, "the machine has no registers");
    alloc("x,y").fails(2, "f.fn:1:1: expected a setting");
}
