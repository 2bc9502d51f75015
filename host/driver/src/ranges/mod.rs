//! From a ranges file to a verified plan, and on to reports and pictures.

pub mod datasets;

mod export;

pub use export::{Format, export, instance};
use regtint::ranges::{self, Algorithm, Error, Range, Sweep, Webs};
use regtint_formats::Diagnostic;
use regtint_formats::ranges::{Config, Plan, RangesFile};
use regtint_formats::text::count;

/// What the original tool prints when allocation fails, and its users' scripts look for.
pub const NOT_POSSIBLE: &str =
    "Warning: Register allocation was not possible with the given number of registers.";

/// The webs of `file`, not yet allocated.
pub fn webs(file: &RangesFile) -> Result<Plan, Diagnostic> {
    with_webs(&file.ranges(), |webs| Ok(Plan::new(file, webs, peak(webs)?.1)))
        .map_err(|error| explain(file, error))
}

/// Allocates as `config` says. If that is not possible, the plan says why. Otherwise it has passed
/// the verifier.
///
/// # Panics
/// If core returns a wrong allocation, which would be a bug.
pub fn allocate(file: &RangesFile, config: Config) -> Result<Plan, Diagnostic> {
    let ranges = file.ranges();
    let plan = with_webs(&ranges, |webs| {
        let (line, pressure) = peak(webs)?;
        let plan = with_buffer(|scratch| {
            let allocation = ranges::allocate(webs, config.registers, config.algorithm, scratch)?;
            let parts = allocation.webs().iter().filter_map(|web| allocation.part(web));
            let mut plan = Plan::new(file, allocation.webs(), pressure);
            plan.locations = parts.map(|part| part.location).collect();
            (plan.registers_used, plan.optimal) =
                (allocation.registers_used(), allocation.is_optimal());
            Ok(plan)
        });
        match plan {
            Err(error @ (Error::NotFound | Error::Impossible)) => {
                let mut plan = Plan::new(file, webs, pressure);
                plan.refusal = Some(reason(config, error, line, pressure));
                Ok(plan)
            }
            plan => plan.inspect(|plan| verify(&ranges, webs, plan, config)),
        }
    });
    plan.map_err(|error| explain(file, error))
}

fn verify(ranges: &[Range<'_>], webs: &Webs<'_>, plan: &Plan, config: Config) {
    let parts: Vec<_> = plan.parts().collect();
    let mut scratch = vec![
        0;
        ranges::verify_scratch_len(
            parts.len(),
            parts.iter().map(|part| part.marks.len()).sum()
        )
    ];
    if let Err(violation) =
        ranges::verify(ranges, webs.web_of_range(), &parts, config.registers, &mut scratch)
    {
        panic!("{} returned a wrong allocation: {violation}", config.algorithm_name());
    }
}

/// The line on which the pressure peaks, and how high.
fn peak(webs: &Webs<'_>) -> Result<(u64, usize), Error> {
    let peak = with_buffer(|scratch| Ok(Sweep::new(webs, scratch)?.peak()))?;
    Ok(peak.map_or((0, 0), |(point, live)| (point.line(), live)))
}

fn reason(config: Config, error: Error, line: u64, pressure: usize) -> String {
    let (registers, is_proven) = (count(config.registers, "register"), error == Error::Impossible);
    let means = match config.algorithm {
        Algorithm::Spilling { limit: Some(limit) } => {
            format!("{registers} and {}", count(limit, "spill"))
        }
        Algorithm::Splitting { limit: Some(limit) } => {
            format!("{registers} and {}", count(limit, "split"))
        }
        Algorithm::Splitting { limit: None } => format!("{registers} and any splits"),
        _ => registers,
    };
    let verdict = if is_proven { "No allocation exists" } else { "No allocation was found" };
    format!(
        "{verdict} with {means}. The pressure peaks on line {line}, where {pressure} webs are live."
    )
}

fn explain(file: &RangesFile, error: Error) -> Diagnostic {
    match error {
        Error::TooManyWebs(webs) => Diagnostic::error(
            &file.name,
            format!("{webs} webs are more than the 65,535 that a graph can hold"),
        )
        .hint("`algorithm: linear-scan` needs no graph, and has no such limit"),
        other => Diagnostic::error(&file.name, other),
    }
}

fn with_webs<T>(
    ranges: &[Range<'_>],
    task: impl FnOnce(&Webs<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let marks = ranges.iter().map(|range| range.marks.len()).sum();
    task(&Webs::merge(ranges, &mut vec![0; Webs::storage_len(ranges.len(), marks)])?)
}

/// Runs `task` with a buffer that is large enough. Pages that are never touched cost nothing, so
/// it is generous, to save doing the work again.
fn with_buffer<T>(mut task: impl FnMut(&mut [u64]) -> Result<T, Error>) -> Result<T, Error> {
    let mut len = 1 << 22;
    loop {
        match task(&mut vec![0; len]) {
            Err(Error::ScratchTooSmall { needed }) => len = 2 * needed,
            result => return result,
        }
    }
}
