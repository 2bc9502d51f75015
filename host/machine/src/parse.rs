//! Reads assembly, a line at a time.

use std::ops::Range;
use std::vec::IntoIter;

use indexmap::IndexMap;

use crate::{Alu, Condition, Datum, Instruction, Label, Line, Program, Register};

/// Text that is not understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// Its bytes in the input.
    pub span: Range<usize>,
    /// What is wrong with it.
    pub message: String,
}

type Parsed<T> = Result<T, SyntaxError>;

/// Reads a program, or a bare sequence of instructions. Commas are optional.
pub fn parse(text: &str) -> Result<Program, SyntaxError> {
    parse_located(text).map(|(program, _)| program)
}

/// Like [`parse`], and also returns the bytes of each instruction's mnemonic.
pub fn parse_located(text: &str) -> Result<(Program, Vec<Range<usize>>), SyntaxError> {
    let (program, labels, words) = (Program::default(), IndexMap::new(), Vec::new().into_iter());
    let mut parser =
        Parser { text, program, spans: Vec::new(), labels, words, last: text, in_data: false };
    text.split(['\n', '\r']).try_for_each(|line| parser.line(line))?;
    if let Some((name, _)) = parser.labels.iter().find(|&(_, is_placed)| !is_placed) {
        return Err(parser.error(name, "this label is not defined"));
    }
    parser.check_temporary()?;
    let labels = parser.labels.into_keys().map(String::from).collect();
    Ok((Program { labels, ..parser.program }, parser.spans))
}

struct Parser<'a> {
    text: &'a str,
    program: Program,
    spans: Vec<Range<usize>>,
    /// Whether each has been placed.
    labels: IndexMap<&'a str, bool>,
    /// What is left of the line, and what was taken from it last.
    words: IntoIter<&'a str>,
    last: &'a str,
    in_data: bool,
}

impl<'a> Parser<'a> {
    fn span(&self, word: &str) -> Range<usize> {
        let start = word.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + word.len()
    }

    fn error(&self, word: &str, message: impl Into<String>) -> SyntaxError {
        SyntaxError { span: self.span(word), message: message.into() }
    }

    fn line(&mut self, line: &'a str) -> Parsed<()> {
        let (code, rest) = line.split_at(line.find(['#', '"', '\u{1a}']).unwrap_or(line.len()));
        let words = code
            .split_inclusive(':')
            .flat_map(|part| part.split(|c: char| c.is_whitespace() || ",()".contains(c)));
        self.words = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().into_iter();
        while let Some(word) = self.words.next() {
            self.last = word;
            if let Some(name) = word.strip_suffix(':') {
                self.place(name)?;
                continue;
            } else if word.starts_with('.') {
                self.directive(word, rest)?;
            } else if rest.starts_with('"') {
                return Err(self.error(rest, "expected the end of the line"));
            } else if word != "nop" {
                let instruction = self.instruction(word)?;
                self.program.text.push(Line::Instruction(instruction));
                self.spans.push(self.span(word));
            }
            return self
                .words
                .next()
                .map_or(Ok(()), |extra| Err(self.error(extra, "expected the end of the line")));
        }
        Ok(())
    }

    /// An assembler may overwrite `$at` wherever it expands one line to several instructions.
    fn check_temporary(&self) -> Parsed<()> {
        let names_it = |it: Instruction| {
            it.sources().contains(Register::AT) || it.target() == Some(Register::AT)
        };
        let expanded = self.program.instructions().position(|it| it.length() > 1);
        match expanded.filter(|_| self.program.instructions().any(names_it)) {
            Some(index) => {
                let message = "an assembler needs `$at` for this, but the code uses that too";
                Err(SyntaxError { span: self.spans[index].clone(), message: message.into() })
            }
            None => Ok(()),
        }
    }

    fn place(&mut self, name: &'a str) -> Parsed<()> {
        let label = self.intern(name)?;
        if std::mem::replace(&mut self.labels[name], true) {
            return Err(self.error(name, "this label is defined twice"));
        } else if self.in_data {
            self.program.data.push(Datum::Label(label));
        } else {
            self.program.text.push(Line::Label(label));
        }
        Ok(())
    }

