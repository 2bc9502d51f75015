//! What the allocator asks of a compiler's IR.

use core::fmt;
use core::ops::Range;

use super::{Class, Constraint, Error, Operand, RegSet, Role};
use crate::index::index_type;

index_type! {
    /// A basic block.
    Block(u32), "b"
}

index_type! {
    /// An instruction.
    Inst(u32), "i"
}

index_type! {
    /// A place in the caller's frame where an argument arrives. Its number is yours to choose,
    /// below [`Value::LIMIT`].
    Home(u32), "home"
}

/// A virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Value(u32);

impl Value {
    /// Numbers are below this. A larger one is refused when allocating.
    pub const LIMIT: u32 = (1 << 30) - 1;

    /// The value with this number. It has the same class wherever it occurs.
    #[inline]
    pub const fn new(class: Class, number: u32) -> Self {
        let number = if number < Self::LIMIT { number } else { Self::LIMIT };
        Self(number << 2 | class as u32)
    }

    /// The integer value with this number.
    #[inline]
    pub const fn int(number: u32) -> Self {
        Self::new(Class::Int, number)
    }

    /// Its number, counting from 0.
    #[inline]
    pub const fn number(self) -> u32 {
        self.0 >> 2
    }

    /// Its number, to index a slice with.
    #[inline]
    pub const fn index(self) -> usize {
        self.number() as usize
    }

    /// Its class.
    #[inline]
    pub const fn class(self) -> Class {
        Class::from_bits(self.class_bits())
    }

    /// The value of the same class with another number.
    #[inline(always)]
    pub(super) const fn renumbered(self, number: u32) -> Self {
        Self(Self::int(number).0 | self.0 & 3)
    }

    /// Its class as a number, which costs less to get.
    #[inline(always)]
    pub(super) const fn class_bits(self) -> u8 {
        self.0 as u8 & 3
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.number())
    }
}

/// The rules that a function keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Form {
    /// Each value has one definition, which dominates its uses. Every block is reachable, and none
    /// goes back to the entry. A block with several predecessors is reached only by jumps that have
    /// one successor, no operands and no clobbers. So every edit comes before an instruction.
    #[default]
    Ssa,
    /// Values are variables, assigned any number of times, and control flow is free. Edits may
    /// also fall on edges and at the entry. It is an error if a variable may be read unassigned.
    Mutable,
    /// The same, but an unassigned variable holds anything.
    Lenient,
}

/// A function, as blocks of instructions. Implement it over your own IR, or fill a
/// [`Builder`](super::Builder).
///
/// Blocks, instructions and values are numbered from 0, in any order. A method must give the same
/// answer each time, and is only asked about numbers below the counts.
pub trait Function {
    /// The number of blocks.
    fn block_count(&self) -> u32;

    /// The number of instructions.
    fn inst_count(&self) -> u32;

    /// A bound on the numbers of values.
    fn value_count(&self) -> u32;

    /// The instructions of `block`. The last is its branch or return.
    fn insts(&self, block: Block) -> Range<u32>;

    /// The blocks that may follow `block`.
    fn successors(&self, block: Block) -> impl Iterator<Item = Block>;

    /// What `inst` reads and writes, in any order.
    fn operands(&self, inst: Inst) -> impl Iterator<Item = Operand>;

    /// The registers that `inst` destroys, other than those of its defs.
    fn clobbers(&self, _inst: Inst) -> RegSet {
        RegSet::EMPTY
    }

    /// The block that runs first. It has no parameters: its first instruction defines the
    /// arguments, in their fixed registers.
    fn entry(&self) -> Block {
        Block::new(0)
    }

    /// The values that `block` receives.
    fn params(&self, _block: Block) -> impl Iterator<Item = Value> {
        core::iter::empty()
    }

    /// The values that `block` passes to its successor with this index.
    fn args(&self, _block: Block, _successor: usize) -> impl Iterator<Item = Value> {
        core::iter::empty()
    }

    /// How often `block` runs, relative to the others. It lies in `depth` natural loops.
    fn weight(&self, _block: Block, depth: u32) -> u32 {
        loop_weight(depth)
    }

    /// The rules that the function keeps. If this is always [`Form::Ssa`], the code for the others
    /// is not linked.
    fn form(&self) -> Form {
        Form::Ssa
    }

    /// Whether `inst` only copies its one use to its one def. Outside [`Form::Ssa`] it then
    /// vanishes: it gets no locations, and any move that is needed becomes an edit. So it may have
    /// no constraints or clobbers.
    fn is_copy(&self, _inst: Inst) -> bool {
        false
    }

    /// Whether `value`, which one instruction defines, can be made again from nothing, as a
    /// constant can. It then gets an [`Edit::Recompute`](super::Edit::Recompute) instead of a
    /// store and a load.
    fn is_recomputable(&self, _value: Value) -> bool {
        false
    }

    /// The values that arrive in the caller's frame. That is their definition, and they are loaded
    /// from there when needed. A home is never written.
    fn homes(&self) -> impl Iterator<Item = (Value, Home)> {
        core::iter::empty()
    }
}

/// The usual guess at how often a block runs: 8 times for each loop around it, up to four loops.
#[inline]
pub const fn loop_weight(depth: u32) -> u32 {
    1 << (3 * if depth < 4 { depth } else { 4 })
}

/// The def and the use of `inst`, which is said to be a copy.
pub(super) fn copy_ends(function: &impl Function, inst: Inst) -> Result<(Value, Value), Error> {
    let is_plain = |operand: Operand| operand.constraint() == Constraint::Reg;
    let mut operands =
        function.operands(inst).map(|it| (it.role(), it.value().filter(|_| is_plain(it))));
    let ends = match (operands.next(), operands.next(), operands.next()) {
        (Some((Role::Def, to)), Some((Role::Use, from)), None)
        | (Some((Role::Use, from)), Some((Role::Def, to)), None) => to.zip(from),
        _ => None,
    };
    let is_valid = |(to, from): &(Value, Value)| to.class() == from.class();
    ends.filter(is_valid).filter(|_| function.clobbers(inst).is_empty()).ok_or(Error::BadCopy(inst))
}
