//! `regtint graph`

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::TypedValueParser;
use clap::{Args, ValueEnum};
use regtint::function::Strategy;
use regtint_draw::diagram::{self, Diagram};
use regtint_draw::function::Study;
use regtint_draw::{dot, svg};
use regtint_driver::{files, function};
use regtint_formats::function::FunctionFile;
use regtint_formats::text::excerpt;
use regtint_formats::{Diagnostic, Source};
use regtint_minijava::Level;

use crate::compile::LEVELS;
use crate::output::Output;
use crate::{Answer, one_of};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum View {
    /// The sea of nodes
    Ir,
    /// Blocks with their instructions, live values and inserted moves
    Cfg,
    /// The interference graph, coloured by where each value mostly is
    Interference,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For Graphviz
    Dot,
    /// A picture, with no other tool
    Svg,
    /// XML for the Ideal Graph Visualizer
    Igv,
}

/// Draw functions with their registers
#[derive(Args)]
#[command(
    after_help = "Example:\n  regtint graph gui/samples/Primes.java --function Sieve.cross -o cross.svg"
)]
pub(crate) struct Graph {
    /// MiniJava, Vapor, or a function as `alloc` reads it; `-` is standard input
    program: PathBuf,
    /// Draw only this function. A method can go by its own name, without its class
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// What to draw
    #[arg(long, value_enum, default_value_t = View::Ir)]
    view: View,
    /// Draw only these blocks, by their names in the view `cfg` or by their numbers
    #[arg(long, value_delimiter = ',', value_name = "BLOCK,...")]
    blocks: Vec<String>,
    /// How to write it [default: as the extension of -o says, or dot]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// How to allocate
    #[arg(long, default_value = "greedy", value_parser = one_of(&Strategy::ALL, Strategy::name))]
    strategy: Strategy,
    /// Offer only so many registers of each class, or as many as the constraints name
    #[arg(long, value_name = "N")]
    registers: Option<u8>,
    /// How much to improve a program first, as for `compile`
    #[arg(short = 'O', default_value = "1", value_parser = one_of(&LEVELS, |(name, _)| name).map(|(_, level)| level))]
    level: Level,
    #[command(flatten)]
    output: Output,
}

impl Graph {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        self.output.spare([&*self.program])?;
        let source = files::read(&self.program)?;
        let study = |file: FunctionFile| {
            let target = file.with_registers(self.registers.unwrap_or(u8::MAX));
            Study::new(Arc::new(file), &target, self.strategy)
        };
        let studies =
            self.choose(&source)?.into_iter().map(study).collect::<Result<Vec<_>, _>>()?;
        let refuse = |message| Err(Diagnostic::error(source.name(), message));
        match (self.view, self.format()) {
            (View::Ir, _) | (View::Cfg, Format::Dot | Format::Svg) => self.diagrams(&studies)?,
            (_, Format::Igv) => {
                return refuse("IGV gets only the view `ir`, which has the blocks too");
            }
            _ if !self.blocks.is_empty() => {
                return refuse("`--blocks` applies to the views `ir` and `cfg`");
            }
            _ => self.interference(&studies)?,
        }
        Ok(Answer::Yes)
    }

    fn format(&self) -> Format {
        let implied = self.output.implied([("svg", Format::Svg), ("xml", Format::Igv)]);
        self.format.or(implied).unwrap_or(Format::Dot)
    }

    fn choose(&self, source: &Source) -> Result<Vec<FunctionFile>, Diagnostic> {
        let mut files = function::open(source, self.level)?;
        let names: Vec<_> = files.iter().map(|file| file.labels.function.clone()).collect();
        let known = || format!("the functions are {}", names.join(", "));
        if let Some(wanted) = &self.function {
            let is_exact = names.contains(wanted);
            files.retain(|it| {
                it.labels.function == *wanted
                    || (!is_exact && it.labels.function.ends_with(&format!(".{wanted}")))
            });
            if files.is_empty() {
                return Err(Diagnostic::error(
                    source.name(),
                    format!("there is no function {}", excerpt(wanted)),
                )
                .hint(known()));
            }
        }
        if files.len() > 1 && !self.blocks.is_empty() {
            return Err(
                Diagnostic::error(source.name(), "`--blocks` needs one `--function`").hint(known())
            );
        }
        Ok(files)
    }

    fn diagram(&self, study: &Study) -> Result<Diagram, Diagnostic> {
        let mut diagram =
            if self.view == View::Ir { study.sea_of_nodes() } else { study.control_flow() };
        let unknown = |name| {
            Diagnostic::error(
                &study.file.labels.file,
                format!("there is no block {}", excerpt(name)),
            )
        };
        let blocks = self
            .blocks
            .iter()
            .map(|name| study.file.block_named(name).ok_or_else(|| unknown(name)));
        if !self.blocks.is_empty() {
            diagram.cut_to(&blocks.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(diagram)
    }

    fn diagrams(&self, studies: &[Study]) -> Result<(), Diagnostic> {
        let diagrams =
            studies.iter().map(|study| self.diagram(study)).collect::<Result<Vec<_>, _>>()?;
        self.output.write(|out| match self.format() {
            Format::Dot => diagram::dot::write(out, &diagrams),
            Format::Igv => diagram::igv::write(out, &diagrams),
            Format::Svg => svg::write_diagrams(out, diagrams),
        })
    }

    fn interference(&self, studies: &[Study]) -> Result<(), Diagnostic> {
        let (instance, locations) = Study::joint_interference(studies)?;
        self.output.write(|out| match self.format() {
            Format::Svg => svg::write_graph(out, &instance, &locations),
            _ => dot::write(out, &instance, &locations),
        })
    }
}
