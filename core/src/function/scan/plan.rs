//! Chooses locations for an instruction's operands of one class, without moving anything yet.
//!
//! Each register can serve one operand at the early moment and one at the late moment. Operands
//! choose in [`Turn`]s, the most constrained first. If a convenient choice leaves no register for a
//! later operand, the plan is made again with more [`Thrift`]. Pairing early with late operands
//! wastes no register, since limits are nested. But a value that is read both early and late may
//! need its uses in one register instead. That is tried for all such values at once, so an
//! instruction with limits can be refused if it needs this for some of them and not for others.

use bytemuck::{Pod, Zeroable};

use super::{Policy, Scan, narrow};
use crate::function::machine::{Mask, below, members};
use crate::function::operand::Turn;
use crate::function::operand::flags::{DEF, EARLY, LAST, LATE, REUSED};
use crate::function::program::{Op, OpId};
use crate::function::room::Span;
use crate::function::values::{Place, Val};
use crate::function::{Class, Reg};

/// How hard a plan tries to save registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Thrift {
    /// It avoids moves instead.
    None,
    /// It pairs early with late operands wherever it can.
    Pairing,
    /// The same, but it first lets the early and late uses of a value share a register.
    Sharing,
}

impl Thrift {
    /// What to try if this fails.
    pub(super) fn next(self) -> Option<Self> {
        match self {
            Self::None => Some(Self::Pairing),
            Self::Pairing => Some(Self::Sharing),
            Self::Sharing => None,
        }
    }
}

/// The registers that an instruction claims.
pub(super) struct Plan {
    pub(super) class: Class,
    pub(super) ops: Span<OpId>,
    /// Claimed at the early moment.
    pub(super) early: Mask,
    /// Claimed at the late moment, or clobbered.
    pub(super) late: Mask,
    /// Read by a use. The scan's `readers` say which value is wanted there.
    pub(super) read: Mask,
    /// Read by a use whose value is not there yet.
    pub(super) filled: Mask,
    /// Written by a def, or clobbered.
    pub(super) written: Mask,
    /// Holding a value that is dead afterwards. It is known once the fixed operands are placed.
    dying: Mask,
    /// Read by one use that can share it with no other, since an early def overwrites it.
    private: Mask,
    pub(super) thrift: Thrift,
}

impl Plan {
    pub(super) fn new(class: Class, ops: Span<OpId>, clobbers: Mask, thrift: Thrift) -> Self {
        let (late, written) = (clobbers, clobbers);
        Self {
            class,
            ops,
            early: 0,
            late,
            read: 0,
            filled: 0,
            written,
            dying: 0,
            private: 0,
            thrift,
        }
    }

    /// The registers that are claimed at a moment when `op` needs one.
    #[inline(always)]
    fn busy(&self, op: &Op) -> Mask {
        let early = if op.is(EARLY) { self.early } else { 0 };
        early | if op.is(LATE) { self.late } else { 0 }
    }

    /// Whether `op` is one that this plan places.
    #[inline(always)]
    pub(super) fn covers(&self, op: &Op) -> bool {
        op.class == self.class as u8 && op.turn != Turn::RESERVED
    }
}

/// A value that a use reads, and where it is before the instruction.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Reader {
    pub(super) value: Val,
    pub(super) place: Place,
    pub(super) is_stored: u8,
    padding: u16,
}

/// An operand that is choosing a register.
struct Request {
    op: Op,
    /// The value that will stay in the register: its own, or that of the def that reuses it.
    tenant: Val,
    /// Whether the def that reuses it is early.
    private: bool,
}

impl Scan<'_, '_> {
    /// Gives every operand that `plan` covers a place, other than the defs that reuse one.
    #[inline(always)]
    pub(super) fn plan(&mut self, policy: &impl Policy, plan: &mut Plan) -> Option<()> {
        let mut turn = Turn::FIXED;
        while turn < Turn::STACK {
            let mut next = Turn::STACK;
            for id in plan.ops.iter() {
                let op = &self.program.ops[id];
                if !plan.covers(op) || op.turn < turn {
                    continue;
                } else if op.turn > turn {
                    next = next.min(op.turn);
                    continue;
                }
                let request = self.request(plan, id);
                let place = if turn == Turn::FIXED {
                    request.op.place
                } else {
                    self.choose(policy, plan, &request)?
                };
                self.program.ops[id].place = place;
                if let Some(reg) = place.reg() {
                    self.claim(plan, &request, reg)?;
                }
            }
            if turn == Turn::FIXED && next < Turn::STACK {
                plan.dying = self.dying(plan);
            }
            turn = next;
        }
        Some(())
    }

    #[inline(never)]
    fn choose(&self, policy: &impl Policy, plan: &Plan, request: &Request) -> Option<Place> {
        let (op, class) = (&request.op, plan.class);
        let allowed = self.machine.allocatable.mask(class) & below(op.turn.limit());
        let (shared, open) = (self.sharable(plan, request, allowed), allowed & !plan.busy(op));
        let reg = if shared != 0 {
            // A copy that is kept until the late moment anyway serves a late use for free.
            Reg::lowest(class, narrow(shared, plan.late))
        } else if op.turn == Turn::ANY {
            return Some(
                self.convenient(policy, plan, request, open).map_or(Place::MEMORY, Into::into),
            );
        } else if open == 0 {
            return None;
        } else if plan.thrift != Thrift::None {
            let open = narrow(open, !self.obstructive(plan, op));
            Reg::lowest(class, narrow(open, plan.early | plan.late))
        } else {
            let convenient = self.convenient(policy, plan, request, open);
            convenient.unwrap_or_else(|| policy.victim(self, request.tenant, class, open))
        };
        Some(reg.into())
    }

