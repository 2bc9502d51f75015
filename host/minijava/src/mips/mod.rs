//! Vapor-M to MIPS.
//!
//! From `$sp` up, a frame has `out`, `local`, and the return address if the function calls. A
//! function that needs none of these has no frame. `$t9` and `$fp` are scratch registers.

mod liveness;
mod select;
mod windows;

use foldhash::HashMap;
use regtint_machine::{Datum, Instruction, Label, Line, Program, Register, service};

use crate::vapor::{self, Names, Symbol, Value};

/// The program so far. Its first labels are the symbols.
struct Assembly {
    program: Program,
    /// The label of each error message.
    messages: HashMap<String, Label>,
    /// Prints the text at `$a0`, and exits.
    error: Label,
}

fn label(symbol: Symbol) -> Label {
    Label(symbol.0)
}

pub(crate) fn translate(source: &vapor::Program, superopt: bool) -> Program {
    // With a prefix, no name is taken for a mnemonic or for a label of the simulator's own.
    let mut names = Names::default();
    let labels = source.symbols.iter().map(|name| format!("v.{}", names.unique(name))).collect();
    let mut program = Program { labels, ..Program::default() };
    let (main, error) = (program.label("main"), program.label("error"));
    let mut assembly = Assembly { program, messages: HashMap::default(), error };
    for segment in &source.segments {
        let words = segment.words.iter().map(|&word| match word {
            Value::Symbol(symbol) => Datum::Address(label(symbol)),
            Value::Int(number) => Datum::Word(number),
            Value::Var(_) => unreachable!("a segment has no variables"),
        });
        // An empty segment still gets an address of its own.
        let padding = segment.words.is_empty().then_some(Datum::Word(0));
        assembly
            .program
            .data
            .extend([Datum::Label(label(segment.symbol))].into_iter().chain(words).chain(padding));
    }
    assembly.place(main);
    assembly.add(Instruction::Call(label(vapor::Program::MAIN)));
    assembly.serve(service::EXIT);
    assembly.place(error);
    assembly.serve(service::PRINT_TEXT);
    assembly.serve(service::EXIT);
    source
        .with_callers()
        .for_each(|(function, is_called)| select::function(&mut assembly, function, is_called));
    if superopt {
        windows::superoptimize(&mut assembly.program);
    }
    assembly.program
}

impl Assembly {
    fn place(&mut self, label: Label) {
        self.program.text.push(Line::Label(label));
    }

    fn add(&mut self, instruction: Instruction) {
        self.program.text.push(Line::Instruction(instruction));
    }

    fn new_label(&mut self) -> Label {
        self.program.label(format!("L{}", self.program.labels.len()))
    }

    fn serve(&mut self, service: i32) {
        self.add(Instruction::constant(Register::V0, service));
        self.add(Instruction::Syscall);
    }

    fn fail(&mut self, message: &str) {
        if !self.messages.contains_key(message) {
            let label = self.new_label();
            self.program.data.extend([Datum::Label(label), Datum::Text(format!("{message}\n"))]);
            self.messages.insert(message.to_owned(), label);
        }
        self.add(Instruction::Address(Register::A0, self.messages[message]));
        self.add(Instruction::Jump(self.error));
    }
}
