//! From a plan to instructions, with registers from core.
//!
//! The plan becomes a function of one block. Its first instruction defines the inputs in their
//! registers, and its last reads the outputs from theirs. A register such as `$sp`, which is only
//! read and is no temporary, is *reserved*: the allocator never sees it.

use regtint::function::{
    self as core, Assignment, Class, Edit, Inst, Operand, Reg, RegSet, Site, Slot, Strategy,
};
use regtint_formats::function::{self, BasicBlock, Placement, Routine, Target};
use regtint_machine::{Alu, Instruction, Register, Registers, service};

use super::{Plan, Step, Value};
use crate::{Contract, Scratch, Sequence};

/// `$v0-$v1`, `$a0-$a3` and `$t0-$t9`, which by convention nobody expects to survive.
const TEMPORARIES: Registers = Registers(0x0300_fffc);
/// `$t0-$t7`
const PREFERRED: Registers = Registers(0xff00);

impl Plan {
    /// Besides the temporaries it may use `spare` registers, and spill to the scratch area. `None`
    /// if that is not enough.
    pub(crate) fn emit(&self, contract: Contract, spare: Registers) -> Option<Sequence> {
        let changes = self.outputs.iter().filter(|&&(to, value)| self[value] != Step::Input(to));
        let changed: Registers = changes.map(|it| it.0).collect();
        let spare = spare - contract.live_out - Register::ZERO.into();
        let free = TEMPORARIES | spare | changed;
        let groups = [spare, PREFERRED - spare, free - PREFERRED - spare];
        let order = groups.map(|it| RegSet::from_mask(Class::Int, it.0.into())).to_vec();
        let target = Target { order, ..Target::default() };

        let emitter = Emitter::new(&self.scheduled(), free, contract.scratch);
        let routine = emitter.routine();
        let attempts = [Strategy::Greedy, Strategy::Coloring].into_iter().filter_map(|strategy| {
            emitter
                .write(&function::allocate_unchecked(&routine, &target.machine(), strategy).ok()?)
        });
        Sequence::new(attempts.min_by_key(Vec::len)?).ok()
    }
}

struct Emitter {
    /// The steps that the emitter adds come last in it.
    plan: Plan,
    free: Registers,
    scratch: Option<Scratch>,
    /// The steps that become instructions, in their order.
    body: Vec<Value>,
}

fn reg(register: Register) -> Reg {
    Reg::int(register.number())
}

fn register(reg: Reg) -> Register {
    Register::new(reg.number())
}

fn named(value: Value) -> core::Value {
    core::Value::new(Class::Int, value.0)
}

impl Emitter {
    fn new(plan: &Plan, free: Registers, scratch: Option<Scratch>) -> Self {
        let mut this = Self { plan: plan.clone(), free, scratch, body: Vec::new() };
        for (value, step) in plan.iter().filter(|(_, step)| step.length() > 0) {
            if let Step::Print(word) = step {
                this.plan.steps[value.index()] = Step::Print(this.movable(word));
            }
            this.body.push(value);
        }
        let outputs = plan.outputs.iter().filter(|&&(to, _)| free.contains(to));
        this.plan.outputs = outputs.map(|&(to, value)| (to, this.movable(value))).collect();
        this
    }

    fn append(&mut self, step: Step) -> Value {
        let value = self.plan.add(step);
        self.body.push(value);
        value
    }

    /// `value`, or a copy of it if its register is reserved.
    fn movable(&mut self, value: Value) -> Value {
        match self.reserved(value) {
            Some(_) => self.append(Step::Compute(Alu::Add, value, Value::ZERO)),
            None => value,
        }
    }

    fn reserved(&self, value: Value) -> Option<Register> {
        match self.plan[value] {
            Step::Input(register) if !self.free.contains(register) => Some(register),
            _ => None,
        }
    }

    fn constant(&self, value: Value) -> Option<i32> {
        if let Step::Immediate(Alu::Add, Value::ZERO, it) = self.plan[value] {
            Some(it)
        } else {
            None
        }
    }

    fn routine(&self) -> Routine {
        let inputs = self.plan.iter().filter_map(|(value, step)| match step {
            Step::Input(from) if self.free.contains(from) => {
                Some(Operand::write(named(value)).fixed(reg(from)))
            }
            _ => None,
        });
        let outputs =
            self.plan.outputs.iter().map(|&(to, value)| Operand::read(named(value)).fixed(reg(to)));
        let reading = |operands| function::Instruction { operands, ..Default::default() };
        let body = self.body.iter().map(|&value| self.instruction(value));
        let insts: Vec<_> = [reading(inputs.collect())]
            .into_iter()
            .chain(body)
            .chain([reading(outputs.collect())])
            .collect();
        let constants = self.body.iter().filter(|&&value| self.constant(value).is_some());
        Routine {
            blocks: vec![BasicBlock { insts: 0..insts.len() as u32, ..Default::default() }],
            insts,
            value_count: self.plan.steps.len() as u32,
            recomputable: constants.copied().map(named).collect(),
            ..Default::default()
        }
    }

