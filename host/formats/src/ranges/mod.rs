//! Live ranges and register settings in, allocation reports out: the files of the Register
//! Allocation Tool by Teixeira and Pinho e Silva.

mod cases;
mod config;
mod plan;
mod read;
mod write;

pub use cases::{Case, Expectation, read_cases};
pub use config::{ALGORITHMS, Config, read_config};
pub use plan::{Lifetimes, Plan};
pub use read::{RangesFile, read, recognizes};
pub use write::{points, write_json, write_report, write_webs};
