//! Encodes Thumb-2, as the Armv7-M Architecture Reference Manual defines it.
//!
//! Each method takes a 16-bit encoding where there is one. Those mostly set the flags, so only the
//! methods that say so keep them. Any may destroy [`SCRATCH`], and no other register.

use crate::bytecode::{Binary, Relation};

/// The number of a register.
pub type Register = u16;

/// `r12`, which the AAPCS leaves to such uses.
pub const SCRATCH: Register = 12;
const SP: Register = 13;

/// The direction of a transfer, as its bit in the encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Access {
    Store,
    Load,
}

/// Writes instructions into a buffer. What does not fit is only counted.
pub struct Assembler<'a> {
    buffer: &'a mut [u16],
    position: usize,
}

fn are_low<const N: usize>(registers: [Register; N]) -> bool {
    registers.iter().all(|&register| register < 8)
}

fn condition(relation: Relation) -> u16 {
    [0x0, 0x1, 0xb, 0xa, 0xc, 0xd, 0x3, 0x2][relation as usize]
}

/// How the operations are encoded.
enum Group {
    /// The opcodes among the 32-bit and the 16-bit data-processing instructions.
    Logic(u16, u16),
    /// The 32-bit opcode, and whether it subtracts.
    Sum(u16, u16),
    /// The type of shift.
    Shift(u16),
    Multiply,
}

fn group(binary: Binary) -> Group {
    match binary {
        Binary::And => Group::Logic(0, 0),
        Binary::Or => Group::Logic(2, 12),
        Binary::Xor => Group::Logic(4, 1),
        Binary::Add => Group::Sum(8, 0),
        Binary::Sub => Group::Sum(13, 1),
        Binary::ShiftLeft => Group::Shift(0),
        Binary::ShiftRightUnsigned => Group::Shift(1),
        Binary::ShiftRight => Group::Shift(2),
        Binary::Mul => Group::Multiply,
    }
}

impl<'a> Assembler<'a> {
    /// Begins at the start of `buffer`.
    pub fn new(buffer: &'a mut [u16]) -> Self {
        Self { buffer, position: 0 }
    }

