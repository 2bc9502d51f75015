//! `regtint equiv` and `regtint superopt`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use clap::Args;
use clap::builder::TypedValueParser;
use indicatif::{ProgressBar, ProgressStyle};
use regtint_driver::files;
use regtint_formats::Diagnostic;
use regtint_machine::{Register, Registers};
use regtint_superopt::{Contract, Effort, Progress, Scratch, Sequence, Verdict};

use crate::output::{self, Output};
use crate::{Answer, one_of};

const EFFORTS: [(&str, Effort); 3] =
    [("low", Effort::LOW), ("normal", Effort::NORMAL), ("high", Effort::HIGH)];

/// What counts as equal, and how hard to try.
#[derive(Args)]
struct Terms {
    /// The registers that are needed afterwards, such as '$v0,$t0' or v0,t0
    #[arg(long, value_name = "REGS", value_parser = registers)]
    live_out: Registers,
    /// The bytes from the first $sp that are private and dead afterwards, such as 0..16 or -8..0
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    scratch: Option<Scratch>,
    /// How long to try: milliseconds, seconds or minutes
    #[arg(long, default_value = "normal", value_parser = one_of(&EFFORTS, |(name, _)| name).map(|(_, effort)| effort))]
    effort: Effort,
}

impl Terms {
    fn contract(&self) -> Contract {
        if self.live_out == Registers::default() {
            output::remark("note: no register is live, so only memory, input and output count");
        }
        Contract { live_out: self.live_out, scratch: self.scratch }
    }
}

fn registers(list: &str) -> Result<Registers, String> {
    let register = |name: &str| match name.trim() {
        "" => Err("a name is missing: put the list in single quotes, or leave out each `$`".into()),
        name => Register::named(&format!("${}", name.trim_prefix('$')))
            .ok_or_else(|| format!("there is no register `{}`", name.escape_debug())),
    };
    list.split_terminator(',').map(register).collect()
}

fn read(path: &Path) -> Result<Sequence, Diagnostic> {
    let source = files::read(path)?;
    Sequence::parse(source.text())
        .map_err(|error| source.error_on(&source.text()[error.span], error.message))
}

/// Prove two pieces of straight-line MIPS equal, or find an input on which they differ
#[derive(Args)]
#[command(
    after_help = "Example:\n  regtint equiv naive.s short.s --live-out '$v0' --scratch 0..16\n\n\
                        Exit status: 0 equivalent; 1 not equivalent; 3 undecided."
)]
pub(crate) struct Equiv {
    /// Assembly; `-` is standard input
    first: PathBuf,
    /// The assembly to compare it with
    second: PathBuf,
    #[command(flatten)]
    terms: Terms,
    /// Also write the question to this file in SMT-LIB, where `unsat` means equivalent
    #[arg(long, value_name = "FILE")]
    smtlib: Option<PathBuf>,
}

impl Equiv {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        if self.first == Path::new("-") && self.second == self.first {
            return Err(Diagnostic::error("<stdin>", "it can hold only one of the sequences"));
        }
        let (a, b, contract) = (read(&self.first)?, read(&self.second)?, self.terms.contract());
        if let Some(path) = self.smtlib {
            let too_large = Diagnostic::error(files::name(&path), "too many accesses may alias");
            let script = regtint_superopt::smtlib(&a, &b, contract).ok_or(too_large)?;
            let file = Output::to(path);
            file.spare([&*self.first, &*self.second])?;
            file.write(|out| out.write_all(script.as_bytes()))?;
        }
        let (answer, report) = match regtint_superopt::prove(&a, &b, contract, self.terms.effort) {
            Verdict::Equal => (Answer::Yes, "equivalent\n".to_owned()),
            Verdict::Different(example) => (Answer::No, format!("not equivalent\n{example}")),
            Verdict::Undecided => (Answer::Undecided, "undecided\n".to_owned()),
        };
        output::print(|out| out.write_all(report.as_bytes()))?;
        if answer == Answer::Undecided {
            output::remark("hint: raise --effort, or write --smtlib for another solver");
        }
        Ok(answer)
    }
}

/// Search for shorter straight-line MIPS, and print only what is proved equal
#[derive(Args)]
#[command(after_help = "Example:\n  regtint superopt naive.s --live-out '$v0' --scratch 0..16")]
pub(crate) struct Superopt {
    /// Assembly; `-` is standard input
    file: PathBuf,
    #[command(flatten)]
    terms: Terms,
    /// Where the random choices start
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    output: Output,
}

impl Superopt {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        self.output.spare([&*self.file])?;
        let (code, contract) = (read(&self.file)?, self.terms.contract());
        let best = self.search(&code, contract);
        let remark = match best == code {
            true => "nothing shorter was found".to_owned(),
            false => format!("down from {}, and proved equal", code.length()),
        };
        self.output
            .write(|out| write!(out, "# {}: {remark}\n{best}", instructions(best.length())))?;
        Ok(Answer::Yes)
    }

    /// It shows progress on a terminal. Ctrl-C ends it with the best code so far.
    fn search(&self, code: &Sequence, contract: Contract) -> Sequence {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        // If that fails, Ctrl-C just ends the program.
        let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, is_interrupted.clone());
        let ((sender, reports), mut best) = (mpsc::channel(), code.clone());
        let (code, effort, seed) = (code.clone(), self.terms.effort, self.seed);
        let searcher = thread::spawn(move || {
            let report = |it: Progress<'_>| _ = sender.send((it.spent, it.code.clone()));
            let code = &regtint_superopt::shorten(&code, contract, effort, seed, &report);
            report(Progress { spent: 1.0, code });
        });
        let style = ProgressStyle::with_template("searching {bar:40} {elapsed}, at {msg}");
        let bar = ProgressBar::new(100).with_style(style.expect("a valid template"));
        while !is_interrupted.load(Ordering::Relaxed) {
            match reports.recv_timeout(Duration::from_millis(100)) {
                Ok((spent, code)) => {
                    best = std::cmp::min_by_key(best, code, Sequence::length);
                    bar.set_position((100.0 * spent) as u64);
                    bar.set_message(instructions(best.length()));
                }
                Err(RecvTimeoutError::Timeout) => bar.tick(),
                Err(RecvTimeoutError::Disconnected) => {
                    searcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    break;
                }
            }
        }
        bar.finish_and_clear();
        best
    }
}

fn instructions(count: u32) -> String {
    format!("{count} instruction{}", if count == 1 { "" } else { "s" })
}
