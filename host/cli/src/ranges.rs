//! `regtint ranges`, `regtint -b` and `regtint datasets`

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::TypedValueParser;
use regtint_driver::files;
use regtint_driver::ranges::{self, Format, NOT_POSSIBLE, datasets};
use regtint_formats::Diagnostic;
use regtint_formats::ranges::{read, read_config};

use crate::output::{self, Output};
use crate::{Answer, one_of};

/// Give each web of some live ranges a register
#[derive(Args)]
#[command(after_help = "Example:\n  regtint ranges ranges.txt registers.txt -o timeline.svg")]
pub(crate) struct Ranges {
    /// Lines such as `sum: 7+,8,9-`; `-` is standard input
    ranges: PathBuf,
    /// `registers: 3` and `algorithm: basic`, or spilling, splitting, dsatur, linear-scan, phantom
    registers: PathBuf,
    /// How to write the result [default: as the extension of -o says, or report]
    #[arg(long, value_parser = one_of(&Format::ALL, |(name, _)| name).map(|(_, format)| format))]
    format: Option<Format>,
    #[command(flatten)]
    output: Output,
}

impl Ranges {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        self.output.spare([&*self.ranges, &*self.registers])?;
        let config = read_config(&files::read(&self.registers)?)?;
        let file = read(&files::read(&self.ranges)?)?;
        file.notes.iter().for_each(output::report);
        let plan = ranges::allocate(&file, config)?;
        let format = self.format.or(self.output.implied(Format::ALL)).unwrap_or(Format::Report);
        self.output.write(|out| ranges::export(out, format, &plan, config.registers))?;
        let Some(reason) = plan.refusal else { return Ok(Answer::Yes) };
        output::remark(format_args!("{NOT_POSSIBLE}\n{reason}"));
        Ok(Answer::No)
    }
}

/// Runs `-b` on its three or four arguments. Like the original tool's, it succeeds even when
/// allocation is not possible.
pub(crate) fn batch(arguments: &[PathBuf]) -> Result<Answer, Diagnostic> {
    let with_txt = |name: &PathBuf| {
        if name.extension().is_some_and(|e| e == "txt") {
            name.clone()
        } else {
            name.with_added_extension("txt")
        }
    };
    let (ranges, registers, report) = match arguments {
        [ranges, registers, report] => (ranges.clone(), registers.clone(), report.clone()),
        [folder, ranges, registers, report] => {
            let (dataset, outputs) =
                (Path::new("dataset").join(folder), Path::new("outputs").join(folder));
            let ranges = dataset.join("ranges").join(with_txt(ranges));
            if ranges.exists() {
                files::create_folder(&outputs)?;
            }
            (
                ranges,
                dataset.join("registers").join(with_txt(registers)),
                outputs.join(with_txt(report)),
            )
        }
        _ => return Err(Diagnostic::error("-b", "it takes three or four arguments")),
    };
    Ranges { ranges, registers, format: Some(Format::Report), output: Output::to(report) }
        .run()
        .map(|_| Answer::Yes)
}

/// Run a folder of ranges and registers files, and judge the results
#[derive(Args)]
#[command(after_help = "Example:\n  regtint datasets dataset -o outputs")]
pub(crate) struct Datasets {
    /// A folder with an expected.tsv, or with folders that each have ranges/ and registers/
    dir: PathBuf,
    /// The folder to write the reports to
    #[arg(short, long, value_name = "DIR", default_value = "outputs")]
    output: PathBuf,
}

impl Datasets {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        let summary = datasets::run(&self.dir, None, &self.output)?;
        output::print(|out| write!(out, "{summary}"))?;
        Ok(if summary.all_passed() { Answer::Yes } else { Answer::No })
    }
}
