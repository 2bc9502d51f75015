//! Random sequences, and a judge of them that uses only the interpreter.

use std::collections::BTreeMap;

use fastrand::Rng;
use regtint_machine::state::State;
use regtint_machine::{Alu, Instruction, Numbers, Register};
use regtint_superopt::{Contract, Sequence};

/// `$zero`, `$v0`, `$a0`, `$a1`, `$t0` and `$s0`
const REGISTERS: [u8; 6] = [0, 2, 4, 5, 8, 16];
/// `$a2` and `$a3`
const POINTERS: [u8; 2] = [6, 7];

/// One instruction, or two for a service. Products are left out, as they are hard to decide.
pub(crate) fn piece(rng: &mut Rng) -> Vec<Instruction> {
    let [to, a, b] = [(); 3].map(|()| Register::new(rng.choice(REGISTERS).unwrap()));
    let pointer = Register::new(rng.choice(POINTERS).unwrap());
    let base = if rng.bool() { pointer } else { Register::SP };
    let (alu, offset) = (Alu::ALL[rng.usize(0..Alu::Mul as usize)].0, 4 * rng.i16(-1..2));
    let number = rng.choice([0, 1, 2, 31, -1, 0x8000, 0x1234_5678]).unwrap();
    vec![match rng.u8(0..24) {
        0..3 => Instruction::Load(to, offset, base),
        3..6 => Instruction::Store(a, offset, base),
        6 => return vec![Instruction::constant(Register::V0, 1), Instruction::Syscall],
        7 => return vec![Instruction::constant(Register::V0, 5), Instruction::Syscall],
        8 => Instruction::Immediate(Alu::Add, pointer, pointer, offset.into()),
        9..12 => Instruction::copy(to, a),
        12..17 => {
            Instruction::Immediate(alu, to, a, if alu.is_shift() { number & 31 } else { number })
        }
        _ => Instruction::Compute(alu, to, a, b),
    }]
}

pub(crate) fn pieces(rng: &mut Rng) -> Vec<Vec<Instruction>> {
    (0..rng.usize(1..14)).map(|_| piece(rng)).collect()
}

pub(crate) fn contract(rng: &mut Rng) -> Contract {
    let live = REGISTERS.into_iter().chain(POINTERS).filter(|_| rng.u8(0..3) == 0);
    Contract { live_out: live.map(Register::new).collect(), ..crate::live("") }
}

/// Whether the interpreter sees no difference on many inputs, in half of which pointers alias.
pub(crate) fn agree(a: &Sequence, b: &Sequence, contract: Contract, rng: &mut Rng) -> bool {
    const STACK: i32 = 0x7fff_0000;
    (0..200).all(|round| {
        let mut numbers = Numbers(|| if round % 2 == 0 { rng.i32(..) } else { 4 * rng.i32(-1..2) });
        let mut start = State::new(&mut numbers, 100);
        start.registers[Register::SP.index()] = STACK;
        let [a, b] = [a, b].map(|code| {
            let mut state = start.clone();
            state.run(&mut numbers, code.instructions().iter().copied()).unwrap();
            let State { registers, world } = state;
            let stores =
                world.memory.updates().filter(|(at, _)| !(STACK..STACK + 128).contains(at));
            let live: Vec<_> = contract.live_out.iter().map(|it| registers[it.index()]).collect();
            (live, BTreeMap::from_iter(stores), world.input, world.output, world.turns)
        });
        a == b
    })
}
