//! The registers of a target, and the order in which they are handed out.

use core::fmt;
use core::ops::{BitAnd, BitOr, Range};

/// A bank of registers. A value lives only in registers of its own class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Class {
    /// Integers and addresses.
    Int,
    /// Floating-point numbers, and vectors where they share those registers.
    Float,
    /// Vectors.
    Vector,
}

impl Class {
    /// Every class.
    pub const ALL: [Self; 3] = [Self::Int, Self::Float, Self::Vector];

    /// Its position in [`Class::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    #[inline(always)]
    pub(super) const fn from_bits(bits: u8) -> Self {
        match bits {
            0 => Self::Int,
            1 => Self::Float,
            _ => Self::Vector,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["int", "float", "vector"][self.index()])
    }
}

/// A machine register. It prints as `r3`, `f3` or `x3`, by class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Reg(pub(super) u8);

impl Reg {
    /// The most registers that a class can have.
    pub const PER_CLASS: u8 = 64;

    /// The register of `class` with this number, which counts modulo [`Reg::PER_CLASS`].
    #[inline]
    pub const fn new(class: Class, number: u8) -> Self {
        Self(class as u8 * Self::PER_CLASS + number % Self::PER_CLASS)
    }

    /// The integer register with this number.
    #[inline]
    pub const fn int(number: u8) -> Self {
        Self::new(Class::Int, number)
    }

    /// Its class.
    #[inline]
    pub const fn class(self) -> Class {
        Class::from_bits(self.0 / Self::PER_CLASS)
    }

    /// Its number within its class.
    #[inline]
    pub const fn number(self) -> u8 {
        self.0 % Self::PER_CLASS
    }

    /// A number below 192 that no other register has.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its bit in a [`Mask`] of its class.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) const fn bit(self) -> Mask {
        1 << self.number()
    }

    /// The lowest member of `mask`, which is not empty.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) const fn lowest(class: Class, mask: Mask) -> Self {
        Self::new(class, mask.trailing_zeros() as u8)
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", ['r', 'f', 'x'][self.class().index()], self.number())
    }
}

/// Registers of one class, a bit for each.
pub(super) type Mask = u64;

/// The registers in `mask`, ascending.
#[inline(always)]
pub(super) fn members(class: Class, mut mask: Mask) -> impl Iterator<Item = Reg> {
    core::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| Reg::lowest(class, mask));
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// The registers numbered below `limit`.
#[inline]
pub(super) const fn below(limit: u8) -> Mask {
    if limit < Reg::PER_CLASS { (1 << limit) - 1 } else { Mask::MAX }
}

/// A set of registers of any classes.
// The fourth mask is always empty. With it, any two bits are an index that needs no check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct RegSet([Mask; 4]);

impl RegSet {
    /// No registers.
    pub const EMPTY: Self = Self([0; 4]);

    /// The registers of `class` whose bits are set in `mask`.
    #[inline]
    pub const fn from_mask(class: Class, mask: u64) -> Self {
        let mut set = Self::EMPTY;
        set.0[class.index()] = mask;
        set
    }

    /// The registers of `class` with these numbers.
    pub const fn range(class: Class, numbers: Range<u8>) -> Self {
        Self::from_mask(class, below(numbers.end) & !below(numbers.start))
    }

    /// Its registers of `class`, a bit for each.
    #[inline(always)]
    pub const fn mask(&self, class: Class) -> u64 {
        self.0[class.index()]
    }

    #[inline(always)]
    pub(super) const fn mask_mut(&mut self, class: Class) -> &mut Mask {
        &mut self.0[class.index()]
    }

    /// The mask of the class of `reg`.
    #[inline(always)]
    pub(super) const fn word_of(&mut self, reg: Reg) -> &mut Mask {
        &mut self.0[reg.index() / Reg::PER_CLASS as usize]
    }

    /// This set and `reg`.
    #[must_use]
    #[inline]
    pub const fn with(mut self, reg: Reg) -> Self {
        self.insert(reg);
        self
    }

