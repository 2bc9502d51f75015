//! Selects the instructions of one function. It writes no pseudo-instruction but `li`, `la` and `move`.

use regtint_machine::Instruction::{self, Compute, Immediate};
use regtint_machine::{Alu, Condition, Label, Register, Registers, service};

use super::{Assembly, label, liveness};
use crate::vapor::{Area, Binary, BlockId, Exit, Function, Inst, Memory, Value};

const ZERO: Register = Register::ZERO;
const SCRATCH: [Register; 2] = [Register::T9, Register::FP];

/// The size of a function in which a branch may not reach its target.
const LONG: usize = 2500;

/// A condition on two registers.
type Test = (Condition, Register, Register);

pub(super) fn function(out: &mut Assembly, function: &Function, is_called: bool) {
    let calls = function.insts().any(|inst| matches!(inst, Inst::Call(..)));
    let [_, outputs, locals] = function.frame.map(u32::cast_signed);
    let size = 4 * (outputs + locals + i32::from(calls));
    let labels = function.blocks.iter().map(|it| it.symbol.map(label)).collect();
    let is_long = function.insts().count() + function.blocks.len() > LONG;
    let mut selector =
        Selector { out, labels, areas: [size, 0, 4 * outputs], size, calls, is_long };
    for id in function.ids() {
        let is_branch = matches!(function[id].exit, Exit::Branch(_, [yes, no]) if yes == no);
        for to in function[id].exit.targets().filter(|to| to.0 != id.0 + 1 || is_branch) {
            selector.labels[to.0 as usize].get_or_insert_with(|| selector.out.new_label());
        }
    }
    selector.out.place(label(function.symbol));
    selector.move_stack(-size);
    selector.keep_return_address(Instruction::Store);
    function
        .ids()
        .zip(liveness::after_blocks(function, is_called))
        .for_each(|(id, live)| selector.block(function, id, live));
}

struct Selector<'a> {
    out: &'a mut Assembly,
    labels: Vec<Option<Label>>,
    /// The offset of each [`Area`] from `$sp`.
    areas: [i32; 3],
    size: i32,
    calls: bool,
    is_long: bool,
}

