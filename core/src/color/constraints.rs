//! What a problem can ask beyond its graph: pins, register classes, spill costs and moves.

use bitvec::slice::BitSlice;
use bytemuck::{CheckedBitPattern, Pod, Zeroable};

use crate::index::{Location, Register, Vertex};

/// What it costs to keep a variable in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, CheckedBitPattern)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u32)]
pub enum SpillCost {
    /// So much, in any unit.
    Finite(u32),
    /// It must have a register.
    Never,
}

impl SpillCost {
    /// A table of finite `costs`, laid out in scratch space.
    pub(crate) fn finite<'a>(costs: &[u32], space: &'a mut [[u32; 2]]) -> &'a [Self] {
        space.iter_mut().zip(costs).for_each(|(tagged, &cost)| *tagged = [0, cost]);
        bytemuck::checked::try_cast_slice(space).unwrap_or_default()
    }
}

impl Default for SpillCost {
    fn default() -> Self {
        Self::Finite(1)
    }
}

/// A copy from one variable to another, which vanishes if both have the same register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Move {
    /// The two variables, in either order.
    pub ends: [Vertex; 2],
    /// What it costs if it remains.
    pub weight: u32,
}

impl Move {
    /// Whether it remains when variables live where `location` says.
    pub fn remains(&self, location: impl Fn(Vertex) -> Option<Location>) -> bool {
        let [a, b] = self.ends;
        a != b
            && location(a)
                .and_then(Location::register)
                .is_none_or(|r| location(b) != Some(Location::Register(r)))
    }
}

/// Optional constraints and costs. Each table is indexed by vertex, and a vertex past its end has
/// the default, so an empty table says nothing.
///
/// ```
/// use regtint::bitvec::view::BitView;
/// use regtint::color::{self, Constraints, Problem, SpillCost};
/// use regtint::{Graph, Location, Register};
///
/// let mut graph = <Graph![3]>::new();
/// let [argument, address, rare] = graph.new_vertices()?;
/// graph.add_edges([(argument, address), (address, rare), (rare, argument)])?;
///
/// let constraints = Constraints {
///     pins: &[Some(Register::new(0))],
///     allowed: &[None, Some(0b10_usize.view_bits())],
///     spill: true,
///     costs: &[SpillCost::Never, SpillCost::Finite(100), SpillCost::Finite(3)],
///     ..Constraints::NONE
/// };
/// let problem = Problem::new(&graph, 2).with_constraints(&constraints);
/// let mut scratch = [0; color::scratch_len(3, 2)];
/// let allocation = color::best(&problem, &mut scratch)?;
///
/// assert_eq!(allocation.location(rare), Some(Location::Memory));
/// assert_eq!((allocation.spill_cost(), allocation.is_optimal()), (3, true));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Constraints<'a> {
    /// The register that a variable must have. A pinned variable is never spilled.
    ///
    /// It may be one beyond those on offer, such as a stack pointer. That register is reserved: no
    /// other variable is given it, and it does not count as used.
    pub pins: &'a [Option<Register>],
    /// The registers that a variable may have, as a bit for each. The default is all of them.
    pub allowed: &'a [Option<&'a BitSlice>],
    /// Whether variables may go to memory when registers run out.
    pub spill: bool,
    /// What that costs. The default is 1.
    pub costs: &'a [SpillCost],
    /// The moves to get rid of, as far as that costs no spill and no register.
    pub moves: &'a [Move],
}

impl Constraints<'_> {
    /// No constraints.
    pub const NONE: Self = Self { pins: &[], allowed: &[], spill: false, costs: &[], moves: &[] };
}

/// What the strategies pay for a spill: its cost, or [`NEVER`].
pub(super) type Price = u64;

/// The price of a variable that must have a register. It exceeds the sum of all finite costs, and
/// as many as there can be vertices add up without overflow.
pub(super) const NEVER: Price = 1 << 48;

impl<'a> Constraints<'a> {
    pub(super) fn pin(&self, vertex: Vertex) -> Option<Register> {
        *self.pins.get(vertex.index())?
    }

    pub(super) fn class(&self, vertex: Vertex) -> Option<&'a BitSlice> {
        *self.allowed.get(vertex.index())?
    }

    /// Whether some registers are not as good as others for `vertex`.
    pub(super) fn restricts(&self, vertex: Vertex) -> bool {
        self.pin(vertex).is_some() || self.class(vertex).is_some()
    }

    pub(super) fn allows(&self, vertex: Vertex, register: Register) -> bool {
        let in_class = |class: &BitSlice| class.get(register.index()).is_some_and(|bit| *bit);
        self.pin(vertex).is_none_or(|pin| pin == register)
            && self.class(vertex).is_none_or(in_class)
    }

    pub(super) fn price(&self, vertex: Vertex) -> Price {
        match self.costs.get(vertex.index()).copied().unwrap_or_default() {
            SpillCost::Finite(cost) if self.spill && self.pin(vertex).is_none() => cost.into(),
            _ => NEVER,
        }
    }

    /// The moves, heavy before light to within a factor of two. Sorting them would need room.
    pub(super) fn moves_by_weight(&self) -> impl Iterator<Item = &'a Move> + use<'a> {
        let moves = self.moves;
        let magnitudes = moves.iter().fold(0_u64, |seen, m| seen | 1 << m.weight.leading_zeros());
        let present = (0..=u32::BITS).filter(move |zeros| magnitudes >> zeros & 1 != 0);
        present
            .flat_map(move |zeros| moves.iter().filter(move |m| m.weight.leading_zeros() == zeros))
    }
}
