//! Registers files, in both spellings:
//!
//! ```text
//! registers: 3             numRegisters 3
//! algorithm: spilling, 5   algorithm spilling
//!                          K 5
//! ```

use regtint::ranges::Algorithm;

use crate::text::excerpt;
use crate::{Diagnostic, Source};

/// The names of the algorithms, with what each is when no limit is given.
pub const ALGORITHMS: [(&str, Algorithm); 7] = [
    ("basic", Algorithm::Basic),
    ("spilling", Algorithm::Spilling { limit: None }),
    ("splitting", Algorithm::Splitting { limit: None }),
    ("dsatur", Algorithm::Dsatur),
    ("linear-scan", Algorithm::LinearScan),
    ("phantom", Algorithm::Phantom),
    ("free", Algorithm::Phantom),
];

/// The contents of a registers file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// The number of registers on offer.
    pub registers: u16,
    /// How to allocate. The default is `basic`.
    pub algorithm: Algorithm,
}

impl Config {
    /// The name of the algorithm.
    pub fn algorithm_name(&self) -> &'static str {
        let is_same = |other: &Algorithm| {
            std::mem::discriminant(other) == std::mem::discriminant(&self.algorithm)
        };
        ALGORITHMS.iter().find(|(_, algorithm)| is_same(algorithm)).map_or("", |(name, _)| name)
    }
}

#[derive(Default)]
struct Settings {
    registers: Option<u64>,
    algorithm: Option<Algorithm>,
    limit: Option<u64>,
}

/// Reads a registers file.
pub fn read_config(source: &Source) -> Result<Config, Diagnostic> {
    let mut settings = Settings::default();
    for line in source.lines() {
        let statement = line.split_once('#').map_or(line, |(statement, _comment)| statement);
        let words: Vec<_> = statement
            .split(|c: char| c.is_whitespace() || ":,=\u{1a}".contains(c))
            .filter(|word| !word.is_empty())
            .collect();
        settings.add(&words).map_err(|message| source.error_in(line, message))?;
    }
    let registers = settings.registers.ok_or_else(|| {
        source.error("it does not say how many registers there are").hint("add `registers: 3`")
    })?;
    let limit = settings.limit.map(|limit| u32::try_from(limit).unwrap_or(u32::MAX));
    let algorithm = match settings.algorithm.unwrap_or(Algorithm::Basic) {
        Algorithm::Spilling { .. } => Algorithm::Spilling { limit },
        Algorithm::Splitting { .. } => Algorithm::Splitting { limit },
        other => other,
    };
    Ok(Config { registers: u16::try_from(registers).unwrap_or(u16::MAX), algorithm })
}

impl Settings {
    fn add(&mut self, words: &[&str]) -> Result<(), String> {
        let Some((key, values)) = words.split_first() else { return Ok(()) };
        match (key.to_lowercase().as_str(), values) {
            ("registers" | "numregisters", [count]) => match number(count)? {
                0 => Err("there must be at least one register".to_owned()),
                count => set(&mut self.registers, count, key),
            },
            ("algorithm", [name]) => set(&mut self.algorithm, algorithm(name)?, key),
            ("algorithm", [name, limit]) => {
                self.add(&[key, name]).and_then(|()| self.add(&["K", limit]))
            }
            ("k", [limit]) => set(&mut self.limit, number(limit)?, key),
            _ => Err(format!(
                "expected `registers: N`, `algorithm: NAME` or `K: N`, found {}",
                excerpt(&words.join(" "))
            )),
        }
    }
}

fn set<T: Copy + PartialEq>(setting: &mut Option<T>, value: T, key: &str) -> Result<(), String> {
    if *setting.get_or_insert(value) == value {
        Ok(())
    } else {
        Err(format!("{} is given two different values", excerpt(key)))
    }
}

fn number(word: &str) -> Result<u64, String> {
    word.parse().map_err(|_| format!("{} is not a whole number", excerpt(word)))
}

fn algorithm(word: &str) -> Result<Algorithm, String> {
    let known = ALGORITHMS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    known.map(|&(_, algorithm)| algorithm).ok_or_else(|| {
        format!(
            "unknown algorithm {}; the known ones are {}",
            excerpt(word),
            ALGORITHMS.map(|(name, _)| name).join(", ")
        )
    })
}
