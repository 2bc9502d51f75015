//! What the passes learn about each value.

use bytemuck::{Pod, Zeroable};

use super::allocation::{Kind, Spot};
use super::program::OpId;
use super::room::{Map, private_index};
use super::{Class, Inst, Reg, Slot};

private_index! {
    /// An SSA value. They are numbered from 1 as their definitions come in the block order, so a
    /// value that is live into a block has a lower number than any that the block defines.
    Val
}

impl Val {
    /// What an operand in a reserved register has for a value.
    pub(super) const NONE: Self = Self(0);
}

/// A register, or memory. All zeros is memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Place(pub(super) u8);

impl Place {
    pub(super) const MEMORY: Self = Self(0);

    #[inline(always)]
    pub(super) fn reg(self) -> Option<Reg> {
        self.0.checked_sub(1).map(Reg)
    }
}

impl From<Reg> for Place {
    #[inline(always)]
    fn from(reg: Reg) -> Self {
        Self(reg.0 + 1)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Info {
    /// Its next mention in the block order, from where the current pass is, or [`OpId::NEVER`].
    pub(super) next_use: OpId,
    /// Where it first needs its slot, if it has one.
    pub(super) start: OpId,
    /// Its last use in the block order. Once slots are assigned, the last place where it is live.
    pub(super) end: OpId,
    /// The instruction that follows its definition.
    pub(super) after_def: Inst,
    /// What a store at its definition costs, less what the stores at its evictions have cost. At
    /// zero it is in memory all its life.
    pub(super) store_budget: u32,
    /// Its home or the constant that it is. Any slot means that it has neither.
    pub(super) backing: Spot,
    pub(super) slot: Slot,
    /// Where it is at the current point of the scan.
    pub(super) place: Place,
    /// Where it is defined.
    pub(super) born: Place,
    /// Its [`Class`].
    pub(super) class: u8,
    /// Whether it needs a slot.
    pub(super) spilled: u8,
}

impl Info {
    #[inline(always)]
    pub(super) fn class(&self) -> Class {
        Class::from_bits(self.class)
    }

    /// Whether it can be had again without ever being stored.
    #[inline(always)]
    pub(super) fn is_backed(&self) -> bool {
        !matches!(self.backing.kind(), Kind::Slot(_))
    }

    /// Whether it is made again, rather than loaded.
    #[inline(always)]
    pub(super) fn is_constant(&self) -> bool {
        matches!(self.backing.kind(), Kind::Constant(_))
    }

    /// Whether leaving a register never needs another store.
    #[inline(always)]
    pub(super) fn is_always_stored(&self) -> bool {
        self.store_budget == 0 || self.is_backed()
    }
}

pub(super) type Values = Map<Val, Info>;
