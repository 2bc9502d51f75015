//! Runs a counterexample on numbers, to confirm it and to show what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use regtint_machine::state::{State, World};
use regtint_machine::{Numbers, Register, Registers};

use crate::{Contract, Input, Sequence};

/// An input on which two sequences differ. It prints as a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The input.
    pub input: Input,
    /// The registers of the input that may matter.
    pub live_in: Registers,
    /// What the interpreter has found to differ, which is never nothing.
    pub differences: Vec<Difference>,
}

/// Something visible, as the first sequence leaves it and as the second does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    /// A live register.
    Register(Register, [i32; 2]),
    /// The word at an address, if it is written.
    Store(i32, [Option<i32>; 2]),
    /// The integers that are printed, in order, with `None` for each that is read.
    Dialogue([Vec<Option<i32>>; 2]),
}

impl Counterexample {
    pub(super) fn replay(input: Input, a: &Sequence, b: &Sequence, contract: Contract) -> Self {
        let ends = [a, b].map(|code| code.run(&mut { Numbers::ZEROS }, &input.start()));
        let stack = input.registers[Register::SP.index()];
        let differences = differences(&ends, stack, contract);
        assert!(!differences.is_empty(), "the interpreter does not confirm {input:?}");
        let changed = contract.live_out & (a.written() | b.written());
        Self { input, live_in: a.live_in(changed) | b.live_in(changed), differences }
    }
}

fn differences(ends: &[State<i32>; 2], stack: i32, contract: Contract) -> Vec<Difference> {
    let registers = contract.live_out.iter().filter_map(|register| {
        let words = ends.each_ref().map(|end| end.registers[register.index()]);
        (words[0] != words[1]).then_some(Difference::Register(register, words))
    });
    let updates = ends.each_ref().map(|end| BTreeMap::from_iter(end.world.memory.updates()));
    let written: BTreeSet<_> = updates.iter().flat_map(BTreeMap::keys).copied().collect();
    let stores = written.into_iter().filter_map(|address| {
        let words = updates.each_ref().map(|update| update.get(&address).copied());
        let is_visible = !contract.is_scratch(address.wrapping_sub(stack));
        (is_visible && words[0] != words[1]).then_some(Difference::Store(address, words))
    });
    let dialogues = ends.each_ref().map(|end| dialogue(&end.world));
    let dialogue = (dialogues[0] != dialogues[1]).then_some(Difference::Dialogue(dialogues));
    registers.chain(stores).chain(dialogue).collect()
}

fn dialogue(world: &World<i32>) -> Vec<Option<i32>> {
    let mut events = vec![None; world.input.popped()];
    for (&word, &reads) in world.output.words().iter().zip(&world.turns).rev() {
        events.insert(reads, Some(word));
    }
    events
}

fn word(number: i32) -> String {
    format!("{number:#010x} ({number})")
}

impl Display for Counterexample {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Input { registers, memory, integers } = &self.input;
        let registers =
            self.live_in.iter().map(|it| format!("{it} = {}", word(registers[it.index()])));
        let memory = memory.iter().map(|&(at, held)| format!("[{at:#010x}] = {}", word(held)));
        let integers = integers.iter().map(|&integer| format!("input {}", word(integer)));
        let given: Vec<_> = registers.chain(memory).chain(integers).collect();
        writeln!(f, "{}", if given.is_empty() { "given any input" } else { "given" })?;
        given.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        writeln!(f, "the first against the second")?;
        self.differences.iter().try_for_each(|difference| writeln!(f, "  {difference}"))
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let event = |it: &Option<i32>| it.map_or("read".to_owned(), |it| format!("print {it}"));
        let (subject, [first, second]) = match self {
            Self::Register(register, words) => (register.to_string(), words.map(word)),
            Self::Store(address, words) => (
                format!("[{address:#010x}]"),
                words.map(|it| it.map_or("not written".into(), word)),
            ),
            Self::Dialogue(dialogues) => {
                let list =
                    |events: &Vec<_>| events.iter().map(event).collect::<Vec<_>>().join(", ");
                (
                    "input and output".to_owned(),
                    dialogues.each_ref().map(|it| format!("[{}]", list(it))),
                )
            }
        };
        write!(f, "{subject}: {first} against {second}")
    }
}
