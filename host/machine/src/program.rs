//! A file of assembly.

use crate::{Instruction, Label};

/// A line of the text segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// Names the next instruction.
    Label(Label),
    /// An instruction.
    Instruction(Instruction),
}

impl Line {
    /// Its instruction, unless it is a label.
    pub fn instruction(self) -> Option<Instruction> {
        if let Self::Instruction(instruction) = self { Some(instruction) } else { None }
    }
}

/// An item of the data segment. Each begins on a word boundary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    /// Names the next item.
    Label(Label),
    /// A number.
    Word(i32),
    /// An address.
    Address(Label),
    /// Text that ends in a zero byte.
    Text(String),
}

/// A program. It begins at the label `main`, or without one at its first instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// The name of each label.
    pub labels: Vec<String>,
    /// The code.
    pub text: Vec<Line>,
    /// The data.
    pub data: Vec<Datum>,
}

impl Program {
    /// Adds a label, which is yet to be placed.
    pub fn label(&mut self, name: impl Into<String>) -> Label {
        self.labels.push(name.into());
        Label(self.labels.len() as u32 - 1)
    }

    /// Its instructions.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction> {
        self.text.iter().filter_map(|line| line.instruction())
    }
}

impl FromIterator<Instruction> for Program {
    fn from_iter<I: IntoIterator<Item = Instruction>>(instructions: I) -> Self {
        Self { text: instructions.into_iter().map(Line::Instruction).collect(), ..Self::default() }
    }
}
