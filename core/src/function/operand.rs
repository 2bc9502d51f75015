//! A mention of a value by an instruction, with its constraint.

use core::fmt;

use bytemuck::{Pod, Zeroable};

use super::{Reg, Value};

/// Whether an operand is read or written, and when. An instruction has an early and a late moment,
/// and operands that are needed at the same moment get different locations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Role {
    /// Read early, so a [`Role::Def`] or a clobber may have its register.
    Use,
    /// Read until the end, so nothing that the instruction writes may have its register.
    LateUse,
    /// Written late, when every [`Role::Use`] has been read.
    Def,
    /// Written from the start, so no use may have its register. This suits temporaries.
    EarlyDef,
}

impl Role {
    /// Whether the operand is written.
    #[inline]
    pub const fn is_def(self) -> bool {
        matches!(self, Self::Def | Self::EarlyDef)
    }
}

/// Where an operand may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Constraint {
    /// In a register.
    Reg,
    /// In a register or in memory.
    Any,
    /// In memory.
    Stack,
    /// In this register, which is allocatable.
    Fixed(Reg),
    /// For a def: in the register of the operand with this index, which is a [`Role::Use`].
    Reuse(u8),
    /// In a register whose number is below this.
    Limit(u8),
    /// In this register, which is not allocatable, such as a stack pointer. Nothing is tracked:
    /// the operand's value and role are ignored.
    Reserved(Reg),
}

/// A mention of a value by an instruction.
///
/// It is kept in the form that the allocator works with, so making one from constants is free.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Operand {
    pub(super) value: Value,
    /// The bytes of its [`Turn`], its [`flags`], its class, and the argument of its constraint.
    pub(super) code: u32,
}

/// What is known of an operand.
pub(super) mod flags {
    pub(in crate::function) const DEF: u8 = 1;
    /// It needs its location at the early moment.
    pub(in crate::function) const EARLY: u8 = 2;
    /// It needs its location at the late moment.
    pub(in crate::function) const LATE: u8 = 4;
    /// It is a late def that takes over the register of a use.
    pub(in crate::function) const REUSING: u8 = 8;
    /// It is neither that, nor an early use or a late def in any register.
    pub(in crate::function) const SPECIAL: u8 = 16;
    /// A def takes over its register.
    pub(in crate::function) const REUSED: u8 = 32;
    /// It defines a value that has a home or can be recomputed.
    pub(in crate::function) const BACKED: u8 = 64;
    /// The value is dead afterwards.
    pub(in crate::function) const LAST: u8 = 128;
}
use flags::{DEF, EARLY, LATE, REUSING, SPECIAL};

/// An operand's constraint, as its turn in choosing a register: those with fewer choices go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Turn(u8);

impl Turn {
    pub(super) const FIXED: Self = Self(0);
    pub(super) const ANY: Self = Self(252);
    pub(super) const STACK: Self = Self(253);
    pub(super) const REUSE: Self = Self(254);
    pub(super) const RESERVED: Self = Self(255);

    /// The turn for a register below `limit`. Within one limit, operands that need both moments go
    /// first, and then uses before defs.
    #[inline(always)]
    pub(super) const fn register(limit: u8, flags: u8) -> Self {
        let limit = if limit < Reg::PER_CLASS { limit } else { Reg::PER_CLASS };
        let moments = flags & (EARLY | LATE);
        Self(3 * limit + 1 + if moments == EARLY | LATE { 0 } else { moments / EARLY })
    }

    /// The bound on the number of its register. This is no fixed operand.
    #[inline(always)]
    pub(super) const fn limit(self) -> u8 {
        (self.0 - 1) / 3
    }
}

