//! Writes assembly that SPIM and MARS read alike.

use std::fmt::{self, Display, Formatter};

use crate::{Alu, Condition, Datum, Instruction, Label, Line, Program, Register};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // A bare sequence has no labels, and needs no directives.
        let indent = if self.labels.is_empty() { "" } else { "  " };
        if !self.labels.is_empty() {
            writeln!(f, ".text\n.globl main")?;
        }
        for &line in &self.text {
            match line {
                Line::Label(label) => writeln!(f, "{}:", self.name(label))?,
                Line::Instruction(instruction) => {
                    f.write_str(indent)?;
                    self.instruction(f, instruction)?;
                }
            }
        }
        if !self.data.is_empty() {
            writeln!(f, "\n.data")?;
        }
        self.data.iter().try_for_each(|datum| match datum {
            Datum::Label(label) => writeln!(f, "{}:", self.name(*label)),
            Datum::Word(number) => writeln!(f, "  .word {number}"),
            Datum::Address(label) => writeln!(f, "  .word {}", self.name(*label)),
            Datum::Text(text) => write_text(f, text),
        })
    }
}

/// The simulators differ on escapes, so text that would need any is written as bytes.
fn write_text(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || " .,!?'-\n".contains(c)) {
        writeln!(f, "  .asciiz \"{}\"", text.replace('\n', "\\n"))?;
    } else {
        let bytes: String = text.bytes().map(|byte| format!("{byte}, ")).collect();
        writeln!(f, "  .byte {bytes}0")?;
    }
    writeln!(f, "  .align 2")
}

impl Program {
    fn name(&self, label: Label) -> &str {
        &self.labels[label.0 as usize]
    }

    fn instruction(&self, f: &mut Formatter<'_>, instruction: Instruction) -> fmt::Result {
        use Instruction::*;
        match instruction {
            Compute(Alu::Add, to, from, Register::ZERO) => writeln!(f, "move {to}, {from}"),
            Compute(alu, to, a, b) => writeln!(f, "{} {to}, {a}, {b}", Alu::ALL[alu as usize].1),
            Immediate(Alu::Add, to, Register::ZERO, number) if number << 16 == 0 && number != 0 => {
                writeln!(f, "lui {to}, {:#x}", number.cast_unsigned() >> 16)
            }
            Immediate(Alu::Add, to, Register::ZERO, number) => writeln!(f, "li {to}, {number}"),
            Immediate(alu, to, a, number) => {
                let (_, general, own) = Alu::ALL[alu as usize];
                writeln!(
                    f,
                    "{} {to}, {a}, {number}",
                    own.filter(|_| alu.takes(number)).unwrap_or(general)
                )
            }
            Load(to, offset, base) => writeln!(f, "lw {to}, {offset}({base})"),
            Store(from, offset, base) => writeln!(f, "sw {from}, {offset}({base})"),
            Address(to, label) => writeln!(f, "la {to}, {}", self.name(label)),
            Branch(condition, a, b, label) => {
                let second = if condition.takes_two() { format!("{b}, ") } else { String::new() };
                writeln!(
                    f,
                    "{} {a}, {second}{}",
                    Condition::ALL[condition as usize].1,
                    self.name(label)
                )
            }
            Jump(label) => writeln!(f, "j {}", self.name(label)),
            Call(label) => writeln!(f, "jal {}", self.name(label)),
            JumpTo(target) => writeln!(f, "jr {target}"),
            CallTo(target) => writeln!(f, "jalr {target}"),
            Syscall => writeln!(f, "syscall"),
        }
    }
}
