//! Describes a function to core, with the calling convention spelt out.
//!
//! A register of the convention that is on offer becomes a constraint. One that is not is filled or
//! read by an instruction of its own.

use foldhash::HashMap;
use regtint::function::{self as core, Form, Home, Operand, RegSet};
use regtint_formats::function::{BasicBlock, Instruction, Routine};
use regtint_machine::{Register, Registers};

use super::{reg, regs};
use crate::vapor::{ARGUMENTS, Area, CALLER_SAVED, Exit, Function, Inst, Memory, Value, Var};

/// What an instruction of the description becomes. Its operands fill the variables, results first.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Inst(Inst),
    /// Defines the arguments that arrive in registers on offer.
    Arguments,
    /// Defines a value from a register that is not on offer.
    Receive(Register),
    /// Puts a value in a register that is not on offer.
    Send(Register, Value),
    Exit(Exit),
}

/// A function as core sees it. Block 0 receives the arguments, and the function's own follow.
pub(crate) struct Description {
    pub(crate) routine: Routine,
    pub(crate) steps: Vec<Step>,
    /// What each recomputable value is.
    pub(crate) constants: HashMap<core::Value, Value>,
    /// The most words of arguments that a call puts on the stack.
    pub(crate) outputs: u32,
    offered: RegSet,
}

fn value(var: Var) -> core::Value {
    core::Value::int(var.0)
}

impl Description {
    pub(crate) fn new(function: &Function, offered: RegSet) -> Self {
        let routine = Routine {
            form: Form::Lenient,
            value_count: function.variables.len() as u32,
            ..Routine::default()
        };
        let mut this =
            Self { routine, steps: Vec::new(), constants: HashMap::default(), outputs: 0, offered };
        this.receive(&function.params);
        this.end_block(Exit::Goto(crate::vapor::BlockId(0)), Vec::new());
        for block in &function.blocks {
            block.insts.iter().for_each(|inst| this.inst(inst));
            let (exit, operands) = match block.exit {
                Exit::Return(Some(result)) => {
                    (Exit::Return(None), this.pass(result, Register::V0).into_iter().collect())
                }
                _ => (block.exit.clone(), reads(block.exit.values()).collect()),
            };
            this.end_block(exit, operands);
        }
        this
    }

    fn add(
        &mut self,
        step: Step,
        operands: impl IntoIterator<Item = Operand>,
        clobbers: Registers,
    ) {
        let is_copy = matches!(step, Step::Inst(Inst::Copy(_, Value::Var(_))));
        let (operands, clobbers) = (operands.into_iter().collect(), regs(clobbers) & self.offered);
        self.routine.insts.push(Instruction { operands, clobbers, is_copy });
        self.steps.push(step);
    }

    fn plain(&mut self, inst: Inst) {
        let operands: Vec<_> = inst
            .results()
            .map(|&to| Operand::write(value(to)))
            .chain(reads(inst.values()))
            .collect();
        self.add(Step::Inst(inst), operands, Registers::default());
    }

    fn end_block(&mut self, exit: Exit, operands: Vec<Operand>) {
        let edges = exit.targets().map(|to| (core::Block::new(to.0 + 1), Vec::new())).collect();
        self.add(Step::Exit(exit), operands, Registers::default());
        let start = self.routine.blocks.last().map_or(0, |block| block.insts.end);
        self.routine.blocks.push(BasicBlock {
            insts: start..self.steps.len() as u32,
            edges,
            ..BasicBlock::default()
        });
    }

    fn receive(&mut self, params: &[Var]) {
        let pairs = params.iter().map(|&param| Operand::write(value(param))).zip(ARGUMENTS.iter());
        let (fixed, others): (Vec<_>, Vec<_>) =
            pairs.partition(|&(_, from)| self.offered.contains(reg(from)));
        self.add(
            Step::Arguments,
            fixed.into_iter().map(|(def, from)| def.fixed(reg(from))),
            Registers::default(),
        );
        others
            .into_iter()
            .for_each(|(def, from)| self.add(Step::Receive(from), [def], Registers::default()));
        let rest = params.iter().skip(ARGUMENTS.iter().count());
        self.routine
            .homes
            .extend(rest.zip(0..).map(|(&param, word)| (value(param), Home::new(word))));
    }

    /// Arranges for `argument` to be in `register`. Returns the operand that says so, if it takes one.
    fn pass(&mut self, argument: Value, register: Register) -> Option<Operand> {
        if !self.offered.contains(reg(register)) {
            self.add(
                Step::Send(register, argument),
                reads([&argument].into_iter()),
                Registers::default(),
            );
            return None;
        }
        let var = argument.var().unwrap_or_else(|| {
            let constant = Var(self.routine.value_count);
            self.routine.value_count += 1;
            self.routine.recomputable.insert(value(constant));
            self.constants.insert(value(constant), argument);
            self.plain(Inst::Copy(constant, argument));
            constant
        });
        Some(Operand::read(value(var)).fixed(reg(register)))
    }

    fn inst(&mut self, inst: &Inst) {
        const SERVICE: [Register; 2] = [Register::V0, Register::A0];
        let result = inst.results().map(|&to| Operand::write(value(to)).fixed(reg(Register::V0)));
        let (mut operands, taken): (Vec<_>, _) =
            (result.collect(), inst.results().map(|_| Register::V0).collect());
        match inst {
            Inst::Call(to, target, arguments) => {
                for (word, &argument) in (0..).zip(arguments.iter().skip(ARGUMENTS.iter().count()))
                {
                    self.plain(Inst::Store(Memory::Stack(Area::Out, word), argument));
                    self.outputs = self.outputs.max(word + 1);
                }
                operands.extend(reads([target].into_iter()));
                operands.extend(
                    arguments
                        .iter()
                        .zip(ARGUMENTS.iter())
                        .filter_map(|(&it, to)| self.pass(it, to)),
                );
                self.add(
                    Step::Inst(Inst::Call(*to, *target, Vec::new())),
                    operands,
                    CALLER_SAVED - taken,
                );
            }
            // On MIPS these are services, so leaving their registers free saves moves there.
            Inst::Allocate(..) | Inst::Print(_) => {
                operands
                    .extend(reads(inst.values()).map(|operand| operand.fixed(reg(Register::A0))));
                self.add(Step::Inst(inst.clone()), operands, Registers::from_iter(SERVICE) - taken);
            }
            _ => self.plain(inst.clone()),
        }
    }
}

fn reads<'a>(values: impl Iterator<Item = &'a Value>) -> impl Iterator<Item = Operand> {
    values.filter_map(|it| it.var()).map(|var| Operand::read(value(var)))
}
