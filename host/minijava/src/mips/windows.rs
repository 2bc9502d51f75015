//! Gives the superoptimizer short windows of finished code, with what is live after each.
//!
//! A window is a run of arithmetic, loads and stores that leaves `$sp` alone. Liveness follows the
//! calling convention. It is found by backward passes over the text until no label's set grows,
//! which takes about one pass for each level of nested loops.

use std::ops::Range;

use regtint_machine::{Instruction, Line, Program, Register, Registers};
use regtint_superopt::{Contract, Effort, Sequence, shorten_each};

use crate::vapor::{ARGUMENTS, CALLEE_SAVED};

/// The most instructions in a window.
const WINDOW: usize = 24;

pub(super) fn superoptimize(program: &mut Program) {
    let (afters, windows) = (live_after_lines(program), windows(&program.text));
    let problem = |lines: &Range<usize>| {
        let code = program.text[lines.clone()].iter().filter_map(|line| line.instruction());
        let contract = Contract { live_out: afters[lines.end - 1], scratch: None };
        (Sequence::new(code.collect()).expect("a window is short and straight"), contract)
    };
    let results = shorten_each(&Vec::from_iter(windows.iter().map(problem)), Effort::LOW);

    let (mut text, mut done) = (Vec::new(), 0);
    for (lines, result) in windows.into_iter().zip(results) {
        text.extend(&program.text[done..lines.start]);
        text.extend(result.instructions().iter().copied().map(Line::Instruction));
        done = lines.end;
    }
    program.text.splice(..done, text);
}

fn windows(text: &[Line]) -> Vec<Range<usize>> {
    use Instruction::*;
    let belongs = |line: &Line| match line.instruction() {
        Some(Compute(_, to, ..) | Immediate(_, to, ..) | Load(to, ..)) => to != Register::SP,
        other => matches!(other, Some(Store(..))),
    };
    let runs = text.chunk_by(|a, b| belongs(a) && belongs(b)).flat_map(|run| run.chunks(WINDOW));
    let ranges = runs.scan(0, |end, run| {
        *end += run.len();
        Some(*end - run.len()..*end)
    });
    ranges.filter(|lines| lines.len() > 1).collect()
}

fn live_after_lines(program: &Program) -> Vec<Registers> {
    let mut at_labels = vec![Registers::default(); program.labels.len()];
    let mut afters = vec![Registers::default(); program.text.len()];
    loop {
        let (before, mut live) = (at_labels.clone(), Registers::default());
        for (line, after) in program.text.iter().zip(&mut afters).rev() {
            *after = live;
            match *line {
                Line::Label(label) => at_labels[label.0 as usize] = live,
                Line::Instruction(it) => live = it.live_before(needed_next(it, live, &at_labels)),
            }
        }
        if at_labels == before {
            return afters;
        }
    }
}

/// What is needed wherever `instruction` goes on, if the next line needs `live`.
fn needed_next(instruction: Instruction, live: Registers, at_labels: &[Registers]) -> Registers {
    match instruction {
        Instruction::Branch(.., label) => live | at_labels[label.0 as usize],
        Instruction::Jump(label) => at_labels[label.0 as usize],
        Instruction::Call(_) | Instruction::CallTo(_) => (live & CALLEE_SAVED) | ARGUMENTS,
        Instruction::JumpTo(Register::RA) => CALLEE_SAVED | Register::V0.into(),
        Instruction::JumpTo(_) => Registers(u32::MAX),
        _ => live,
    }
}
