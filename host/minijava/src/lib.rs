//! A compiler from MiniJava through Vapor and Vapor-M to MIPS, whose registers come from regtint.
//!
//! ```
//! use regtint_minijava::{Code, Options, Stage};
//!
//! let text = "class Main { public static void main(String[] a) { System.out.println(6 * 7); } }";
//! let options = Options::default();
//! let mips = Code::read(text, Stage::Java, options)?.lower_to(Stage::Mips, options)?;
//!
//! let mut output = Vec::new();
//! mips.run(&mut std::io::empty(), &mut output)?;
//! assert_eq!(output, b"42\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allocate;
mod error;
mod java;
mod mips;
mod optimize;
mod tokens;
mod vapor;

use std::fmt;
use std::io::{BufRead, Write};

pub use error::{Error, ErrorKind};
use regtint::function::Strategy;
use regtint_formats::Source;
use regtint_formats::function::FunctionFile;
use regtint_machine::Counts;
pub use vapor::{Fault as VaporFault, Program as Vapor};

/// The most bytes in a program. That keeps every function within the limits of core.
pub const MAX_LEN: usize = 1 << 24;

/// The languages, in the order of translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Stage {
    Java,
    Vapor,
    VaporM,
    Mips,
}

impl Stage {
    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["java", "vapor", "vaporm", "mips"][self as usize]
    }

    /// The language of `source`, by its extension or else by its contents.
    pub fn of(source: &Source) -> Self {
        let has = |marks: &[&str]| {
            source
                .text()
                .lines()
                .any(|line| marks.iter().any(|it| line.trim_start().starts_with(it)))
        };
        match source.name().rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "java" => Self::Java,
            "vapor" => Self::Vapor,
            "vaporm" => Self::VaporM,
            "s" | "asm" => Self::Mips,
            _ if has(&["func "]) => {
                if has(&["$", "func Main ["]) {
                    Self::VaporM
                } else {
                    Self::Vapor
                }
            }
            _ if has(&[".text", "syscall"]) => Self::Mips,
            _ => Self::Java,
        }
    }
}

/// How much to improve the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The plain translation.
    Plain,
    /// Each function is improved on its own.
    Local,
    /// Small functions are inlined too, and unused ones left out.
    #[default]
    Full,
}

/// How to compile.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How much to improve the code.
    pub level: Level,
    /// How to allocate.
    pub strategy: Strategy,
    /// How many registers the allocator may use, from 4 to 23.
    pub registers: u8,
    /// Whether core's checker proves each allocation right.
    pub checks: bool,
    /// Whether the superoptimizer shortens the MIPS.
    pub superopt: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            level: Level::default(),
            strategy: Strategy::default(),
            registers: 23,
            checks: false,
            superopt: false,
        }
    }
}

/// Why a program has stopped before its end.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Fault {
    #[error(transparent)]
    Vapor(#[from] vapor::Fault),
    #[error(transparent)]
    Mips(#[from] regtint_machine::Fault),
}

impl Fault {
    /// The error of input or output, if it is not the program that is at fault.
    pub fn io(&self) -> Option<&std::io::Error> {
        match self {
            Self::Vapor(vapor::Fault::Io(error))
            | Self::Mips(regtint_machine::Fault::Io(error)) => Some(error),
            _ => None,
        }
    }
}

/// A program at some stage after MiniJava. It prints as its text.
#[derive(Clone, Debug)]
pub enum Code {
    /// Vapor or Vapor-M.
    Vapor(vapor::Program),
    /// MIPS.
    Mips(regtint_machine::Program),
}

impl Code {
    /// Reads `text`. MiniJava is checked and translated to Vapor, and Vapor is improved.
    pub fn read(text: &str, stage: Stage, Options { level, .. }: Options) -> Result<Self, Error> {
        let mut program = match stage {
            _ if text.len() > MAX_LEN => {
                return Err(Error::limit("it is larger than the limit of 16 MiB"));
            }
            Stage::Java => java::translate(text, level == Level::Plain)?,
            Stage::Vapor | Stage::VaporM => vapor::parse(text, stage == Stage::VaporM)?,
            Stage::Mips => return Ok(Self::Mips(regtint_machine::parse(text)?)),
        };
        if level > Level::Plain && !program.has_registers {
            optimize::optimize(&mut program, level == Level::Full);
        }
        Ok(Self::Vapor(program))
    }

    /// Its language.
    pub fn stage(&self) -> Stage {
        match self {
            Self::Vapor(program) if program.has_registers => Stage::VaporM,
            Self::Vapor(_) => Stage::Vapor,
            Self::Mips(_) => Stage::Mips,
        }
    }

    /// Translates it until it is at `stage`.
    pub fn lower_to(mut self, stage: Stage, options: Options) -> Result<Self, Error> {
        while self.stage() != stage {
            self = match &self {
                Self::Vapor(program) if stage == Stage::Mips && program.has_registers => {
                    Self::Mips(mips::translate(program, options.superopt))
                }
                Self::Vapor(program) if stage > self.stage() => {
                    Self::Vapor(allocate::allocate(program, options)?)
                }
                _ => {
                    return Err(Error::limit(format!(
                        "it is {} already, which comes after {}",
                        self.stage().name(),
                        stage.name()
                    )));
                }
            };
        }
        Ok(self)
    }

    /// Runs it. For MIPS, it returns what was executed.
    pub fn run(
        &self,
        input: &mut dyn BufRead,
        output: &mut dyn Write,
    ) -> Result<Option<Counts>, Fault> {
        match self {
            Self::Vapor(program) => Ok(vapor::interpret(program, output).map(|()| None)?),
            Self::Mips(program) => Ok(Some(regtint_machine::simulate(program, input, output)?)),
        }
    }
}

/// The functions of MiniJava or Vapor, as core sees them.
pub fn functions(source: &Source, stage: Stage, level: Level) -> Result<Vec<FunctionFile>, Error> {
    match Code::read(source.text(), stage, Options { level, ..Options::default() })? {
        Code::Vapor(program) if !program.has_registers => Ok(program
            .functions
            .iter()
            .map(|it| allocate::labelled(&program, it, source.name()))
            .collect()),
        _ => Err(Error::limit("it has its registers already, so there is nothing to allocate")),
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vapor(program) => program.fmt(f),
            Self::Mips(program) => program.fmt(f),
        }
    }
}