impl Operand {
    /// An operand with any role and constraint.
    #[inline(always)]
    pub const fn new(value: Value, role: Role, constraint: Constraint) -> Self {
        let flags = match role {
            _ if matches!(constraint, Constraint::Reserved(_)) => EARLY,
            Role::Use => EARLY,
            Role::Def => DEF | LATE,
            Role::LateUse => EARLY | LATE | SPECIAL,
            Role::EarlyDef => DEF | EARLY | LATE | SPECIAL,
        };
        let (turn, kind, argument) = match constraint {
            Constraint::Limit(limit) if limit < Reg::PER_CLASS => {
                (Turn::register(limit, flags), SPECIAL, 0)
            }
            Constraint::Reg | Constraint::Limit(_) => (Turn::register(Reg::PER_CLASS, flags), 0, 0),
            Constraint::Any => (Turn::ANY, SPECIAL, 0),
            Constraint::Stack => (Turn::STACK, SPECIAL, 0),
            Constraint::Fixed(reg) => (Turn::FIXED, SPECIAL, reg.0 + 1),
            Constraint::Reuse(index) => (Turn::REUSE, REUSING, index),
            Constraint::Reserved(reg) => (Turn::RESERVED, SPECIAL, reg.0 + 1),
        };
        Self {
            value,
            code: u32::from_le_bytes([turn.0, flags | kind, value.class_bits(), argument]),
        }
    }

    /// Reads `value` from a register.
    #[inline(always)]
    pub const fn read(value: Value) -> Self {
        Self::new(value, Role::Use, Constraint::Reg)
    }

    /// Writes `value` to a register.
    #[inline(always)]
    pub const fn write(value: Value) -> Self {
        Self::new(value, Role::Def, Constraint::Reg)
    }

    /// Names a register that is not allocatable.
    #[inline]
    pub const fn reserved(reg: Reg) -> Self {
        Self::new(Value::new(reg.class(), 0), Role::Use, Constraint::Reserved(reg))
    }

    /// The same with another constraint.
    #[must_use]
    #[inline(always)]
    pub const fn with(self, constraint: Constraint) -> Self {
        Self::new(self.value, self.role(), constraint)
    }

    /// The same in exactly this register.
    #[must_use]
    #[inline(always)]
    pub const fn fixed(self, reg: Reg) -> Self {
        self.with(Constraint::Fixed(reg))
    }

    /// The same for the whole of the instruction: a late use or an early def.
    #[must_use]
    #[inline(always)]
    pub const fn throughout(self) -> Self {
        let role = if self.role().is_def() { Role::EarlyDef } else { Role::LateUse };
        Self::new(self.value, role, self.constraint())
    }

    /// The same for the value of its class with this number.
    #[must_use]
    #[inline(always)]
    pub const fn renumbered(self, number: u32) -> Self {
        Self { value: self.value.renumbered(number), ..self }
    }

    /// The value that is read or written, unless this names a reserved register.
    #[inline(always)]
    pub const fn value(self) -> Option<Value> {
        if self.code as u8 == Turn::RESERVED.0 { None } else { Some(self.value) }
    }

    /// Whether it is read or written, and when.
    #[inline(always)]
    pub const fn role(self) -> Role {
        match (self.is(DEF), self.is(EARLY) && self.is(LATE)) {
            (false, false) => Role::Use,
            (false, true) => Role::LateUse,
            (true, false) => Role::Def,
            (true, true) => Role::EarlyDef,
        }
    }

    /// Where it may be. A limit that excludes no register reads as [`Constraint::Reg`].
    #[inline(always)]
    pub const fn constraint(self) -> Constraint {
        let [turn, _, _, argument] = self.code.to_le_bytes();
        match Turn(turn) {
            Turn::FIXED => Constraint::Fixed(Reg(argument - 1)),
            Turn::ANY => Constraint::Any,
            Turn::STACK => Constraint::Stack,
            Turn::REUSE => Constraint::Reuse(argument),
            Turn::RESERVED => Constraint::Reserved(Reg(argument - 1)),
            turn if turn.limit() < Reg::PER_CLASS => Constraint::Limit(turn.limit()),
            _ => Constraint::Reg,
        }
    }

    #[inline(always)]
    pub(super) const fn is(self, flag: u8) -> bool {
        self.code & (flag as u32) << 8 != 0
    }
}

impl fmt::Debug for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Operand")
            .field(&self.value)
            .field(&self.role())
            .field(&self.constraint())
            .finish()
    }
}
