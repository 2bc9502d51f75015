//! Reads the caller's function, in block order and in one pass, and refuses what is malformed.
//!
//! Later passes see three faults for free: liveness, a use that its definition does not dominate;
//! the scan, a critical edge and missing arguments. The cost is linear in the function and in its
//! count of values.

use bytemuck::Zeroable;

use super::names::{Names, Ssa};
use super::variables::Variables;
use super::{Body, Op, OpId, Program, Shape, Step, constraints};
use crate::function::allocation::{Kind, Spot};
use crate::function::cfg::{Cfg, LIMIT};
use crate::function::liveness::{Liveness, Undefined};
use crate::function::model::copy_ends;
use crate::function::operand::flags::{BACKED, DEF, REUSING, SPECIAL};
use crate::function::room::{Pile, Room, Span};
use crate::function::values::{Val, Values};
use crate::function::{
    Block, Class, Error, Form, Function, Inst, Machine, Operand, Position, Value,
};

impl<'s> Program<'s> {
    /// Loads `function`, and finds what is live where.
    #[inline]
    pub(in crate::function) fn load(
        function: &impl Function,
        machine: &Machine<'_>,
        room: &mut Room<'s>,
    ) -> Result<(Self, Liveness<'s>), Error> {
        let form = function.form();
        let (insts, values) = (function.inst_count(), function.value_count());
        let is_wide = |class| machine.slot_size(class) > Machine::MAX_SLOT_SIZE;
        if insts > LIMIT || values > Value::LIMIT || Class::ALL.into_iter().any(is_wide) {
            return Err(Error::TooLarge);
        }
        let cfg = Cfg::build(function, form != Form::Ssa, room)?;
        let mut program = Self {
            bodies: room.zeroed(cfg.len())?,
            steps: room.zeroed(insts as usize)?,
            ops: room.keep(0)?,
            args: room.keep(cfg.edges.len())?,
            entry_edge: (form != Form::Ssa).then(|| cfg.edges_from(cfg.order()[0]).start()),
            cfg,
        };
        let liveness = if form == Form::Ssa {
            let mut names = Ssa(room.zeroed(values as usize)?);
            program.check_ssa_edges()?;
            let loaded = program.fill(function, machine, &mut names, room)?;
            program.ops = room.keep(loaded.ops)?;
            let values = program.values(loaded, room)?;
            Liveness::new(&mut program, values, room)?.map_err(|Undefined(value, block)| {
                Error::Undefined(names.original(value), Position::Block(block))
            })?
        } else {
            let loaded = room.scope(|room| {
                let mut names = Variables::new(function, &program.cfg, room)?;
                program.fill(function, machine, &mut names, room)
            })?;
            program.ops = room.salvage(loaded.ops)?;
            let values = program.values(loaded, room)?;
            // Each variable was seen to be assigned, and renaming keeps that so.
            Liveness::new(&mut program, values, room)?.map_err(|_| Error::TooLarge)?
        };
        Ok((program, liveness))
    }

    /// Refuses unreachable blocks and loops to the entry.
    fn check_ssa_edges(&self) -> Result<(), Error> {
        let cfg = &self.cfg;
        if cfg.order().len() < cfg.len() {
            let unreachable = (0..).map(Block::new).find(|&block| !cfg.is_reachable(block));
            return unreachable.map_or(Ok(()), |block| Err(Error::Unreachable(block)));
        }
        let back = cfg.edges_to(cfg.order()[0]).next();
        back.map_or(Ok(()), |edge| Err(Error::LoopToEntry(cfg.edges[edge].from)))
    }

    /// Loads every block, and leaves the operands lying in `room`.
    #[inline(never)]
    fn fill(
        &mut self,
        function: &impl Function,
        machine: &Machine<'_>,
        names: &mut impl Names,
        room: &mut Room<'_>,
    ) -> Result<Loaded, Error> {
        let mut loader = Loader {
            function,
            machine,
            names,
            ops: room.pile(),
            next_value: Val(1),
            has_backings: false,
        };
        for rank in 0..self.cfg.order().len() {
            loader.block(self, self.cfg.order()[rank], rank == 0)?;
        }
        let Loader { ops, next_value, has_backings, .. } = loader;
        Ok(Loaded { ops: ops.len(), next_value, has_backings })
    }

