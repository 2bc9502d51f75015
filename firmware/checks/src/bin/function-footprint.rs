//! The least firmware that allocates a function, for its size to be read. Features choose the
//! strategy. With none, it is the empty firmware to compare with.

#![no_std]
#![no_main]

use core::hint::black_box;

use regtint::function::{self, Inst, Site};
use regtint_firmware_checks::tables::Tables;

#[cortex_m_rt::entry]
fn main() -> ! {
    let (tables, machine, scratch) = black_box((&Tables::EMPTY, &Tables::MACHINE, &mut [][..]));
    let allocation = match () {
        () if cfg!(feature = "greedy") => function::greedy(tables, machine, scratch).ok(),
        () if cfg!(feature = "linear-scan") => function::linear_scan(tables, machine, scratch).ok(),
        () => None,
    };
    if let Some(allocation) = allocation {
        let inst = black_box(Inst::new(0));
        allocation.edits(Site::Before(inst)).for_each(|edit| _ = black_box(edit));
        allocation.locations(inst).for_each(|location| _ = black_box(location));
        black_box((allocation.frame_size(), allocation.written()));
    }
    halt()
}

fn halt() -> ! {
    loop {
        cortex_m::asm::wfi();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    halt()
}
