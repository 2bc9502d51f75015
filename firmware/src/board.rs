//! How the firmware logs and ends. Both go through semihosting, to the emulator or a debug probe.

use cortex_m as _;
use cortex_m_semihosting::debug::{self, ExitStatus};
use defmt_semihosting as _;

/// Ends with status 0.
pub fn exit() -> ! {
    exit_with(debug::EXIT_SUCCESS)
}

fn exit_with(status: ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    defmt::error!("{}", defmt::Display2Format(info));
    exit_with(debug::EXIT_FAILURE)
}

/// A failed `defmt` assertion has logged its message already.
#[defmt::panic_handler]
fn logged_panic() -> ! {
    exit_with(debug::EXIT_FAILURE)
}

#[cortex_m_rt::exception]
unsafe fn HardFault(_frame: &cortex_m_rt::ExceptionFrame) -> ! {
    exit_with(debug::EXIT_FAILURE)
}
