//! Runs a folder of cases, and writes a report for each and a verdict on all.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write as _};
use std::fs;
use std::path::{Path, PathBuf};

use regtint::ranges::Algorithm;
use regtint_formats::Diagnostic;
use regtint_formats::ranges::{self, Case, Config, Expectation, Plan};
use regtint_formats::text::{count, printable};

use crate::files;

const FOLDER_RESULTS: &str = "results.txt";
const ALL_RESULTS: &str = "results_report.txt";

/// How the cases went. It prints as a line for each, and a last one such as `75/75 passed`.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// By folder: each case's line, and whether it passed.
    folders: BTreeMap<PathBuf, Vec<(String, bool)>>,
}

impl Summary {
    /// Whether every case passed.
    pub fn all_passed(&self) -> bool {
        self.folders.values().flatten().all(|(_, passed)| *passed)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&tally(self.folders.values().flatten()))
    }
}

fn tally<'a>(cases: impl IntoIterator<Item = &'a (String, bool)>) -> String {
    let (mut text, mut passes, mut total) = (String::new(), 0, 0);
    for (line, passed) in cases {
        let _ = writeln!(text, "{} {}", if *passed { "PASS" } else { "FAIL" }, printable(line));
        (passes, total) = (passes + usize::from(*passed), total + 1);
    }
    format!("{text}{passes}/{total} passed\n")
}

/// Runs the cases of `root`, or `only` those of one folder in it, and writes to `outputs`.
pub fn run(root: &Path, only: Option<&str>, outputs: &Path) -> Result<Summary, Diagnostic> {
    let listing = root.join("expected.tsv");
    let mut cases = if listing.exists() {
        ranges::read_cases(&files::read(&listing)?)?
    } else {
        all_pairs(root)?
    };
    cases.retain(|case| only.is_none_or(|only| folder_of(case) == Path::new(only)));
    if cases.is_empty() {
        let hint = "it needs an expected.tsv, or folders that each have ranges/ and registers/";
        return Err(Diagnostic::error(files::name(root), "there are no cases here").hint(hint));
    }

    let reports = report_paths(&cases, outputs);
    let inputs: BTreeSet<_> = cases
        .iter()
        .flat_map(|case| [&case.ranges, &case.registers])
        .map(|it| root.join(it))
        .collect();
    let inputs: BTreeSet<_> =
        inputs.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
    let results = reports.iter().map(|report| report.with_file_name(FOLDER_RESULTS));
    for path in results.chain(reports.iter().cloned()).chain([outputs.join(ALL_RESULTS)]) {
        let input = fs::canonicalize(&path).ok().and_then(|real| inputs.get(&real));
        files::spare(input.map(PathBuf::as_path), &path)?;
    }

    let mut summary = Summary::default();
    for (case, report) in cases.iter().zip(reports) {
        let folder = outputs.join(folder_of(case));
        files::create_folder(&folder)?;
        let (remark, passed) = match run_case(root, case) {
            Ok((plan, config)) => {
                files::write(&report, |out| ranges::write_report(out, &plan))?;
                judge(&plan, config, &case.expected)
            }
            Err(error) => (Diagnostic { hint: None, ..error }.to_string(), false),
        };
        let line = format!("{} with {}: {remark}", case.ranges, case.registers);
        summary.folders.entry(folder).or_default().push((line, passed));
    }
    for (folder, cases) in &summary.folders {
        files::write(&folder.join(FOLDER_RESULTS), |out| out.write_all(tally(cases).as_bytes()))?;
    }
    files::write(&outputs.join(ALL_RESULTS), |out| write!(out, "{summary}"))?;
    Ok(summary)
}