    fn intern(&mut self, name: &'a str) -> Parsed<Label> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) {
            return Err(self.error(name, "expected a label of letters, digits, `_` and `.`"));
        }
        let entry = self.labels.entry(name);
        let label = Label(entry.index() as u32);
        entry.or_insert(false);
        Ok(label)
    }

    fn directive(&mut self, name: &str, rest: &str) -> Parsed<()> {
        let words: Vec<_> = self.words.by_ref().collect();
        match name {
            ".text" | ".data" => self.in_data = name == ".data",
            ".globl" | ".align" => {}
            ".word" => {
                for word in words {
                    let datum = number(word).map_or_else(
                        || self.intern(word).map(Datum::Address),
                        |it| Ok(Datum::Word(it)),
                    )?;
                    self.program.data.push(datum);
                }
            }
            ".asciiz" | ".byte" => {
                let bytes = words.iter().map(|word| word.parse::<u8>().ok().map(char::from));
                let text = if name == ".byte" {
                    bytes
                        .collect::<Option<String>>()
                        .and_then(|it| Some(it.strip_suffix('\0')?.to_owned()))
                } else {
                    unquote(rest)
                };
                let text = text.ok_or_else(|| {
                    self.error(name, "expected text in quotes, or bytes that end in 0")
                })?;
                self.program.data.push(Datum::Text(text));
            }
            _ => return Err(self.error(name, "this directive is not supported")),
        }
        Ok(())
    }

    fn instruction(&mut self, mnemonic: &str) -> Parsed<Instruction> {
        use Instruction::*;
        const ZERO: Register = Register::ZERO;
        if let Some(&(alu, ..)) =
            Alu::ALL.iter().find(|it| it.1 == mnemonic || it.2 == Some(mnemonic))
        {
            let (to, a) = (self.register()?, self.register()?);
            return Ok(if self.at_register() {
                Compute(alu, to, a, self.register()?)
            } else {
                Immediate(alu, to, a, self.immediate(alu)?)
            });
        } else if let Some(&(condition, _)) = Condition::ALL.iter().find(|it| it.1 == mnemonic) {
            let a = self.register()?;
            return Ok(Branch(
                condition,
                a,
                if condition.takes_two() { self.register()? } else { ZERO },
                self.label()?,
            ));
        }
        Ok(match mnemonic {
            "move" => Instruction::copy(self.register()?, self.register()?),
            "not" => Compute(Alu::Nor, self.register()?, self.register()?, ZERO),
            "negu" => Compute(Alu::Sub, self.register()?, ZERO, self.register()?),
            "li" => {
                Instruction::constant(self.register()?, self.take("a number of 32 bits", number)?)
            }
            "lui" => Instruction::constant(self.register()?, i32::from(self.half::<u16>()?) << 16),
            "lw" => Load(self.register()?, self.offset()?, self.register()?),
            "sw" => Store(self.register()?, self.offset()?, self.register()?),
            "la" => Address(self.register()?, self.label()?),
            "beqz" => Branch(Condition::Equal, self.register()?, ZERO, self.label()?),
            "bnez" => Branch(Condition::NotEqual, self.register()?, ZERO, self.label()?),
            "j" | "b" => Jump(self.label()?),
            "jal" => Call(self.label()?),
            "jr" => JumpTo(self.register()?),
            "jalr" => CallTo(self.register()?),
            "syscall" => Syscall,
            "add" | "addi" | "sub" | "neg" => {
                return Err(self.error(
                    mnemonic,
                    format!("this traps on overflow, which is not modelled: use `{mnemonic}u`"),
                ));
            }
            _ => return Err(self.error(mnemonic, "this instruction is not supported")),
        })
    }

    fn take<T>(&mut self, what: &str, read: impl Fn(&'a str) -> Option<T>) -> Parsed<T> {
        self.last = self
            .words
            .next()
            .ok_or_else(|| self.error(self.last, format!("expected {what} after this")))?;
        read(self.last).ok_or_else(|| self.error(self.last, format!("expected {what}")))
    }

    fn at_register(&self) -> bool {
        self.words.as_slice().first().is_some_and(|word| word.starts_with('$'))
    }

    fn register(&mut self) -> Parsed<Register> {
        self.take("a register", Register::named)
    }

    fn label(&mut self) -> Parsed<Label> {
        self.take("a label", Some).and_then(|name| self.intern(name))
    }

    fn immediate(&mut self, alu: Alu) -> Parsed<i32> {
        if alu.is_shift() {
            self.take("a count below 32", |word| number(word).filter(|&count| alu.takes(count)))
        } else {
            self.take("a register or a number of 32 bits", number)
        }
    }

    fn half<T: TryFrom<i32>>(&mut self) -> Parsed<T> {
        self.take("a number of 16 bits", |word| number(word)?.try_into().ok())
    }

    fn offset(&mut self) -> Parsed<i16> {
        if self.at_register() { Ok(0) } else { self.half() }
    }
}

/// Reads a decimal or hexadecimal word, signed or not.
pub fn number(word: &str) -> Option<i32> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
    let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let number = sign
        * i64::from(
            u32::from_str_radix(hex.unwrap_or(digits), if hex.is_some() { 16 } else { 10 }).ok()?,
        );
    (number >= i32::MIN.into()).then_some(number as i32)
}

/// The contents of the string that `text` begins with.
fn unquote(text: &str) -> Option<String> {
    let (mut chars, mut contents) = (text.strip_prefix('"')?.chars(), String::new());
    loop {
        contents.push(match chars.next()? {
            '"' => return Some(contents),
            '\\' => match chars.next()? {
                'n' => '\n',
                't' => '\t',
                escaped => escaped,
            },
            plain => plain,
        });
    }
}
