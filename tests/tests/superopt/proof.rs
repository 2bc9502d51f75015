//! What is proved equal and what is not, beside the interpreter and z3.

use fastrand::Rng;
use regtint_machine::{Alu, Register};
use regtint_superopt::{Contract, Difference, Effort, Sequence, Verdict, prove, smtlib};

use crate::{code, live, random};

/// Each has two sequences, the live registers, and whether they are equal.
const CASES: &[(&str, &str, &str, bool)] = &[
    ("addu v0 a0 a0", "sll v0 a0 1", "v0", true),
    ("li t0 33; sllv v0 a0 t0", "sll v0 a0 1", "v0", true),
    ("li t0 1; move v0 a0", "move v0 a0", "v0", true),
    ("li t0 1; move v0 a0", "move v0 a0", "v0 t0", false),
    ("li zero 1; move v0 zero", "li v0 0", "v0", true),
    // Only 32 bits tell these apart.
    ("addiu t0 a0 1; slt v0 a0 t0", "li v0 1", "v0", false),
    ("li t0 0x12345678; xor t0 t0 a0; sltiu v0 t0 1", "li v0 0", "v0", false),
    // Memory
    ("sw a0 0 a1; lw v0 0 a1", "sw a0 0 a1; move v0 a0", "v0", true),
    ("sw a0 0 a1; sw t0 0 a2; lw v0 0 a1", "sw a0 0 a1; sw t0 0 a2; move v0 a0", "v0", false),
    ("sw a0 0 a1; sw t0 4 a1", "sw t0 4 a1; sw a0 0 a1", "", true),
    ("sw a0 0 a1; sw t0 400 a2", "sw t0 400 a2; sw a0 0 a1", "", false),
    ("sw a0 0 a1; sw a0 0 a2", "sw a0 0 a2; sw a0 0 a1", "", true),
    ("lw t0 0 a0; lw t1 0 a1; subu v0 t0 t1", "lw t1 0 a1; lw t0 0 a0; subu v0 t0 t1", "v0", true),
    ("lw t0 0 a0; sw t0 0 a0", "", "", false),
    ("lw t0 0 a0", "", "", true),
    // The scratch area is from the first `$sp`.
    ("sw a0 124 sp; sw a1 0 a2; lw v0 124 sp", "sw a1 0 a2; move v0 a0", "v0", true),
    ("sw a0 128 sp", "", "", false),
    ("addiu sp sp -4; sw a0 0 sp; addiu sp sp 4", "", "sp", false),
    ("sw a0 8 sp; addu t0 sp a1; lw v0 0 t0", "addu t0 sp a1; lw v0 0 t0", "v0", false),
    ("andi t0 a0 60; addu t0 t0 sp; sw a1 0 t0", "", "", true),
    ("lw v0 8 sp", "lw v0 12 sp", "v0", false),
    // Input and output
    ("li v0 5; syscall", "", "", false),
    ("li v0 1; syscall; syscall", "li v0 1; syscall", "", false),
    ("li v0 1; syscall; move a0 a1; syscall", "li v0 1; syscall; syscall", "", false),
    ("li v0 1; syscall; li v0 5; syscall", "li v0 5; syscall; li v0 1; syscall", "", false),
    (
        "li v0 5; syscall; sll a0 v0 1; li v0 1; syscall",
        "li v0 5; syscall; addu a0 v0 v0; li v0 1; syscall",
        "",
        true,
    ),
];

fn is_equal(a: &Sequence, b: &Sequence, contract: Contract) -> bool {
    let verdict = prove(a, b, contract, Effort::NORMAL);
    assert_ne!(verdict, Verdict::Undecided, "{a}\n{b}");
    verdict == Verdict::Equal
}

fn cases() -> impl Iterator<Item = (Sequence, Sequence, Contract)> {
    CASES.iter().map(|&(a, b, names, _)| (code(a), code(b), live(names)))
}

