//! `regtint equiv` and `superopt`

use crate::harness::{Folder, sample};

#[test]
fn what_superopt_prints_is_equivalent_to_its_input() {
    let naive = std::fs::read_to_string(sample("hackers-delight/p03.s")).unwrap();
    let folder = Folder::with(&[("a.s", &naive)]);
    folder.run("superopt a.s --live-out $v0 --scratch -8..12 -o b.s").ok();
    let code = "subu $t0, $zero, $a0\nand $v0, $a0, $t0\n";
    assert_eq!(
        folder.read("b.s"),
        format!("# 2 instructions: down from 12, and proved equal\n{code}")
    );
    let again = folder.run("superopt b.s --live-out v0").ok();
    assert_eq!(again, format!("# 2 instructions: nothing shorter was found\n{code}"));

    let proof = folder.run("equiv a.s b.s --live-out v0,a0 --scratch 0..12 --smtlib q.smt2");
    assert_eq!(proof.ok(), "equivalent\n");
    assert!(folder.read("q.smt2").ends_with("(check-sat)\n"));
    let ran = folder.run("equiv a.s b.s --live-out v0 --scratch 0..8");
    assert!(ran.status == Some(1) && ran.stdout.contains("against not written"), "{ran:?}");
}

#[test]
fn a_counterexample_is_printed() {
    let folder =
        Folder::with(&[("a.s", "addiu $t0, $a0, 1\nslt $v0, $a0, $t0"), ("b.s", "li $v0, 1")]);
    let ran = folder.run("equiv a.s b.s --live-out v0");
    let report = "not equivalent\ngiven\n  $a0 = 0x7fffffff (2147483647)\n\
                  the first against the second\n  $v0: 0x00000000 (0) against 0x00000001 (1)\n";
    assert_eq!((ran.status, &*ran.stdout), (Some(1), report));
}

#[test]
fn a_hard_question_is_undecided() {
    let split = "andi $t0, $a0, 0xffff\nxor $t1, $a0, $t0\nmul $t0, $t0, $a1\nmul $t1, $t1, $a1\naddu $v0, $t0, $t1";
    let folder = Folder::with(&[("a.s", "mul $v0, $a0, $a1"), ("b.s", split)]);
    let ran = folder.run("equiv a.s b.s --live-out v0 --effort low");
    assert_eq!((ran.status, &*ran.stdout), (Some(3), "undecided\n"));
}

#[test]
fn what_cannot_be_proved_is_refused_with_its_place() {
    let long = "move $t0, $t1\n".repeat(1001);
    let folder =
        Folder::with(&[("j.s", "f: move $v0, $a0\n  jr $ra"), ("s.s", "syscall"), ("l.s", &long)]);
    folder.run("superopt j.s --live-out v0").fails(2, "j.s:2:3: only straight-line code");
    folder.run("superopt s.s --live-out v0").fails(2, "s.s:1:1: `$v0` must be known");
    folder.run("superopt l.s --live-out v0").fails(2, "l.s:1001:1: this is past the limit");
    folder.run("superopt s.s --live-out ,").fails(2, "single quotes");
    folder.run("superopt s.s --live-out v9").fails(2, "no register `v9`");
    folder.run("superopt s.s --live-out v0 --scratch 8..8").fails(2, "must hold a word");
    folder.run("superopt s.s --live-out v0 -o s.s").fails(2, "also an input");
}

#[test]
fn the_compiler_gains_from_it() {
    let text = "func Main [in 0, out 0, local 1]\nlocal[0] = $t0\n$t0 = 5\n$t1 = MulS($t0 3)\nPrintIntS($t1)\nret";
    let folder = Folder::with(&[("p.vaporm", text)]);
    let [plain, short] =
        ["", " --superopt"].map(|flag| folder.run(&format!("compile p.vaporm{flag}")).ok());
    assert!(plain.contains("mul") && short.contains("li $a0, 15"), "{short}");
}

#[test]
fn the_assemblers_temporary_is_not_trusted() {
    let folder = Folder::with(&[("a.s", "li $at, 5\naddu $t0, $a0, 100000\nmove $v0, $at")]);
    folder.run("equiv a.s a.s --live-out v0").fails(2, "a.s:2:1: an assembler needs `$at`");
}
