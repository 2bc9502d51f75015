//! The kinds of index, each a type of its own.

use core::fmt;
use core::marker::PhantomData;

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
    ($(#[$doc:meta])* $name:ident($number:ty), $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(bytemuck::Pod, bytemuck::Zeroable)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[repr(transparent)]
        pub struct $name($number);

        impl $name {
            /// The one with this number, counting from 0.
            #[inline]
            pub const fn new(number: $number) -> Self {
                Self(number)
            }

            /// Its number, counting from 0.
            #[inline]
            pub const fn number(self) -> $number {
                self.0
            }

            /// Its number, to index a slice with.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl $crate::index::Idx for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                debug_assert!(<$number>::try_from(index).is_ok());
                Self(index as $number)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, concat!($prefix, "{}"), self.0)
            }
        }
    };
}
pub(crate) use index_type;

index_type! {
    /// A variable: a vertex of the interference graph.
    Vertex(u16), "v"
}

index_type! {
    /// A machine register.
    Register(u16), "r"
}

index_type! {
    /// A variable that has live ranges.
    Variable(u32), "variable "
}

index_type! {
    /// Live ranges of one variable that hang together, and so need one location.
    Web(u32), "web"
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

/// A register as the algorithms number them: densely, among those that they work with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Color(u16);

impl Idx for Color {
    fn from_index(index: usize) -> Self {
        Self(Register::from_index(index).0)
    }

    fn index(self) -> usize {
        self.0.into()
    }
}

/// An optional index that can live in scratch space, where all zeros is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Maybe<I>(u16, PhantomData<I>);

impl<I: Idx> Maybe<I> {
    pub(crate) const NONE: Self = Self(0, PhantomData);

    #[inline(always)]
    pub(crate) fn some(index: I) -> Self {
        Self((index.index() as u16).wrapping_add(1), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn get(self) -> Option<I> {
        usize::from(self.0).checked_sub(1).map(I::from_index)
    }
}

impl<I: Idx> From<Option<I>> for Maybe<I> {
    #[inline(always)]
    fn from(index: Option<I>) -> Self {
        index.map_or(Self::NONE, Self::some)
    }
}
