//! Runs Vapor and Vapor-M.
//!
//! Words are tagged as in the course's interpreter, so a stray address or an undefined number is a
//! fault. The calling convention is enforced too: a call destroys the caller-saved registers, and
//! must give the callee-saved ones back.

use std::io::{self, Write};
use std::ops::Range;

use regtint_machine::{HEAP_WORDS, Register, Registers};

use super::*;

/// Why a program cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// It broke a rule, or ran out of room.
    #[error("in {function}: {problem}")]
    Program {
        /// The function that was running.
        function: String,
        /// What happened.
        problem: &'static str,
    },
    /// Its output cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    /// The number tells the first contents of the registers apart.
    Undefined(u8),
    Int(i32),
    /// An object, and an offset in bytes.
    Data(u32, i32),
    Code(Symbol),
}

const UNDEFINED: Word = Word::Undefined(0);
type Ran<T> = Result<T, &'static str>;

/// A function that is running or waiting.
#[derive(Clone, Copy)]
struct Activation<'a> {
    function: &'a Function,
    block: BlockId,
    next: usize,
    /// Where its part of the stack begins, and where its caller's does. In Vapor that holds the
    /// variables. In Vapor-M it holds `out`, `local`, and what the callee-saved registers had.
    base: usize,
    callers: usize,
}

struct Machine<'a> {
    program: &'a Program,
    functions: Vec<Option<usize>>,
    /// What each symbol stands for.
    symbols: Vec<Word>,
    /// The part of the heap that each object has, and whether that is constant.
    objects: Vec<(Range<u32>, bool)>,
    heap: Vec<Word>,
    stack: Vec<Word>,
    registers: [Word; 32],
    now: Activation<'a>,
    waiting: Vec<Activation<'a>>,
}

