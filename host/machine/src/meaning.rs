//! What an instruction does to registers, memory, input and output, on words of any kind.

use crate::{Alu, Domain, Instruction, Register};

/// The numbers of the services that `syscall` offers.
#[allow(missing_docs)]
pub mod service {
    pub const PRINT_INTEGER: i32 = 1;
    pub const PRINT_TEXT: i32 = 4;
    pub const READ_INTEGER: i32 = 5;
    pub const ALLOCATE: i32 = 9;
    pub const EXIT: i32 = 10;
    pub const PRINT_CHARACTER: i32 = 11;
}

/// Something that instructions run on.
pub trait Processor {
    /// What a register holds.
    type Word: Copy;
    /// Why an instruction cannot run.
    type Fault;

    /// The arithmetic of its words.
    fn domain(&mut self) -> &mut impl Domain<Word = Self::Word>;
    /// The registers.
    fn registers(&mut self) -> &mut [Self::Word; 32];
    /// Reads the word at a byte address.
    fn load(&mut self, address: Self::Word) -> Result<Self::Word, Self::Fault>;
    /// Writes the word at a byte address.
    fn store(&mut self, address: Self::Word, word: Self::Word) -> Result<(), Self::Fault>;
    /// Takes the next word of the input.
    fn read(&mut self) -> Result<Self::Word, Self::Fault>;
    /// Adds a word to the output.
    fn print(&mut self, word: Self::Word) -> Result<(), Self::Fault>;
    /// Runs an instruction that concerns labels, control flow or another service.
    fn control(&mut self, instruction: Instruction) -> Result<(), Self::Fault>;

    /// What `register` holds.
    #[inline(always)]
    fn get(&mut self, register: Register) -> Self::Word {
        self.registers()[register.index()]
    }

    /// Writes `register`, unless that is `$zero`.
    #[inline(always)]
    fn set(&mut self, register: Register, word: Self::Word) {
        if register != Register::ZERO {
            self.registers()[register.index()] = word;
        }
    }

    /// The result of `alu` on a register and a number.
    #[inline(always)]
    fn compute_with(&mut self, alu: Alu, register: Register, number: i32) -> Self::Word {
        let (a, b) = (self.get(register), self.domain().constant(number));
        self.domain().compute(alu, a, b)
    }
}

/// Runs `instruction` on `cpu`.
#[inline(always)]
pub fn execute<P: Processor>(cpu: &mut P, instruction: Instruction) -> Result<(), P::Fault> {
    let (to, result) = match instruction {
        Instruction::Compute(alu, to, a, b) => {
            let (a, b) = (cpu.get(a), cpu.get(b));
            (to, cpu.domain().compute(alu, a, b))
        }
        Instruction::Immediate(alu, to, a, number) => (to, cpu.compute_with(alu, a, number)),
        Instruction::Load(to, offset, base) => {
            let address = cpu.compute_with(Alu::Add, base, offset.into());
            (to, cpu.load(address)?)
        }
        Instruction::Store(from, offset, base) => {
            let (address, word) = (cpu.compute_with(Alu::Add, base, offset.into()), cpu.get(from));
            return cpu.store(address, word);
        }
        Instruction::Syscall => {
            let (number, argument) = (cpu.get(Register::V0), cpu.get(Register::A0));
            let number = cpu.domain().known(number);
            match number {
                Some(service::READ_INTEGER) => (Register::V0, cpu.read()?),
                Some(service::PRINT_INTEGER) => return cpu.print(argument),
                _ => return cpu.control(instruction),
            }
        }
        _ => return cpu.control(instruction),
    };
    cpu.set(to, result);
    Ok(())
}
