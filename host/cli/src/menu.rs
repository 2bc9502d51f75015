//! `regtint menu`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use inquire::{Confirm, InquireError, Select, Text};
use regtint_driver::files;
use regtint_driver::ranges::{self, NOT_POSSIBLE, datasets};
use regtint_formats::Diagnostic;
use regtint_formats::ranges::{
    Config, Plan, RangesFile, points, read, read_config, write_report, write_webs,
};
use regtint_formats::text::{count, printable};

use crate::{Answer, output};

/// Load, allocate and save live ranges from a menu
#[derive(Args)]
#[command(after_help = "Example:\n  regtint menu dataset")]
pub(crate) struct Menu {
    /// The folder of the datasets [default: `dataset` if there is one, or else the current folder]
    dir: Option<PathBuf>,
}

/// Why an action ended early.
enum Stop {
    /// Back to the menu, with something to say or not.
    Back(Option<String>),
    Quit,
    Terminal(InquireError),
}

impl From<InquireError> for Stop {
    fn from(error: InquireError) -> Self {
        match error {
            InquireError::OperationCanceled => Self::Back(None),
            InquireError::OperationInterrupted => Self::Quit,
            other => Self::Terminal(other),
        }
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Back(Some(format!("error: {error}")))
    }
}

type Action = fn(&mut Bench) -> Result<(), Stop>;

const ACTIONS: [(&str, Action); 10] = [
    ("Load ranges file", Bench::load_ranges),
    ("Load registers file", Bench::load_registers),
    ("Show live ranges", Bench::show_ranges),
    ("Build webs and show the interference graph", Bench::show_graph),
    ("Run register allocation", Bench::allocate),
    ("Show allocation result", Bench::show_result),
    ("Save result to file", Bench::save),
    ("Run basic datasets", |bench| bench.run_datasets(Some("basic"))),
    ("Run all datasets", |bench| bench.run_datasets(None)),
    ("Exit", |_| Err(Stop::Quit)),
];

impl Menu {
    pub(crate) fn run(self) -> Result<Answer, Diagnostic> {
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return Err(Diagnostic::error("menu", "it needs a terminal")
                .hint("scripts can use `regtint ranges`"));
        }
        let root = self
            .dir
            .unwrap_or_else(|| if Path::new("dataset").is_dir() { "dataset" } else { "." }.into());
        let (mut bench, mut cursor) = (Bench { folder: root.clone(), root, ..Bench::default() }, 0);
        loop {
            let menu = Select::new("regtint", ACTIONS.map(|(label, _)| label).to_vec());
            let choice =
                menu.with_page_size(ACTIONS.len()).with_starting_cursor(cursor).raw_prompt();
            let outcome = choice.map_err(Stop::from).and_then(|choice| {
                cursor = choice.index;
                ACTIONS[cursor].1(&mut bench)
            });
            match outcome {
                Ok(()) => {}
                Err(Stop::Back(message)) => message.into_iter().for_each(output::remark),
                Err(Stop::Quit) => return Ok(Answer::Yes),
                Err(Stop::Terminal(error)) => return Err(Diagnostic::error("menu", error)),
            }
        }
    }
}

/// What the user has loaded and worked out so far.
#[derive(Default)]
struct Bench {
    root: PathBuf,
    /// Where the file picker was last.
    folder: PathBuf,
    ranges: Option<RangesFile>,
    config: Option<Config>,
    plan: Option<Plan>,
}

fn needed<'a, T>(thing: &'a Option<T>, step: &str) -> Result<&'a T, Stop> {
    thing.as_ref().ok_or_else(|| Stop::Back(Some(format!("{step} first."))))
}

