//! What Vapor, Vapor-M and assembly have beyond the translation of MiniJava.

use regtint_minijava::{Code, Stage};

use crate::{PLAIN, assert_prints, every_setting, output};

pub(crate) const CORNERS: &str = r#"
var state
  5 :state
const table
  :one :two
func many(a b c d e f)
  ret = Sub(f e)
  if = Sub(a d)
  ret = MulS(ret if)
  ret ret
func Main()
  n = 0
  copy = unset
again:
  offset = MulS(n 4)
  entry = Add(:table offset)
  target = [entry]
  goto target
one:
  n = call :many(3 0 0 2 4 5)
  goto :again
two:
  big = HeapAllocZ(80000)
  [big+70000] = 123456789
  far = Add(big 70004)
  n = [far - 4]
  PrintIntS(n)
  self = [:state+4]
  same = Eq(self :state)
  PrintIntS(same)
  Error("a \"b\" \\ # c")
"#;
pub(crate) const CORNERS_OUTPUT: &str = "123456789\n1\na \"b\" \\ # c\n";

fn lines(text: &str) -> String {
    text.replace(';', "\n")
}

#[test]
fn jump_tables_keywords_far_offsets_and_escapes() {
    every_setting()
        .for_each(|options| _ = assert_prints(CORNERS, Stage::Vapor, options, CORNERS_OUTPUT));
}

#[test]
fn a_built_in_changes_only_its_destination() {
    let text = "func Main; $a0 = 1; $v0 = 2; PrintIntS(3); $t0 = HeapAllocZ(4); PrintIntS($a0); PrintIntS($v0); ret";
    assert_prints(&lines(text), Stage::VaporM, PLAIN, "3\n1\n2\n");
}

#[test]
fn the_interpreter_is_strict() {
    for (text, problem) in [
        (
            "func Main; $t0 = 1; call :f; PrintIntS($t0); ret; func f; ret",
            "in Main: a value is used that is undefined, or that a call has destroyed",
        ),
        (
            "func Main; call :f; ret; func f; $s0 = $s1; ret",
            "in f: a callee-saved register is not restored",
        ),
        (
            "func Main; call :f; ret; func f [in 1, out 0, local 0]; ret",
            "does not pass what its function takes",
        ),
        ("func Main; $t0 = HeapAllocZ(4); $t0 = [$t0+4]; ret", "outside its object"),
        ("const c; 1; func Main; [:c] = 2; ret", "a `const` segment is written"),
        ("func Main; PrintIntS(:Main); ret", "an address is used as a number"),
    ] {
        let output = output(&Code::read(&lines(text), Stage::VaporM, PLAIN).unwrap());
        assert!(output.contains(problem), "{output}");
    }
}

#[test]
fn each_static_fault_points_at_its_cause() {
    for (stage, text, culprit) in [
        (Stage::Vapor, "func Main(); x = 1", "Main"),
        (Stage::Vapor, "func Main(); goto :a; func f(); a:; ret", ":a"),
        (Stage::Vapor, "func Main(); call :f(); ret", ":f"),
        (Stage::Vapor, "func Main(); Main:; ret", "Main:"),
        (Stage::Vapor, "func f(a a); ret", "a"),
        (Stage::Vapor, "func Main(); x = DivS(1 2); ret", "DivS"),
        (Stage::Vapor, "func Main(); x = 2147483648; ret", "2147483648"),
        (Stage::VaporM, "func Main; $t9 = 1; ret", "$t9"),
        (Stage::VaporM, "func Main [in 0, out 0, local 1]; local[1] = 0; ret", "1"),
        (Stage::Mips, "main:; j nowhere", "nowhere"),
        (Stage::Mips, "lw $t0, 40000($sp)", "40000"),
        (Stage::Mips, "addu $t0, $t1", "$t1"),
        (Stage::Mips, "sll $t0, $t1, 32", "32"),
    ] {
        let text = lines(text);
        assert_eq!(&text[Code::read(&text, stage, PLAIN).unwrap_err().span.unwrap()], culprit);
    }
}
