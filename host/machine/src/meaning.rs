//! What an instruction does to registers and memory, on words of any kind.

use crate::{Alu, Instruction, Register};

/// Something that instructions run on. Its words may be numbers, or stand for them.
pub trait Processor {
    /// What a register holds.
    type Word: Copy;
    /// Why an instruction cannot run.
    type Fault;

    /// The word for `number`.
    fn constant(&mut self, number: i32) -> Self::Word;
    /// The word for the result of `alu`.
    fn compute(&mut self, alu: Alu, a: Self::Word, b: Self::Word) -> Self::Word;
    /// The registers.
    fn registers(&mut self) -> &mut [Self::Word; 32];
    /// Reads the word at a byte address.
    fn load(&mut self, address: Self::Word) -> Result<Self::Word, Self::Fault>;
    /// Writes the word at a byte address.
    fn store(&mut self, address: Self::Word, word: Self::Word) -> Result<(), Self::Fault>;
    /// Runs an instruction that concerns labels, control flow or a service.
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
        let (a, b) = (self.get(register), self.constant(number));
        self.compute(alu, a, b)
    }
}

/// Runs `instruction` on `cpu`.
#[inline(always)]
pub fn execute<P: Processor>(cpu: &mut P, instruction: Instruction) -> Result<(), P::Fault> {
    let (to, result) = match instruction {
        Instruction::Compute(alu, to, a, b) => {
            let (a, b) = (cpu.get(a), cpu.get(b));
            (to, cpu.compute(alu, a, b))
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
        _ => return cpu.control(instruction),
    };
    cpu.set(to, result);
    Ok(())
}
