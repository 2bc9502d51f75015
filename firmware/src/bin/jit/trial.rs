//! Runs generated code beside the interpreter, and holds it to the AAPCS.

use core::cell::Cell;
use core::hint::black_box;

use regtint_jit::bytecode::Program;
use regtint_jit::samples::ARRAY_LEN;
use regtint_jit::{ARGUMENTS, Code, Environment, OutOfBounds, interpret};

use crate::counter;

type Array = [i32; ARRAY_LEN];

/// Inputs for a program, and what the interpreter makes of them.
pub struct Trial {
    seed: u64,
    arguments: [i32; ARGUMENTS],
    initial: Array,
    /// What generated code works on.
    array: Cell<Array>,
    expected: (Result<i32, OutOfBounds>, Array),
    /// The instructions that the interpreter took.
    pub interpreted: u32,
}

impl Trial {
    pub fn new(program: &Program<'_>, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let arguments =
            core::array::from_fn(|index| if index == 0 { ARRAY_LEN as i32 } else { rng.i32(..) });
        let initial = core::array::from_fn(|_| rng.i32(..));
        let mut array = initial;
        let (result, interpreted) =
            counter::instructions(|| interpret(program, arguments, &mut array, host));
        Self {
            seed,
            arguments,
            initial,
            array: Cell::new(initial),
            expected: (result, array),
            interpreted,
        }
    }

    pub fn is_out_of_bounds(&self) -> bool {
        self.expected.0.is_err()
    }

    /// The trial must stay where it is while code for this is in use.
    pub fn environment(&self) -> Environment {
        Environment { array: self.array.as_ptr(), host }
    }

    /// Runs `code`, asserts that it does as the interpreter did, and returns its instructions.
    pub fn run(&self, code: Code<'_>) -> u32 {
        self.array.set(self.initial);
        // SAFETY: RAM is executable, and the code's array is this one.
        let (function, [a, b, c, d, e, f]) = (unsafe { code.function() }, self.arguments);
        // SAFETY: the function takes these arguments.
        let (both, count) =
            counter::instructions(|| unsafe { guarded(a, b, c, d, e, f, function) });
        let result = if both >> 32 == 0 { Ok(both as i32) } else { Err(OutOfBounds) };
        defmt::assert!(
            (result, self.array.get()) == self.expected,
            "the code is wrong for seed {}",
            self.seed
        );
        count
    }
}

/// Mixes its arguments so that their order matters, and destroys every register that it may.
extern "C" fn host(a: i32, b: i32, c: i32, d: i32, e: i32, f: i32) -> i32 {
    let aligned = 0_u64;
    defmt::assert!(
        black_box(&raw const aligned).addr().is_multiple_of(8),
        "the stack is misaligned"
    );
    // SAFETY: it only writes the registers that it names.
    unsafe { core::arch::asm!("", inout("r1") -1 => _, inout("r2") -2 => _, inout("r3") -3 => _) };
    a ^ b.rotate_left(3)
        ^ c.rotate_left(7)
        ^ d.rotate_left(12)
        ^ e.rotate_left(18)
        ^ f.rotate_left(25)
}

/// Calls `function` with the other arguments, and faults unless that preserves `r4` to `r11`.
#[unsafe(naked)]
unsafe extern "C" fn guarded(
    a: i32,
    b: i32,
    c: i32,
    d: i32,
    e: i32,
    f: i32,
    function: extern "C" fn(i32, i32, i32, i32, i32, i32) -> u64,
) -> u64 {
    core::arch::naked_asm!(
        "push {{r3-r11, lr}}",
        "ldrd r4, r5, [sp, #40]",
        "ldr r12, [sp, #48]",
        "push {{r4, r5}}",
        ".irp n, 4, 5, 6, 7, 8, 9, 10, 11",
        "mov r\\n, #0x01010101 * \\n",
        ".endr",
        "blx r12",
        ".irp n, 4, 5, 6, 7, 8, 9, 10, 11",
        "cmp r\\n, #0x01010101 * \\n",
        "bne 2f",
        ".endr",
        "add sp, #8",
        "pop {{r3-r11, pc}}",
        "2: udf #0",
    )
}