impl Selector<'_> {
    fn block(&mut self, function: &Function, id: BlockId, live: Registers) {
        let (block, next) = (&function[id], BlockId(id.0 + 1));
        self.labels[id.0 as usize].into_iter().for_each(|label| self.out.place(label));
        // A comparison that only the branch reads becomes part of it.
        let fused = match (block.insts.last(), &block.exit) {
            (
                Some(&Inst::Compute(
                    to,
                    binary @ (Binary::Eq | Binary::Lt | Binary::LtS),
                    operands,
                )),
                &Exit::Branch(test, _),
            ) if test == Value::Var(to) && !live.contains(to.register()) => {
                Some((binary, operands))
            }
            _ => None,
        };
        let (insts, (afters, _)) = (
            &block.insts[..block.insts.len() - usize::from(fused.is_some())],
            liveness::within(block, live),
        );
        insts.iter().zip(afters).for_each(|(inst, live)| self.inst(inst, live));
        match block.exit {
            Exit::Goto(to) => self.jump(to, next),
            Exit::Branch(value, targets) => {
                let test = match fused {
                    Some((binary, operands)) => self.test(binary, operands),
                    None => (Condition::NotEqual, self.register(value, 0), ZERO),
                };
                self.branch(test, targets, next);
            }
            Exit::Computed(target, _) => {
                let target = self.register(target, 0);
                self.out.add(Instruction::JumpTo(target));
            }
            Exit::Return(_) => {
                self.keep_return_address(Instruction::Load);
                self.move_stack(self.size);
                self.out.add(Instruction::JumpTo(Register::RA));
            }
            Exit::Error(ref message) => self.out.fail(message),
        }
    }

    fn move_stack(&mut self, bytes: i32) {
        if bytes != 0 {
            self.compute(
                Alu::Add,
                Register::SP,
                [Value::Var(Register::SP.into()), Value::Int(bytes)],
            );
        }
    }

    fn keep_return_address(&mut self, access: fn(Register, i16, Register) -> Instruction) {
        if self.calls {
            self.access(
                access,
                Register::RA,
                Memory::Stack(Area::Out, self.size.cast_unsigned() / 4 - 1),
            );
        }
    }

    fn inst(&mut self, inst: &Inst, live: Registers) {
        match *inst {
            _ if inst.is_pure() && !inst.results().any(|to| live.contains(to.register())) => {}
            Inst::Copy(to, value) => self.copy(to.register(), value),
            Inst::Compute(to, binary, operands) => self.binary(binary, to.register(), operands),
            Inst::Load(to, memory) => self.access(Instruction::Load, to.register(), memory),
            Inst::Store(memory, value) => {
                let from = self.register(value, 1);
                self.access(Instruction::Store, from, memory);
            }
            Inst::Allocate(to, size) => self.preserving(live - to.register().into(), |this| {
                this.copy(Register::A0, size);
                this.out.serve(service::ALLOCATE);
                this.copy(to.register(), Value::Var(Register::V0.into()));
            }),
            Inst::Print(value) => self.preserving(live, |this| {
                for (value, service) in [
                    (value, service::PRINT_INTEGER),
                    (Value::Int(b'\n'.into()), service::PRINT_CHARACTER),
                ] {
                    this.copy(Register::A0, value);
                    this.out.serve(service);
                }
            }),
            Inst::Call(_, Value::Symbol(symbol), _) => {
                self.out.add(Instruction::Call(label(symbol)));
            }
            Inst::Call(_, target, _) => {
                let target = self.register(target, 0);
                self.out.add(Instruction::CallTo(target));
            }
        }
    }

    /// A built-in changes only its destination, while a service takes `$a0` and `$v0`.
    fn preserving(&mut self, live: Registers, service: impl FnOnce(&mut Self)) {
        let kept = [Register::A0, Register::V0]
            .into_iter()
            .zip(SCRATCH)
            .filter(|&(it, _)| live.contains(it));
        kept.clone().for_each(|(register, place)| self.out.add(Instruction::copy(place, register)));
        service(self);
        kept.for_each(|(register, place)| self.out.add(Instruction::copy(register, place)));
    }

    fn copy(&mut self, to: Register, value: Value) {
        match value {
            Value::Var(from) if from.register() == to => {}
            Value::Var(from) => self.out.add(Instruction::copy(to, from.register())),
            Value::Int(number) => self.out.add(Instruction::constant(to, number)),
            Value::Symbol(symbol) => self.out.add(Instruction::Address(to, label(symbol))),
        }
    }

    /// A register that has `value`. If need be, that is the scratch register with this index.
    fn register(&mut self, value: Value, scratch: usize) -> Register {
        match value {
            Value::Var(var) => var.register(),
            Value::Int(0) => ZERO,
            _ => {
                self.copy(SCRATCH[scratch], value);
                SCRATCH[scratch]
            }
        }
    }

    fn access(
        &mut self,
        access: fn(Register, i16, Register) -> Instruction,
        register: Register,
        memory: Memory,
    ) {
        let (base, offset) = match memory {
            Memory::At(base, offset, _) => (self.register(base, 0), offset),
            Memory::Stack(area, index) => {
                (Register::SP, self.areas[area as usize] + 4 * index.cast_signed())
            }
        };
        if let Ok(offset) = offset.try_into() {
            return self.out.add(access(register, offset, base));
        }
        // Both scratch registers may be taken, so this takes `$gp`, which nothing else uses.
        let far = Register::new(28);
        self.out.add(Instruction::constant(far, offset));
        self.out.add(Compute(Alu::Add, far, far, base));
        self.out.add(access(register, 0, far));
    }

    fn binary(&mut self, binary: Binary, to: Register, operands: [Value; 2]) {
        match (binary.alu(), operands) {
            (Some(alu), _) => self.compute(alu, to, operands),
            (None, [value, Value::Int(0)]) => {
                self.compute(Alu::LessUnsigned, to, [value, Value::Int(1)]);
            }
            (None, _) => {
                self.compute(Alu::Xor, to, operands);
                self.out.add(Immediate(Alu::LessUnsigned, to, to, 1));
            }
        }
    }

    fn compute(&mut self, alu: Alu, to: Register, operands: [Value; 2]) {
        use Value::Int;
        let (alu, a, b) = match (alu, operands) {
            (Alu::Sub, [a, Int(number)]) => (Alu::Add, a, Int(number.wrapping_neg())),
            (Alu::Mul, [a, Int(number)] | [Int(number), a]) if number.count_ones() == 1 => {
                (Alu::ShiftLeft, a, Int(number.trailing_zeros().cast_signed()))
            }
            (_, [a @ Int(_), b]) if alu.commutes() => (alu, b, a),
            (_, [a, b]) => (alu, a, b),
        };
        let a = self.register(a, 0);
        let instruction = match b {
            Int(number) if alu.takes(number) => Immediate(alu, to, a, number),
            _ => Compute(alu, to, a, self.register(b, 1)),
        };
        self.out.add(instruction);
    }

    /// What holds exactly if the comparison is true.
    fn test(&mut self, binary: Binary, operands: [Value; 2]) -> Test {
        use Value::Int;
        let (condition, value) = match (binary, operands) {
            (Binary::Eq, [a, b]) => {
                return (Condition::Equal, self.register(a, 0), self.register(b, 1));
            }
            (Binary::LtS, [value, Int(0)]) => (Condition::Less, value),
            (Binary::LtS, [value, Int(1)]) => (Condition::AtMost, value),
            (Binary::LtS, [Int(0), value]) => (Condition::Greater, value),
            (Binary::LtS, [Int(-1), value]) => (Condition::AtLeast, value),
            (Binary::Lt, [Int(0), value]) => (Condition::NotEqual, value),
            (_, [Int(number @ 0..0x7fff), value]) => {
                self.binary(binary, SCRATCH[0], [value, Int(number + 1)]);
                return (Condition::Equal, SCRATCH[0], ZERO);
            }
            _ => {
                self.binary(binary, SCRATCH[0], operands);
                return (Condition::NotEqual, SCRATCH[0], ZERO);
            }
        };
        (condition, self.register(value, 0), ZERO)
    }

    fn branch(&mut self, (condition, a, b): Test, [yes, no]: [BlockId; 2], next: BlockId) {
        let (condition, target, other) =
            if yes == next { (condition.opposite(), no, yes) } else { (condition, yes, no) };
        let target = self.label(target);
        if self.is_long {
            let skip = self.out.new_label();
            self.out.add(Instruction::Branch(condition.opposite(), a, b, skip));
            self.out.add(Instruction::Jump(target));
            self.out.place(skip);
        } else {
            self.out.add(Instruction::Branch(condition, a, b, target));
        }
        self.jump(other, next);
    }

    fn jump(&mut self, to: BlockId, next: BlockId) {
        if to != next {
            self.out.add(Instruction::Jump(self.label(to)));
        }
    }

    fn label(&self, block: BlockId) -> Label {
        self.labels[block.0 as usize].expect("each target of a jump has one")
    }
}
