//! Vapor to Vapor-M. Each function is [described](describe) to core, which allocates it, and is then
//! [rewritten](rewrite) with its registers.

mod describe;
mod label;
mod rewrite;

use describe::Description;
pub(crate) use label::labelled;
use regtint::function::{Class, Reg, RegSet};
use regtint_formats::function::{self, Target};
use regtint_machine::{Register, Registers};

use crate::vapor::{ARGUMENTS, CALLEE_SAVED, CALLER_SAVED, Program};
use crate::{Error, Options};

/// The numbers of all 23 registers. Any first few are a fair mix of the kinds.
const OFFER: [u8; 23] =
    [2, 4, 16, 8, 5, 17, 9, 6, 18, 7, 10, 19, 3, 20, 11, 21, 12, 22, 13, 23, 14, 15, 24];

fn reg(register: Register) -> Reg {
    Reg::int(register.number())
}

fn regs(registers: Registers) -> RegSet {
    RegSet::from_mask(Class::Int, registers.0.into())
}

/// The machine that offers so many registers. Those that calls have a use for come late.
pub(crate) fn target(registers: u8) -> Target {
    let offered: Registers =
        OFFER.into_iter().take(registers.max(4).into()).map(Register::new).collect();
    let special = ARGUMENTS | Register::V0.into();
    let order = [CALLER_SAVED - special, special, CALLEE_SAVED].map(|group| regs(group & offered));
    Target { order: order.to_vec(), callee_saved: order[2], ..Target::default() }
}

pub(crate) fn allocate(program: &Program, options: Options) -> Result<Program, Error> {
    let target = target(options.registers);
    let place = if options.checks { function::allocate } else { function::allocate_unchecked };
    let functions = program.with_callers().map(|(function, is_called)| {
        let description = Description::new(function, target.machine().allocatable());
        let placement = place(&description.routine, &target.machine(), options.strategy).map_err(
            |failure| {
                Error::limit(format!(
                    "in {}: {failure}",
                    program.symbols[function.symbol.0 as usize]
                ))
            },
        )?;
        Ok(rewrite::rewrite(function, &description, &placement, is_called))
    });
    let (symbols, segments) = (program.symbols.clone(), program.segments.clone());
    Ok(Program {
        has_registers: true,
        symbols,
        segments,
        functions: functions.collect::<Result<_, Error>>()?,
    })
}