    /// Makes the table of values.
    #[inline]
    fn values(&self, loaded: Loaded, room: &mut Room<'s>) -> Result<&'s mut Values, Error> {
        let Loaded { next_value, has_backings, .. } = loaded;
        if next_value.0 > LIMIT {
            return Err(Error::TooLarge);
        }
        let values: &mut Values = room.zeroed(next_value.0 as usize)?;
        for def in self.ops.as_slice().iter().filter(|op| has_backings && op.is(BACKED)) {
            values[def.value].backing = bytemuck::must_cast(def.next_use);
        }
        Ok(values)
    }
}

/// What a [`Loader`] has counted.
#[derive(Clone, Copy)]
struct Loaded {
    ops: usize,
    next_value: Val,
    has_backings: bool,
}

struct Loader<'a, F, N> {
    function: &'a F,
    machine: &'a Machine<'a>,
    names: &'a mut N,
    ops: Pile<'a, OpId, Op>,
    next_value: Val,
    has_backings: bool,
}

/// Numbers a new value.
#[inline(always)]
fn fresh(next: &mut Val) -> Val {
    core::mem::replace(next, Val(next.0 + 1))
}

impl<F: Function, N: Names> Loader<'_, F, N> {
    #[inline(always)]
    fn block(
        &mut self,
        program: &mut Program<'_>,
        block: Block,
        is_first: bool,
    ) -> Result<(), Error> {
        let (start, first_value) = (self.ops.end(), self.next_value);
        let mut body = Body { first_value, weight: 1, ..Body::zeroed() };
        let is_prologue = N::MUTABLE && is_first;
        if is_first {
            self.initial_values()?;
        } else {
            self.params(block)?;
        }
        body.params_end = self.ops.end();
        if !is_prologue {
            let insts = self.function.insts(block);
            body.weight = self.function.weight(block, program.cfg.loop_depth(block)).max(1);
            body.insts = Span::new(Inst::new(insts.start), Inst::new(insts.end));
            let range = insts.start as usize..insts.end as usize;
            let steps = program.steps.as_mut_slice().get_mut(range).unwrap_or_default();
            if steps.is_empty() {
                return Err(Error::BadBlock(block));
            }
            for (inst, step) in (insts.start..).map(Inst::new).zip(steps) {
                if step.shape != Shape::ABSENT {
                    return Err(Error::BadBlock(block));
                }
                self.inst(inst, step)?;
                body.clobbers += u32::from(step.shape == Shape::CLOBBERING);
            }
        }
        body.args_start = self.ops.end();
        for (index, edge) in program.cfg.edges_from(block).iter().enumerate() {
            let (start, to) = (self.ops.end(), program.cfg.edges[edge].to);
            self.names.pass(to, |name| {
                self.ops
                    .push(Op::new(name.value(), Operand::read(Value::new(name.class(), 0))))
                    .map(|_| ())
            })?;
            if let Some(branch) = body.terminator() {
                self.args(block, index, to, branch)?;
            }
            program.args[edge] = Span::new(start, self.ops.end());
        }
        program.bodies[block] = Body { ops: Span::new(start, self.ops.end()), ..body };
        Ok(())
    }

    /// Loads what exists before the first instruction: arguments in their homes, and for lenient
    /// functions a value of each class that may hold anything.
    #[inline(always)]
    fn initial_values(&mut self) -> Result<(), Error> {
        let entry = self.function.entry();
        if self.function.params(entry).next().is_some() {
            return Err(Error::BadEntry(entry));
        }
        if N::MUTABLE && self.function.form() == Form::Lenient {
            for class in Class::ALL {
                let value = fresh(&mut self.next_value);
                self.ops.push(
                    Op::new(value, Operand::write(Value::new(class, 0))).backed_by(Spot::ANYTHING),
                )?;
                self.has_backings = true;
            }
        }
        let present = self.next_value;
        for (value, home) in self.function.homes() {
            if home.number() >= Value::LIMIT {
                return Err(Error::TooLarge);
            }
            let def = self.def(Operand::write(value), present, Position::Block(entry))?;
            self.ops.push(def.backed_by(Spot::new(Kind::Home(home))))?;
            self.has_backings = true;
        }
        Ok(())
    }

    #[inline(always)]
    fn params(&mut self, block: Block) -> Result<(), Error> {
        self.names.enter(block, |class| {
            let value = fresh(&mut self.next_value);
            self.ops.push(Op::new(value, Operand::write(Value::new(class, 0)))).map(|_| value)
        })?;
        let present = self.next_value;
        for value in self.function.params(block) {
            let def = self.def(Operand::write(value), present, Position::Block(block))?;
            self.ops.push(def)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn def(&mut self, operand: Operand, present: Val, position: Position) -> Result<Op, Error> {
        let (new, value) = (fresh(&mut self.next_value), operand.value);
        self.names.write(value, new, present).map_err(|fault| fault.of(value, position))?;
        Ok(Op::new(new, operand))
    }

    #[inline(always)]
    fn read(&self, operand: Operand, present: Val, inst: Inst) -> Result<Op, Error> {
        let read = self.names.read(operand.value, present);
        let read = read.map_err(|fault| fault.of(operand.value, Position::Inst(inst)))?;
        Ok(Op::new(read, operand))
    }

    #[inline(always)]
    fn inst(&mut self, inst: Inst, step: &mut Step) -> Result<(), Error> {
        let (first, present) = (self.ops.end(), self.next_value);
        if N::MUTABLE && self.function.is_copy(inst) {
            *step = Step { first, len: 0, shape: Shape::COPY };
            return self.copy(inst);
        }
        let has_clobbers = !self.function.clobbers(inst).is_empty();
        // It gathers the flags of them all.
        let mut all = Operand::read(Value::int(0));
        for operand in self.function.operands(inst) {
            all.code |= operand.code;
            let op = self.operand(operand, present, inst)?;
            self.ops.push(op)?;
        }
        let ops = Span::new(first, self.ops.end());
        let len = u16::try_from(ops.len()).map_err(|_| Error::TooLarge)?;
        if all.is(SPECIAL | REUSING)
            && let Some(index) = constraints::check(&mut self.ops[ops], self.machine)
        {
            return Err(Error::BadConstraint(inst, index as u16));
        }
        let shape = match () {
            () if has_clobbers => Shape::CLOBBERING,
            () if all.is(SPECIAL) || self.next_value.0 - present.0 > 1 => Shape::CONSTRAINED,
            () if all.is(REUSING) => Shape::REUSING,
            () => Shape::PLAIN,
        };
        *step = Step { first, len, shape };
        Ok(())
    }

    #[inline(always)]
    fn operand(&mut self, operand: Operand, present: Val, inst: Inst) -> Result<Op, Error> {
        if operand.is(DEF) {
            let def = self.def(operand, present, Position::Inst(inst))?;
            if !self.function.is_recomputable(operand.value) {
                return Ok(def);
            }
            self.has_backings = true;
            Ok(def.backed_by(Spot::new(Kind::Constant(operand.value.number()))))
        } else if operand.value().is_some() {
            self.read(operand, present, inst)
        } else {
            Ok(Op::new(Val::NONE, operand))
        }
    }

    /// Gives the target of a copy the value of its source.
    fn copy(&mut self, inst: Inst) -> Result<(), Error> {
        let (to, from) = copy_ends(self.function, inst)?;
        let value = self.read(Operand::read(from), self.next_value, inst)?.value;
        let written = self.names.write(to, value, self.next_value);
        written.map_err(|fault| fault.of(to, Position::Inst(inst)))
    }

    /// Loads the arguments for `to`, which is the successor of `from` with this index. If they are
    /// too few, the scan will see that.
    #[inline(always)]
    fn args(&mut self, from: Block, index: usize, to: Block, branch: Inst) -> Result<(), Error> {
        let mut params = None;
        for arg in self.function.args(from, index) {
            let param = params.get_or_insert_with(|| self.function.params(to)).next();
            if param.is_none_or(|param| param.class_bits() != arg.class_bits()) {
                return Err(Error::ArgumentMismatch(from, to));
            }
            self.ops.push(self.read(Operand::read(arg), self.next_value, branch)?)?;
        }
        Ok(())
    }
}
