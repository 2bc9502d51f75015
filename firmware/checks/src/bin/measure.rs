//! Logs the instructions and the stack that each job takes. It needs QEMU's `-icount shift=6`.

#![no_std]
#![no_main]

#[path = "../../../src/board.rs"]
mod board;
#[path = "../../../src/counter.rs"]
mod counter;

use core::hint::black_box;

use regtint::color::{self, Problem, scratch_len};
use regtint::{ArrayGraph, Graph, function};
use regtint_firmware_checks::tables::Tables;
use regtint_firmware_checks::workload::{VERTICES, straight_line};
use static_cell::ConstStaticCell;

static GRAPH: ConstStaticCell<Graph![VERTICES]> = ConstStaticCell::new(ArrayGraph::new());
static SCRATCH: ConstStaticCell<[u64; scratch_len(VERTICES, 16)]> = ConstStaticCell::new([0; _]);

#[cortex_m_rt::entry]
fn main() -> ! {
    let (graph, scratch) = (GRAPH.take(), SCRATCH.take());
    measure("calibration", 0, &mut known_job);
    for vertices in [32, 128, 256] {
        straight_line(graph, vertices);
        let problem = Problem::new(graph, 16);
        // Called through `Strategy`, each would be charged for the largest stack frame of all.
        measure("best", vertices, &mut || color::best(&problem, scratch).is_ok());
        measure("welsh-powell", vertices, &mut || color::welsh_powell(&problem, scratch).is_ok());
        measure("dsatur", vertices, &mut || color::dsatur(&problem, scratch).is_ok());
        measure("chaitin", vertices, &mut || color::chaitin(&problem, scratch).is_ok());
        let allocation = defmt::unwrap!(color::welsh_powell(&problem, scratch));
        measure("verify", vertices, &mut || {
            color::verify(&problem, |vertex| allocation.location(vertex)).is_ok()
        });
    }
    let (tables, machine) = black_box((&Tables::LOOP, &Tables::MACHINE));
    measure("greedy", 10, &mut || function::greedy(tables, machine, scratch).is_ok());
    measure("linear-scan", 10, &mut || function::linear_scan(tables, machine, scratch).is_ok());
    board::exit()
}

/// Executes 20,000 instructions and writes 1,024 bytes down the stack, to check the instruments.
fn known_job() -> bool {
    // SAFETY: the stack pointer is restored, and only free stack is written.
    unsafe {
        core::arch::asm!(
            "sub sp, #1024", "str {n}, [sp]", "add sp, #1024",
            "2:", "subs {n}, #1", "bne 2b",
            n = inout(reg) 10_000 => _,
        );
    }
    true
}

fn measure(name: &str, variables: u16, job: &mut dyn FnMut() -> bool) {
    let (succeeded, instructions) = counter::instructions(black_box(&mut *job));
    defmt::assert!(succeeded);
    let stack = counter::stack(&mut || _ = job());
    defmt::println!(
        "{=str} {} variables {} instructions {} stack",
        name,
        variables,
        instructions,
        stack
    );
}