fn show(contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Stop> {
    Ok(output::print(|out| contents(out).and_then(|()| writeln!(out)))?)
}

impl Bench {
    fn load_ranges(&mut self) -> Result<(), Stop> {
        let file = read(&files::read(&self.pick("ranges")?)?)?;
        file.notes.iter().for_each(output::report);
        let loaded = count(file.ranges().len(), "range");
        (self.ranges, self.plan) = (Some(file), None);
        show(|out| writeln!(out, "Loaded {loaded}."))
    }

    fn load_registers(&mut self) -> Result<(), Stop> {
        let config = read_config(&files::read(&self.pick("registers")?)?)?;
        (self.config, self.plan) = (Some(config), None);
        show(|out| {
            writeln!(
                out,
                "Loaded {} and `{}`.",
                count(config.registers, "register"),
                config.algorithm_name()
            )
        })
    }

    /// Lets the user walk to a file. It starts in the folder for that `kind`, if one is beside the last.
    fn pick(&mut self, kind: &str) -> Result<PathBuf, Stop> {
        let unreadable = |folder: &Path, error| {
            Diagnostic::error(files::name(folder), format!("cannot read it: {error}"))
        };
        let mut folder =
            self.folder.canonicalize().map_err(|error| unreadable(&self.folder, error))?;
        folder =
            Some(folder.with_file_name(kind)).filter(|beside| beside.is_dir()).unwrap_or(folder);
        loop {
            let entries = folder.read_dir().map_err(|error| unreadable(&folder, error))?;
            let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
            paths.sort_by_cached_key(|path| (!path.is_dir(), path.clone()));
            let label = |path: &PathBuf| {
                format!(
                    "{}{}",
                    printable(&path.file_name().unwrap_or_default().to_string_lossy()),
                    if path.is_dir() { "/" } else { "" }
                )
            };
            let labels = ["../".to_owned()].into_iter().chain(paths.iter().map(label)).collect();
            let title = format!("{kind} file in {}", printable(&folder.to_string_lossy()));
            let choice = Select::new(&title, labels).with_page_size(15).raw_prompt()?;
            match choice.index.checked_sub(1).map(|index| paths.swap_remove(index)) {
                None => _ = folder.pop(),
                Some(path) if path.is_dir() => folder = path,
                Some(path) => {
                    self.folder = folder;
                    return Ok(path);
                }
            }
        }
    }

    fn show_ranges(&mut self) -> Result<(), Stop> {
        let file = needed(&self.ranges, "Load a ranges file")?;
        show(|out| {
            file.ranges().iter().try_for_each(|range| {
                writeln!(
                    out,
                    "{}: {}",
                    printable(file.name_of(range.variable)),
                    points(range.marks)
                )
            })
        })
    }

    fn show_graph(&mut self) -> Result<(), Stop> {
        let webs = ranges::webs(needed(&self.ranges, "Load a ranges file")?)?;
        let instance = ranges::instance(&webs).map_err(|message| Stop::Back(Some(message)))?;
        show(|out| {
            for ((vertex, name), part) in instance.names.iter().zip(webs.parts()) {
                let neighbors = instance.graph.neighbors(vertex).into_iter().flatten();
                let neighbors: Vec<_> =
                    neighbors.map(|other| format!("web{}", other.number())).collect();
                let others =
                    if neighbors.is_empty() { "nothing".to_owned() } else { neighbors.join(", ") };
                writeln!(
                    out,
                    "{}: {}\n    interferes with {others}",
                    printable(name),
                    points(part.marks)
                )?;
            }
            Ok(())
        })
    }

    fn allocate(&mut self) -> Result<(), Stop> {
        let (file, config) = (
            needed(&self.ranges, "Load a ranges file")?,
            needed(&self.config, "Load a registers file")?,
        );
        let plan = self.plan.insert(ranges::allocate(file, *config)?);
        let (registers, splits) =
            (count(plan.registers_used, "register"), count(plan.cuts().count(), "split"));
        show(|out| match &plan.refusal {
            Some(reason) => writeln!(out, "{NOT_POSSIBLE}\n{reason}"),
            None => writeln!(
                out,
                "Allocated {registers}, with {} and {splits}.",
                count(plan.spills(), "spill")
            ),
        })
    }

    fn show_result(&mut self) -> Result<(), Stop> {
        let plan = needed(&self.plan, "Run register allocation")?;
        show(|out| write_webs(out, plan))
    }

    fn save(&mut self) -> Result<(), Stop> {
        let plan = needed(&self.plan, "Run register allocation")?;
        let path = PathBuf::from(Text::new("Save as").with_default("allocation.txt").prompt()?);
        if path.exists() && !Confirm::new("It exists. Replace it?").with_default(false).prompt()? {
            return Ok(());
        }
        files::write(&path, |out| write_report(out, plan))?;
        show(|out| writeln!(out, "Saved."))
    }

    fn run_datasets(&mut self, only: Option<&str>) -> Result<(), Stop> {
        let summary = datasets::run(&self.root, only, Path::new("outputs"))?;
        show(|out| writeln!(out, "{summary}The reports are in outputs/."))
    }
}
