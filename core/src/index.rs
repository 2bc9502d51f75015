//! The kinds of index, each a type of its own.

use core::fmt;

use bytemuck::{Pod, Zeroable};

/// A dense index into a table or a bit set.
pub(crate) trait Idx: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

impl Idx for usize {
    fn from_index(index: usize) -> Self {
        index
    }

    fn index(self) -> usize {
        self
    }
}

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[repr(transparent)]
        pub struct $name(u16);

        impl $name {
            /// The one with this number, counting from 0.
            pub const fn new(number: u16) -> Self {
                Self(number)
            }

            /// Its number, counting from 0.
            pub const fn number(self) -> u16 {
                self.0
            }

            /// Its number, to index a slice with.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Idx for $name {
            fn from_index(index: usize) -> Self {
                debug_assert!(u16::try_from(index).is_ok());
                Self(index as u16)
            }

            fn index(self) -> usize {
                self.index()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($prefix, "{}"), self.0)
            }
        }
    };
}

index_type! {
    /// A variable: a vertex of the interference graph.
    Vertex, "v"
}

index_type! {
    /// A machine register: a colour.
    Register, "r"
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Location {
    /// In this register.
    Register(Register),
    /// In memory: it was spilled.
    Memory,
}

impl Location {
    /// The register, unless the variable is in memory.
    pub const fn register(self) -> Option<Register> {
        match self {
            Self::Register(register) => Some(register),
            Self::Memory => None,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(register) => register.fmt(f),
            Self::Memory => f.write_str("memory"),
        }
    }
}

/// An `Option<Register>` that can live in scratch space: the register's number plus one, or zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Color(u16);

impl Color {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn of(register: Register) -> Self {
        Self(register.0 + 1)
    }

    pub(crate) fn register(self) -> Option<Register> {
        self.0.checked_sub(1).map(Register)
    }
}