/// Each is named after both files of its case, with a number if that name is taken.
fn report_paths(cases: &[Case], outputs: &Path) -> Vec<PathBuf> {
    let stem = |path: &str| Path::new(path).file_stem().unwrap_or_default().display().to_string();
    let mut taken = BTreeSet::from([outputs.join(ALL_RESULTS)]);
    let path = |case: &Case| {
        let name = format!("{}_{}", stem(&case.ranges), stem(&case.registers));
        let folder = outputs.join(folder_of(case));
        let (mut path, mut number) = (folder.join(format!("{name}.txt")), 1);
        while !taken.insert(path.clone()) {
            number += 1;
            path = folder.join(format!("{name}_{number}.txt"));
        }
        path
    };
    cases.iter().map(path).collect()
}

/// The folder that a case's ranges are in, less `ranges/`. It never leads out of the outputs.
fn folder_of(case: &Case) -> PathBuf {
    let parent = Path::new(&case.ranges).parent().unwrap_or(Path::new(""));
    let parent = parent.parent().filter(|_| parent.ends_with("ranges")).unwrap_or(parent);
    parent.components().filter(|part| matches!(part, std::path::Component::Normal(_))).collect()
}

/// Every ranges file with every registers file of its folder, which is `root` or one inside it.
fn all_pairs(root: &Path) -> Result<Vec<Case>, Diagnostic> {
    let inside = |folder: &Path| -> Vec<PathBuf> {
        let names = fs::read_dir(root.join(folder))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name());
        let mut paths: Vec<_> = names
            .filter(|name| !name.as_encoded_bytes().starts_with(b"."))
            .map(|name| folder.join(name))
            .collect();
        paths.sort();
        paths
    };
    fs::read_dir(root).map_err(|error| {
        Diagnostic::error(files::name(root), format!("cannot read it: {error}"))
    })?;
    let mut cases = Vec::new();
    for folder in [PathBuf::new()].into_iter().chain(inside(Path::new(""))) {
        for ranges in inside(&folder.join("ranges")) {
            cases.extend(inside(&folder.join("registers")).iter().map(|registers| Case {
                ranges: ranges.display().to_string(),
                registers: registers.display().to_string(),
                expected: Expectation::default(),
            }));
        }
    }
    Ok(cases)
}

fn run_case(root: &Path, case: &Case) -> Result<(Plan, Config), Diagnostic> {
    let config = match case.registers.parse() {
        Ok(registers) => Config { registers, algorithm: Algorithm::Phantom },
        Err(_) => ranges::read_config(&files::read(&root.join(&case.registers))?)?,
    };
    Ok((super::allocate(&ranges::read(&files::read(&root.join(&case.ranges))?)?, config)?, config))
}

/// What to say of a plan, and whether it is as expected.
fn judge(plan: &Plan, config: Config, expected: &Expectation) -> (String, bool) {
    let (used, is_feasible) = (usize::from(plan.registers_used), plan.refusal.is_none());
    let webs = plan.locations.len() - plan.cuts().count();
    let fewest_spills = expected.fewest_spills.filter(|_| config.algorithm == Algorithm::Phantom);
    let misses = [
        expected
            .feasible
            .filter(|&wanted| wanted != is_feasible)
            .map(|wanted| if wanted { "an allocation" } else { "none" }.to_owned()),
        expected.webs.filter(|&wanted| wanted != webs).map(|wanted| count(wanted, "web")),
        expected
            .registers_used
            .filter(|&wanted| wanted != used)
            .map(|wanted| count(wanted, "register")),
        expected
            .registers_at_most
            .filter(|&most| used > most)
            .map(|most| format!("at most {}", count(most, "register"))),
        fewest_spills
            .filter(|&wanted| wanted != plan.spills())
            .map(|wanted| count(wanted, "spill")),
    ];
    let found = if is_feasible {
        format!("{}, {}", count(used, "register"), count(plan.spills(), "spill"))
    } else {
        "not possible".to_owned()
    };
    match misses.into_iter().flatten().next() {
        Some(wanted) => (format!("{found}, but expected {wanted}"), false),
        None => (found, true),
    }
}
