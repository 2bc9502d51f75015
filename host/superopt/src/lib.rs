//! Proves two pieces of straight-line MIPS equal, and searches for shorter code.
//!
//! ```
//! use regtint_machine::Register;
//! use regtint_superopt::{Contract, Effort, Sequence, Verdict, prove, shorten};
//!
//! let code = Sequence::parse("not $t0, $a0 \n addiu $t0, $t0, 1 \n and $v0, $t0, $a0")?;
//! let contract = Contract { live_out: Register::V0.into(), scratch: None };
//!
//! let shorter = shorten(&code, contract, Effort::NORMAL, 0, &|_| ());
//! assert_eq!(shorter.length(), 2);
//! assert_eq!(prove(&code, &shorter, contract, Effort::NORMAL), Verdict::Equal);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contract;
mod input;
mod lanes;
mod plan;
mod proof;
mod search;
mod sequence;
mod term;

pub use contract::{Contract, Scratch};
pub use input::Input;
pub use proof::{Counterexample, Difference, Verdict, prove, smtlib};
pub use search::{Progress, shorten, shorten_each};
pub use sequence::{MAX_INSTRUCTIONS, Sequence};

/// Bounds on the work. They count steps, so a result depends on neither the clock nor the cores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effort {
    /// For a proof: roughly the solver's conflicts.
    pub conflicts: u64,
    /// For enumeration: roughly the instructions that are tried.
    pub trials: u64,
    /// For stochastic search: the Markov chains that are run.
    pub chains: u32,
}

impl Effort {
    /// Milliseconds.
    pub const LOW: Self = Self { conflicts: 5_000, trials: 2_000_000, chains: 0 };
    /// Seconds.
    pub const NORMAL: Self = Self { conflicts: 200_000, trials: 1_000_000_000, chains: 96 };
    /// Minutes.
    pub const HIGH: Self = Self { conflicts: 2_000_000, trials: 40_000_000_000, chains: 2048 };
}
