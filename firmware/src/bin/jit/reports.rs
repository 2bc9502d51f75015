//! Measures what compiling costs and what it gains.

use regtint::function::{RegSet, cost, greedy};
use regtint_jit::bytecode::Program;
use regtint_jit::samples::{Stacked, random};
use regtint_jit::{Ir, Options, compile, emit, with_machine};

use crate::trial::Trial;
use crate::{Buffers, counter};

/// Runs `program` with registers, with every value on the stack, and in the interpreter.
pub fn speed(name: &str, program: &Program<'_>, Buffers { ir, scratch, code }: &mut Buffers) {
    let trial = Trial::new(program, 0);
    let (environment, options) = (trial.environment(), Options::default());
    let (scratch, spare) = scratch.split_at_mut(4096);
    let (compiled, compiling) =
        counter::instructions(|| compile(program, environment, options, ir, scratch, code));
    let (machine_code, allocation) = compiled.unwrap();
    let (bytes, allocated) = (size_of_val(machine_code.halfwords), trial.run(machine_code));
    let edits = cost(ir, &allocation, spare).unwrap();
    defmt::info!(
        "{=str}: {} bytes of code with {} stores and {} loads, from {} bytes of scratch",
        name,
        bytes,
        edits.stores,
        edits.loads,
        8 * allocation.scratch_used()
    );

    let (_, allocating) = counter::instructions(|| {
        with_machine(options.registers, |it| greedy(ir, it, spare).is_ok())
    });
    let (each, share) = (compiling / program.ops().count() as u32, 100 * allocating / compiling);
    defmt::info!(
        "  compiled in {} instructions for each of its own, {}% in the allocator",
        each,
        share
    );

    let written = RegSet::EMPTY.with(Stacked::SPARE);
    let stacked = trial.run(emit(ir, &Stacked(ir), written, environment, 0, code).unwrap());
    defmt::info!(
        "  executes {} instructions; on the stack {} and interpreted {}",
        allocated,
        stacked,
        trial.interpreted
    );
}

/// Finds the RAM that random programs of at least 200 instructions need.
pub fn memory(Buffers { ir, scratch, code }: &mut Buffers) {
    let mut deepest = 0;
    let mut totals: [usize; 100] = core::array::from_fn(|seed| {
        let bytes = random(seed as u64, 200);
        let program = Program::new(&bytes).unwrap();
        let (environment, mut buffers) = (Trial::new(&program, 0).environment(), 0);
        let stack = counter::stack(&mut || {
            let (code, allocation) =
                compile(&program, environment, Options::default(), ir, scratch, code).unwrap();
            buffers = size_of::<Ir>() + 8 * allocation.scratch_used() + size_of_val(code.halfwords);
        });
        deepest = deepest.max(stack);
        buffers
    });
    totals.sort_unstable();
    defmt::info!(
        "200 random instructions need {} bytes of buffers at the median and {} at most, and {} of stack",
        totals[50],
        totals[99],
        deepest
    );
}
