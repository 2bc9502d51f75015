//! Turns a parallel move into a sequence of edits.
//!
//! A move is made once nothing still reads its target, which may free the move that writes its
//! source. What remains are cycles, each of which is opened by saving one location: in a spare
//! register, or else in a slot. A move from memory to memory goes through the spare register, or
//! through one that is saved and restored around it. The cost is linear in the moves.

use bytemuck::{Pod, Zeroable};

use super::allocation::{EditId, Kind, Listed, Spot};
use super::room::{Link, Map, Pile, Room};
use super::slots::Frame;
use super::values::Place;
use super::{Class, Error, Machine, Reg, RegSet, Slot};

/// One of the moves that happen at once. Only repeats of the same move share a target.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Move {
    pub(super) from: Spot,
    pub(super) to: Spot,
    /// Its [`Class`].
    pub(super) class: u16,
    /// A register of that class that may be destroyed.
    pub(super) spare: Place,
    pub(super) done: u8,
}

/// How a location takes part in the current parallel move.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Traffic {
    readers: u32,
    writer: Link<usize>,
}

/// What a slot beyond those of the values is for.
#[derive(Clone, Copy)]
enum Purpose {
    OpenCycle,
    FreeRegister,
}

pub(super) struct Sequencer<'a> {
    machine: &'a Machine<'a>,
    /// An entry for each register, and then for each slot of a value.
    traffic: &'a mut Map<usize, Traffic>,
    reg_bound: usize,
    extra_slots: [[Link<Slot>; 2]; 3],
    pub(super) frame: Frame,
    pub(super) written: RegSet,
    pub(super) edits: Pile<'a, EditId, Listed>,
}

impl<'a> Sequencer<'a> {
    /// Without `parallel`, it is only asked for single moves, and takes no room for more.
    #[inline]
    pub(super) fn new<'s: 'a>(
        machine: &'a Machine<'a>,
        frame: Frame,
        parallel: bool,
        room: &'a mut Room<'s>,
    ) -> Result<Self, Error> {
        let reg_bound = machine.reg_bound();
        let traffic = room.zeroed(if parallel { reg_bound + frame.size as usize } else { 0 })?;
        let (extra_slots, written) = (Zeroable::zeroed(), RegSet::EMPTY);
        Ok(Self { machine, traffic, reg_bound, extra_slots, frame, written, edits: room.pile() })
    }

    /// The traffic of a location that moves can write.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn traffic(&mut self, spot: Spot) -> Option<&mut Traffic> {
        match spot.kind() {
            Kind::Reg(reg) => Some(&mut self.traffic[reg.index()]),
            Kind::Slot(slot) => Some(&mut self.traffic[self.reg_bound + slot.index()]),
            Kind::Home(_) | Kind::Constant(_) => None,
        }
    }

    /// Emits edits that have the effect of all `moves` at once.
    #[inline]
    pub(super) fn parallel(&mut self, moves: &mut [Move]) -> Result<(), Error> {
        for (index, planned) in moves.iter().enumerate() {
            if let Some(source) = self.traffic(planned.from) {
                source.readers += 1;
            }
            if let Some(target) = self.traffic(planned.to) {
                target.writer = Link::to(index);
            }
        }
        for index in 0..moves.len() {
            self.unwind(moves, index, None)?;
        }
        let needs_spare = moves.iter().any(|m| m.from.reg().is_none() && m.to.reg().is_none());
        for index in 0..moves.len() {
            let first = moves[index];
            if first.done == 0 {
                let saved = match first.spare.reg().filter(|_| !needs_spare) {
                    Some(spare) => Spot::new(Kind::Reg(spare)),
                    None => self.extra_slot(&first, Purpose::OpenCycle)?,
                };
                self.copy(first.to, saved, &first)?;
                self.unwind(moves, index, Some(saved))?;
            }
        }
        Ok(())
    }

    /// Makes the move at `index` if its target is unread, and then those that this frees. If that
    /// target has been `saved`, the move is made anyway.
    #[inline(always)]
    fn unwind(
        &mut self,
        moves: &mut [Move],
        index: usize,
        saved: Option<Spot>,
    ) -> Result<(), Error> {
        let (opened, mut next) = (moves[index].to, Some(index));
        while let Some(index) = next.filter(|&index| moves[index].done == 0) {
            let planned = moves[index];
            let Some(target) = self.traffic(planned.to) else { break };
            if target.readers > 0 && saved.is_none() {
                break;
            }
            (target.writer, moves[index].done) = (Link::NONE, 1);
            let from = saved.filter(|_| planned.from == opened).unwrap_or(planned.from);
            self.copy(from, planned.to, &planned)?;
            let Some(source) = self.traffic(planned.from) else { break };
            source.readers -= 1;
            next = source.writer.get();
        }
        Ok(())
    }

    /// Emits a move between any two places, for the class and with the spare of `context`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn copy(&mut self, from: Spot, to: Spot, context: &Move) -> Result<(), Error> {
        if from.reg().or(to.reg()).is_some() {
            self.emit(from, to)
        } else {
            self.relay(from, to, context)
        }
    }

    /// Emits a move from memory to memory.
    #[inline(never)]
    fn relay(&mut self, from: Spot, to: Spot, context: &Move) -> Result<(), Error> {
        let class = Class::from_bits(context.class as u8);
        let any = Reg::lowest(class, self.machine.allocatable.mask(class));
        let through = Spot::new(Kind::Reg(context.spare.reg().unwrap_or(any)));
        if context.spare != Place::MEMORY {
            return self.emit(from, through).and_then(|()| self.emit(through, to));
        } else if self.machine.allocatable.mask(class) == 0 {
            return Err(Error::NoRegisters(class));
        }
        let saved = self.extra_slot(context, Purpose::FreeRegister)?;
        let edits = [(through, saved), (from, through), (through, to), (saved, through)];
        edits.into_iter().try_for_each(|(from, to)| self.emit(from, to))
    }

    fn extra_slot(&mut self, context: &Move, purpose: Purpose) -> Result<Spot, Error> {
        let class = Class::from_bits(context.class as u8);
        let known = &mut self.extra_slots[class.index()][purpose as usize];
        let slot = known.get().map_or_else(|| self.frame.grow(class, self.machine), Ok)?;
        *known = Link::to(slot);
        Ok(Spot::new(Kind::Slot(slot)))
    }

    /// Emits a move with a register at one end, linked to the edit that comes next.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn emit(&mut self, from: Spot, to: Spot) -> Result<(), Error> {
        to.reg().inspect(|&reg| self.written.insert(reg));
        let next = Link::to(EditId(self.edits.len() as u32 + 1));
        self.edits.push(Listed { from, to, next }).map(|_| ())
    }
}