pub(crate) fn interpret(program: &Program, output: &mut dyn Write) -> Result<(), Fault> {
    let mut machine = Machine::new(program);
    let fault = |machine: &Machine<'_>, problem| Fault::Program {
        function: program.symbols[machine.now.function.symbol.0 as usize].clone(),
        problem,
    };
    loop {
        let block = &machine.now.function[machine.now.block];
        let step = match (block.insts.get(machine.now.next), &block.exit) {
            (Some(Inst::Print(value)), _) => {
                writeln!(output, "{}", machine.int(*value).map_err(|it| fault(&machine, it))?)?;
                machine.now.next += 1;
                Ok(())
            }
            (Some(inst), _) => machine.inst(inst),
            (None, Exit::Error(text)) => return Ok(writeln!(output, "{text}")?),
            (None, Exit::Return(_)) if machine.waiting.is_empty() => return Ok(()),
            (None, exit) => machine.exit(exit),
        };
        step.map_err(|problem| fault(&machine, problem))?;
    }
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program) -> Self {
        let functions = program.function_indices();
        let function = &program.functions[functions[0].expect("there is a `Main`")];
        let mut symbols: Vec<_> =
            (0..program.symbols.len() as u32).map(Symbol).map(Word::Code).collect();
        (0..)
            .zip(&program.segments)
            .for_each(|(object, it)| symbols[it.symbol.0 as usize] = Word::Data(object, 0));
        let now = Activation { function, block: BlockId(0), next: 0, base: 0, callers: 0 };
        let (registers, [heap, stack]) =
            (std::array::from_fn(|n| Word::Undefined(n as u8)), Default::default());
        let mut machine = Self {
            program,
            functions,
            symbols,
            objects: Vec::new(),
            heap,
            stack,
            registers,
            now,
            waiting: Vec::new(),
        };
        machine.stack.resize(machine.frame_len(function), UNDEFINED);
        for segment in &program.segments {
            let (start, words) = (
                machine.heap.len() as u32,
                segment.words.iter().map(|&word| machine.get(word)).collect::<Vec<_>>(),
            );
            machine.heap.extend(words);
            machine.objects.push((start..machine.heap.len() as u32, segment.is_constant));
        }
        machine
    }

    fn frame_len(&self, function: &Function) -> usize {
        let [_, outputs, locals] = function.frame;
        if self.program.has_registers {
            (outputs + locals) as usize
        } else {
            function.variables.len()
        }
    }

    fn get(&self, value: Value) -> Word {
        match value {
            Value::Var(var) if self.program.has_registers => self.registers[var.register().index()],
            Value::Var(var) => self.stack[self.now.base + var.0 as usize],
            Value::Int(number) => Word::Int(number),
            Value::Symbol(symbol) => self.symbols[symbol.0 as usize],
        }
    }

    fn set(&mut self, var: Var, word: Word) {
        if self.program.has_registers {
            self.registers[var.register().index()] = word;
        } else {
            self.stack[self.now.base + var.0 as usize] = word;
        }
    }

    fn defined(&self, value: Value) -> Ran<Word> {
        let word = self.get(value);
        if let Word::Undefined(_) = word {
            Err("a value is used that is undefined, or that a call has destroyed")
        } else {
            Ok(word)
        }
    }

    fn int(&self, value: Value) -> Ran<i32> {
        if let Word::Int(number) = self.defined(value)? {
            Ok(number)
        } else {
            Err("an address is used as a number")
        }
    }

    fn cell(&mut self, memory: Memory, is_written: bool) -> Ran<&mut Word> {
        let (base, offset) = match memory {
            Memory::At(base, offset, _) => (self.defined(base)?, offset),
            Memory::Stack(area, index) => {
                let start = [
                    self.now.callers,
                    self.now.base,
                    self.now.base + self.now.function.frame[Area::Out as usize] as usize,
                ];
                return self
                    .stack
                    .get_mut(start[area as usize] + index as usize)
                    .ok_or("`Main` has no `in`");
            }
        };
        let Word::Data(object, start) = base else {
            return Err("a load or store has no address of data");
        };
        let ((words, is_constant), offset) =
            (&self.objects[object as usize], start.wrapping_add(offset).cast_unsigned());
        match words.clone().nth(offset as usize / 4).filter(|_| offset % 4 == 0) {
            Some(_) if is_written && *is_constant => Err("a `const` segment is written"),
            Some(index) => Ok(&mut self.heap[index as usize]),
            None => Err("a load or store is outside its object, or misaligned"),
        }
    }

    fn inst(&mut self, inst: &Inst) -> Ran<()> {
        let result = match *inst {
            Inst::Copy(_, value) | Inst::Print(value) => self.get(value),
            Inst::Compute(_, binary, [a, b]) => {
                compute(binary, self.defined(a)?, self.defined(b)?)?
            }
            Inst::Load(_, memory) => *self.cell(memory, false)?,
            Inst::Store(memory, value) => {
                let word = self.get(value);
                std::mem::replace(self.cell(memory, true)?, word)
            }
            Inst::Allocate(_, size) => self.allocate(self.int(size)?.cast_unsigned())?,
            Inst::Call(_, target, ref arguments) => return self.call(target, arguments),
        };
        self.complete(inst, result);
        Ok(())
    }

    fn complete(&mut self, inst: &Inst, result: Word) {
        inst.results().for_each(|&to| self.set(to, result));
        self.now.next += 1;
    }

    fn allocate(&mut self, bytes: u32) -> Ran<Word> {
        let (start, end) = (self.heap.len(), self.heap.len() + bytes as usize / 4);
        match bytes {
            0 => return Ok(Word::Int(0)),
            _ if end > HEAP_WORDS => return Err("out of memory: the heap has 64 MiB"),
            _ if !bytes.is_multiple_of(4) => {
                return Err("the size of an object is no multiple of 4");
            }
            _ => self.heap.resize(end, Word::Int(0)),
        }
        self.objects.push((start as u32..end as u32, false));
        Ok(Word::Data(self.objects.len() as u32 - 1, 0))
    }

    fn destroy(&mut self, registers: Registers) {
        registers.iter().for_each(|register| self.registers[register.index()] = UNDEFINED);
    }

    fn saved(&self) -> impl Iterator<Item = Word> + use<> {
        let (registers, has_registers) = (self.registers, self.program.has_registers);
        CALLEE_SAVED
            .iter()
            .filter(move |_| has_registers)
            .map(move |register| registers[register.index()])
    }

    fn call(&mut self, target: Value, arguments: &[Value]) -> Ran<()> {
        let index = if let Word::Code(symbol) = self.defined(target)? {
            self.functions[symbol.0 as usize]
        } else {
            None
        };
        let (function, base) = (
            &self.program.functions[index.ok_or("what is called is no function")?],
            self.stack.len(),
        );
        if arguments.len() != function.params.len()
            || function.frame[Area::In as usize] > self.now.function.frame[Area::Out as usize]
        {
            return Err("a call does not pass what its function takes");
        } else if base + 4 * self.waiting.len() > HEAP_WORDS {
            return Err("the stack overflows: the recursion may be endless");
        }
        self.stack.resize(base + self.frame_len(function), UNDEFINED);
        for (param, &argument) in function.params.iter().zip(arguments) {
            self.stack[base + param.0 as usize] = self.get(argument);
        }
        if self.program.has_registers {
            self.stack.extend(self.saved());
            self.destroy(CALLER_SAVED - ARGUMENTS);
        }
        let callee =
            Activation { function, block: BlockId(0), next: 0, base, callers: self.now.base };
        self.waiting.push(std::mem::replace(&mut self.now, callee));
        Ok(())
    }

    fn exit(&mut self, exit: &Exit) -> Ran<()> {
        let target = match *exit {
            Exit::Goto(to) => to,
            Exit::Branch(test, targets) => {
                targets[usize::from(self.defined(test)? == Word::Int(0))]
            }
            Exit::Computed(address, ref targets) => {
                let is_meant = |&&to: &&BlockId| {
                    self.now.function[to].symbol.map(Word::Code) == Some(self.get(address))
                };
                *targets
                    .iter()
                    .find(is_meant)
                    .ok_or("the target of a `goto` is no label of this function")?
            }
            Exit::Return(_) | Exit::Error(_) => {
                return self.leave(exit.values().next().map_or(UNDEFINED, |&it| self.get(it)));
            }
        };
        (self.now.block, self.now.next) = (target, 0);
        Ok(())
    }

    fn leave(&mut self, result: Word) -> Ran<()> {
        if self.program.has_registers {
            if !self
                .saved()
                .eq(self.stack[self.now.base + self.frame_len(self.now.function)..].iter().copied())
            {
                return Err("a callee-saved register is not restored");
            }
            self.destroy(CALLER_SAVED - Register::V0.into());
        }
        self.stack.truncate(self.now.base);
        self.now = self.waiting.pop().ok_or("nothing is left to return to")?;
        self.complete(&self.now.function[self.now.block].insts[self.now.next], result);
        Ok(())
    }
}

fn compute(binary: Binary, a: Word, b: Word) -> Ran<Word> {
    use Word::{Data, Int};
    Ok(match (binary, a, b) {
        (_, Int(a), Int(b)) => Int(binary.apply(a, b)),
        (Binary::Eq, ..) => Int((a == b).into()),
        (Binary::Add | Binary::Sub, Data(object, a), Int(b))
        | (Binary::Add, Int(b), Data(object, a)) => Data(object, binary.apply(a, b)),
        (Binary::Lt, Data(one, a), Data(other, b)) if one == other => Int(binary.apply(a, b)),
        _ => return Err("an address is used as a number"),
    })
}
