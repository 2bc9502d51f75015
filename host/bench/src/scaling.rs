//! Time and room for each instruction, as functions grow tenfold.

use anyhow::Result;
use regtint::function::{check, greedy, linear_scan};
use regtint_formats::function::FunctionFile;
use regtint_testkit::shapes;

use crate::timing::{local, race};

pub(crate) fn run() -> Result<()> {
    println!("| shape | greedy, ns | bytes | linear-scan, ns | bytes | checker, ns | bytes |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, shape) in shapes::ALL {
        let (small, large) = (measure(&shape(10_000))?, measure(&shape(100_000))?);
        let cells =
            small.iter().zip(large).map(|(small, large)| format!(" {small:.0} → {large:.0} |"));
        println!("| {name} |{}", cells.collect::<String>());
    }
    Ok(())
}

fn measure(FunctionFile { routine, target, .. }: &FunctionFile) -> Result<Vec<f64>> {
    let (machine, [mut kept, mut first, mut second, mut third]) =
        (&target.machine(), [(); 4].map(|()| vec![0; 1 << 25]));
    let allocation = &greedy(routine, machine, &mut kept)?;
    let words = [
        allocation.scratch_used(),
        linear_scan(routine, machine, &mut second)?.scratch_used(),
        check(routine, machine, allocation, &mut third)?.scratch_used(),
    ];
    let times = race(&mut [
        local(|| greedy(routine, machine, &mut first).is_ok()),
        local(|| linear_scan(routine, machine, &mut second).is_ok()),
        local(|| check(routine, machine, allocation, &mut third).is_ok()),
    ]);
    let totals = times.iter().zip(words).flat_map(|(time, words)| [time * 1e9, (8 * words) as f64]);
    Ok(totals.map(|total| total / routine.insts.len() as f64).collect())
}
