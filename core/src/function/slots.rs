//! Gives a stack slot to each value that needs one.
//!
//! A value holds its slot from its definition to the last place in the block order where it is
//! live. Values come in the order of their definitions, and each takes over the slot of its class
//! that was freed first, if that is free yet. A heap finds it, so the cost is `n log n`.

use super::liveness::Liveness;
use super::program::{OpId, Program};
use super::room::{Link, Map, Room};
use super::values::{Val, Values};
use super::{Class, Error, Machine, Slot, Value};

/// For each value, an earlier one whose slot it shares. That one's `end` covers both.
pub(super) type Sharing = Map<Val, Link<Val>>;

/// The part of the frame that is handed out.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) size: u32,
}

impl Frame {
    /// Adds a slot for `class`, aligned to its size.
    pub(super) fn grow(&mut self, class: Class, machine: &Machine<'_>) -> Result<Slot, Error> {
        let size = machine.slot_size(class);
        let offset = (self.size + size - 1) & !(size - 1);
        self.size = offset + size;
        if self.size < Value::LIMIT { Ok(Slot::new(offset)) } else { Err(Error::TooLarge) }
    }
}

/// Extends each value's `end` over the cycles around which it is live.
#[inline(never)]
pub(super) fn extend_lives(program: &Program<'_>, liveness: &mut Liveness<'_>) {
    let cfg = &program.cfg;
    for &block in cfg.order().iter().filter(|_| cfg.has_cycles()) {
        let mut reach = program.loop_end(block);
        for edge in cfg.edges_to(block).filter(|&edge| cfg.is_backward(edge)) {
            reach = reach.max(Some(program.bodies[cfg.edges[edge].from].ops.end()));
        }
        let Some(reach) = reach else { continue };
        for value in liveness.sets.members(block) {
            liveness.values[value].end = liveness.values[value].end.max(reach);
        }
    }
}

/// Sets the `slot` of each spilled value.
#[inline(never)]
pub(super) fn assign(
    values: &mut Values,
    sharing: Option<&Sharing>,
    machine: &Machine<'_>,
    room: &mut Room<'_>,
) -> Result<Frame, Error> {
    let mut frame = Frame::default();
    let mut counts = [0; 3];
    values
        .as_slice()
        .iter()
        .for_each(|info| counts[info.class().index()] += usize::from(info.spilled));
    let tenants: &mut Map<usize, Val> = room.keep(counts.iter().sum())?;
    // Later classes usually have the larger slots, which then need no padding.
    for class in Class::ALL.into_iter().rev().filter(|class| counts[class.index()] > 0) {
        let mut heap = Heap { tenants: tenants.as_mut_slice(), len: 0 };
        for value in (0..values.len() as u32).map(Val) {
            let info = values[value];
            if info.spilled == 0 || info.class() != class {
                continue;
            }
            if let Some(leader) = sharing.and_then(|sharing| sharing[value].get()) {
                values[value].slot = values[leader].slot;
                continue;
            }
            values[value].slot = match heap.pop_before(info.start, values) {
                Some(tenant) => values[tenant].slot,
                None => frame.grow(class, machine)?,
            };
            heap.push(value, values);
        }
    }
    Ok(frame)
}

/// The latest tenant of each slot, with the one that ends first on top.
struct Heap<'a> {
    tenants: &'a mut [Val],
    len: usize,
}

impl Heap<'_> {
    /// Takes out the top, if it ends before `start`.
    fn pop_before(&mut self, start: OpId, values: &Values) -> Option<Val> {
        let top = *self.tenants[..self.len].first().filter(|&&top| values[top].end < start)?;
        self.len -= 1;
        let (last, mut hole) = (self.tenants[self.len], 0);
        let end = |index: usize, tenants: &[Val]| values[tenants[index]].end;
        while 2 * hole + 1 < self.len {
            let mut child = 2 * hole + 1;
            child += usize::from(end(child + 1, self.tenants) < end(child, self.tenants));
            if values[last].end <= end(child, self.tenants) {
                break;
            }
            (self.tenants[hole], hole) = (self.tenants[child], child);
        }
        self.tenants[hole] = last;
        Some(top)
    }

    fn push(&mut self, value: Val, values: &Values) {
        let mut hole = self.len;
        while hole > 0 && values[self.tenants[(hole - 1) / 2]].end > values[value].end {
            (self.tenants[hole], hole) = (self.tenants[(hole - 1) / 2], (hole - 1) / 2);
        }
        self.tenants[hole] = value;
        self.len += 1;
    }
}
