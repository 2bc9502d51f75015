//! `regtint check`, `compile` and `run`

use crate::harness::{Folder, regtint, sample};

const PRIMES: &str = "2\n3\n5\n7\n11\n13\n17\n19\n23\n29\n10\n";

#[test]
fn check_gives_the_verdict_and_the_cause() {
    assert_eq!(
        regtint(&["check", &sample("Primes.java")]).ok(),
        "Program type checked successfully\n"
    );
    let wrong = "class M { public static void main(String[] a) {\n  System.out.println(true);\n} }";
    let folder = Folder::with(&[("M.java", wrong), ("N.java", "class")]);
    let ran = folder.run("check M.java");
    assert_eq!((ran.status, &*ran.stdout), (Some(1), "Type error\n"));
    assert!(
        ran.stderr.contains("M.java:2:22")
            && ran.stderr.contains("println(true);\n  |                      ^^^^"),
        "{ran:?}"
    );
    assert_eq!(folder.run("check N.java").stdout, "Type error\n");
    folder.run("compile M.java").fails(1, "expected `int`, found `boolean`");
    folder.run("compile N.java").fails(2, "expected a name, found the end of the file");
}

#[test]
fn each_stage_runs_from_a_file_and_from_a_pipe() {
    let folder =
        Folder::with(&[("p.java", &std::fs::read_to_string(sample("Primes.java")).unwrap())]);
    for (from, emit, to) in [
        ("p.java", "vapor", "p.vapor"),
        ("p.vapor", "vaporm", "p.vaporm"),
        ("p.vaporm", "mips", "p.s"),
    ] {
        folder.run(&format!("compile {from} --emit {emit} --registers 4 -O0 -o {to}")).ok();
        assert_eq!(folder.run(&format!("run {from} --validate")).ok(), PRIMES);
        assert_eq!(folder.pipe(&folder.read(to), &["run", "-"]).ok(), PRIMES);
    }
    folder.run("compile p.vaporm --emit vapor").fails(2, "it is vaporm already");
    assert!(folder.run("run p.java --count").stderr.ends_with(" instructions, 0 stack accesses\n"));
}

#[test]
fn a_fault_keeps_the_output_so_far() {
    let ran = Folder::with(&[("f.vapor", "func Main()\nPrintIntS(1)\nPrintIntS(x)\nret")])
        .run("run f.vapor");
    assert_eq!((ran.status, &*ran.stdout), (Some(1), "1\n"));
    assert!(ran.stderr.contains("in Main: a value is used that is undefined"));
}

/// An object of no bytes is null in Vapor, but has an address on MIPS.
#[test]
fn validation_names_the_first_stage_that_differs() {
    let text = "func Main()\np = HeapAllocZ(0)\nPrintIntS(7)\nPrintIntS(p)\nret";
    let ran = Folder::with(&[("f.vapor", text)]).run("run f.vapor --validate");
    assert_eq!(ran.status, Some(1));
    assert!(ran.stderr.contains("mips is the first stage that differs, from line 2"), "{ran:?}");
}
