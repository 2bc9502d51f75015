//! Takes the registers from block to block.

use bytemuck::Zeroable;

use super::transfers::NO_STORE_AT_DEF;
use super::{Policy, Resident, Scan, Snapshot, Transfer};
use crate::function::cfg::{Edge, EdgeId};
use crate::function::machine::members;
use crate::function::operand::flags::{DEF, LAST};
use crate::function::program::{Body, OpId};
use crate::function::room::Span;
use crate::function::values::{Place, Val};
use crate::function::{Block, Class, Error, RegSet};

impl Scan<'_, '_> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn snapshot(&mut self) -> Snapshot {
        let end = self.log.mark();
        for class in Class::ALL {
            self.registers.among(class, !0).for_each(|resident| self.log.note(resident));
        }
        Span::new(self.log.mark(), end)
    }

    /// Puts `block` in focus, and fills the registers with what is live there of `snapshot`, which
    /// was taken just before it.
    #[inline(never)]
    pub(in crate::function) fn resume(&mut self, snapshot: Snapshot, block: Block) {
        self.focus(block);
        let is_current = self.current.take() == Some(snapshot);
        if !is_current {
            self.registers.clear();
        }
        for &resident in self.log.residents(snapshot) {
            match (self.is_live(resident.value()), is_current) {
                (true, false) => self.registers.occupy(resident),
                (false, true) => _ = self.registers.release(resident.reg()),
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn focus(&mut self, block: Block) {
        self.live.focus(block);
        self.floor = self.program.floor(self.program.cfg.enclosing(block));
    }

    /// Whether `value`, which a predecessor's snapshot has, is live into the block in focus.
    #[inline(always)]
    pub(in crate::function) fn is_live(&self, value: Val) -> bool {
        value < self.floor || self.live.in_focus(value)
    }

    /// Where `value` is when `block` ends, if in a register.
    #[inline]
    pub(in crate::function) fn at_exit(&self, block: Block, value: Val) -> Option<Resident> {
        self.log.residents(self.exit(block)).iter().copied().find(|held| held.value() == value)
    }

    /// The edges to `block` whose sources have been scanned before it.
    #[inline]
    pub(in crate::function) fn forward_edges(&self, block: Block) -> impl Iterator<Item = EdgeId> {
        self.program.cfg.edges_to(block).filter(|&edge| !self.program.cfg.is_backward(edge))
    }

    /// How often `edge` is taken, at most.
    #[inline]
    pub(in crate::function) fn edge_weight(&self, edge: EdgeId) -> u32 {
        let Edge { from, to, .. } = self.program.cfg.edges[edge];
        self.program.bodies[from].weight.min(self.program.bodies[to].weight)
    }

    /// Gives each live parameter of the target of `edge` the register of its argument, or else one
    /// that the policy picks. It stays in memory if its argument is there, or it is not `wanted`.
    #[inline]
    pub(in crate::function) fn inherit_params(
        &mut self,
        policy: &impl Policy,
        edge: EdgeId,
        wanted: impl Fn(Val) -> bool,
    ) {
        let Edge { from, to, .. } = self.program.cfg.edges[edge];
        let pairs = self.program.bodies[to].params().iter().zip(self.program.args[edge].iter());
        for may_move in [false, true] {
            for (param, arg) in pairs.clone() {
                let (param, arg) = (self.program.ops[param], self.program.ops[arg].value);
                if param.is(LAST) || self.registers.find(param.value).is_some() {
                    continue;
                }
                let Some(arg) = self.at_exit(from, arg).filter(|_| wanted(param.value)) else {
                    continue;
                };
                let reg = if may_move {
                    policy.pick(self, param.value, param.class(), self.vacant(param.class()))
                } else {
                    Some(arg.reg()).filter(|&reg| !self.registers.occupied.contains(reg))
                };
                reg.inspect(|&reg| self.registers.occupy_with(param.value, reg, false));
            }
        }
    }

    /// Begins a block that has parameters or several predecessors, or is the first.
    #[inline(never)]
    pub(super) fn merge(&mut self, policy: &mut impl Policy, block: Block) {
        let body = self.program.bodies[block];
        (self.weight, self.now) = (body.weight, body.ops.start());
        for param in &self.program.ops[body.params()] {
            self.registers.values[param.value].next_use = param.next_use;
        }
        // Of the heaviest edges, the latest is likely to have left the registers as they are.
        let key = |&edge: &EdgeId| {
            (self.edge_weight(edge), self.program.cfg.rank(self.program.cfg.edges[edge].from))
        };
        let Some(edge) = self.forward_edges(block).max_by_key(key) else { return };
        policy.enter(self, block, edge);
        for id in body.params().iter() {
            let param = &mut self.program.ops[id];
            if !param.is(LAST) {
                param.place = self.registers.values[param.value].place;
                let param = *param;
                self.define(&param, body.operands().start(), body.insts.start());
                policy.defined(&param);
            }
        }
        let (mut next, mut is_target) = (self.program.cfg.first_edge_to(block), false);
        while let Some(edge) = next {
            next = self.program.cfg.next_edge_to(edge);
            if self.program.cfg.is_backward(edge) {
                is_target = true;
            } else {
                self.connect(edge);
            }
        }
        if is_target {
            self.ends[block].entry = self.snapshot();
        }
    }

    /// Ends `block`, which has instructions that matter and successors.
    #[inline(always)]
    pub(super) fn end(&mut self, block: Block, body: &Body) {
        let branch =
            body.terminator().map_or(Span::zeroed(), |inst| self.program.steps[inst].ops());
        for def in
            self.program.ops[branch].iter().filter(|op| op.is(DEF) && op.place != Place::MEMORY)
        {
            self.registers.values[def.value].store_budget = NO_STORE_AT_DEF;
        }
        let exit = self.snapshot();
        (self.ends[block].exit, self.current) = (exit, Some(exit));
        self.leave(block, body);
    }

    /// Passes the arguments of `block`, and closes the cycles that it ends.
    #[inline(always)]
    pub(super) fn leave(&mut self, block: Block, body: &Body) {
        for arg in &self.program.ops[body.args()] {
            self.registers.values[arg.value].next_use = arg.next_use;
        }
        if self.program.cfg.has_cycles() {
            for edge in self.program.cfg.edges_from(block).iter() {
                if self.program.cfg.is_backward(edge) {
                    self.close_cycle(edge);
                }
            }
        }
    }

    #[inline(never)]
    fn close_cycle(&mut self, edge: EdgeId) {
        let header = self.program.cfg.edges[edge].to;
        self.focus(header);
        self.registers.clear();
        self.current = None;
        self.log.residents(self.entry(header)).iter().for_each(|&held| self.registers.occupy(held));
        self.connect(edge);
    }

    /// Adds the moves that `edge` needs. Its target is in focus, and the registers are as there.
    #[inline(never)]
    fn connect(&mut self, edge: EdgeId) {
        let (program, Edge { from, to, .. }) = (&self.program, self.program.cfg.edges[edge]);
        let (exit, body, inst) = (self.exit(from), &program.bodies[to], program.inst_for(edge));
        let (first, params) = (body.first_value, body.params());
        if inst.is_none() && program.entry_edge.is_none() {
            self.fault.get_or_insert(Error::CriticalEdge(from, to));
        } else if params.len() != program.args[edge].len() {
            self.fault.get_or_insert(Error::ArgumentMismatch(from, to));
        }
        self.site = inst.map_or(program.edge_site(edge), Into::into);
        self.weight = self.edge_weight(edge);
        let mut missing = self.registers.occupied;
        for index in exit.iter() {
            let held = self.log.resident(index);
            let value = held.value();
            match self.registers.find(value).map(|reg| self.registers.holder(reg)) {
                // A parameter's old value is not wanted, but as an argument.
                _ if value >= first => {}
                Some(wanted) => {
                    missing.remove(wanted.reg());
                    if wanted.is_stored() && !held.is_stored() {
                        self.store(held);
                    }
                    if wanted.reg() != held.reg() {
                        self.transfer(value, held.reg().into(), wanted.reg().into());
                    }
                }
                None if self.is_live(value) => self.store(held),
                None => {}
            }
        }
        self.pass_args(edge, params, &mut missing);
        for class in Class::ALL {
            for reg in members(class, missing.mask(class)) {
                self.transfer(self.registers.holder(reg).value(), Place::MEMORY, reg.into());
            }
        }
        let is_head = self.program.cfg.sole_edge_to(to).is_some();
        self.close_group(|| RegSet::EMPTY, if is_head { Transfer::HEAD } else { 0 });
    }

    /// Adds the moves to `params`, and takes their registers out of `missing`.
    #[inline(always)]
    fn pass_args(&mut self, edge: EdgeId, params: Span<OpId>, missing: &mut RegSet) {
        let block = self.program.cfg.edges[edge].from;
        for (param, arg) in params.iter().zip(self.program.args[edge].iter()) {
            let (param, value) = (self.program.ops[param], self.program.ops[arg].value);
            let held = self.at_exit(block, value);
            let (from, to) = (held.map_or(Place::MEMORY, |held| held.reg().into()), param.place);
            to.reg().inspect(|&reg| missing.remove(reg));
            if !param.is(LAST) && (from != to || from == Place::MEMORY) {
                let flags =
                    if held.is_some_and(Resident::is_stored) { Transfer::STORED } else { 0 };
                self.add(Transfer {
                    value,
                    target: param.value,
                    from,
                    to,
                    flags,
                    ..Transfer::zeroed()
                });
                // Its slot may be one that another argument is read from.
                self.group.is_tangled |= to == Place::MEMORY;
            }
        }
    }
}
