//! Linear scan (Poletto and Sarkar, 1999), with the use of holes. It needs no graph.
//!
//! **Method.** Take the webs as they begin. Give each the lowest register that is free until it
//! ends, which may be in a hole of the web that holds it. If there is none, spill whichever ends
//! last: this web, or one whose register it can then take. For webs without holes, that uses the
//! fewest registers and makes the fewest spills.
//!
//! **Invariant.** A register's holders form a stack, and each lies within a hole of the one below.
//!
//! **Cost.** O(R log K) time for R runs, and O(W + K) space for W webs.

use super::sweep::Event;
use super::{Error, Point, Sweep, Web, Webs, reserve};
use crate::index::{Idx, Maybe, Register};
use crate::scratch::{Arena, room};

/// Fills in the register of each web.
pub(super) fn scan(
    webs: &Webs<'_>,
    sweep: &Sweep<'_>,
    offered: u16,
    registers: &mut [Maybe<Register>],
    arena: &mut Arena<'_>,
) -> Result<(), Error> {
    let count = usize::from(offered).min(webs.len());
    reserve(
        arena,
        2 * Tournament::room(count)
            + room::<Web>(count)
            + room::<Web>(webs.len())
            + room::<Point>(webs.len()),
    )?;
    let arena = &mut arena.nested();
    let mut scan = Scan {
        webs,
        registers,
        free_until: Tournament::new(count, arena),
        held_until: Tournament::new(count, arena),
        tops: arena.dirty(count),
        below: arena.dirty(webs.len()),
        wakes: arena.dirty(webs.len()),
    };
    (0..count)
        .for_each(|index| scan.free_until.set(Register::from_index(index), Point::NEVER.ordinal()));
    for event in sweep.events() {
        match event {
            Event::Start(run) if run.is_first == 1 => scan.begin(run.web),
            Event::Start(run) => scan.update(run.web, 0),
            Event::End(run) if run.resumes == Point::NEVER => scan.release(run.web),
            Event::End(run) => scan.update(run.web, run.resumes.ordinal()),
        }
    }
    Ok(())
}

struct Scan<'a> {
    webs: &'a Webs<'a>,
    registers: &'a mut [Maybe<Register>],
    /// For each register, the point at which its top holder next needs it; 0 while it does.
    free_until: Tournament<'a>,
    /// For each register, the point at which its top holder has ended; 0 if it has none.
    held_until: Tournament<'a>,
    tops: &'a mut [Web],
    /// For each holder, the one in whose hole it lies, or itself.
    below: &'a mut [Web],
    /// For each holder, the value of `free_until` before it came.
    wakes: &'a mut [u64],
}

impl Scan<'_> {
    fn end(&self, web: Web) -> u64 {
        self.webs.marks(web).last().map_or(0, |mark| mark.last().next().ordinal())
    }

    fn begin(&mut self, web: Web) {
        let end = self.end(web);
        let register = self.free_until.first_at_least(end).or_else(|| self.evict_beyond(end));
        self.registers[web.index()] = register.into();
        if let Some(register) = register {
            let is_held = self.held_until.get(register) != 0;
            self.below[web.index()] = if is_held { self.tops[register.index()] } else { web };
            self.wakes[web.index()] = self.free_until.get(register);
            self.tops[register.index()] = web;
            self.held_until.set(register, end);
            self.free_until.set(register, 0);
        }
    }

    /// Spills the top holder that ends last, if that is after `end`. What lay in its hole then fits.
    fn evict_beyond(&mut self, end: u64) -> Option<Register> {
        let register = self.held_until.first_at_least(self.held_until.largest().max(end + 1))?;
        let victim = self.tops[register.index()];
        self.release(victim);
        self.registers[victim.index()] = Maybe::NONE;
        Some(register)
    }

    fn update(&mut self, web: Web, free_until: u64) {
        if let Some(register) = self.registers[web.index()].get() {
            self.free_until.set(register, free_until);
        }
    }

    fn release(&mut self, web: Web) {
        let Some(register) = self.registers[web.index()].get() else { return };
        let below = self.below[web.index()];
        self.tops[register.index()] = below;
        self.held_until.set(register, if below == web { 0 } else { self.end(below) });
        self.free_until.set(register, self.wakes[web.index()]);
    }
}

/// A value per register, in a tree in which each node holds the larger of its children's.
struct Tournament<'a> {
    /// The root is at 1, and the leaves are the second half.
    nodes: &'a mut [u64],
}

impl<'a> Tournament<'a> {
    const fn room(registers: usize) -> usize {
        2 * registers.next_power_of_two()
    }

    fn new(registers: usize, arena: &mut Arena<'a>) -> Self {
        Self { nodes: arena.zeroed(Self::room(registers)) }
    }

    fn get(&self, register: Register) -> u64 {
        self.nodes[self.nodes.len() / 2 + register.index()]
    }

    fn set(&mut self, register: Register, value: u64) {
        let mut node = self.nodes.len() / 2 + register.index();
        self.nodes[node] = value;
        while node > 1 {
            node /= 2;
            self.nodes[node] = self.nodes[2 * node].max(self.nodes[2 * node + 1]);
        }
    }

    fn largest(&self) -> u64 {
        self.nodes[1]
    }

    fn first_at_least(&self, value: u64) -> Option<Register> {
        let (mut node, leaves) = (1, self.nodes.len() / 2);
        (self.largest() >= value).then(|| {
            while node < leaves {
                node = 2 * node + usize::from(self.nodes[2 * node] < value);
            }
            Register::from_index(node - leaves)
        })
    }
}