    /// The registers in which `op` would keep a late use that has yet to choose from sharing with
    /// an early one, if `plan` cares.
    #[cold]
    fn obstructive(&self, plan: &Plan, op: &Op) -> Mask {
        let ops = if plan.thrift == Thrift::Sharing { &self.program.ops[plan.ops] } else { &[] };
        let waits = |other: &&Op| {
            other.flags & (DEF | LATE) == LATE && op.turn < other.turn && other.turn < Turn::ANY
        };
        ops.iter().filter(waits).fold(0, |mask, late| {
            let suited = plan.read & !plan.written & below(late.turn.limit());
            mask | match self.copies(plan.class, suited, late.value) {
                0 if late.value == op.value => plan.late,
                only if only.is_power_of_two() => only,
                _ => 0,
            }
        })
    }

    #[inline(always)]
    fn request(&self, plan: &Plan, id: OpId) -> Request {
        let (op, index) = (self.program.ops[id], id.0 - plan.ops.start().0);
        let defs = if op.is(REUSED) { &self.program.ops[plan.ops] } else { &[] };
        // Those of earlier classes have a register by now, in place of the index.
        let mut defs = defs.iter().filter(|def| def.turn == Turn::REUSE && def.class == op.class);
        match defs.find(|def| u32::from(def.place.0) == index) {
            Some(def) => Request { op, tenant: def.value, private: def.is(EARLY) },
            None => Request { op, tenant: op.value, private: false },
        }
    }

    /// Those of the `read` registers in which the instruction is planned to read `value`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn copies(&self, class: Class, read: Mask, value: Val) -> Mask {
        let has_it = |reg: &Reg| self.readers[usize::from(reg.number())].value == value;
        members(class, read).filter(has_it).fold(0, |copies, reg| copies | reg.bit())
    }

    /// The `allowed` registers that a use of the same value has claimed, and that suit this one.
    #[inline(never)]
    fn sharable(&self, plan: &Plan, request: &Request, allowed: Mask) -> Mask {
        let op = &request.op;
        if op.is(DEF) || request.private {
            return 0;
        }
        let unsuited = match (op.is(REUSED), op.is(LATE)) {
            (true, _) => plan.late,
            (false, true) => plan.written,
            (false, false) => plan.private,
        };
        self.copies(plan.class, plan.read & allowed & !unsuited, op.value)
    }

    /// The best of the `open` registers that need no eviction, if any is better than memory.
    #[inline]
    fn convenient(
        &self,
        policy: &impl Policy,
        plan: &Plan,
        request: &Request,
        open: Mask,
    ) -> Option<Reg> {
        let (op, info) = (&request.op, &self.registers.values[request.op.value]);
        let mut vacant = self.vacant(plan.class);
        if let Some(reg) = info.place.reg().filter(|reg| open & reg.bit() != 0) {
            // A value that outlives the def that reuses it keeps its register, and lends a copy.
            if !op.is(REUSED) || plan.dying & reg.bit() != 0 {
                return Some(reg);
            }
        } else if !op.is(EARLY) {
            vacant |= plan.filled | plan.dying;
        } else if op.turn == Turn::ANY && op.flags & (LAST | DEF) == LAST && !info.is_constant() {
            info.place.reg()?;
        }
        policy.pick(self, request.tenant, plan.class, vacant & open)
    }

    /// The registers whose values are dead after the instruction.
    #[inline(never)]
    fn dying(&self, plan: &Plan) -> Mask {
        let last = self.program.ops[plan.ops].iter().filter(|op| op.is(LAST) && plan.covers(op));
        last.fold(0, |dying, op| dying | self.registers.find(op.value).map_or(0, Reg::bit))
    }

    /// Gives `reg` to an operand, unless another has it and cannot share it.
    #[inline(always)]
    fn claim(&mut self, plan: &mut Plan, request: &Request, reg: Reg) -> Option<()> {
        let (op, bit) = (&request.op, reg.bit());
        if plan.busy(op) & bit != 0 && self.sharable(plan, request, bit) == 0 {
            return None;
        }
        let when = |applies: bool| if applies { bit } else { 0 };
        plan.early |= when(op.is(EARLY));
        plan.late |= when(op.is(LATE));
        plan.written |= when(op.is(DEF | REUSED));
        plan.private |= when(request.private);
        if !op.is(DEF) {
            let place = self.registers.values[op.value].place;
            let is_stored =
                place.reg().is_none_or(|reg| self.registers.holder(reg).is_stored()).into();
            self.readers[usize::from(reg.number())] =
                Reader { value: op.value, place, is_stored, padding: 0 };
            plan.read |= bit;
            plan.filled |= when(place != reg.into());
        }
        Some(())
    }
}
