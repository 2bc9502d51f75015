//! Lets a block parameter in memory share the slot of its argument, so that no move is needed.
//!
//! Such pairs are joined into webs, as long as no member of a web is live where another is
//! defined. Most pairs are told apart by their extents alone. The others cost a look at one block,
//! and a budget keeps the sum of that linear in the function.

use super::liveness::{Chunk, Liveness};
use super::operand::flags::DEF;
use super::program::Program;
use super::room::{Link, Map, Room};
use super::scan::Transfer;
use super::slots::Sharing;
use super::values::{Place, Val};
use super::{Block, Error};

/// The steps that may be spent for each operand of the function.
const STEPS_PER_OP: usize = 64;

struct Webs<'a, 's> {
    program: &'a Program<'a>,
    liveness: &'a Liveness<'a>,
    /// The lowest member of each value's web, unless it is that itself.
    leaders: &'s mut Sharing,
    /// The next member of each value's web, starting from its leader.
    next: &'s mut Map<Val, Link<Val>>,
    steps: usize,
}

/// Finds the values that can share slots, if any want to, and extends each leader's `end`.
#[inline(never)]
pub(super) fn join<'s>(
    program: &Program<'_>,
    liveness: &mut Liveness<'_>,
    transfers: &[Transfer],
    room: &mut Room<'s>,
) -> Result<Option<&'s Sharing>, Error> {
    let values = &*liveness.values;
    let gains = |transfer: &&Transfer| {
        let arg = &values[transfer.value];
        let is_stored = transfer.from == Place::MEMORY
            || transfer.is(Transfer::STORED)
            || arg.store_budget == 0;
        transfer.to == Place::MEMORY
            && transfer.target != transfer.value
            && is_stored
            && !arg.is_backed()
    };
    let mut pairs = transfers.iter().filter(gains).peekable();
    if pairs.peek().is_none() {
        return Ok(None);
    }
    let (leaders, next) = (room.zeroed(values.len())?, room.zeroed(values.len())?);
    let mut webs =
        Webs { program, liveness, leaders, next, steps: STEPS_PER_OP * program.ops.len() };
    pairs.for_each(|transfer| webs.join(transfer.value, transfer.target));

    let leaders = webs.leaders;
    for (value, leader) in (0..).map(Val).zip(leaders.as_slice()) {
        if let Some(leader) = leader.get() {
            liveness.values[leader].end =
                liveness.values[leader].end.max(liveness.values[value].end);
        }
    }
    Ok(Some(leaders))
}

impl Webs<'_, '_> {
    fn join(&mut self, a: Val, b: Val) {
        let [a, b] = [a, b].map(|value| self.leaders[value].get().unwrap_or(value));
        let (leader, other) = (a.min(b), a.max(b));
        if leader == other || self.webs_interfere(leader, other) {
            return;
        }
        let mut member = Some(other);
        while let Some(value) = member {
            member = self.next[value].get();
            self.leaders[value] = Link::to(leader);
            self.next[value] = core::mem::replace(&mut self.next[leader], Link::to(value));
        }
    }

    fn webs_interfere(&mut self, a: Val, b: Val) -> bool {
        let members = |leader| Link::to(leader).chain(|member| self.next[member]);
        let mut steps = self.steps;
        let interfere = members(a).any(|x| {
            members(b).any(|y| {
                steps = steps.saturating_sub(1);
                steps == 0 || self.is_live_at_def(x.min(y), x.max(y), &mut steps)
            })
        });
        self.steps = steps;
        interfere
    }

    /// Whether `value` is live where the `later` one is defined.
    fn is_live_at_def(&self, value: Val, later: Val, steps: &mut usize) -> bool {
        let (program, start) = (self.program, self.liveness.values[later].start);
        if self.liveness.values[value].end < start {
            return false;
        }
        let (cfg, order) = (&program.cfg, program.cfg.order());
        let block = order[order.partition_point(|&b| program.bodies[b].first_value <= later) - 1];
        let rest =
            &program.ops.as_slice()[start.0 as usize..program.bodies[block].ops.end().0 as usize];
        *steps = steps.saturating_sub(rest.len() / 4 + cfg.edges_from(block).len());
        rest.iter().any(|op| op.value == value && !op.is(DEF))
            || cfg
                .edges_from(block)
                .iter()
                .any(|edge| self.is_live_in(value, cfg.edges[edge].to, steps))
    }

    fn is_live_in(&self, value: Val, mut block: Block, steps: &mut usize) -> bool {
        // Within a loop that it comes from outside, a value is live if it is so at the header.
        while let Some(header) = self.program.cfg.enclosing(block) {
            if value >= self.program.floor(Some(header)) {
                break;
            }
            (block, *steps) = (header, steps.saturating_sub(1));
        }
        let (chunks, wanted) = (self.liveness.sets.of(block), Chunk::of(value));
        *steps = steps.saturating_sub(chunks.len() / 4);
        chunks.iter().any(|chunk| chunk.index == wanted.index && chunk.bits & wanted.bits != 0)
    }
}
