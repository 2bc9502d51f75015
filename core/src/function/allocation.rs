//! The result: a location for each operand, and the edits to insert.

use core::fmt;

use bytemuck::{Pod, Zeroable};

use super::program::{Op, Program, Shape, SiteId};
use super::room::{Link, Map, private_index};
use super::values::Values;
use super::{Block, Class, Home, Inst, Reg, RegSet, Value};
use crate::index::index_type;

index_type! {
    /// A place in the function's frame: its offset, in the unit of the machine's slot sizes. Its
    /// size is that of the class of its value.
    Slot(u32), "slot"
}

/// Where a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Location {
    /// In a register.
    Reg(Reg),
    /// In the function's frame.
    Slot(Slot),
    /// In the caller's frame.
    Home(Home),
}

impl Location {
    /// The register, unless this is in memory.
    #[inline]
    pub const fn reg(self) -> Option<Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            _ => None,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reg(reg) => reg.fmt(f),
            Self::Slot(slot) => slot.fmt(f),
            Self::Home(home) => home.fmt(f),
        }
    }
}

/// An instruction to insert.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Edit {
    /// Copies a register to another of its class.
    Move {
        /// The register that is read.
        from: Reg,
        /// The register that is written.
        to: Reg,
    },
    /// Stores a register in the frame.
    Store {
        /// The register that is read.
        from: Reg,
        /// The slot that is written.
        to: Slot,
    },
    /// Loads a register from the frame.
    Load {
        /// The slot that is read.
        from: Slot,
        /// The register that is written.
        to: Reg,
    },
    /// Loads an argument from the caller's frame. Only a function with homes gets this.
    LoadHome {
        /// The home that is read.
        from: Home,
        /// The register that is written.
        to: Reg,
    },
    /// Makes a recomputable value again. Only a function with such values gets this.
    Recompute {
        /// The value to make.
        value: Value,
        /// The register that is written.
        to: Reg,
    },
}

impl Edit {
    /// The class of the value that it moves.
    pub const fn class(self) -> Class {
        match self {
            Self::Store { from: reg, .. }
            | Self::Move { to: reg, .. }
            | Self::Load { to: reg, .. }
            | Self::LoadHome { to: reg, .. }
            | Self::Recompute { to: reg, .. } => reg.class(),
        }
    }

    /// What it writes.
    pub const fn target(self) -> Location {
        match self {
            Self::Store { to, .. } => Location::Slot(to),
            Self::Move { to, .. }
            | Self::Load { to, .. }
            | Self::LoadHome { to, .. }
            | Self::Recompute { to, .. } => Location::Reg(to),
        }
    }

    /// What it reads, if anything.
    pub const fn source(self) -> Option<Location> {
        match self {
            Self::Move { from, .. } | Self::Store { from, .. } => Some(Location::Reg(from)),
            Self::Load { from, .. } => Some(Location::Slot(from)),
            Self::LoadHome { from, .. } => Some(Location::Home(from)),
            Self::Recompute { .. } => None,
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move { from, to } => write!(f, "move {from} -> {to}"),
            Self::Store { from, to } => write!(f, "store {from} -> {to}"),
            Self::Load { from, to } => write!(f, "load {from} -> {to}"),
            Self::LoadHome { from, to } => write!(f, "load {from} -> {to}"),
            Self::Recompute { value, to } => write!(f, "recompute {value} -> {to}"),
        }
    }
}

/// Where edits go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Site {
    /// Just before this instruction, within its block. [`Form::Ssa`](super::Form) needs no other.
    Before(Inst),
    /// On the edge from this block to its successor with this index: after the branch is taken.
    Edge(Block, u32),
    /// Once on entering the function, before the entry block, to which loops may return.
    Entry,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Before(inst) => inst.fmt(f),
            Self::Edge(block, index) => write!(f, "edge {index} of {block}"),
            Self::Entry => f.write_str("the entry"),
        }
    }
}

/// Locations and edits for a function, from this allocator or another. That is all that
/// [`check`](super::check()) and [`cost`](super::cost()) need.
pub trait Assignment {
    /// The size of the frame: no slot reaches beyond it.
    fn frame_size(&self) -> u32;

    /// The locations of the operands of `inst`, in their order. There are none if it vanished.
    fn locations(&self, inst: Inst) -> impl Iterator<Item = Location>;

    /// The edits to insert at `site`, in their order.
    fn edits(&self, site: Site) -> impl Iterator<Item = Edit>;

    /// Whether `inst` is to be left out, because it is a copy or cannot be reached.
    fn vanished(&self, _inst: Inst) -> bool {
        false
    }
}

/// An end of a move: a [`Location`] or a constant, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Spot(u32);

/// What a [`Spot`] holds.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Slot(Slot),
    Reg(Reg),
    Home(Home),
    /// The recomputable value with this number.
    Constant(u32),
}

impl Spot {
    /// The source of an unassigned variable. Moves from it are left out.
    pub(super) const ANYTHING: Self = Self::new(Kind::Constant(Value::LIMIT));

    #[inline(always)]
    pub(super) const fn new(kind: Kind) -> Self {
        Self(match kind {
            Kind::Slot(slot) => slot.number() << 2,
            Kind::Reg(reg) => (reg.0 as u32) << 2 | 1,
            Kind::Home(home) => home.number() << 2 | 2,
            Kind::Constant(number) => number << 2 | 3,
        })
    }

    #[inline(always)]
    const fn number(self) -> u32 {
        self.0 >> 2
    }

