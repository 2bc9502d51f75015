//! What can be tested of the JIT without a chip. `firmware` runs its code.

mod encoder;

use std::assert_matches;

use fastrand::Rng;
use regtint::function::Strategy;
use regtint_driver::function::check;
use regtint_jit::bytecode::{MAX_LEN, Program};
use regtint_jit::samples::{PROGRAMS, Stacked, assemble, random};
use regtint_jit::{Environment, Error, Ir, Options, OutOfBounds, compile, interpret, with_machine};

extern "C" fn host(a: i32, b: i32, c: i32, d: i32, e: i32, f: i32) -> i32 {
    [a, b, c, d, e, f].into_iter().fold(0, |digits, digit| 10 * digits + digit)
}

const ENVIRONMENT: Environment =
    Environment { array: std::ptr::slice_from_raw_parts_mut(std::ptr::dangling_mut(), 64), host };

fn run(text: &str, arguments: [i32; 6], array: &mut [i32]) -> Result<i32, OutOfBounds> {
    interpret(&Program::new(&assemble(text).unwrap()).unwrap(), arguments, array, host)
}

/// Compiles `bytes`, and has core check the allocation.
fn compiled(bytes: &[u8], options: Options, code_len: usize) -> Result<Ir, Error> {
    let (program, mut ir, mut scratch) = (Program::new(bytes)?, Ir::new(), vec![0; 1 << 14]);
    let (_, allocation) =
        compile(&program, ENVIRONMENT, options, &mut ir, &mut scratch, &mut vec![0; code_len])?;
    with_machine(options.registers, |machine| check(&ir, machine, &allocation)).unwrap();
    Ok(ir)
}

#[test]
fn the_samples_compute_what_they_are_named_for() {
    let [crc, fir, sort, _] = PROGRAMS.map(|(_, text)| text);
    let mut words = [*b"1234", *b"5678"].map(i32::from_le_bytes);
    assert_eq!(run(crc, [2, 0, 0, 0, 0, 0], &mut words), Ok(0x9ae0_daaf_u32.cast_signed()));

    let mut impulse = [256, 0, 0, 0, 0, 0];
    run(fir, [6, 1, -2, 3, -4, 5], &mut impulse).unwrap();
    assert_eq!(impulse, [1, -2, 3, -4, 5, 0]);

    let mut numbers = [3, -7, 9, 3, 0];
    assert_eq!(run(sort, [5, 0, 0, 0, 0, 0], &mut numbers), Ok(-7));
    assert_eq!(numbers, [-7, 0, 3, 3, 9]);
}

#[test]
fn the_interpreter_defines_the_corners() {
    for (body, result) in [
        ("a b c d e f call", Ok(123_456)),
        ("-8 33 >>", Ok(-4)),
        ("-8 28 >>>", Ok(15)),
        ("-1 1 u<  -1 1 <  2 * +", Ok(2)),
        ("a  9 =a  a -", Ok(-8)),
        ("g", Ok(0)),
        ("-1 load", Err(OutOfBounds)),
        ("2 0 store 0", Err(OutOfBounds)),
    ] {
        assert_eq!(
            run(&format!("a b c d e f g\n{body} return"), [1, 2, 3, 4, 5, 6], &mut [0; 2]),
            result,
            "{body}"
        );
    }
}

#[test]
fn malformed_bytecode_is_refused_with_its_place() {
    for (bytes, offset, reason) in [
        (&[][..], 0, "fewer locals"),
        (&[6], 1, "past its end"),
        (&[6, 1, 0, 2, 0], 5, "past its end"),
        (&[6, 1, 0, 8, 0, 1], 4, "no instruction"),
        (&[6, 99], 1, "no instruction"),
        (&[6, 8], 1, "too few"),
        (&[6, 1, 6, 8], 1, "no such local"),
        (&[6, 1, 0, 3, 1, 0], 3, "left on the stack"),
        (&[6, 3, 2, 0], 1, "target"),
        (&[6, 3, 255, 255], 1, "target"),
        (&[6, 3, 6, 0, 1, 0, 8], 1, "target"),
    ] {
        let error = Program::new(bytes).unwrap_err();
        assert!(
            matches!(error, Error::Malformed(at, why) if at == offset && why.contains(reason)),
            "{bytes:?}: {error}"
        );
    }
}

#[test]
fn what_is_too_large_is_refused() {
    let repeated = |part: &[u8], times| [&[6][..], &part.repeat(times), &[1, 0, 8]].concat();
    let (copy, early_return) = ([1, 0, 2, 1], [1, 0, 8]);
    assert!(compiled(&repeated(&copy, 200), Options::default(), 100).is_ok());
    for (bytes, code_len) in [
        (repeated(&copy, MAX_LEN / 4), 1000),
        (repeated(&copy, 254), 1000),
        (repeated(&early_return, 63), 1000),
        (repeated(&copy, 1), 5),
    ] {
        assert_eq!(compiled(&bytes, Options::default(), code_len).err(), Some(Error::TooLarge));
    }
}

#[test]
fn random_programs_get_right_allocations() {
    for (seed, strategy) in (0..300).zip(Strategy::ALL.into_iter().cycle()) {
        let options = Options { strategy, registers: 4 + (seed % 8) as u8, padding: 0 };
        let ir = compiled(&random(seed, 200), options, 4096).unwrap();
        with_machine(5, |machine| check(&ir, machine, &Stacked(&ir))).unwrap();
    }
}

#[test]
fn damaged_programs_are_refused_or_compiled() {
    let rng = &mut Rng::with_seed(0);
    let outcomes = (0..2000).map(|seed| {
        let mut bytes = random(seed, 60);
        let place = rng.usize(..bytes.len());
        bytes[place] = rng.u8(..48);
        compiled(&bytes, Options::default(), 4096)
    });
    let refused = outcomes
        .filter_map(Result::err)
        .inspect(|error| assert_matches!(error, Error::Malformed(..)));
    assert!((500..1900).contains(&refused.count()));
}