    /// The registers in either set.
    #[must_use]
    #[inline]
    pub const fn union(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1], self.0[2] | other.0[2], 0])
    }

    /// The registers that `other` lacks.
    #[must_use]
    #[inline]
    pub const fn minus(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1], self.0[2] & !other.0[2], 0])
    }

    /// Adds `reg`.
    #[inline]
    pub const fn insert(&mut self, reg: Reg) {
        *self.word_of(reg) |= reg.bit();
    }

    /// Takes out `reg`.
    #[inline]
    pub const fn remove(&mut self, reg: Reg) {
        *self.word_of(reg) &= !reg.bit();
    }

    /// Whether it has `reg`.
    #[inline]
    pub const fn contains(&self, reg: Reg) -> bool {
        self.0[reg.index() / Reg::PER_CLASS as usize] & reg.bit() != 0
    }

    /// Whether it has no registers.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] | self.0[2] == 0
    }

    /// The number of its registers.
    pub fn len(&self) -> usize {
        self.0.iter().map(|mask| mask.count_ones() as usize).sum()
    }

    /// Its registers, ascending.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Reg> {
        Class::ALL.into_iter().flat_map(move |class| members(class, self.mask(class)))
    }
}

impl BitOr for RegSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.minus(self.minus(other))
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> Self {
        regs.into_iter().fold(Self::EMPTY, Self::with)
    }
}

/// What the allocator knows of a target.
///
/// ```
/// use regtint::function::{Class, Machine, Reg, RegSet};
///
/// const ARGUMENTS: RegSet = RegSet::range(Class::Int, 0..4);
/// const SAVED: RegSet = RegSet::range(Class::Int, 4..12);
/// const THUMB: Machine = Machine::new(&[ARGUMENTS, SAVED])
///     .with_callee_saved(SAVED)
///     .with_slot_size(Class::Int, 4);
///
/// assert!(!THUMB.allocatable().contains(Reg::int(13)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine<'a> {
    order: &'a [RegSet],
    pub(super) allocatable: RegSet,
    pub(super) callee_saved: RegSet,
    slot_shifts: [u8; 3],
}

impl<'a> Machine<'a> {
    /// The largest size of a stack slot.
    pub const MAX_SLOT_SIZE: u32 = 256;

    /// A machine with the registers in `order`. Other things being equal, a register comes from
    /// the first group that has one free, and within it the lowest number comes first.
    pub const fn new(order: &'a [RegSet]) -> Self {
        let (mut allocatable, mut rest) = (RegSet::EMPTY, order);
        while let [group, others @ ..] = rest {
            allocatable = allocatable.union(*group);
            rest = others;
        }
        Self { order, allocatable, callee_saved: RegSet::EMPTY, slot_shifts: [0; 3] }
    }

    /// Names the registers that calls preserve. Values that live across a call prefer them, and
    /// others avoid them. Only an instruction's own clobbers decide what it destroys.
    #[must_use]
    pub const fn with_callee_saved(self, callee_saved: RegSet) -> Self {
        Self { callee_saved, ..self }
    }

    /// Sets the size of a stack slot for `class`, in any unit; the default is 1. It is rounded up
    /// to a power of two, and may not exceed [`Machine::MAX_SLOT_SIZE`] when allocating.
    #[must_use]
    pub const fn with_slot_size(mut self, class: Class, size: u32) -> Self {
        self.slot_shifts[class.index()] = size.saturating_sub(1).bit_width() as u8;
        self
    }

    /// The groups of registers, in the order in which they are handed out.
    pub const fn order(&self) -> &'a [RegSet] {
        self.order
    }

    /// The registers that the allocator may use.
    pub const fn allocatable(&self) -> RegSet {
        self.allocatable
    }

    /// The registers that calls preserve.
    pub const fn callee_saved(&self) -> RegSet {
        self.callee_saved
    }

    /// The size of a stack slot for `class`, which is also its alignment.
    #[inline]
    pub const fn slot_size(&self, class: Class) -> u32 {
        match 1_u32.checked_shl(self.slot_shifts[class.index()] as u32) {
            Some(size) => size,
            None => u32::MAX,
        }
    }

    /// The first of `candidates` in the allocation order. They are allocatable, and not empty.
    #[inline]
    pub(super) fn first(&self, class: Class, candidates: Mask) -> Reg {
        let mut groups = self.order.iter().map(|group| group.mask(class) & candidates);
        Reg::lowest(class, groups.find(|&group| group != 0).unwrap_or(candidates))
    }

    /// The length of a table with an entry for each allocatable register.
    pub(super) fn reg_bound(&self) -> usize {
        let mut masks = self.allocatable.0.iter().enumerate();
        let last = masks.rfind(|(_, mask)| **mask != 0);
        last.map_or(0, |(class, mask)| class * 64 + mask.bit_width() as usize)
    }
}
