//! The choices that a strategy makes for the scan.

use super::Scan;
use crate::function::cfg::EdgeId;
use crate::function::machine::{Mask, members};
use crate::function::program::Op;
use crate::function::values::Val;
use crate::function::{Block, Class, Reg};

/// Choices that affect the cost of an allocation, but never whether it is right.
pub(in crate::function) trait Policy: Sized {
    /// One of the `vacant` registers for `value`. Without one, [`Policy::victim`] is asked.
    fn pick(&self, scan: &Scan<'_, '_>, value: Val, class: Class, vacant: Mask) -> Option<Reg>;

    /// The one of `candidates`, which are not empty, that `value` should take from its holder.
    #[inline]
    fn victim(&self, scan: &Scan<'_, '_>, _value: Val, class: Class, candidates: Mask) -> Reg {
        self.least_needed(scan, class, candidates)
    }

    /// The `vacant` register to which `value` should move as it loses its own, if not to memory.
    #[inline]
    fn refuge(&self, scan: &Scan<'_, '_>, value: Val, class: Class, vacant: Mask) -> Option<Reg> {
        self.pick(scan, value, class, vacant)
    }

    /// How well `value` can do without a register for now.
    #[inline(always)]
    fn slack(&self, scan: &Scan<'_, '_>, value: Val) -> u32 {
        scan.registers.values[value].next_use.0
    }

    /// Fills the registers for the start of `block`, parameters included. Each forward edge to it
    /// has been scanned, and `edge` is one of them.
    fn enter(&mut self, scan: &mut Scan<'_, '_>, block: Block, edge: EdgeId);

    /// Hears that the instructions of `block` come next.
    #[inline(always)]
    fn begin(&mut self, _scan: &Scan<'_, '_>, _block: Block) {}

    /// Hears that `def` has put its value in a register.
    #[inline(always)]
    fn defined(&mut self, _def: &Op) {}

    /// The one of `candidates`, which are occupied, whose holder has the least slack.
    #[inline]
    fn most_needed(&self, scan: &Scan<'_, '_>, class: Class, candidates: Mask) -> Reg {
        extreme(scan, class, candidates, |value| !self.slack(scan, value))
    }

    /// The one of `candidates` whose holder has the most slack. A vacant one comes first.
    #[inline]
    fn least_needed(&self, scan: &Scan<'_, '_>, class: Class, candidates: Mask) -> Reg {
        match candidates & scan.vacant(class) {
            0 => extreme(scan, class, candidates, |value| self.slack(scan, value)),
            vacant => Reg::lowest(class, vacant),
        }
    }
}

/// The one of the occupied `candidates` whose holder has the greatest `key`.
#[inline(always)]
fn extreme(scan: &Scan<'_, '_>, class: Class, candidates: Mask, key: impl Fn(Val) -> u32) -> Reg {
    let keyed = members(class, candidates)
        .map(|reg| u64::from(key(scan.registers.holder(reg).value())) << 8 | u64::from(reg.0));
    Reg(keyed.fold(0, u64::max) as u8)
}

/// Those of `candidates` that are `preferred`, or all of them if none is.
#[inline(always)]
pub(in crate::function) fn narrow(candidates: Mask, preferred: Mask) -> Mask {
    if candidates & preferred != 0 { candidates & preferred } else { candidates }
}
