//! Writing allocations, and reading them back to be verified.

mod read;
mod write;

pub use read::{Claim, read};
pub use write::{write_csv, write_json, write_table};

use crate::sheet::looks_like_formula;

/// Whether `name` is written behind an apostrophe, which makes a spreadsheet keep it as text.
/// So is a name that only looks as if it were, which keeps all names apart.
fn needs_apostrophe(name: &str) -> bool {
    looks_like_formula(name.trim_start_matches('\''))
}
