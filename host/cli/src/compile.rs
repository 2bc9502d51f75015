//! `regtint check`, `regtint compile` and `regtint run`

use std::io;
use std::io::ErrorKind::WriteZero;
use std::path::PathBuf;

use clap::Args;
use clap::builder::TypedValueParser;
use regtint::function::Strategy;
use regtint_driver::files;
use regtint_formats::{Diagnostic, Source};
use regtint_minijava::{Code, Error, ErrorKind, Fault, Level, Options, Stage};

use crate::output::{self, Output};
use crate::{Answer, one_of};

pub(crate) const LEVELS: [(&str, Level); 3] =
    [("0", Level::Plain), ("1", Level::Local), ("2", Level::Full)];
const STAGES: [Stage; 3] = [Stage::Mips, Stage::VaporM, Stage::Vapor];

/// A program, and how to compile it.
#[derive(Args)]
pub(crate) struct Input {
    /// MiniJava (.java), Vapor (.vapor), Vapor-M (.vaporm) or MIPS (.s); `-` is standard input
    program: PathBuf,
    /// 0 is the plain translation, 1 improves each function, and 2 inlines too
    #[arg(short = 'O', default_value = "2", value_parser = one_of(&LEVELS, |(name, _)| name).map(|(_, level)| level))]
    level: Level,
    /// How to allocate registers
    #[arg(long, default_value = "greedy", value_parser = one_of(&Strategy::ALL, Strategy::name))]
    strategy: Strategy,
    /// Offer the allocator only so many registers
    #[arg(long, value_name = "N", default_value_t = 23, value_parser = clap::value_parser!(u8).range(4..=23))]
    registers: u8,
    /// Replace short windows of the MIPS with shorter code that is proved equal
    #[arg(long)]
    superopt: bool,
}

impl Input {
    fn options(&self) -> Options {
        Options {
            level: self.level,
            strategy: self.strategy,
            registers: self.registers,
            checks: false,
            superopt: self.superopt,
        }
    }

    /// Runs `job` on the program, and reports any error with its line.
    fn with_source(
        &self,
        job: impl FnOnce(&Source) -> Result<Result<Answer, Diagnostic>, Error>,
    ) -> Result<Answer, Diagnostic> {
        let source = files::read(&self.program)?;
        job(&source).unwrap_or_else(|error| Ok(refuse(&error, &source)))
    }
}

pub(crate) fn refuse(error: &Error, source: &Source) -> Answer {
    output::remark(error.render(source));
    if error.kind == ErrorKind::Type { Answer::No } else { Answer::BadInput }
}

/// Check the types of a MiniJava program
#[derive(Args)]
#[command(after_help = "Example:\n  regtint check gui/samples/Primes.java")]
pub(crate) struct Check {
    /// MiniJava; `-` is standard input
    program: PathBuf,
}

impl Check {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        let source = files::read(&self.program)?;
        let (verdict, answer) = match Code::read(
            source.text(),
            Stage::Java,
            Options { level: Level::Plain, ..Options::default() },
        ) {
            Ok(_) => ("Program type checked successfully", Answer::Yes),
            Err(error) if error.kind == ErrorKind::Limit => return Ok(refuse(&error, &source)),
            Err(error) => {
                ("Type error", refuse(&Error { kind: ErrorKind::Type, ..error }, &source))
            }
        };
        output::print(|out| writeln!(out, "{verdict}")).map(|()| answer)
    }
}

/// Compile MiniJava, Vapor or Vapor-M to a later stage
#[derive(Args)]
#[command(
    after_help = "Example:\n  regtint compile gui/samples/Primes.java --emit vaporm --registers 6"
)]
pub(crate) struct Compile {
    #[command(flatten)]
    input: Input,
    /// The stage to stop at [default: as the extension of -o says, or mips]
    #[arg(long, value_parser = one_of(&STAGES, Stage::name))]
    emit: Option<Stage>,
    #[command(flatten)]
    output: Output,
}

impl Compile {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        self.output.spare([&*self.input.program])?;
        let implied = self.output.implied(STAGES.map(|stage| (stage.name(), stage)));
        let emit = self.emit.or(implied).unwrap_or(Stage::Mips);
        let options = self.input.options();
        self.input.with_source(|source| {
            let code =
                Code::read(source.text(), Stage::of(source), options)?.lower_to(emit, options)?;
            Ok(self.output.write(|out| write!(out, "{code}")).map(|()| Answer::Yes))
        })
    }
}

