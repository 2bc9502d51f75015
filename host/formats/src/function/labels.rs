//! What a file says about a function that does not matter to its allocation.

use std::borrow::Cow;
use std::fmt::Display;

use regtint::function::{Block, Inst, Position, Value};

use crate::Diagnostic;

/// How an instruction was written.
#[derive(Clone, Debug)]
pub(super) struct Spelling {
    pub(super) opcode: Box<str>,
    /// Each number among its uses, with how many of those come before it.
    pub(super) literals: Vec<(usize, Box<str>)>,
    pub(super) line: usize,
}

/// The names of a function's parts, and their lines. Parts without a name go by their number.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub(super) file: String,
    pub(super) values: Vec<Box<str>>,
    /// Each with the line of its label.
    pub(super) blocks: Vec<(Box<str>, usize)>,
    pub(super) insts: Vec<Spelling>,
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

    fn line(&self, position: Position) -> Option<usize> {
        match position {
            Position::Block(block) => self.blocks.get(block.index()).map(|&(_, line)| line),
            Position::Inst(inst) => self.insts.get(inst.index()).map(|inst| inst.line),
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
