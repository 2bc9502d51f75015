//! Chaitin's allocator, by way of the [graph level](crate::color).
//!
//! Each class gets an [interference graph](graph), which is coloured with spilling and coalescing.
//! The shared scan then keeps each value in the register of its colour, and lends a spilled one any
//! that is vacant. So no second round of colouring is needed for the spill code.
//!
//! The matrix makes time and room quadratic in the values.

mod graph;

use super::cfg::EdgeId;
use super::machine::{Mask, members};
use super::operand::flags::LAST;
use super::pipeline::{self, Job};
use super::room::{Map, Room};
use super::scan::{self, Outcome, Policy, Registers, Scan};
use super::values::{Place, Val};
use super::{Allocation, Block, Class, Error, Function, Machine, Reg};

/// The most values of one class that [`coloring`] takes. Their matrix has 8 MiB.
pub const MAX_COLORED_VALUES: usize = 8192;

/// Allocates by colouring an interference graph. It needs room for a matrix of values times values.
pub fn coloring<'s>(
    function: &impl Function,
    machine: &Machine<'_>,
    scratch: &'s mut [u64],
) -> Result<Allocation<'s>, Error> {
    pipeline::allocate(function, machine, scratch, run, true)
}

pub(super) fn run(job: &mut Job<'_, '_>, room: &mut Room<'_>) -> Result<Outcome, Error> {
    let colors = room.zeroed(job.liveness.values.len())?;
    for class in Class::ALL {
        room.scope(|room| graph::color(job, room, class, colors))?;
    }
    scan::run(job, room, &mut Colors(colors))
}

/// The register that the graph gives each value, if any.
struct Colors<'s>(&'s Map<Val, Place>);

impl Colors<'_> {
    /// Puts `value` in its register, unless it has none or that is taken.
    fn settle(&self, registers: &mut Registers<'_>, value: Val) {
        if let Some(reg) = self.0[value].reg().filter(|&reg| !registers.occupied.contains(reg)) {
            registers.occupy_with(value, reg, false);
        }
    }
}

impl Policy for Colors<'_> {
    fn pick(&self, scan: &Scan<'_, '_>, value: Val, class: Class, vacant: Mask) -> Option<Reg> {
        let choices = [self.0[value].reg(), scan.wish(value)];
        let choice = choices.into_iter().flatten().find(|reg| vacant & reg.bit() != 0);
        choice.or_else(|| (vacant != 0).then(|| scan.machine.first(class, vacant)))
    }

    /// Spilled values are evicted first.
    fn slack(&self, scan: &Scan<'_, '_>, value: Val) -> u32 {
        scan.registers.values[value].next_use.0 >> 1
            | u32::from(self.0[value] == Place::MEMORY) << 31
    }

    fn enter(&mut self, scan: &mut Scan<'_, '_>, block: Block, edge: EdgeId) {
        scan.resume(scan.exit(scan.program.cfg.edges[edge].from), block);
        for class in Class::ALL {
            for reg in members(class, scan.registers.occupied.mask(class)) {
                let value = scan.registers.release(reg).value();
                if self.0[value] == reg.into() {
                    self.settle(&mut scan.registers, value);
                }
            }
        }
        let params = scan.program.ops[scan.program.bodies[block].params()].iter();
        let params = params.filter(|param| !param.is(LAST)).map(|param| param.value);
        for value in params.chain(scan.live.members(block)) {
            self.settle(&mut scan.registers, value);
        }
    }
}
