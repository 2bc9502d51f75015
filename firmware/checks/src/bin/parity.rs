//! Logs the chip's allocations, for a test to compare with the host's.

#![no_std]
#![no_main]

#[path = "../../../src/board.rs"]
mod board;

use regtint::color::scratch_len;
use regtint::{ArrayGraph, Graph};
use regtint_firmware_checks::workload::{VERTICES, transcript};
use static_cell::ConstStaticCell;

static GRAPH: ConstStaticCell<Graph![VERTICES]> = ConstStaticCell::new(ArrayGraph::new());
static SCRATCH: ConstStaticCell<[u64; scratch_len(VERTICES, VERTICES)]> =
    ConstStaticCell::new([0; _]);

#[cortex_m_rt::entry]
fn main() -> ! {
    defmt::assert!(!cfg!(feature = "sabotage"), "sabotaged");
    transcript(GRAPH.take(), SCRATCH.take(), &mut |name, numbers| {
        defmt::println!("{=str} {=[?]}", name, numbers);
    });
    board::exit()
}