    /// Its operands are the uses, and then the def.
    fn instruction(&self, value: Value) -> function::Instruction {
        let (step, def) = (self.plan[value], Operand::write(named(value)));
        let (read, mut clobbers) = (|value| Operand::read(named(value)), RegSet::EMPTY);
        let operands = match step {
            Step::Read => vec![def.fixed(reg(Register::V0))],
            Step::Print(word) => {
                clobbers.insert(reg(Register::V0));
                vec![read(word).fixed(reg(Register::A0))]
            }
            _ => {
                let uses = step.operands().filter(|&operand| self.reserved(operand).is_none());
                uses.map(read).chain(step.has_value().then_some(def)).collect()
            }
        };
        function::Instruction { operands, clobbers, is_copy: false }
    }

    fn write(&self, placement: &Placement) -> Option<Vec<Instruction>> {
        let mut code = Vec::new();
        let body = self.body.iter().copied().map(Some);
        for (index, value) in (0..).zip([None].into_iter().chain(body).chain([None])) {
            let inst = Inst::new(index);
            for edit in placement.edits(Site::Before(inst)) {
                code.push(self.edit(edit)?);
            }
            if let Some(value) = value.filter(|_| !placement.vanished(inst)) {
                let registers = placement.locations(inst).filter_map(core::Location::reg);
                self.step(self.plan[value], registers.map(register).collect(), &mut code);
            }
        }
        drop_repeated_services(&mut code);
        Some(code)
    }

    fn step(&self, step: Step, registers: Vec<Register>, code: &mut Vec<Instruction>) {
        let to = registers.last().copied().unwrap_or(Register::ZERO);
        let mut registers = registers.into_iter();
        let mut from =
            |value| self.reserved(value).or_else(|| registers.next()).expect("each has a register");
        match step {
            Step::Input(_) => {}
            Step::Compute(alu, a, b) => code.push(Instruction::Compute(alu, to, from(a), from(b))),
            Step::Immediate(alu, a, number) => {
                code.push(Instruction::Immediate(alu, to, from(a), number));
            }
            Step::Load(base, offset) => code.push(Instruction::Load(to, offset, from(base))),
            Step::Store(base, offset, word) => {
                let base = from(base);
                code.push(Instruction::Store(from(word), offset, base));
            }
            Step::Read => code.extend(serve(service::READ_INTEGER)),
            Step::Print(_) => code.extend(serve(service::PRINT_INTEGER)),
        }
    }

    fn edit(&self, edit: Edit) -> Option<Instruction> {
        Some(match edit {
            Edit::Move { from, to } => Instruction::copy(register(to), register(from)),
            Edit::Store { from, to } => {
                Instruction::Store(register(from), self.offset(to)?, Register::SP)
            }
            Edit::Load { from, to } => {
                Instruction::Load(register(to), self.offset(from)?, Register::SP)
            }
            Edit::Recompute { value, to } => {
                Instruction::constant(register(to), self.constant(Value::at(value.index()))?)
            }
            Edit::LoadHome { .. } => return None,
        })
    }

    /// A word of the scratch area that no step names.
    fn offset(&self, slot: Slot) -> Option<i16> {
        let is_named = |offset| {
            self.plan.steps.iter().any(|&step| {
                matches!(step, Step::Load(base, at) | Step::Store(base, at, _)
                    if at == offset && self.reserved(base) == Some(Register::SP))
            })
        };
        let offsets = self.scratch.filter(|_| !self.free.contains(Register::SP))?.offsets();
        let mut unused = offsets.map(|it| it as i16).filter(|&it| it % 4 == 0 && !is_named(it));
        unused.nth(slot.number() as usize)
    }
}

fn serve(service: i32) -> [Instruction; 2] {
    [Instruction::constant(Register::V0, service), Instruction::Syscall]
}

/// Printing leaves the number of its service in `$v0`.
fn drop_repeated_services(code: &mut Vec<Instruction>) {
    let ([printer, _], mut is_set) = (serve(service::PRINT_INTEGER), false);
    code.retain(|&instruction| {
        let was_set = is_set;
        if instruction.target() == Some(Register::V0) {
            is_set = instruction == printer;
        }
        !(was_set && instruction == printer)
    });
}