/// Random sequences, each with a copy in which one piece is replaced, dropped or moved.
fn mutants(count: u64) -> impl Iterator<Item = (Sequence, Sequence, Contract)> {
    (0..count).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let pieces = random::pieces(rng);
        let (mut changed, place) = (pieces.clone(), rng.usize(0..pieces.len()));
        match rng.u8(0..3) {
            0 => changed[place] = random::piece(rng),
            1 => changed[place].clear(),
            _ => changed.swap(place, place.saturating_sub(1)),
        }
        let [a, b] = [pieces, changed].map(|it| Sequence::new(it.concat()).unwrap());
        (a, b, random::contract(rng))
    })
}

#[test]
fn known_cases_get_their_verdicts() {
    for ((a, b, contract), case) in cases().zip(CASES) {
        assert_eq!(
            [is_equal(&a, &b, contract), is_equal(&b, &a, contract)],
            [case.3; 2],
            "{case:?}"
        );
    }
}

/// A counterexample needs no check here, since `prove` has replayed it.
#[test]
fn the_interpreter_agrees_with_every_proof() {
    let proved = mutants(1500).filter(|(a, b, contract)| is_equal(a, b, *contract));
    let checked = proved.inspect(|(a, b, contract)| {
        assert!(random::agree(a, b, *contract, &mut Rng::with_seed(0)), "{a}\n{b}");
    });
    assert!((500..1200).contains(&checked.count()));
}

/// The result is masked to zero except on one input, which only the solver can find.
#[test]
fn each_circuit_computes_what_the_interpreter_does() {
    let pairs = [(0x1234_5678, 35), (-0x1234_5678, 7), (77, -0x7654_3210), (i32::MIN + 5, -9)];
    for ((alu, name, _), (x, y)) in Alu::ALL.into_iter().flat_map(|it| pairs.map(|pair| (it, pair)))
    {
        let masked = |step: String| {
            code(&format!(
                "xor t0 a0 {x}; xor t1 a1 {y}; or t0 t0 t1; sltiu t0 t0 1; negu t0 t0; {step}; and v0 v0 t0"
            ))
        };
        let (computed, right) = (masked(format!("{name} v0 a0 a1")), alu.apply(x, y));
        assert!(is_equal(&computed, &masked(format!("li v0 {right}")), live("v0")), "{name}");
        let wrong = masked(format!("li v0 {}", right ^ 1));
        let Verdict::Different(example) = prove(&computed, &wrong, live("v0"), Effort::NORMAL)
        else {
            panic!("{name} is not refuted");
        };
        assert_eq!(example.input.registers[4..6], [x, y]);
        assert_eq!(example.differences, [Difference::Register(Register::V0, [right, right ^ 1])]);
    }
}

#[test]
fn products_are_proved_by_algebra_or_by_what_precedes_them() {
    for (a, b) in [
        ("addu t0 a1 a2; mul v0 a0 t0", "mul t0 a1 a0; mul t1 a0 a2; addu v0 t1 t0"),
        ("mul v0 a0 1000", "sll t0 a0 10; mul t1 a0 24; subu v0 t0 t1"),
        ("or t0 a0 a1; and t1 a0 a1; subu t0 t0 t1; mul v0 t0 a2", "xor t0 a0 a1; mul v0 a2 t0"),
    ] {
        assert_eq!(prove(&code(a), &code(b), live("v0"), Effort::LOW), Verdict::Equal, "{a}");
    }
}

#[test]
fn a_counterexample_has_aligned_addresses() {
    let (a, b) = (code("sw a0 0 a1; lw v0 400 a2"), code("lw v0 400 a2; sw a0 0 a1"));
    let Verdict::Different(example) = prove(&a, &b, live("v0"), Effort::LOW) else { panic!() };
    let registers = example.input.registers;
    assert_eq!((registers[5] % 4, registers[5].wrapping_sub(registers[6])), (0, 400));
}

#[test]
#[ignore = "needs z3"]
fn z3_gives_the_same_verdicts() {
    for (a, b, contract) in cases().chain(mutants(300)) {
        let mut z3 = assert_cmd::Command::new("z3");
        let answer = z3.arg("-in").write_stdin(smtlib(&a, &b, contract).unwrap()).unwrap().stdout;
        let expected = if is_equal(&a, &b, contract) { "unsat\n" } else { "sat\n" };
        assert_eq!(String::from_utf8_lossy(&answer), expected, "{a}\n{b}");
    }
}
