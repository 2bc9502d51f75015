//! The forward pass that every strategy shares: it gives each operand a location.
//!
//! It walks the block order with the contents of the registers. A block with one predecessor goes
//! on from that one's registers. At any other, a [`Policy`] decides what is where, and each edge
//! gets the moves that make it so. The policy also picks among registers; meeting the constraints
//! is left to this module.
//!
//! A value that leaves its register is stored, unless memory has it on every path here. Once those
//! stores have cost as much as one at its definition would, that one replaces them.
//!
//! The cost is linear in the operands, plus the occupied registers for each edge and call.

mod edges;
mod instruction;
mod log;
mod plain;
mod plan;
mod policy;
mod registers;
mod transfers;

use bytemuck::{Pod, Zeroable};
use log::Log;
pub(super) use log::{Resident, Snapshot, Transfer};
pub(super) use policy::{Policy, narrow};
pub(super) use registers::Registers;
use transfers::Group;

use super::liveness::LiveSets;
use super::operand::Turn;
use super::pipeline::Job;
use super::program::{Op, OpId, Program, Shape, SiteId};
use super::room::{Map, Room};
use super::values::{Place, Val, Values};
use super::{Block, Class, Error, Inst, Machine, Reg, RegSet};

/// The registers where a block begins, kept only if a cycle leads back there, and where it ends.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Ends {
    entry: Snapshot,
    exit: Snapshot,
}

pub(super) struct Scan<'a, 's> {
    pub(super) machine: &'a Machine<'a>,
    pub(super) program: &'a mut Program<'s>,
    pub(super) live: &'a mut LiveSets<'s>,
    pub(super) registers: Registers<'a>,
    pub(super) log: Log<'a>,
    ends: &'a mut Map<Block, Ends>,
    /// For each register number, the value that the current instruction reads there.
    readers: &'a mut Map<usize, plan::Reader>,
    /// The values below this are live at the block in focus, if they are live just before it.
    floor: Val,
    /// The weight of the place where transfers now go.
    pub(super) weight: u32,
    /// The first operand of the current instruction, or of the block being entered.
    pub(super) now: OpId,
    site: SiteId,
    group: Group,
    /// The snapshot that the registers still match, if any.
    current: Option<Snapshot>,
    /// What is wrong with an edge, if anything.
    fault: Option<Error>,
    outcome: Outcome,
}

/// What the scan leaves, besides the locations of operands.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    /// The registers that instructions write.
    pub(super) written: RegSet,
    pub(super) transfers: usize,
    /// The most transfers in one group.
    pub(super) largest_group: usize,
    /// Whether any value needs a slot.
    pub(super) spills: bool,
}

/// Leaves the transfers lying in `room`.
#[inline(never)]
pub(super) fn run(
    job: &mut Job<'_, '_>,
    room: &mut Room<'_>,
    policy: &mut impl Policy,
) -> Result<Outcome, Error> {
    let Job { machine, clobbers, program, liveness } = job;
    let (values, holders): (&mut Values, _) = (liveness.values, room.zeroed(machine.reg_bound())?);
    let exhausted = room.exhausted();
    let mut scan = Scan {
        machine,
        registers: Registers { values, holders, occupied: RegSet::EMPTY },
        live: &mut liveness.sets,
        ends: room.keep(program.cfg.len())?,
        readers: room.keep(machine.reg_bound().min(Reg::PER_CLASS.into()))?,
        log: Log::new(room.borrow()),
        program,
        floor: Val::NONE,
        weight: 1,
        site: SiteId(0),
        now: OpId(0),
        group: Group::default(),
        current: None,
        fault: None,
        outcome: Outcome::default(),
    };
    for rank in 0..scan.program.cfg.order().len() {
        scan.block(policy, scan.program.cfg.order()[rank], *clobbers)?;
        if scan.log.is_full {
            return Err(exhausted);
        }
    }
    scan.fault.map_or(Ok(()), Err)?;
    let outcome = Outcome { transfers: scan.log.transfer_count(), ..scan.outcome };
    let borrowed = scan.log.room();
    room.note_borrowed(borrowed);
    Ok(outcome)
}

impl Scan<'_, '_> {
    #[inline(always)]
    fn block(
        &mut self,
        policy: &mut impl Policy,
        block: Block,
        clobbers: &dyn Fn(Inst) -> RegSet,
    ) -> Result<(), Error> {
        let (body, cfg) = (self.program.bodies[block], &self.program.cfg);
        match cfg.sole_edge_to(block).filter(|_| body.params().is_empty()) {
            Some(edge) if body.operands().is_empty() && body.clobbers == 0 => {
                self.ends[block].exit = self.exit(cfg.edges[edge].from);
                self.leave(block, &body);
                return Ok(());
            }
            Some(edge) => self.resume(self.exit(cfg.edges[edge].from), block),
            None => self.merge(policy, block),
        }
        (self.weight, self.current) = (body.weight, None);
        policy.begin(self, block);
        for inst in body.insts.iter() {
            let step = self.program.steps[inst];
            if step.shape <= Shape::REUSING {
                self.plain(policy, inst, step.ops())?;
            } else {
                let clobbers =
                    if step.shape == Shape::CLOBBERING { clobbers(inst) } else { RegSet::EMPTY };
                self.instruction(policy, inst, &clobbers)?;
            }
        }
        if !self.program.cfg.edges_from(block).is_empty() {
            self.end(block, &body);
        }
        Ok(())
    }

    /// The registers where `block` ends. Some of their values may be dead.
    #[inline(always)]
    pub(super) fn exit(&self, block: Block) -> Snapshot {
        self.ends[block].exit
    }

    /// The registers where `block` begins. A cycle leads back to it.
    #[inline(always)]
    pub(super) fn entry(&self, block: Block) -> Snapshot {
        self.ends[block].entry
    }

    /// The fixed register of the next use of `value`, if that has one.
    #[inline(always)]
    pub(super) fn wish(&self, value: Val) -> Option<Reg> {
        let next =
            self.program.ops.as_slice().get(self.registers.values[value].next_use.0 as usize)?;
        next.place.reg().filter(|_| next.turn == Turn::FIXED)
    }

    /// The registers of `class` that hold nothing.
    #[inline(always)]
    pub(super) fn vacant(&self, class: Class) -> u64 {
        self.machine.allocatable.mask(class) & !self.registers.occupied.mask(class)
    }

    /// Records that `def` puts its value in its place, and that a slot for it is needed from `start`
    /// on. A store at its definition would go before `after`.
    #[inline(always)]
    fn define(&mut self, def: &Op, start: OpId, after: Inst) {
        let info = &mut self.registers.values[def.value];
        (info.born, info.start, info.after_def) = (def.place, start, after);
        (info.next_use, info.store_budget) = (def.next_use, self.weight);
        if def.place == Place::MEMORY {
            info.store_budget = 0;
            self.reserve_slot(def.value);
        }
    }
}