/// Run a program of any stage
#[derive(Args)]
#[command(after_help = "Example:\n  regtint run gui/samples/Primes.java --validate")]
pub(crate) struct Run {
    #[command(flatten)]
    input: Input,
    /// Run every later stage too, and name the first whose output differs
    #[arg(long)]
    validate: bool,
    /// Run it as MIPS, and report the instructions and stack accesses that this took
    #[arg(long, conflicts_with = "validate")]
    count: bool,
}

impl Run {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        let options = Options { checks: self.validate, ..self.input.options() };
        self.input.with_source(|source| {
            let read = |options| Code::read(source.text(), Stage::of(source), options);
            // As it is written, a program is run by the strictest rules that it has.
            let plain = Options { level: Level::Plain, ..options };
            match Stage::of(source) {
                _ if self.validate => validate(source, &read(plain)?, read(options)?, options),
                stage if self.count || stage == Stage::Java => {
                    Ok(execute(source, &read(options)?.lower_to(Stage::Mips, options)?, self.count))
                }
                _ => Ok(execute(source, &read(plain)?, false)),
            }
        })
    }
}

fn execute(source: &Source, code: &Code, reports: bool) -> Result<Answer, Diagnostic> {
    // Standard output is flushed by the line, so a program that never ends still shows its output.
    match code.run(&mut io::stdin().lock(), &mut io::stdout().lock()) {
        Ok(Some(counts)) if reports => output::remark(format_args!(
            "{} instructions, {} stack accesses",
            counts.instructions, counts.stack_accesses
        )),
        Ok(_) => {}
        Err(fault) => match fault.io() {
            Some(error) => output::print_failed(error)?,
            None => return Ok(say_no(source, fault)),
        },
    }
    Ok(Answer::Yes)
}

fn say_no(source: &Source, reason: impl std::fmt::Display) -> Answer {
    output::report(&Diagnostic::error(source.name(), reason));
    Answer::No
}

/// Runs `code`, and stops it if its output outgrows a limit.
fn captured(code: &Code) -> (Option<Fault>, Vec<u8>) {
    let mut text = vec![0; 1 << 24];
    let mut rest = &mut text[..];
    let fault = code.run(&mut io::stdin().lock(), &mut rest).err();
    let unused = rest.len();
    text.truncate(text.len() - unused);
    (fault, text)
}

/// Compares `code` and its later stages, each read back from its text, with the `reference`.
fn validate(
    source: &Source,
    reference: &Code,
    mut code: Code,
    options: Options,
) -> Result<Result<Answer, Diagnostic>, Error> {
    let (fault, expected) = captured(reference);
    if fault.as_ref().and_then(Fault::io).is_some_and(|error| error.kind() == WriteZero) {
        let message = "it prints more than the 16 MiB that --validate can compare";
        return Ok(Err(Diagnostic::error(source.name(), message)));
    }
    let printed = output::print(|out| out.write_all(&expected));
    if let Some(fault) = fault {
        return Ok(printed.map(|()| say_no(source, fault)));
    }
    let stages: Vec<_> = STAGES
        .into_iter()
        .rev()
        .filter(|&stage| stage >= code.stage() && code.stage() != Stage::Mips)
        .collect();
    for &stage in &stages {
        code = code.lower_to(stage, options)?;
        let (fault, text) = captured(&Code::read(
            &code.to_string(),
            stage,
            Options { level: Level::Plain, ..options },
        )?);
        if fault.is_some() || text != expected {
            let line = 1 + text
                .iter()
                .zip(&expected)
                .take_while(|(a, b)| a == b)
                .filter(|&(&it, _)| it == b'\n')
                .count();
            let cause = fault.map_or_default(|fault| format!(": {fault}"));
            return Ok(printed.map(|()| {
                say_no(
                    source,
                    format!(
                        "{} is the first stage that differs, from line {line} of the output{cause}",
                        stage.name()
                    ),
                )
            }));
        }
    }
    output::remark(format_args!(
        "the same output at every stage, from {} on",
        Stage::of(source).name()
    ));
    Ok(printed.map(|()| Answer::Yes))
}