    #[inline(always)]
    pub(super) const fn kind(self) -> Kind {
        let number = self.number();
        match self.0 & 3 {
            0 => Kind::Slot(Slot::new(number)),
            1 => Kind::Reg(Reg(number as u8)),
            2 => Kind::Home(Home::new(number)),
            _ => Kind::Constant(number),
        }
    }

    #[inline(always)]
    pub(super) const fn reg(self) -> Option<Reg> {
        if let Kind::Reg(reg) = self.kind() { Some(reg) } else { None }
    }
}

private_index! {
    /// An edit in the result.
    EditId
}

/// An edit, in the list of its site. One of its ends is a register.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Listed {
    pub(super) from: Spot,
    pub(super) to: Spot,
    pub(super) next: Link<EditId>,
}

impl Listed {
    #[inline(always)]
    fn edit(&self) -> Edit {
        let (from, to) = (self.from.number(), self.to.number());
        match (self.from.kind(), self.to.reg()) {
            (_, None) => Edit::Store { from: Reg(from as u8), to: Slot::new(to) },
            (Kind::Reg(from), Some(to)) => Edit::Move { from, to },
            (Kind::Slot(from), Some(to)) => Edit::Load { from, to },
            (Kind::Home(from), Some(to)) => Edit::LoadHome { from, to },
            (Kind::Constant(_), Some(to)) => {
                Edit::Recompute { value: Value::new(to.class(), from), to }
            }
        }
    }
}

/// The allocation of a function. It borrows the scratch buffer.
///
/// For each instruction, emit the [`edits`](Self::edits) before it, and then the instruction with
/// its [`locations`](Self::locations).
pub struct Allocation<'s> {
    pub(super) program: Program<'s>,
    pub(super) values: &'s Values,
    pub(super) lists: &'s Map<SiteId, Link<EditId>>,
    pub(super) edits: &'s Map<EditId, Listed>,
    pub(super) frame_size: u32,
    pub(super) written: RegSet,
    pub(super) peak: usize,
}

impl Allocation<'_> {
    /// The locations of the operands of `inst`, in their order. There are none if it vanished.
    #[inline]
    pub fn locations(&self, inst: Inst) -> impl ExactSizeIterator<Item = Location> {
        let step = self.program.steps.as_slice().get(inst.index());
        let ops = step.map_or(&[][..], |step| &self.program.ops[step.ops()]);
        ops.iter().map(|op| self.location(op))
    }

    /// For each reachable block, its first instruction and the [`locations`](Self::locations) of all
    /// its instructions in a row, with their classes. This is the fastest way to read them all.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = (Inst, impl Iterator<Item = (Class, Location)>)> {
        let bodies = self.program.bodies.as_slice().iter().filter(|body| !body.insts.is_empty());
        bodies.map(|body| {
            let ops = self.program.ops[body.operands()].iter();
            (body.insts.start(), ops.map(|op| (op.class(), self.location(op))))
        })
    }

    #[inline(always)]
    fn location(&self, op: &Op) -> Location {
        if let Some(reg) = op.place.reg() {
            return Location::Reg(reg);
        }
        let info = &self.values[op.value];
        match info.backing.kind() {
            Kind::Home(home) => Location::Home(home),
            _ => Location::Slot(info.slot),
        }
    }

    /// The edits to insert at `site`, in their order.
    #[inline]
    pub fn edits(&self, site: Site) -> impl Iterator<Item = Edit> + Clone {
        self.list(self.program.site_id(site).map_or(Link::NONE, |site| self.lists[site]))
    }

    /// Every edit that goes before an instruction, with that instruction, in the order of their
    /// numbers. In SSA form there are no others.
    #[inline]
    pub fn edits_in_order(&self) -> impl Iterator<Item = (Inst, Edit)> {
        let lists = self.lists.as_slice()[..self.program.steps.len()].iter().enumerate();
        lists.flat_map(|(inst, &list)| {
            self.list(list).map(move |edit| (Inst::new(inst as u32), edit))
        })
    }

    #[inline(always)]
    fn list(&self, mut next: Link<EditId>) -> impl Iterator<Item = Edit> + Clone {
        core::iter::from_fn(move || {
            let listed = &self.edits[next.get()?];
            next = listed.next;
            Some(listed.edit())
        })
    }

    /// Whether `inst` is to be left out, because it is a copy or cannot be reached. The edits before
    /// it still count. In SSA form every instruction of a block stays.
    #[inline]
    pub fn vanished(&self, inst: Inst) -> bool {
        let step = self.program.steps.as_slice().get(inst.index());
        step.is_none_or(|step| matches!(step.shape, Shape::ABSENT | Shape::COPY))
    }

    /// The size of the frame that the slots need, in the unit of the machine's slot sizes.
    pub fn frame_size(&self) -> u32 {
        self.frame_size
    }

    /// The allocatable registers that defs, clobbers and edits write. The prologue must save the
    /// callee-saved ones among them.
    pub fn written(&self) -> RegSet {
        self.written
    }

    /// The length of the shortest scratch buffer that gives this allocation.
    pub fn scratch_used(&self) -> usize {
        self.peak
    }
}

impl Assignment for Allocation<'_> {
    fn frame_size(&self) -> u32 {
        self.frame_size()
    }

    fn locations(&self, inst: Inst) -> impl Iterator<Item = Location> {
        self.locations(inst)
    }

    fn edits(&self, site: Site) -> impl Iterator<Item = Edit> {
        self.edits(site)
    }

    fn vanished(&self, inst: Inst) -> bool {
        self.vanished(inst)
    }
}

impl fmt::Debug for Allocation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Allocation")
            .field("edits", &self.edits.len())
            .field("frame_size", &self.frame_size)
            .field("written", &self.written)
            .finish_non_exhaustive()
    }
}
