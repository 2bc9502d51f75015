//! Proves that allocated code computes what the function does. It knows no strategy.
//!
//! **Method.** Each block and each edge is run once on [symbols](symbol), which gives a summary of
//! what it leaves where. A use whose value comes from before its block becomes a *demand*: that
//! this value be in that location where the block begins. Demands are carried backwards through the
//! summaries until a definition meets them, or contradicts them. In lenient form, a demand also ends
//! before the [region](Cycles) of its variable's first assignment, since anything will do there.
//!
//! **Cost.** Each demand is made once for a block, and is carried over each edge to it in one step.
//! So time and room follow the size of the function and what is live, up to a logarithm.

mod rules;
mod summary;
mod symbol;
mod trie;

use summary::Summarizer;
use symbol::Symbol;
use trie::{Node, Root, Tries};

use super::cfg::{Cfg, Cycles, EdgeId, LIMIT, Rank};
use super::room::{Map, Room};
use super::{
    Assignment, Block, Class, Edit, Error, Form, Function, Inst, Location, Machine, Site, Value,
};

/// What is wrong with an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Violation {
    /// There is no verdict, since the function is malformed or the scratch buffer is too small.
    #[error(transparent)]
    Unchecked(#[from] Error),
    /// The instruction has more or fewer locations than operands.
    #[error("{0} does not have one location for each operand")]
    OperandCount(Inst),
    /// The operand with this index is in a register of another class or one that is not
    /// allocatable, in a slot that is misaligned or outside the frame, or is a def in a home.
    #[error("operand {1} of {0} is in {2}, which is not there for it")]
    BadLocation(Inst, u16, Location),
    /// The operand with this index is somewhere that its constraint excludes.
    #[error("operand {1} of {0} is in {2}, against its constraint")]
    Constraint(Inst, u16, Location),
    /// The def with this index shares its location with a clobber or with another operand.
    #[error("operand {1} of {0} collides with a clobber or another operand")]
    Collision(Inst, u16),
    /// On some path, the use with this index does not find its value in its location.
    #[error("operand {1} of {0} may not find its value in its location")]
    WrongValue(Inst, u16),
    /// An edit has such a location as [`Violation::BadLocation`] describes, recomputes what cannot
    /// be recomputed, or is at a site that SSA form does not have.
    #[error("`{1}` at {0} is not a valid edit")]
    BadEdit(Site, Edit),
}

impl Violation {
    /// Why there is no verdict, if there is none.
    pub const fn error(self) -> Option<Error> {
        if let Self::Unchecked(error) = self { Some(error) } else { None }
    }
}

/// What a successful [`check`] has learnt. It borrows the scratch buffer.
pub struct Checked<'s> {
    nodes: &'s [Node],
    scratch_used: usize,
}

impl Checked<'_> {
    /// Where the values are when each block begins, before any edit of its own: every location
    /// from which a value is later read, in no order. A value that is never read is not listed,
    /// and a variable may not be where it is sure to be unassigned.
    ///
    /// A constant that is made again before it is read has no location.
    pub fn live_ins(&self) -> impl Iterator<Item = (Block, Value, Option<Location>)> {
        self.nodes.iter().filter_map(Demand::of).filter_map(|demand| {
            Some((demand.block, demand.wanted.as_value()?, demand.found.as_location()))
        })
    }

    /// The length of the shortest scratch buffer with which the check succeeds.
    pub fn scratch_used(&self) -> usize {
        self.scratch_used
    }
}

/// Checks that `assignment` meets every constraint of `function`, and that on every path each use
/// finds its value. The room that it needs depends on the data, as for a strategy.
pub fn check<'s>(
    function: &impl Function,
    machine: &Machine<'_>,
    assignment: &impl Assignment,
    scratch: &'s mut [u64],
) -> Result<Checked<'s>, Violation> {
    let is_wide = |class| machine.slot_size(class) > Machine::MAX_SLOT_SIZE;
    if function.inst_count() > LIMIT || Class::ALL.into_iter().any(is_wide) {
        return Err(Error::TooLarge.into());
    }
    let room = &mut Room::new(scratch);
    let cfg = &Cfg::build(function, false, room)?;
    let (blocks, edges) = (room.zeroed(cfg.len())?, room.zeroed(cfg.edges.len())?);
    let cycles = (function.form() == Form::Lenient).then(|| Cycles::new(cfg, room)).transpose()?;
    let roots = room.zeroed(cfg.len())?;
    let mut demands = Demands { roots, assigned: Root::NONE, tries: Tries(room.pile()) };
    let mut summarizer = Summarizer::new(function, machine, assignment, &mut demands);
    let entry = summarizer.entry()?;
    for &block in cfg.order() {
        if let Some(cycles) = &cycles {
            summarizer.earliest = cycles.earliest_from(cfg.rank(block));
        }
        blocks[block] = summarizer.block(block)?;
        for (index, edge) in (0..).zip(cfg.edges_from(block).iter()) {
            edges[edge] = summarizer.edge(block, index, cfg.edges[edge].to)?;
        }
    }
    demands.meet(cfg, &Summaries { entry, blocks, edges }, function.form())?;
    let count = demands.tries.0.len();
    let nodes = room.keep::<usize, Node>(count)?.as_slice();
    Ok(Checked { nodes, scratch_used: room.peak() })
}

