//! Tells a debugger where the labelled values are.
//!
//! Core's checker knows where each value is when a block begins. Following the block's edits and
//! instructions from there gives the stays of a value in each location. These are cut to the ranges
//! of its labels, and where a value has several copies the oldest is reported.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use regalloc2::{self as ra, ProgPoint};
use regtint::function::{
    Assignment, Block, Checked, Class, Function, Inst, Location, Machine, Site, Slot, Value,
};

use crate::input::Source;
use crate::operand::value;
use crate::output::Naming;

/// A label, the instructions at whose start it is in some place, and that place.
type Stay = (u32, Range<u32>, ra::Allocation);

/// The `debug_locations` of an `assignment` that has been `checked`.
pub(crate) fn locations<F: ra::Function>(
    source: &Source<'_, F>,
    machine: &Machine<'_>,
    assignment: &impl Assignment,
    checked: &Checked<'_>,
) -> Vec<(u32, ProgPoint, ProgPoint, ra::Allocation)> {
    let mut labels: HashMap<_, Vec<_>> = HashMap::new();
    for &(vreg, from, to, label) in source.function.debug_value_labels() {
        labels.entry(value(vreg)).or_default().push((label, from.0..to.0));
    }
    let mut arrivals = vec![Vec::new(); source.function.num_blocks()];
    for (block, value, location) in checked.live_ins() {
        arrivals[block.index()].extend(location.map(|location| (value, location)));
    }
    let naming = Naming::new(source.function, machine);
    let mut tracker =
        Tracker { machine, naming, labels, guests: BTreeMap::new(), stays: Vec::new() };
    for (block, arrivals) in (0..).map(Block::new).zip(arrivals) {
        let insts = source.insts(block);
        for (value, location) in arrivals {
            tracker.lodge(location, value, insts.start);
        }
        insts.clone().for_each(|inst| tracker.follow(source, assignment, Inst::new(inst)));
        while let Some((&location, _)) = tracker.guests.first_key_value() {
            tracker.evict(location, insts.end);
        }
    }
    let point = |inst| ProgPoint::before(ra::Inst(inst));
    let stays = disjoint(tracker.stays).into_iter();
    stays
        .map(|(label, insts, place)| (label, point(insts.start), point(insts.end), place))
        .collect()
}

struct Tracker<'a> {
    machine: &'a Machine<'a>,
    naming: Naming,
    labels: HashMap<Value, Vec<(u32, Range<u32>)>>,
    /// The labelled values in each location, with the instruction since whose start they are there.
    /// A parameter may share one with its argument.
    guests: BTreeMap<Location, Vec<(Value, u32)>>,
    stays: Vec<Stay>,
}

impl Tracker<'_> {
    fn follow(&mut self, function: &impl Function, assignment: &impl Assignment, inst: Inst) {
        let now = inst.number();
        for edit in assignment.edits(Site::Before(inst)) {
            let guests = edit.source().and_then(|from| self.guests.get(&from)).cloned();
            self.overwrite(edit.target(), edit.class(), now);
            guests
                .into_iter()
                .flatten()
                .for_each(|(value, _)| self.lodge(edit.target(), value, now));
        }
        function.clobbers(inst).iter().for_each(|reg| self.evict(Location::Reg(reg), now + 1));
        for (operand, location) in function.operands(inst).zip(assignment.locations(inst)) {
            if let Some(value) = operand.value().filter(|_| operand.role().is_def()) {
                self.overwrite(location, value.class(), now + 1);
                self.lodge(location, value, now + 1);
            }
        }
    }

    fn overwrite(&mut self, location: Location, class: Class, now: u32) {
        self.evict(location, now);
        if let Location::Slot(slot) = location {
            let at = |offset| Location::Slot(Slot::new(offset));
            let (start, size) = (slot.number(), self.machine.slot_size(class));
            // Slots are aligned, so a wider one around it begins at a rounded offset.
            let around =
                Class::ALL.map(|class| (class, start & !(self.machine.slot_size(class) - 1)));
            for (class, offset) in around {
                if self.guests.get(&at(offset)).is_some_and(|guests| guests[0].0.class() == class) {
                    self.evict(at(offset), now);
                }
            }
            (start + 1..start + size).for_each(|offset| self.evict(at(offset), now));
        }
    }

    fn lodge(&mut self, location: Location, value: Value, now: u32) {
        if self.labels.contains_key(&value) {
            self.guests.entry(location).or_default().push((value, now));
        }
    }

    fn evict(&mut self, location: Location, now: u32) {
        for (value, since) in self.guests.remove(&location).unwrap_or_default() {
            let place = self.naming.export(location, value.class());
            for (label, insts) in &self.labels[&value] {
                self.stays.push((*label, insts.start.max(since)..insts.end.min(now), place));
            }
        }
    }
}

/// Sorts `stays`, cuts off what an earlier one of the same label covers, and joins neighbours.
fn disjoint(mut stays: Vec<Stay>) -> Vec<Stay> {
    stays.sort_by_key(|(label, insts, _)| (*label, insts.start));
    let mut kept: Vec<Stay> = Vec::new();
    for (label, mut insts, place) in stays {
        let last = kept.last_mut().filter(|last| last.0 == label);
        insts.start = insts.start.max(last.as_ref().map_or(0, |last| last.1.end));
        match last {
            _ if insts.is_empty() => {}
            Some(last) if last.1.end == insts.start && last.2 == place => last.1.end = insts.end,
            _ => kept.push((label, insts, place)),
        }
    }
    kept
}
