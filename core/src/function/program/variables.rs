//! Puts a function of mutable variables into SSA form while it is loaded.
//!
//! One pass notes where each variable is assigned, and where it is read before that in a block.
//! A walk back from those reads finds the blocks into which it is live. Where such a block has
//! several predecessors, the variable gets a parameter if it is assigned between the block's
//! immediate dominator and the block, or within the loop that the block heads. Since loops stand
//! together in the order, that is a search among the ranks of its assignments. Where an irreducible
//! cycle may lead back between the two blocks, the search goes on to the end of its
//! [tangle](Cycles), which can give parameters that are not needed.
//!
//! The walk stops before the [region](Cycles) of the first assignment, since none reaches
//! there. Dominators aside, time and room are linear in the function and in the sum of the live
//! sets from there on.

use bytemuck::{Pod, Zeroable};

use super::names::{Fault, Name, Names};
use crate::function::cfg::{Cfg, Cycles, Dominators, Rank};
use crate::function::room::{Link, Map, Pile, Room, private_index};
use crate::function::values::Val;
use crate::function::{Block, Class, Error, Form, Function, Inst, Position, Value};

private_index! {
    /// An [`Event`].
    EventId
}

private_index! {
    /// A [`LiveIn`].
    LiveId
}

/// The first mention of a variable in a block, or its first assignment there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Event {
    /// The block's rank, times two, and one more for an assignment.
    key: u32,
    previous: Link<EventId>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Variable {
    /// Its class is known from the first mention on.
    current: Name,
    /// What it was before its last assignment, for the uses of that same instruction.
    before: Name,
    last_event: Link<EventId>,
}

/// A variable that is live into a block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LiveIn {
    variable: u32,
    /// What it is there, or [`PARAMETER`].
    value: Val,
    next: Link<LiveId>,
}

const PARAMETER: Val = Val(u32::MAX);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    first_live: Link<LiveId>,
    /// The last variable that was found to be assigned in the block.
    assigned: Link<usize>,
}

/// The names of a function whose values are variables.
pub(super) struct Variables<'s> {
    variables: &'s mut Map<usize, Variable>,
    entries: &'s mut Map<Block, Entry>,
    live: &'s mut Map<LiveId, LiveIn>,
}

impl<'s> Variables<'s> {
    #[inline(never)]
    pub(super) fn new(
        function: &impl Function,
        cfg: &Cfg<'_>,
        room: &mut Room<'s>,
    ) -> Result<Self, Error> {
        let (variables, entries) =
            (room.zeroed(function.value_count() as usize)?, room.zeroed(cfg.len())?);
        let live = room.scope(|room| analyse(function, cfg, variables, entries, room))?;
        Ok(Self { variables, entries, live: room.salvage(live)? })
    }
}

/// Leaves the list of what is live lying in `room`, and returns its length.
#[inline]
fn analyse(
    function: &impl Function,
    cfg: &Cfg<'_>,
    variables: &mut Map<usize, Variable>,
    entries: &mut Map<Block, Entry>,
    room: &mut Room<'_>,
) -> Result<usize, Error> {
    let mut notes = Notes { function, variables, events: room.pile(), rank: 0 };
    notes.take(cfg)?;
    let events = notes.events.len();
    let (events, dominators) = (&*room.keep(events)?, &Dominators::new(cfg, room)?);
    let (stack, ranks) = (room.keep(cfg.len())?, room.keep(cfg.len())?);
    let cycles = Cycles::new(cfg, room)?;
    let mut walk =
        Walk { cfg, dominators, cycles, events, entries, stack, ranks, live: room.pile() };
    for (number, variable) in (0..).zip(variables.as_mut_slice()) {
        let class = variable.current.class();
        if let Some(block) = walk.variable(number, variable.last_event)? {
            if function.form() != Form::Lenient {
                return Err(Error::Undefined(Value::new(class, number), Position::Block(block)));
            }
            // The loader makes a value of each class first, which may hold anything.
            variable.current = variable.current.with(Val(1 + class as u32));
        }
    }
    Ok(walk.live.len())
}

