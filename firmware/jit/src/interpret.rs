//! What the bytecode means.

use heapless::Vec;

use crate::bytecode::{Binary, MAX_DEPTH, MAX_LOCALS, Op, Program, Relation};
use crate::{ARGUMENTS, Host, OutOfBounds};

const VALIDATED: &str = "the program was validated";

/// Runs `program`, one instruction at a time.
pub fn interpret(
    program: &Program<'_>,
    arguments: [i32; ARGUMENTS],
    array: &mut [i32],
    host: Host,
) -> Result<i32, OutOfBounds> {
    let (mut locals, mut stack) = ([0; MAX_LOCALS], Vec::<i32, MAX_DEPTH>::new());
    locals[..ARGUMENTS].copy_from_slice(&arguments);
    let mut next = Program::START;
    loop {
        let op;
        (op, next) = program.at(next).expect(VALIDATED);
        let mut pop = || stack.pop().expect(VALIDATED);
        let result = match op {
            Op::Const(number) => number,
            Op::Get(local) => locals[usize::from(local)],
            Op::Load => *array.get(pop() as usize).ok_or(OutOfBounds)?,
            Op::Binary(binary) => calculate(binary, [pop(), pop()]),
            Op::Compare(relation) => compare(relation, [pop(), pop()]).into(),
            Op::Call => {
                let [f, e, d, c, b, a] = core::array::from_fn(|_| pop());
                host(a, b, c, d, e, f)
            }
            Op::Return => return Ok(pop()),
            Op::Set(local) => {
                locals[usize::from(local)] = pop();
                continue;
            }
            Op::Store => {
                let [value, index] = [pop(), pop()];
                *array.get_mut(index as usize).ok_or(OutOfBounds)? = value;
                continue;
            }
            Op::Jump(target) | Op::JumpIf(target) => {
                if matches!(op, Op::Jump(_)) || pop() != 0 {
                    next = target.into();
                }
                continue;
            }
        };
        stack.push(result).expect(VALIDATED);
    }
}

fn calculate(binary: Binary, [right, left]: [i32; 2]) -> i32 {
    match binary {
        Binary::Add => left.wrapping_add(right),
        Binary::Sub => left.wrapping_sub(right),
        Binary::Mul => left.wrapping_mul(right),
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::ShiftLeft => left.wrapping_shl(right as u32),
        Binary::ShiftRightUnsigned => (left as u32).wrapping_shr(right as u32) as i32,
        Binary::ShiftRight => left.wrapping_shr(right as u32),
    }
}

fn compare(relation: Relation, [right, left]: [i32; 2]) -> bool {
    match relation {
        Relation::Equal => left == right,
        Relation::NotEqual => left != right,
        Relation::Less => left < right,
        Relation::AtLeast => left >= right,
        Relation::Greater => left > right,
        Relation::AtMost => left <= right,
        Relation::LessUnsigned => (left as u32) < right as u32,
        Relation::AtLeastUnsigned => left as u32 >= right as u32,
    }
}
