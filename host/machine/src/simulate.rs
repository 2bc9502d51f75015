//! Runs a whole program as SPIM does, and counts what it executes.

use std::io::{self, BufRead, Write};

use crate::{
    Datum, Domain, Instruction, Line, Numbers, Processor, Program, Register, execute, service,
};

/// The most words of data and heap, and of stack.
pub const HEAP_WORDS: usize = 1 << 24;

const TEXT: i32 = 0x0040_0000;
const DATA: i32 = 0x1001_0000;
/// The highest word of the stack, and the lowest.
const STACK: [i32; 2] = [0x7fff_fffc, 0x7fff_fffc - 4 * (HEAP_WORDS as i32 - 1)];

/// What a run has executed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Machine instructions: a wide `li`, say, is two.
    pub instructions: u64,
    /// Loads and stores on the stack.
    pub stack_accesses: u64,
}

/// Why a program cannot go on.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Fault {
    #[error("there is no word at address {0:#010x}")]
    BadAddress(i32),
    #[error("there is no instruction at address {0:#010x}")]
    BadJump(i32),
    #[error("service {0} is not supported")]
    BadService(i32),
    #[error("the stack overflows its 64 MiB: the recursion may be endless")]
    StackOverflow,
    #[error("out of memory: the heap has 64 MiB")]
    OutOfMemory,
    #[error("the input has no further line with a whole number")]
    NoInput,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Runs `program` until it exits, returns from `main`, or runs off its end.
pub fn simulate(
    program: &Program,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
) -> Result<Counts, Fault> {
    let code: Vec<_> = program.instructions().map(|it| (it, it.length())).collect();
    let (addresses, data) = lay_out(program);
    let main = program.labels.iter().position(|name| name == "main");
    let (next, end) = (main.map_or(TEXT, |main| addresses[main]), TEXT + 4 * code.len() as i32);
    let mut cpu = Simulator {
        numbers: Numbers::ZEROS,
        registers: [0; 32],
        next,
        end,
        addresses,
        data,
        stack: Vec::new(),
        input,
        output,
        counts: Counts::default(),
    };
    cpu.set(Register::SP, 0x7fff_effc);
    cpu.set(Register::RA, end);
    while cpu.next != end {
        let &(instruction, length) =
            index(cpu.next, TEXT).and_then(|at| code.get(at)).ok_or(Fault::BadJump(cpu.next))?;
        cpu.next += 4;
        cpu.counts.instructions += u64::from(length);
        execute(&mut cpu, instruction)?;
    }
    Ok(cpu.counts)
}

/// The number of words from `start` up to `address`.
fn index(address: i32, start: i32) -> Option<usize> {
    usize::try_from(address.checked_sub(start)?)
        .ok()
        .filter(|bytes| bytes % 4 == 0)
        .map(|bytes| bytes / 4)
}

/// The address of each label, and the first contents of the data segment.
fn lay_out(program: &Program) -> (Vec<i32>, Vec<i32>) {
    let (mut addresses, mut data, mut pointers) =
        (vec![0; program.labels.len()], Vec::new(), Vec::new());
    let mut next = TEXT;
    for line in &program.text {
        match line {
            Line::Label(label) => addresses[label.0 as usize] = next,
            Line::Instruction(_) => next += 4,
        }
    }
    for datum in &program.data {
        match datum {
            Datum::Label(label) => addresses[label.0 as usize] = DATA + 4 * data.len() as i32,
            Datum::Word(number) => data.push(*number),
            Datum::Address(label) => {
                pointers.push(data.len());
                data.push(label.0.cast_signed());
            }
            Datum::Text(text) => {
                let padded = [text.as_bytes(), &[0; 4]].concat();
                data.extend(padded.as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes)));
            }
        }
    }
    pointers.into_iter().for_each(|at| data[at] = addresses[data[at] as usize]);
    (addresses, data)
}

struct Simulator<'a> {
    numbers: Numbers,
    registers: [i32; 32],
    /// The address of the next instruction, and the one past the last.
    next: i32,
    end: i32,
    addresses: Vec<i32>,
    data: Vec<i32>,
    /// From the highest word down.
    stack: Vec<i32>,
    input: &'a mut dyn BufRead,
    output: &'a mut dyn Write,
    counts: Counts,
}

impl Simulator<'_> {
    #[inline]
    fn word(&mut self, address: i32) -> Result<&mut i32, Fault> {
        if address >= STACK[1] {
            let depth = index(STACK[0], address).ok_or(Fault::BadAddress(address))?;
            self.stack.resize(self.stack.len().max(depth + 1), 0);
            self.counts.stack_accesses += 1;
            return Ok(&mut self.stack[depth]);
        }
        let has_overflowed = self.registers[Register::SP.index()] < STACK[1];
        let word = index(address, DATA).and_then(|at| self.data.get_mut(at));
        word.ok_or({
            if has_overflowed { Fault::StackOverflow } else { Fault::BadAddress(address) }
        })
    }

    fn serve(&mut self) -> Result<(), Fault> {
        let argument = self.get(Register::A0);
        match self.get(Register::V0) {
            service::PRINT_CHARACTER => self.output.write_all(&[argument as u8])?,
            service::PRINT_TEXT => {
                for address in argument.. {
                    match self.load(address & !3)?.to_le_bytes()[address as usize % 4] {
                        0 => break,
                        byte => self.output.write_all(&[byte])?,
                    }
                }
            }
            service::ALLOCATE => {
                let len = self.data.len() + argument.cast_unsigned().div_ceil(4) as usize;
                self.set(Register::V0, DATA + 4 * self.data.len() as i32);
                self.data.resize(
                    Some(len).filter(|&len| len <= HEAP_WORDS).ok_or(Fault::OutOfMemory)?,
                    0,
                );
            }
            service::EXIT => self.next = self.end,
            other => return Err(Fault::BadService(other)),
        }
        Ok(())
    }
}

impl Processor for Simulator<'_> {
    type Word = i32;
    type Fault = Fault;

    fn domain(&mut self) -> &mut impl Domain<Word = i32> {
        &mut self.numbers
    }

    fn registers(&mut self) -> &mut [i32; 32] {
        &mut self.registers
    }

    fn load(&mut self, address: i32) -> Result<i32, Fault> {
        self.word(address).copied()
    }

    fn store(&mut self, address: i32, word: i32) -> Result<(), Fault> {
        self.word(address).map(|place| *place = word)
    }

    fn read(&mut self) -> Result<i32, Fault> {
        let mut line = String::new();
        self.output.flush()?;
        self.input.read_line(&mut line)?;
        line.trim().parse().map_err(|_| Fault::NoInput)
    }

    fn print(&mut self, word: i32) -> Result<(), Fault> {
        Ok(write!(self.output, "{word}")?)
    }

    #[inline]
    fn control(&mut self, instruction: Instruction) -> Result<(), Fault> {
        let (back, named) =
            (self.next, instruction.label().map_or(0, |label| self.addresses[label.0 as usize]));
        match instruction {
            Instruction::Address(to, _) => self.set(to, named),
            Instruction::Branch(condition, a, b, _)
                if !condition.holds(self.get(a), self.get(b)) => {}
            Instruction::JumpTo(target) | Instruction::CallTo(target) => {
                self.next = self.get(target);
            }
            Instruction::Syscall => self.serve()?,
            _ => self.next = named,
        }
        if let Instruction::Call(_) | Instruction::CallTo(_) = instruction {
            self.set(Register::RA, back);
        }
        Ok(())
    }
}