/// The pass that notes the events of each variable.
struct Notes<'a, 's, F> {
    function: &'a F,
    variables: &'s mut Map<usize, Variable>,
    events: Pile<'a, EventId, Event>,
    rank: u32,
}

impl<F: Function> Notes<'_, '_, F> {
    fn take(&mut self, cfg: &Cfg<'_>) -> Result<(), Error> {
        let function = self.function;
        for (value, _) in function.homes() {
            self.note(value, true, Position::Block(function.entry()))?;
        }
        for &block in &cfg.order()[1..] {
            self.rank += 1;
            let insts = function.insts(block);
            if insts.is_empty() || insts.end > function.inst_count() {
                return Err(Error::BadBlock(block));
            }
            for param in function.params(block) {
                self.note(param, true, Position::Block(block))?;
            }
            let branch = Position::Inst(Inst::new(insts.end - 1));
            insts.map(Inst::new).try_for_each(|inst| self.inst(inst))?;
            for index in 0..cfg.edges_from(block).len() {
                function.args(block, index).try_for_each(|arg| self.note(arg, false, branch))?;
            }
        }
        Ok(())
    }

    fn inst(&mut self, inst: Inst) -> Result<(), Error> {
        for is_def in [false, true] {
            for operand in self.function.operands(inst) {
                if let Some(value) = operand.value().filter(|_| operand.role().is_def() == is_def) {
                    self.note(value, is_def, Position::Inst(inst))?;
                }
            }
        }
        Ok(())
    }

    fn note(&mut self, value: Value, is_def: bool, position: Position) -> Result<(), Error> {
        let bad = Error::BadValue(value, position);
        let variable = self.variables.as_mut_slice().get_mut(value.index()).ok_or(bad)?;
        let last = variable.last_event.get().map(|event| self.events[event].key);
        if last.is_some() && variable.current.class() != value.class() {
            return Err(bad);
        }
        variable.current = Name::new(Val::NONE, value);
        // `before` is free until loading begins, and meanwhile tells of an earlier assignment.
        let was_assigned = variable.before != Name::zeroed();
        if is_def && was_assigned && self.function.is_recomputable(value) {
            return Err(Error::Redefined(value, position));
        } else if is_def {
            variable.before = variable.current.with(Val(1));
        }
        let key = 2 * self.rank + u32::from(is_def);
        if last.is_none_or(|last| last < key) {
            let event = self.events.push(Event { key, previous: variable.last_event })?;
            variable.last_event = Link::to(event);
        }
        Ok(())
    }
}

/// The pass that finds where each variable is live, and where it needs a parameter.
struct Walk<'a, 's> {
    cfg: &'a Cfg<'a>,
    dominators: &'a Dominators<'a>,
    cycles: Cycles<'a>,
    events: &'a Map<EventId, Event>,
    entries: &'s mut Map<Block, Entry>,
    stack: &'a mut Map<usize, Block>,
    /// The blocks that assign the variable, last first.
    ranks: &'a mut Map<usize, Rank>,
    live: Pile<'a, LiveId, LiveIn>,
}

