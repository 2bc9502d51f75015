//! What the scan writes down: the transfers that it decides on, and snapshots of the registers.
//!
//! The two grow towards each other over the free space. When they meet, further writes are lost
//! and the log says that it is full, which the scan asks once for each block.

use bytemuck::{Pod, Zeroable};

use crate::function::Reg;
use crate::function::program::SiteId;
use crate::function::room::Span;
use crate::function::values::{Place, Val};

/// A value in a register, and whether memory has it too on every path here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::function) struct Resident(u32);

impl Resident {
    #[inline(always)]
    pub(in crate::function) fn new(value: Val, reg: Reg, stored: bool) -> Self {
        Self(value.0 << 9 | u32::from(stored) << 8 | u32::from(reg.0))
    }

    #[inline(always)]
    pub(in crate::function) fn value(self) -> Val {
        Val(self.0 >> 9)
    }

    #[inline(always)]
    pub(in crate::function) fn reg(self) -> Reg {
        Reg(self.0 as u8)
    }

    #[inline(always)]
    pub(in crate::function) fn is_stored(self) -> bool {
        self.0 & 1 << 8 != 0
    }

    #[inline(always)]
    pub(in crate::function) fn moved_to(self, reg: Reg) -> Self {
        Self::new(self.value(), reg, self.is_stored())
    }

    #[inline(always)]
    pub(in crate::function) fn with_stored(self, stored: bool) -> Self {
        Self::new(self.value(), self.reg(), stored)
    }
}

/// The residents at some point.
pub(in crate::function) type Snapshot = Span<usize>;

/// A move whose ends in memory have no slots yet.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::function) struct Transfer {
    pub(in crate::function) site: SiteId,
    /// The value that is read.
    pub(in crate::function) value: Val,
    /// The value that is written: the same, or a block parameter.
    pub(in crate::function) target: Val,
    pub(in crate::function) from: Place,
    pub(in crate::function) to: Place,
    /// A register of its class that it is free to destroy, if it may need one.
    pub(in crate::function) spare: Place,
    pub(in crate::function) flags: u8,
}

impl Transfer {
    /// It happens at the same time as the one before it.
    pub(in crate::function) const JOINED: u8 = 1;
    /// It belongs to an edge and stands at the head of its target, before all else.
    pub(in crate::function) const HEAD: u8 = 2;
    /// The value is in its slot as well as in the register that is read.
    pub(in crate::function) const STORED: u8 = 4;

    #[inline(always)]
    pub(in crate::function) fn is(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}

type Record = [u32; 4];

pub(in crate::function) struct Log<'r> {
    words: &'r mut [u32],
    /// Where the transfers end.
    front: usize,
    /// Where the snapshots begin.
    back: usize,
    pub(super) is_full: bool,
}

impl<'r> Log<'r> {
    pub(super) fn new(space: &'r mut [u64]) -> Self {
        let words: &mut [u32] = bytemuck::must_cast_slice_mut(space);
        let back = words.len().min(u32::MAX as usize);
        Self { words, front: 0, back, is_full: false }
    }

    /// The room that it has needed.
    pub(super) fn room(&self) -> usize {
        (self.front + self.words.len().min(u32::MAX as usize) - self.back).div_ceil(2)
    }

    #[inline(always)]
    pub(super) fn transfer_count(&self) -> usize {
        self.front / Record::default().len()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn push(&mut self, transfer: Transfer) {
        match self.words[self.front..self.back].first_chunk_mut() {
            Some(record) => {
                *record = bytemuck::must_cast::<Transfer, Record>(transfer);
                self.front += record.len();
            }
            None => self.is_full = true,
        }
    }

    /// The transfers from number `first` on.
    #[inline]
    pub(super) fn transfers_from(&mut self, first: usize) -> &mut [Transfer] {
        let records: &mut [Record] = self.words[..self.front].as_chunks_mut().0;
        bytemuck::must_cast_slice_mut(&mut records[first..])
    }

    /// Adds `resident` to the snapshot that is being taken.
    #[inline(always)]
    pub(super) fn note(&mut self, resident: Resident) {
        if self.back > self.front {
            self.back -= 1;
            self.words[self.back] = resident.0;
        } else {
            self.is_full = true;
        }
    }

    /// Where the latest snapshot begins, and the next one ends.
    #[inline(always)]
    pub(super) fn mark(&self) -> usize {
        self.back
    }

    #[inline(always)]
    pub(super) fn resident(&self, index: usize) -> Resident {
        Resident(self.words[index])
    }

    #[inline(always)]
    pub(in crate::function) fn residents(&self, snapshot: Snapshot) -> &[Resident] {
        bytemuck::must_cast_slice(&self.words[snapshot.start()..snapshot.end()])
    }
}
