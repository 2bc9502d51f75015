//! The search finds short code, and never wrong code.

use fastrand::Rng;
use regtint_machine::Instruction;
use regtint_superopt::{Contract, Effort, Sequence, shorten};

use crate::{code, live, random};

/// Enough for the cases here, which then stop soon.
const BRIEF: Effort = Effort { trials: 30_000_000, chains: 0, ..Effort::NORMAL };

#[track_caller]
fn shortened(code: &Sequence, contract: Contract, effort: Effort) -> Sequence {
    let best = shorten(code, contract, effort, 0, &|_| ());
    assert!(random::agree(code, &best, contract, &mut Rng::with_seed(0)), "{code}\n{best}");
    assert!(best == *code || best.length() < code.length());
    assert_eq!(Sequence::parse(&best.to_string()).unwrap().length(), best.length());
    best
}

#[test]
fn hackers_delight_reaches_its_known_lengths() {
    for (number, length) in (1..).zip([2, 2, 2, 2, 2, 2, 3, 2, 3, 4, 3, 4, 3, 4, 4, 5, 4, 3]) {
        let path =
            format!("{}/../gui/samples/hackers-delight/p{number:02}.s", env!("CARGO_MANIFEST_DIR"));
        let naive = Sequence::parse(&std::fs::read_to_string(path).unwrap()).unwrap();
        assert_eq!(shortened(&naive, live("v0"), BRIEF).length(), length, "p{number}");
    }
}

#[test]
fn each_kind_of_waste_goes() {
    for (text, names, length) in [
        ("li t0 3; li t1 4; mul v0 t0 t1", "v0", 1),
        ("sll t0 a0 24; srl v0 t0 24", "v0", 1),
        ("sll t0 a0 2; sll v0 t0 5", "v0", 1),
        ("move t0 a0; move a0 a1; move a1 t0", "a0 a1", 3),
        ("addu t0 a0 a1; subu v0 t0 a1; subu v1 t0 a0", "v0 v1", 2),
        ("move t0 a0; addiu a0 a0 4; lw v0 0 t0", "v0 a0", 2),
        ("addiu sp sp -8; sw a0 8 sp; lw v0 8 sp; addiu sp sp 8", "v0", 1),
        ("li t0 0x1001fffc; lw v0 0 t0; li t0 0x10020008; lw v1 0 t0", "v0 v1", 3),
        // Tests alone would take this for zero.
        ("li t0 12345; xor t0 t0 a0; sltiu t0 t0 1; move v0 t0", "v0", 2),
        ("sw a0 0 a2; sw a1 0 a3; sw t0 0 a2", "", 2),
        ("sw a0 0 a2; sw a1 0 a3; lw v0 0 a2", "v0", 3),
        ("sw a0 0 a2; sw a1 0 a3; lw t0 0 a2; sw t0 0 a2", "", 2),
        ("li v0 5; syscall; move t0 v0; move a0 t0; li v0 1; syscall; li v0 1; syscall", "", 6),
    ] {
        assert_eq!(shortened(&code(text), live(names), BRIEF).length(), length, "{text}");
    }
}

#[test]
fn stochastic_search_works_alone_and_repeats() {
    let (naive, effort) = (
        code("or t0 a0 a2; and t1 a0 a2; subu v0 t0 t1; sw v0 0 a1"),
        Effort { trials: 0, chains: 8, ..BRIEF },
    );
    let best = shortened(&naive, live(""), effort);
    assert_eq!((best.length(), &best), (2, &shortened(&naive, live(""), effort)));
}

#[test]
fn it_leaves_the_stack_pointer_and_saved_registers_alone() {
    let best =
        shortened(&code("addiu sp sp 8; not t0 s0; not t0 t0; addu v0 t0 s1"), live("v0"), BRIEF);
    assert_eq!(best, code("addiu sp sp 8; addu v0 s0 s1"));
}

#[test]
fn values_past_the_registers_return_to_the_scratch_area() {
    let loads = (0..28).map(|at| format!("lw t0 {} a2; move t1 t0; sw t1 {} sp;", 4 * at, 4 * at));
    let stores = (0..28).map(|at| format!("lw t0 {} sp; sw t0 {} a3;", 4 * at, 4 * at));
    let best = shortened(&code(&loads.chain(stores).collect::<String>()), live(""), Effort::LOW);
    let spills =
        best.instructions().iter().filter(|it| matches!(it, Instruction::Store(..))).count() - 28;
    assert!((1..16).contains(&spills), "{best}");
}

#[test]
fn random_sequences_keep_their_meaning() {
    let lengths = (0..400).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let naive = Sequence::new(random::pieces(rng).concat()).unwrap();
        let effort = Effort { chains: (seed % 16 == 0).into(), ..Effort::LOW };
        (naive.length(), shortened(&naive, random::contract(rng), effort).length())
    });
    let (before, after) = lengths.fold((0, 0), |sums, it| (sums.0 + it.0, sums.1 + it.1));
    assert!(2 * after < before, "{after} of {before}");
}

#[test]
fn long_code_is_searched_in_pieces() {
    let round = "srl t0 v0 3; xor v0 v0 t0; not t0 v0; addiu t0 t0 1; addu v0 a0 t0;";
    assert_eq!(shortened(&code(&round.repeat(40)), live("v0"), BRIEF).length(), 3 * 40);
}

#[test]
fn nothing_is_stored_below_a_new_frame() {
    let prologue = code("addiu sp sp -4; sw ra 0 sp; addiu sp sp -4; sw s0 0 sp");
    assert_eq!(
        shortened(&prologue, live(""), BRIEF),
        code("addiu sp sp -8; sw ra 4 sp; sw s0 0 sp")
    );
}
