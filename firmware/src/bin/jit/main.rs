//! Compiles bytecode to Thumb-2 on the chip, runs it, and compares it with the interpreter.

#![no_std]
#![no_main]

#[path = "../../board.rs"]
mod board;
#[path = "../../counter.rs"]
mod counter;
mod reports;
mod trial;

use regtint::function::Strategy;
use regtint_jit::bytecode::Program;
use regtint_jit::samples::{PROGRAMS, assemble, random};
use regtint_jit::{Ir, Options, compile};
use static_cell::ConstStaticCell;
use trial::Trial;

/// All the memory that compiling needs. `coloring` takes most of the scratch buffer.
struct Buffers {
    ir: Ir,
    scratch: [u64; 8192],
    code: [u16; 4096],
}

static BUFFERS: ConstStaticCell<Buffers> =
    ConstStaticCell::new(Buffers { ir: Ir::new(), scratch: [0; _], code: [0; _] });

const RANDOM_PROGRAMS: u64 = 300;

#[cortex_m_rt::entry]
fn main() -> ! {
    let buffers = BUFFERS.take();
    for (name, text) in PROGRAMS {
        let bytes = assemble(text).unwrap();
        reports::speed(name, &Program::new(&bytes).unwrap(), buffers);
    }
    reports::memory(buffers);

    let mut out_of_bounds = 0;
    for seed in 0..RANDOM_PROGRAMS {
        let bytes = random(seed, 20 + seed as usize % 180);
        let program = Program::new(&bytes).unwrap();
        let trial = Trial::new(&program, seed);
        out_of_bounds += u32::from(trial.is_out_of_bounds());
        for strategy in Strategy::ALL {
            for (registers, padding) in [(4, 0), (5, 250), (7, 1020), (12, 0), (12, 1100)] {
                let (options, Buffers { ir, scratch, code }) =
                    (Options { strategy, registers, padding }, &mut *buffers);
                let (code, _) =
                    compile(&program, trial.environment(), options, ir, scratch, code).unwrap();
                trial.run(code);
            }
        }
    }
    defmt::info!(
        "{} random programs agree with the interpreter, under each strategy and on 4 to 12 registers; {} of them go out of bounds",
        RANDOM_PROGRAMS,
        out_of_bounds
    );

    let refusal = Program::new(&[6, 1, 0, 16, 8]).unwrap_err();
    defmt::info!("refused: {}", defmt::Display2Format(&refusal));
    board::exit()
}
