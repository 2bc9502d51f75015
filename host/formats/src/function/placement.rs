//! An allocation of a function that owns its memory.

use indexmap::IndexMap;
use regtint::function::{
    Allocation, Assignment, Block, Edit, Function, Inst, Location, RegSet, Site,
};

/// The owned form of an [`Allocation`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// For each instruction the locations of its operands, unless it vanished.
    pub locations: Vec<Option<Vec<Location>>>,
    /// The edits at each site that has any.
    pub edits: IndexMap<Site, Vec<Edit>, foldhash::fast::RandomState>,
    /// The size of the frame.
    pub frame_size: u32,
    /// The registers that are written.
    pub written: RegSet,
}

impl Placement {
    /// Copies the `allocation` of `function`.
    pub fn new(function: &impl Function, allocation: &Allocation<'_>) -> Self {
        let insts = (0..function.inst_count()).map(Inst::new);
        let edges = (0..function.block_count()).map(Block::new).flat_map(|block| {
            (0..).zip(function.successors(block)).map(move |(index, _)| Site::Edge(block, index))
        });
        let sites = [Site::Entry].into_iter().chain(insts.clone().map(Site::Before)).chain(edges);
        let edits = sites.map(|site| (site, allocation.edits(site).collect::<Vec<_>>()));
        let locations =
            |inst| (!allocation.vanished(inst)).then(|| allocation.locations(inst).collect());
        Self {
            locations: insts.map(locations).collect(),
            edits: edits.filter(|(_, edits)| !edits.is_empty()).collect(),
            frame_size: allocation.frame_size(),
            written: allocation.written(),
        }
    }
}

impl Assignment for Placement {
    fn frame_size(&self) -> u32 {
        self.frame_size
    }

    fn locations(&self, inst: Inst) -> impl Iterator<Item = Location> {
        self.locations.get(inst.index()).into_iter().flatten().flatten().copied()
    }

    fn edits(&self, site: Site) -> impl Iterator<Item = Edit> {
        self.edits.get(&site).into_iter().flatten().copied()
    }

    fn vanished(&self, inst: Inst) -> bool {
        self.locations.get(inst.index()).is_none_or(Option::is_none)
    }
}
