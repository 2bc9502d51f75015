//! What a file says about a function that does not matter to its allocation.

use std::borrow::Cow;
use std::fmt::Display;

use regtint::function::{Block, Inst, Location, Position, Reg, Value};

use crate::Diagnostic;

/// How an instruction was written.
#[derive(Clone, Debug)]
pub struct Spelling {
    /// What it is called.
    pub opcode: Box<str>,
    /// Each constant among its uses, with how many of those come before it.
    pub literals: Vec<(usize, Box<str>)>,
    /// Its line in the file.
    pub line: Option<usize>,
}

/// The names of a function's parts, and their lines. Parts without a name go by their number.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    /// The name of the file.
    pub file: String,
    /// The name of the function.
    pub function: String,
    /// The name of each value.
    pub values: Vec<Box<str>>,
    /// The name of each block, with the line of its label.
    pub blocks: Vec<(Box<str>, usize)>,
    /// How each instruction was written.
    pub insts: Vec<Spelling>,
    /// The name of each register, by its index.
    pub registers: Vec<Box<str>>,
}

impl Labels {
    /// The name of `value`.
    pub fn value(&self, value: Value) -> Cow<'_, str> {
        self.values.get(value.index()).map_or_else(|| value.to_string().into(), |it| (**it).into())
    }

    /// The name of `block`.
    pub fn block(&self, block: Block) -> Cow<'_, str> {
        self.blocks.get(block.index()).map_or_else(|| block.to_string().into(), |it| (*it.0).into())
    }

    /// The name of `reg`.
    pub fn register(&self, reg: Reg) -> String {
        self.registers.get(reg.index()).map_or_else(|| reg.to_string(), ToString::to_string)
    }

    /// The name of `location`.
    pub fn location(&self, location: Location) -> String {
        location.reg().map_or_else(|| location.to_string(), |reg| self.register(reg))
    }

    /// The opcode and the literals of `inst`, which may be a copy.
    pub fn spelling(&self, inst: Inst, is_copy: bool) -> (&str, &[(usize, Box<str>)]) {
        let plain = (if is_copy { "copy" } else { "op" }, &[][..]);
        self.insts.get(inst.index()).map_or(plain, |it| (&it.opcode, &it.literals))
    }

    fn line(&self, position: Position) -> Option<usize> {
        match position {
            Position::Block(block) => self.blocks.get(block.index()).map(|&(_, line)| line),
            Position::Inst(inst) => self.insts.get(inst.index()).and_then(|inst| inst.line),
        }
    }

    /// An error at `position`. Where core's `message` has numbers, this has names and lines.
    pub fn error(&self, position: Option<Position>, message: impl Display) -> Diagnostic {
        let reword = |piece: &str| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            self.translate(word).map_or(piece.to_owned(), |name| name + &piece[word.len()..])
        };
        let message: String = message.to_string().split_inclusive(' ').map(reword).collect();
        let line = position.and_then(|position| self.line(position));
        Diagnostic { line, ..Diagnostic::error(&self.file, message) }
    }

    fn translate(&self, word: &str) -> Option<String> {
        let (kind, number) = word.split_at_checked(1)?;
        let number = number.parse().ok()?;
        match kind {
            "v" => Some(format!("`{}`", self.value(Value::int(number)))),
            "b" => Some(format!("`{}`", self.block(Block::new(number)))),
            "i" => Some(format!("line {}", self.line(Position::Inst(Inst::new(number)))?)),
            _ => None,
        }
    }
}
