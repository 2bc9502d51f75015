//! Names for contents that are only known at run time.

use bytemuck::{Pod, Zeroable};

use crate::function::{Class, Home, Location, Reg, Slot, Value};

/// Stands for some bits. A value or location stands for what it has where the current block or edge
/// begins. Homes and constants never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Symbol {
    kind: u16,
    /// The class of a value or constant, or the size of a slot.
    detail: u16,
    number: u32,
}

const VALUE: u16 = 1;
const REG: u16 = 2;
const SLOT: u16 = 3;
const HOME: u16 = 4;
const CONSTANT: u16 = 5;
const RESULT: u16 = 6;

impl Symbol {
    /// No symbol.
    pub(super) const NONE: Self = Self::new(0, 0, 0);
    /// What a clobber leaves.
    pub(super) const GARBAGE: Self = Self::new(0, 0, 1);

    const fn new(kind: u16, detail: u16, number: u32) -> Self {
        Self { kind, detail, number }
    }

    pub(super) fn value(value: Value) -> Self {
        Self::new(VALUE, value.class() as u16, value.number())
    }

    pub(super) fn constant(value: Value) -> Self {
        Self { kind: CONSTANT, ..Self::value(value) }
    }

    /// What operand `index` of the instruction with this `number` makes.
    pub(super) fn result(number: u32, index: u16) -> Self {
        Self::new(RESULT, index, number)
    }

    /// `location`, which has this `size` if it is a slot.
    pub(super) fn location(location: Location, size: u32) -> Self {
        match location {
            Location::Reg(reg) => Self::new(REG, 0, reg.index() as u32),
            Location::Slot(slot) => Self::new(SLOT, size as u16, slot.number()),
            Location::Home(home) => Self::new(HOME, 0, home.number()),
        }
    }

    pub(super) fn as_value(self) -> Option<Value> {
        (self.kind == VALUE).then(|| Value::new(Class::from_bits(self.detail as u8), self.number))
    }

    pub(super) fn as_location(self) -> Option<Location> {
        match self.kind {
            REG => Some(Location::Reg(Reg(self.number as u8))),
            SLOT => Some(Location::Slot(Slot::new(self.number))),
            HOME => Some(Location::Home(Home::new(self.number))),
            _ => None,
        }
    }

    /// Whether an instruction of the current block makes it, so that it means nothing before.
    pub(super) fn is_result(self) -> bool {
        self.kind == RESULT
    }

    /// Whether it is a register or a slot.
    pub(super) fn is_writable(self) -> bool {
        matches!(self.kind, REG | SLOT)
    }
}
