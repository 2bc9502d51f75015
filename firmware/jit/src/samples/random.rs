//! Random programs that end.

use fastrand::Rng;

use super::{ARRAY_LEN, Bytes};
use crate::ARGUMENTS;
use crate::bytecode::{Binary, Op, Relation};

/// The most loops and conditionals around a statement. Each level has a local to count with.
const MAX_NESTING: u8 = 3;

/// The program for this `seed`. It has `len` instructions or a few more, and `len` is at most 200.
pub fn random(seed: u64, len: usize) -> Bytes {
    let mut rng = Rng::with_seed(seed);
    let variables = rng.u8(ARGUMENTS as u8..16);
    let bytes = Bytes::from_array([variables + MAX_NESTING]);
    let mut writer =
        Writer { rng, bytes, variables, left: len as isize - 2 * isize::from(variables) };
    while writer.left > 0 {
        writer.statement(0);
    }
    // The result depends on every variable.
    writer.add([Op::Get(0)]);
    for local in 1..variables {
        writer
            .add([Op::Get(local), Op::Binary([Binary::Add, Binary::Xor][usize::from(local % 2)])]);
    }
    writer.add([Op::Return]);
    writer.bytes
}

struct Writer {
    rng: Rng,
    bytes: Bytes,
    /// The locals that statements read and write.
    variables: u8,
    /// The instructions that are still wanted.
    left: isize,
}

impl Writer {
    fn add<const N: usize>(&mut self, ops: [Op; N]) {
        self.left -= N as isize;
        self.bytes.extend(ops.into_iter().flat_map(Op::encode));
    }

    fn local(&mut self) -> u8 {
        self.rng.u8(..self.variables)
    }

    fn statement(&mut self, nesting: u8) {
        match self.rng.u8(..if nesting < MAX_NESTING { 14 } else { 10 }) {
            0..8 => {
                self.expression(2);
                let local = self.local();
                self.add([Op::Set(local)]);
            }
            8..10 => {
                self.index(1);
                self.expression(1);
                self.add([Op::Store]);
            }
            10..12 => {
                let (counter, rounds) = (self.variables + nesting, self.rng.i32(1..5));
                self.add([Op::Const(rounds), Op::Set(counter)]);
                let top = self.bytes.len() as u16;
                self.statements(nesting);
                self.add([
                    Op::Get(counter),
                    Op::Const(1),
                    Op::Binary(Binary::Sub),
                    Op::Set(counter),
                ]);
                self.add([Op::Get(counter), Op::JumpIf(top)]);
            }
            _ => self.conditional(nesting),
        }
    }

    fn statements(&mut self, nesting: u8) {
        for _ in 0..self.rng.u8(1..4) {
            if self.left > 0 {
                self.statement(nesting + 1);
            }
        }
    }

    /// It may have a second arm, and may end the first with a return, which leaves dead code.
    fn conditional(&mut self, nesting: u8) {
        self.comparison(1);
        let mut jump = self.jump_ahead(Op::JumpIf(0));
        self.statements(nesting);
        if self.rng.u8(..12) == 0 {
            self.expression(0);
            self.add([Op::Return]);
        }
        if self.rng.bool() {
            let past_second_arm = self.jump_ahead(Op::Jump(0));
            self.land(core::mem::replace(&mut jump, past_second_arm));
            self.statements(nesting);
        }
        self.land(jump);
    }

    fn jump_ahead(&mut self, jump: Op) -> usize {
        self.add([jump]);
        self.bytes.len() - size_of::<u16>()
    }

    fn land(&mut self, jump: usize) {
        let here = (self.bytes.len() as u16).to_le_bytes();
        self.bytes[jump..][..here.len()].copy_from_slice(&here);
    }

    fn expression(&mut self, depth: u8) {
        let op = match self.rng.u8(..if depth > 0 && self.left > 0 { 40 } else { 12 }) {
            0..9 => Op::Get(self.local()),
            9..11 => Op::Const(self.rng.i32(0..40)),
            11 => Op::Const(self.rng.i32(..) >> self.rng.u8(..32)),
            12..32 => {
                (0..2).for_each(|_| self.expression(depth - 1));
                Op::Binary(Binary::ALL[usize::from(self.rng.u8(..9))])
            }
            32..34 => return self.comparison(depth - 1),
            34..37 => {
                self.index(depth - 1);
                Op::Load
            }
            37..39 => {
                (0..ARGUMENTS).for_each(|_| self.expression(0));
                Op::Call
            }
            // A local changes while its old value may wait on the stack.
            _ => {
                (0..2).for_each(|_| self.expression(depth - 1));
                Op::Set(self.local())
            }
        };
        self.add([op]);
    }

    fn comparison(&mut self, depth: u8) {
        self.expression(depth);
        self.expression(0);
        let relation = Relation::ALL[usize::from(self.rng.u8(..8))];
        self.add([Op::Compare(relation)]);
    }

    /// An index that is seldom out of bounds.
    fn index(&mut self, depth: u8) {
        self.expression(depth);
        let bound = if self.rng.u8(..30) == 0 { 2 * ARRAY_LEN } else { ARRAY_LEN };
        self.add([Op::Const(bound as i32 - 1), Op::Binary(Binary::And)]);
    }
}
