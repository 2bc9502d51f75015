//! What each register holds at the current point of the scan.
//!
//! A live value is in at most one register. If it is in none, it is in memory.

use super::log::Resident;
use crate::function::machine::{Mask, members};
use crate::function::room::Map;
use crate::function::values::{Place, Val, Values};
use crate::function::{Class, Reg, RegSet};

pub(in crate::function) struct Registers<'s> {
    pub(in crate::function) values: &'s mut Values,
    pub(super) holders: &'s mut Map<usize, Resident>,
    pub(in crate::function) occupied: RegSet,
}

impl Registers<'_> {
    /// What `reg` holds. It is occupied.
    #[inline(always)]
    pub(in crate::function) fn holder(&self, reg: Reg) -> Resident {
        self.holders[reg.index()]
    }

    /// The register of `value`, if it is in one.
    #[inline(always)]
    pub(in crate::function) fn find(&self, value: Val) -> Option<Reg> {
        self.values[value].place.reg()
    }

    /// The holders of the occupied registers among `mask`.
    #[inline(always)]
    pub(in crate::function) fn among(
        &self,
        class: Class,
        mask: Mask,
    ) -> impl Iterator<Item = Resident> {
        members(class, mask & self.occupied.mask(class)).map(|reg| self.holder(reg))
    }

    /// Puts `value` into a register that is free, or that it already has.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(in crate::function) fn occupy_with(&mut self, value: Val, reg: Reg, is_stored: bool) {
        self.values[value].place = reg.into();
        self.holders[reg.index()] = Resident::new(value, reg, is_stored);
        self.occupied.insert(reg);
    }

    #[inline(always)]
    pub(in crate::function) fn occupy(&mut self, resident: Resident) {
        self.occupy_with(resident.value(), resident.reg(), resident.is_stored());
    }

    /// Empties `reg`, which is occupied, and returns what it held.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(in crate::function) fn release(&mut self, reg: Reg) -> Resident {
        let resident = self.holder(reg);
        self.values[resident.value()].place = Place::MEMORY;
        self.occupied.remove(reg);
        resident
    }

    /// Empties every register.
    #[inline]
    pub(in crate::function) fn clear(&mut self) {
        for class in Class::ALL {
            for reg in members(class, core::mem::take(self.occupied.mask_mut(class))) {
                let value = self.holder(reg).value();
                self.values[value].place = Place::MEMORY;
            }
        }
    }
}
