//! Counts instructions and stack. It needs QEMU's `mps2-an386` with `-icount shift=6`.

/// Runs `job`, and returns the instructions that it executed too.
pub fn instructions<T>(job: impl FnOnce() -> T) -> (T, u32) {
    let start = ticks();
    let result = core::hint::black_box(job());
    // A tick is 40 ns, and an instruction 64.
    (result, (u64::from(ticks().wrapping_sub(start)) * 40 / 64) as u32)
}

/// The board's free-running 25 MHz counter.
fn ticks() -> u32 {
    const FPGAIO_COUNTER: *const u32 = 0x4002_8018 as _;
    // SAFETY: the AN386 image has this register, and reading it has no effect.
    unsafe { FPGAIO_COUNTER.read_volatile() }
}

/// Runs `job`, and returns how many bytes down the stack it wrote.
#[inline(never)]
pub fn stack(job: &mut dyn FnMut()) -> usize {
    const PAINT: u32 = 0xc0de_57ac;
    const PAINTED_WORDS: usize = 2048;
    let top = cortex_m::register::msp::read() as *mut u32;
    // SAFETY: this is free stack, and no interrupt is enabled that could use it.
    (1..=PAINTED_WORDS).for_each(|depth| unsafe { top.sub(depth).write_volatile(PAINT) });
    core::hint::black_box(job)();
    // SAFETY: as above.
    let touched = |&depth: &usize| unsafe { top.sub(depth).read_volatile() } != PAINT;
    4 * (1..PAINTED_WORDS + 1).rfind(touched).unwrap_or(0)
}
