//! Gives a description names and opcodes, so that it can be listed and drawn.

use regtint_formats::function::{FunctionFile, Labels, Spelling};
use regtint_machine::Register;

use super::describe::{Description, Step};
use super::target;
use crate::vapor::{Exit, Function, Inst, Memory, Names, Program, Value};

/// `function` as core sees it, with all registers on offer.
pub(crate) fn labelled(program: &Program, function: &Function, file: &str) -> FunctionFile {
    let target = target(u8::MAX);
    let Description { routine, steps, .. } =
        Description::new(function, target.machine().allocatable());
    let (mut names, mut values) =
        (Names::default(), vec![Box::default(); routine.value_count as usize]);
    let mut mentioned: Vec<_> = routine.values().collect();
    mentioned.sort_unstable();
    mentioned.dedup();
    for value in mentioned {
        values[value.index()] =
            names.unique(function.variables.get(value.index()).map_or("t", String::as_str)).into();
    }
    let labels = Labels {
        file: file.to_owned(),
        function: program.symbols[function.symbol.0 as usize].clone(),
        values,
        blocks: Vec::new(),
        insts: steps.iter().map(|step| spell(program, step)).collect(),
        registers: (0..32).map(|number| Register::new(number).to_string().into()).collect(),
    };
    FunctionFile { target, routine, labels }
}

fn spell(program: &Program, step: &Step) -> Spelling {
    let at = |name: &str, memory: &Memory| match *memory {
        Memory::At(_, offset, _) => format!("{name}{offset:+}"),
        Memory::Stack(_, word) => format!("{name} out[{word}]"),
    };
    let (opcode, values): (String, Vec<_>) = match step {
        Step::Arguments | Step::Receive(_) => ("arguments".into(), Vec::new()),
        Step::Send(_, value) => ("send".into(), vec![value]),
        Step::Exit(exit) => {
            let opcode = match exit {
                Exit::Goto(_) | Exit::Computed(..) => "jump".into(),
                Exit::Branch(..) => "branch".into(),
                Exit::Return(_) => "return".into(),
                Exit::Error(text) => format!("error \"{text}\""),
            };
            (opcode, exit.values().collect())
        }
        Step::Inst(inst) => {
            let opcode = match inst {
                Inst::Copy(_, value) => if value.var().is_some() { "copy" } else { "const" }.into(),
                Inst::Compute(_, binary, _) => format!("{binary:?}"),
                Inst::Load(_, memory) => at("load", memory),
                Inst::Store(memory, _) => at("store", memory),
                Inst::Allocate(..) => "alloc".into(),
                Inst::Print(_) => "print".into(),
                Inst::Call(..) => "call".into(),
            };
            (opcode, inst.values().collect())
        }
    };
    let (mut uses, mut literals) = (0, Vec::new());
    for value in values {
        match *value {
            Value::Var(_) => uses += 1,
            Value::Int(number) => literals.push((uses, number.to_string().into())),
            Value::Symbol(symbol) => {
                literals.push((uses, program.symbols[symbol.0 as usize].as_str().into()));
            }
        }
    }
    Spelling { opcode: opcode.into(), literals, line: None }
}
