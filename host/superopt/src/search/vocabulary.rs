//! The operations and numbers that a search may use.

use std::collections::BTreeSet;

use regtint_machine::Alu::{self, *};
use regtint_machine::Side;

use crate::lanes::Lanes;
use crate::plan::{Step, Value};

/// The immediates that bit tricks are made of.
const BASIC: [(Alu, &[i32]); 9] = [
    (Add, &[1, -1]),
    (And, &[1]),
    (Or, &[1]),
    (Xor, &[1]),
    (Less, &[1]),
    (LessUnsigned, &[1]),
    (ShiftLeft, &[1, 31]),
    (ShiftRightUnsigned, &[1, 31]),
    (ShiftRight, &[1, 31]),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Vocabulary {
    /// On two registers.
    pub(super) operations: Vec<Alu>,
    pub(super) immediates: Vec<(Alu, i32)>,
    /// The numbers that one instruction may put in a register.
    pub(super) constants: Vec<i32>,
}

impl Vocabulary {
    /// What is basic, and what `steps` use. So it has a slow multiplication only if they do.
    pub(super) fn basic(steps: &[Step]) -> Self {
        let basic =
            BASIC.iter().flat_map(|&(alu, numbers)| numbers.iter().map(move |&it| (alu, it)));
        let (mut immediates, mut constants) = (BTreeSet::from_iter(basic), BTreeSet::from([1, -1]));
        for &step in steps {
            match step {
                Step::Immediate(Add, Value::ZERO, number) => constants.insert(number),
                Step::Immediate(alu, _, number) => immediates.insert((alu, number)),
                _ => false,
            };
        }
        let multiplies = steps.iter().any(|step| matches!(step, Step::Compute(Mul, ..)));
        let operations = Alu::ALL.into_iter().map(|it| it.0).filter(|&it| it != Mul || multiplies);
        Self {
            operations: operations.collect(),
            immediates: Vec::from_iter(immediates),
            constants: Vec::from_iter(constants),
        }
    }

    /// With every shift, and with every operation on the numbers that are related to its own or
    /// that the tests suggest for getting from `leaves` to `goal`.
    pub(super) fn enriched(&self, leaves: &[Lanes], goal: &Lanes) -> Self {
        let own = self.immediates.iter().flat_map(|&(alu, number)| match alu.is_shift() {
            true if number > 1 && number < 31 => vec![(1 << number) - 1, 1 << number],
            true => Vec::new(),
            false => vec![number],
        });
        let related = own
            .chain(self.constants.iter().copied())
            .flat_map(|it| [it, it.wrapping_add(1), it.wrapping_sub(1), it.wrapping_neg(), !it]);
        let numbers: BTreeSet<_> =
            related.chain(suggested(leaves, goal)).chain([i32::MIN]).collect();
        let immediates = self.operations.iter().flat_map(|&alu| {
            let numbers = if alu.is_shift() { (1..32).collect() } else { numbers.clone() };
            numbers.into_iter().filter(move |&it| it != 0 && alu.takes(it)).map(move |it| (alu, it))
        });
        Self {
            operations: self.operations.clone(),
            immediates: immediates.collect(),
            constants: numbers
                .iter()
                .copied()
                .filter(|&it| it != 0 && Step::can_make(it))
                .collect(),
        }
    }
}

/// The bits that the goal ever has and always has, and any operand that fits every test.
fn suggested(leaves: &[Lanes], goal: &Lanes) -> impl Iterator<Item = i32> {
    let masks = [Or, And].map(|alu| goal.iter().fold(goal[0], |mask, &word| alu.apply(mask, word)));
    let fitting = leaves.iter().flat_map(move |leaf| {
        [Add, Sub, Xor, Mul].into_iter().filter_map(move |alu| {
            let lane = (0..leaf.len()).min_by_key(|&lane| leaf[lane].trailing_zeros())?;
            let number = alu.invert(Side::Left, leaf[lane], goal[lane])?;
            let fits = leaf.iter().zip(goal).all(|(&word, &goal)| alu.apply(number, word) == goal);
            fits.then_some(number)
        })
    });
    masks.into_iter().chain(fitting)
}
