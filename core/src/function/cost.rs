//! What an allocation adds to a function.

use super::cfg::Cfg;
use super::{Assignment, Edit, Error, Function, Inst, Site};

/// What an allocation adds to a function, counted or weighted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cost {
    /// Moves from register to register.
    pub moves: u64,
    /// Stores.
    pub stores: u64,
    /// Loads, from slots and from homes.
    pub loads: u64,
    /// Values made again.
    pub recomputations: u64,
    /// Operands that are left in memory.
    pub memory_operands: u64,
    /// The sum of the above, each times the weight of its block. On an edge the lighter end counts.
    pub weighted: u64,
}

impl Cost {
    fn add_edits(&mut self, edits: impl Iterator<Item = Edit>, weight: u32) {
        for edit in edits {
            *match edit {
                Edit::Move { .. } => &mut self.moves,
                Edit::Store { .. } => &mut self.stores,
                Edit::Load { .. } | Edit::LoadHome { .. } => &mut self.loads,
                Edit::Recompute { .. } => &mut self.recomputations,
            } += 1;
            self.weighted += u64::from(weight);
        }
    }
}

/// Measures `assignment`. The buffer needs [`Cfg::scratch_len`].
pub fn cost(
    function: &impl Function,
    assignment: &impl Assignment,
    scratch: &mut [u64],
) -> Result<Cost, Error> {
    let cfg = Cfg::new(function, scratch)?;
    let weight = |block| function.weight(block, cfg.loop_depth(block));
    let mut cost = Cost::default();
    cost.add_edits(assignment.edits(Site::Entry), 1);
    for &block in cfg.order() {
        for inst in function.insts(block).map(Inst::new) {
            cost.add_edits(assignment.edits(Site::Before(inst)), weight(block));
            let in_memory =
                assignment.locations(inst).filter(|at| at.reg().is_none()).count() as u64;
            cost.memory_operands += in_memory;
            cost.weighted += in_memory * u64::from(weight(block));
        }
        for (index, successor) in (0..).zip(function.successors(block)) {
            let edits = assignment.edits(Site::Edge(block, index));
            cost.add_edits(edits, weight(block).min(weight(successor)));
        }
    }
    Ok(cost)
}
