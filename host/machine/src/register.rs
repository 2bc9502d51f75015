//! The general registers.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

const NAMES: [&str; 32] = [
    "zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3", "t4", "t5", "t6",
    "t7", "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp",
    "ra",
];

/// A general register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(u8);

#[allow(missing_docs)]
impl Register {
    pub const ZERO: Self = Self(0);
    pub const AT: Self = Self(1);
    pub const V0: Self = Self(2);
    pub const A0: Self = Self(4);
    pub const T9: Self = Self(25);
    pub const SP: Self = Self(29);
    pub const FP: Self = Self(30);
    pub const RA: Self = Self(31);
}

impl Register {
    /// The register with this number, which counts modulo 32.
    pub const fn new(number: u8) -> Self {
        Self(number % 32)
    }

    /// Its number.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Its number, to index with.
    pub const fn index(self) -> usize {
        self.0 as usize % 32
    }

    /// The register that is written `$t0` or `$8`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix('$')?;
        let number = NAMES.iter().position(|&known| known == name).or_else(|| name.parse().ok());
        number.filter(|&number| number < NAMES.len()).map(|number| Self(number as u8))
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}", NAMES[self.index()])
    }
}

/// A set of registers, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registers(pub u32);

impl Registers {
    /// Whether it has `register`.
    pub const fn contains(self, register: Register) -> bool {
        self.0 >> register.0 & 1 != 0
    }

    /// Its members, ascending.
    pub fn iter(self) -> impl Iterator<Item = Register> + Clone {
        (0..32).map(Register).filter(move |&register| self.contains(register))
    }
}

impl FromIterator<Register> for Registers {
    fn from_iter<I: IntoIterator<Item = Register>>(registers: I) -> Self {
        Self(registers.into_iter().fold(0, |bits, register| bits | 1 << register.0))
    }
}

impl From<Register> for Registers {
    fn from(register: Register) -> Self {
        Self(1 << register.0)
    }
}

impl BitOr for Registers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Registers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Registers {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