/// For each stretch of code, what each symbol that it changes stands for at its end.
struct Summaries<'a> {
    entry: Root,
    blocks: &'a Map<Block, Root>,
    edges: &'a Map<EdgeId, Root>,
}

/// Two symbols that must be equal where `block` begins, for the sake of an operand of `inst`.
#[derive(Clone, Copy)]
struct Demand {
    block: Block,
    wanted: Symbol,
    found: Symbol,
    inst: Inst,
    operand: u16,
}

impl Demand {
    /// The demand that `node` holds, unless it is part of another map.
    fn of(node: &Node) -> Option<Self> {
        let [wanted, found] = node.key;
        let [block, inst] = [0, 24].map(|shift| (node.item >> shift) as u32 & LIMIT);
        let (block, inst, operand) = (Block::new(block), Inst::new(inst), (node.item >> 48) as u16);
        (found != Symbol::NONE).then_some(Self { block, wanted, found, inst, operand })
    }

    fn item(self) -> u64 {
        let [block, inst] = [self.block.number(), self.inst.number()].map(u64::from);
        block | inst << 24 | u64::from(self.operand) << 48
    }

    /// The same demand where the code with this `summary` begins.
    fn before(self, summary: Root, tries: &Tries<'_>) -> Self {
        let [wanted, found] = [self.wanted, self.found].map(|name| tries.meaning(summary, name));
        Self { wanted, found, ..self }
    }

    fn failure(self) -> Violation {
        Violation::WrongValue(self.inst, self.operand)
    }
}

/// The demands on each block. The tries hold the summaries too, since only one list can grow.
struct Demands<'a> {
    roots: &'a mut Map<Block, Root>,
    /// In lenient form, for each variable, the first rank that an assignment may reach.
    assigned: Root,
    tries: Tries<'a>,
}

impl Demands<'_> {
    /// Settles `demand` if its symbols say enough, and keeps it otherwise.
    fn make(&mut self, demand: Demand) -> Result<(), Violation> {
        let Demand { block, wanted, mut found, .. } = demand;
        if wanted == found {
            return Ok(());
        } else if wanted.is_result() {
            return Err(demand.failure());
        } else if found.is_result() {
            // This is still right on a path that leaves a variable unassigned.
            found = Symbol::GARBAGE;
        }
        if wanted.as_value().is_none() && !found.is_writable() {
            return Err(demand.failure());
        }
        self.tries.insert(&mut self.roots[block], [wanted, found], demand.item())?;
        Ok(())
    }

    /// Whether `wanted` is a lenient variable that is sure to be unassigned at `rank`.
    fn is_unassigned(&self, wanted: Symbol, rank: Rank) -> bool {
        wanted.as_value().is_some()
            && self.tries.get(self.assigned, wanted).is_none_or(|first| first > rank.0.into())
    }

    /// Carries each demand to the predecessors of its block, until no new ones arise.
    fn meet(&mut self, cfg: &Cfg<'_>, code: &Summaries<'_>, form: Form) -> Result<(), Violation> {
        let mut next = 0;
        while next < self.tries.0.len() {
            let demand = Demand::of(&self.tries.0[next]);
            next += 1;
            let Some(demand) = demand else { continue };
            if form == Form::Lenient && self.is_unassigned(demand.wanted, cfg.rank(demand.block)) {
                continue;
            } else if demand.block == cfg.order()[0] {
                let Demand { wanted, found, .. } = demand.before(code.entry, &self.tries);
                if wanted != found && (form != Form::Lenient || wanted.as_value().is_none()) {
                    return Err(demand.failure());
                }
            }
            for edge in cfg.edges_to(demand.block) {
                let (block, tries) = (cfg.edges[edge].from, &self.tries);
                let earlier =
                    demand.before(code.edges[edge], tries).before(code.blocks[block], tries);
                self.make(Demand { block, ..earlier })?;
            }
        }
        Ok(())
    }
}