impl Walk<'_, '_> {
    /// Returns a block that reads the variable, if some read can be reached with it unassigned.
    fn variable(&mut self, number: u32, last: Link<EventId>) -> Result<Option<Block>, Error> {
        let (cfg, events, stamp) = (self.cfg, self.events, Link::to(number as usize));
        let keys = || last.chain(|event| events[event].previous).map(|event| events[event].key);
        let mut assignments = 0;
        for key in keys().filter(|key| key % 2 == 1) {
            self.ranks[assignments] = Rank(key / 2);
            self.entries[cfg.order()[key as usize / 2]].assigned = stamp;
            assignments += 1;
        }
        let readers = || keys().filter(|key| key % 2 == 0).map(|key| cfg.order()[key as usize / 2]);
        if assignments == 1 {
            // Such a variable is an SSA value already, and its name never changes.
            let assigner = cfg.order()[self.ranks[0].0 as usize];
            if readers()
                .all(|reader| reader != assigner && self.dominators.dominates(assigner, reader))
            {
                return Ok(None);
            }
        }
        let first = self.ranks.as_slice()[..assignments].last();
        // The blocks before this see only what the variable is at first. The prologue is one.
        let start = first.map_or(Rank(u32::MAX), |&it| self.cycles.earliest_from(it).max(Rank(1)));
        let mut unassigned = None;
        for reader in readers() {
            if cfg.rank(reader) < start {
                unassigned = Some(reader);
                continue;
            }
            self.stack[0] = reader;
            let mut height = usize::from(self.mark(reader, number, assignments)?);
            while height > 0 {
                height -= 1;
                for from in cfg.edges_to(self.stack[height]).map(|edge| cfg.edges[edge].from) {
                    if self.entries[from].assigned == stamp {
                        continue;
                    } else if cfg.rank(from) < start {
                        unassigned = Some(reader);
                    } else if self.mark(from, number, assignments)? {
                        self.stack[height] = from;
                        height += 1;
                    }
                }
            }
        }
        Ok(unassigned)
    }

    /// Records that the variable is live into `block`, and tells whether that is news.
    fn mark(&mut self, block: Block, variable: u32, assignments: usize) -> Result<bool, Error> {
        let next = self.entries[block].first_live;
        if next.get().is_some_and(|first| self.live[first].variable == variable) {
            return Ok(false);
        }
        let value = if self.needs_param(block, assignments) { PARAMETER } else { Val::NONE };
        self.entries[block].first_live =
            Link::to(self.live.push(LiveIn { variable, value, next })?);
        Ok(true)
    }

    fn needs_param(&self, block: Block, assignments: usize) -> bool {
        let (cfg, ranks) = (self.cfg, &self.ranks.as_slice()[..assignments]);
        if cfg.sole_edge_to(block).is_some() {
            return false;
        }
        let above = self.dominators.immediate(block).map_or(Rank(0), |parent| cfg.rank(parent));
        let tangle_end = self.cycles.tangle_end(above, cfg.rank(block));
        let end = cfg.loop_end(block).max(tangle_end.unwrap_or(Rank(0)));
        ranks.get(ranks.partition_point(|&rank| rank >= end)).is_some_and(|&rank| rank > above)
    }
}

impl Names for Variables<'_> {
    const MUTABLE: bool = true;

    fn read(&self, value: Value, present: Val) -> Result<Val, Fault> {
        let variables = self.variables.as_slice();
        let Variable { current, before, .. } =
            *variables.get(value.index()).ok_or(Fault::BadValue)?;
        if current.value() < present { current } else { before }.read(value, present)
    }

    fn write(&mut self, value: Value, new: Val, present: Val) -> Result<(), Fault> {
        let variables = self.variables.as_mut_slice();
        let variable = variables.get_mut(value.index()).ok_or(Fault::BadValue)?;
        if variable.current.value() >= present {
            return Err(Fault::Redefined);
        }
        variable.before = core::mem::replace(&mut variable.current, Name::new(new, value));
        Ok(())
    }

    fn enter(
        &mut self,
        block: Block,
        mut param: impl FnMut(Class) -> Result<Val, Error>,
    ) -> Result<(), Error> {
        for id in self.entries[block].first_live.chain(|id| self.live[id].next) {
            let LiveIn { variable, value, .. } = self.live[id];
            let current = &mut self.variables[variable as usize].current;
            let value = if value == PARAMETER { param(current.class())? } else { value };
            *current = current.with(value);
        }
        Ok(())
    }

    fn pass(
        &mut self,
        block: Block,
        mut arg: impl FnMut(Name) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut next = self.entries[block].first_live;
        while let Some(live) = next.get().map(|id| &mut self.live[id]) {
            let current = self.variables[live.variable as usize].current;
            match live.value {
                PARAMETER => arg(current)?,
                _ => live.value = current.value(),
            }
            next = live.next;
        }
        Ok(())
    }
}
