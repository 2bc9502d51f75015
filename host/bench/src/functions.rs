//! Whole functions through the adapter, beside regalloc2 with a reused context.

use std::path::Path;

use anyhow::Result;
use regalloc2::serialize::SerializableFunction;
use regalloc2::{Algorithm, Ctx, Function as _, Output, RegallocOptions};
use regtint::function::{Assignment, Function, Inst, Site, Strategy};
use regtint_driver::function::cost;
use regtint_regalloc2::{Allocator, Imported, Registers, Source};
use regtint_testkit::corpus;

use crate::timing::{local, race};

/// The most values of a function that `coloring` is timed on.
const MOST_COLORED: usize = 1000;

pub(crate) fn run(folder: &Path, only: &str) -> Result<()> {
    println!(
        "| functions | strategy | ns per instruction | speed | cost, summed | cost, geometric mean | slots | callee-saved |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for (name, path) in corpus::files(folder)?.iter().filter(|(name, _)| name.contains(only)) {
        let mut functions = corpus::read(path)?;
        compare(name, &functions, Strategy::Greedy, Algorithm::Ion)?;
        compare(name, &functions, Strategy::LinearScan, Algorithm::Fastalloc)?;
        functions.retain(|function| defined_values(function) <= MOST_COLORED);
        compare(name, &functions, Strategy::Coloring, Algorithm::Ion)?;
    }
    Ok(())
}

fn defined_values(function: &SerializableFunction) -> usize {
    let source = Source::new(function);
    let operands = (0..source.inst_count()).flat_map(|inst| source.operands(Inst::new(inst)));
    let params = (0..function.num_blocks())
        .map(|block| function.block_params(regalloc2::Block::new(block)).len());
    operands.filter(|operand| operand.role().is_def()).count() + params.sum::<usize>()
}

fn compare(
    name: &str,
    functions: &[SerializableFunction],
    strategy: Strategy,
    algorithm: Algorithm,
) -> Result<()> {
    let (mut allocator, mut context) = (Allocator::new(strategy), Ctx::default());
    let options = RegallocOptions { algorithm, ..RegallocOptions::default() };
    let (mut sums, mut logarithms) = ([[0.0; 3]; 2], 0.0);
    for function in functions {
        let env = function.machine_env();
        let theirs =
            quality(function, regalloc2::run_with_ctx(function, env, &options, &mut context)?)?;
        let ours = quality(function, allocator.run(function, env)?)?;
        logarithms += ((ours[0] + 1.0) / (theirs[0] + 1.0)).ln();
        sums.as_flattened_mut()
            .iter_mut()
            .zip([ours, theirs].as_flattened())
            .for_each(|(sum, it)| *sum += it);
    }
    let times = race(&mut [
        local(|| functions.iter().all(|it| allocator.run(it, it.machine_env()).is_ok())),
        local(|| {
            functions.iter().all(|it| {
                regalloc2::run_with_ctx(it, it.machine_env(), &options, &mut context).is_ok()
            })
        }),
    ]);
    let insts: usize = functions.iter().map(regalloc2::Function::num_insts).sum();
    let (each, speed) = (times[0] * 1e9 / insts as f64, times[1] / times[0]);
    let [summed, slots, saved] = [0, 1, 2].map(|index| sums[0][index] / sums[1][index]);
    let mean = (logarithms / functions.len() as f64).exp();
    println!(
        "| {name} | {strategy} | {each:.0} | {speed:.2}x {algorithm:?} | {summed:.2} | {mean:.2} | {slots:.2} | {saved:.2} |"
    );
    Ok(())
}

/// The cost of `output`, its slots, and the callee-saved registers that its defs and edits write.
fn quality(function: &SerializableFunction, output: &Output) -> Result<[f64; 3]> {
    let (source, registers) = (Source::new(function), Registers::new(function.machine_env()));
    let machine = source.machine(&registers);
    let assignment = &Imported::new(function, &machine, output);
    let written = (0..source.inst_count()).map(Inst::new).flat_map(|inst| {
        let placed = source.operands(inst).zip(assignment.locations(inst));
        let defs =
            placed.filter(|(operand, _)| operand.role().is_def()).map(|(_, location)| location);
        defs.chain(assignment.edits(Site::Before(inst)).map(regtint::function::Edit::target))
    });
    let saved =
        machine.callee_saved() & written.filter_map(regtint::function::Location::reg).collect();
    Ok([
        cost(&source, assignment)?.weighted as f64,
        output.num_spillslots as f64,
        saved.len() as f64,
    ])
}