    /// Where the next instruction goes, in halfwords.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The code, if it has fitted.
    pub fn finish(self) -> Option<&'a [u16]> {
        self.buffer.get(..self.position)
    }

    fn narrow(&mut self, half: u16) {
        if let Some(place) = self.buffer.get_mut(self.position) {
            *place = half;
        }
        self.position += 1;
    }

    fn wide(&mut self, first: u16, second: u16) {
        self.narrow(first);
        self.narrow(second);
    }

    /// Copies a register, and keeps the flags.
    pub fn mov(&mut self, rd: Register, rm: Register) {
        self.narrow(0x4600 | (rd & 8) << 4 | rm << 3 | rd & 7);
    }

    /// Makes any number, and keeps the flags.
    pub fn constant(&mut self, rd: Register, number: i32) {
        let mut half = |opcode: u16, n: u16| {
            self.wide(
                opcode | (n >> 11 & 1) << 10 | n >> 12,
                (n >> 8 & 7) << 12 | rd << 8 | n & 0xff,
            );
        };
        half(0xf240, number as u16);
        if number >> 16 != 0 {
            half(0xf2c0, (number >> 16) as u16);
        }
    }

    /// Makes a small number, in one instruction.
    pub fn small(&mut self, rd: Register, number: u8) {
        if are_low([rd]) {
            self.narrow(0x2000 | rd << 8 | u16::from(number))
        } else {
            self.constant(rd, number.into())
        }
    }

    /// Makes 1 if the flags say `relation`, and else 0.
    pub fn test(&mut self, rd: Register, relation: Relation) {
        let condition = condition(relation);
        self.narrow(0xbf04 | condition << 4 | (!condition & 1) << 3);
        self.small(rd, 1);
        self.small(rd, 0);
    }

    /// Computes `rn` with `rm`, as the bytecode defines it.
    pub fn binary(&mut self, binary: Binary, rd: Register, rn: Register, rm: Register) {
        let is_low = are_low([rd, rn, rm]);
        // For an operation that commutes, the input that is not also the output.
        let other = (is_low && (rd == rn || rd == rm)).then_some(rd ^ rn ^ rm);
        match (group(binary), other) {
            (Group::Sum(_, sub), _) if is_low => {
                self.narrow(0x1800 | sub << 9 | rm << 6 | rn << 3 | rd)
            }
            (Group::Logic(_, opcode), Some(other)) => {
                self.narrow(0x4000 | opcode << 6 | other << 3 | rd)
            }
            (Group::Logic(opcode, _) | Group::Sum(opcode, _), _) => {
                self.wide(0xea00 | opcode << 5 | rn, rd << 8 | rm)
            }
            (Group::Multiply, Some(other)) => self.narrow(0x4340 | other << 3 | rd),
            (Group::Multiply, None) => self.wide(0xfb00 | rn, 0xf000 | rd << 8 | rm),
            (Group::Shift(kind), _) => {
                // The processor counts modulo 256.
                self.binary_small(Binary::And, SCRATCH, rm, 31);
                self.wide(0xfa00 | kind << 5 | rn, 0xf000 | rd << 8 | SCRATCH);
            }
        }
    }

    /// Computes `rn` with a small number.
    pub fn binary_small(&mut self, binary: Binary, rd: Register, rn: Register, number: u8) {
        let (is_low, n, shift) = (are_low([rd, rn]), u16::from(number), u16::from(number % 32));
        match group(binary) {
            Group::Sum(_, sub) if is_low && rd == rn => {
                self.narrow(0x3000 | sub << 11 | rd << 8 | n)
            }
            Group::Sum(_, sub) if is_low && n < 8 => {
                self.narrow(0x1c00 | sub << 9 | n << 6 | rn << 3 | rd)
            }
            Group::Logic(opcode, _) | Group::Sum(opcode, _) => {
                self.wide(0xf000 | opcode << 5 | rn, rd << 8 | n)
            }
            // An encoded 0 would mean 32.
            Group::Shift(_) if shift == 0 => self.mov(rd, rn),
            Group::Shift(kind) if is_low => self.narrow(kind << 11 | shift << 6 | rn << 3 | rd),
            Group::Shift(kind) => {
                self.wide(0xea4f, (shift >> 2) << 12 | rd << 8 | (shift & 3) << 6 | kind << 4 | rn)
            }
            Group::Multiply => {
                self.small(SCRATCH, number);
                self.binary(binary, rd, rn, SCRATCH);
            }
        }
    }

    /// Sets the flags by two registers.
    pub fn compare(&mut self, rn: Register, rm: Register) {
        let opcode = if are_low([rn, rm]) { 0x4280 } else { 0x4500 | (rn & 8) << 4 };
        self.narrow(opcode | rm << 3 | rn & 7);
    }

    /// Sets the flags by a register and a number.
    pub fn compare_with(&mut self, rn: Register, number: u32) {
        match number {
            ..256 if are_low([rn]) => self.narrow(0x2800 | rn << 8 | number as u16),
            ..256 => self.wide(0xf1b0 | rn, 0x0f00 | number as u16),
            _ => {
                self.constant(SCRATCH, number as i32);
                self.compare(rn, SCRATCH);
            }
        }
    }

    /// Transfers word `rm` of the array at `rn`.
    pub fn element(&mut self, access: Access, rt: Register, rn: Register, rm: Register) {
        self.wide(0xf840 | (access as u16) << 4 | rn, rt << 12 | 2 << 4 | rm);
    }

    /// Transfers a word of the stack, however far, and keeps the flags.
    pub fn stack(&mut self, access: Access, rt: Register, word: u32) {
        match word {
            ..256 if are_low([rt]) => {
                self.narrow(0x9000 | (access as u16) << 11 | rt << 8 | word as u16)
            }
            ..1024 => self.wide(0xf8c0 | (access as u16) << 4 | SP, rt << 12 | (4 * word as u16)),
            _ => {
                self.constant(SCRATCH, word as i32);
                self.element(access, rt, SP, SCRATCH);
            }
        }
    }

    /// Saves the `registers` in this mask and the return address, and then reserves `words`.
    pub fn enter(&mut self, registers: u16, words: u32) {
        if registers < 1 << 8 {
            self.narrow(0xb500 | registers)
        } else {
            self.wide(0xe92d, 1 << 14 | registers)
        }
        self.move_stack(Binary::Sub, words);
    }

    /// Undoes [`Assembler::enter`], and returns.
    pub fn leave(&mut self, registers: u16, words: u32) {
        self.move_stack(Binary::Add, words);
        if registers < 1 << 8 {
            self.narrow(0xbd00 | registers)
        } else {
            self.wide(0xe8bd, 1 << 15 | registers)
        }
    }

    fn move_stack(&mut self, direction: Binary, words: u32) {
        match words {
            0 => {}
            1..128 => self.narrow(0xb000 | u16::from(direction == Binary::Sub) << 7 | words as u16),
            _ => {
                self.constant(SCRATCH, 4 * words as i32);
                self.binary(direction, SP, SP, SCRATCH);
            }
        }
    }

    /// Calls the function at `address`, whose lowest bit is set.
    pub fn call(&mut self, address: i32) {
        self.constant(SCRATCH, address);
        self.narrow(0x4780 | SCRATCH << 3);
    }

    /// Goes to `target`, which is no further on, always or if the flags say `relation`.
    pub fn branch_back(&mut self, relation: Option<Relation>, target: usize) {
        match (relation.map(condition), target as i32 - self.position as i32 - 2) {
            (None, offset @ -1024..) => self.narrow(0xe000 | offset as u16 & 0x7ff),
            (Some(condition), offset @ -128..) => {
                self.narrow(0xd000 | condition << 8 | offset as u16 & 0xff)
            }
            _ => self.wide_branch(relation, target),
        }
    }

    /// Leaves room for a branch, which [`Assembler::patch`] fills. Returns its position.
    pub fn branch_ahead(&mut self) -> usize {
        self.wide(0, 0);
        self.position - 2
    }

    /// Makes the room at `position` a branch to here.
    pub fn patch(&mut self, position: usize, relation: Option<Relation>) {
        let here = core::mem::replace(&mut self.position, position);
        self.wide_branch(relation, here);
        self.position = here;
    }

    /// It reaches 512 KiB, within which the two extra bits of the offset need no more than its sign.
    fn wide_branch(&mut self, relation: Option<Relation>, target: usize) {
        let offset = target as i32 - self.position as i32 - 2;
        let (sign, high, low) =
            (u16::from(offset < 0), (offset >> 11) as u16, offset as u16 & 0x7ff);
        match relation.map(condition) {
            None => self.wide(0xf000 | high & 0x7ff, 0xb800 | low),
            Some(condition) => {
                self.wide(
                    0xf000 | sign << 10 | condition << 6 | high & 0x3f,
                    0x8000 | (high >> 6 & 1) << 13 | sign << 11 | low,
                );
            }
        }
    }
}
