//! Writes down the moves, stores and loads that the scan decides on.
//!
//! Those for one instruction or edge form a group, and are meant to happen at once. Most groups
//! also work in the order in which they are written. Only the others are joined, to be put in order
//! once slots are known.

use bytemuck::Zeroable;

use super::{Resident, Scan, Transfer, narrow};
use crate::function::machine::Mask;
use crate::function::values::{Place, Val};
use crate::function::{Reg, RegSet};

/// The store budget of a terminator's result, which no edit can follow.
pub(super) const NO_STORE_AT_DEF: u32 = u32::MAX;

/// The group that is being written.
#[derive(Default)]
pub(super) struct Group {
    /// The number of its first transfer.
    first: usize,
    /// The numbers of the registers that it writes, of whatever class.
    written: Mask,
    /// Whether it may read what it has written, or need a spare register.
    pub(super) is_tangled: bool,
}

impl Scan<'_, '_> {
    #[inline]
    pub(super) fn reserve_slot(&mut self, value: Val) {
        self.registers.values[value].spilled = 1;
        self.outcome.spills = true;
    }

    /// Makes sure that memory has the value of `resident`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn store(&mut self, resident: Resident) {
        let value = resident.value();
        let info = &mut self.registers.values[value];
        if resident.is_stored() || info.is_always_stored() {
            return;
        }
        if info.store_budget != NO_STORE_AT_DEF {
            info.store_budget = info.store_budget.saturating_sub(self.weight);
        }
        if info.store_budget > 0 {
            self.transfer(value, resident.reg().into(), Place::MEMORY);
        }
        self.reserve_slot(value);
    }

    /// Adds a move of `value` to the group.
    #[inline]
    pub(super) fn transfer(&mut self, value: Val, from: Place, to: Place) {
        self.add(Transfer { value, target: value, from, to, ..Transfer::zeroed() });
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn add(&mut self, transfer: Transfer) {
        let bit = |place: Place| place.reg().map_or(0, Reg::bit);
        self.group.is_tangled |= self.group.written & bit(transfer.from) != 0;
        self.group.written |= bit(transfer.to);
        self.log.push(Transfer { site: self.site, ..transfer });
    }

    /// Ends a group whose transfers are to happen in the order in which they were written.
    #[inline(always)]
    pub(super) fn close_sequence(&mut self) {
        self.group = Group { first: self.log.transfer_count(), ..Group::default() };
    }

    /// Ends a group whose transfers are to happen at once, and gives each of them `flags`. The
    /// registers in `busy` are not occupied, but must survive it.
    #[inline(always)]
    pub(super) fn close_group(&mut self, busy: impl FnOnce() -> RegSet, flags: u8) {
        if self.group.is_tangled || flags != 0 {
            self.join(busy(), flags);
        }
        self.close_sequence();
    }

    #[inline(never)]
    fn join(&mut self, mut busy: RegSet, flags: u8) {
        let group = self.log.transfers_from(self.group.first);
        self.outcome.largest_group = self.outcome.largest_group.max(group.len());
        for transfer in &*group {
            transfer.from.reg().inspect(|&reg| busy.insert(reg));
            transfer.to.reg().inspect(|&reg| busy.insert(reg));
        }
        let mut joined = 0;
        for transfer in group {
            let class = self.registers.values[transfer.value].class();
            let taken = busy.mask(class) | self.registers.occupied.mask(class);
            let free = self.machine.allocatable.mask(class) & !taken;
            if free != 0 {
                let spare = narrow(free, !self.machine.callee_saved.mask(class));
                transfer.spare = Reg::lowest(class, spare).into();
            }
            transfer.flags |= flags | core::mem::replace(&mut joined, Transfer::JOINED);
        }
    }
}
