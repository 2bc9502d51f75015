//! MiniJava: its syntax, its types, and its translation to Vapor.

mod ast;
mod check;
mod classes;
mod lower;
mod parse;

use crate::{Error, vapor};

/// The deepest nesting of statements and expressions, and the longest chain of operators.
pub(crate) const MAX_NESTING: usize = 5000;

/// Checks `text`, and translates it. Unless it is to be `plain`, obvious waste is left out.
pub(crate) fn translate(text: &str, plain: bool) -> Result<vapor::Program, Error> {
    // The passes recurse over the tree, and a debug build takes kilobytes for each level.
    let thread = std::thread::Builder::new().stack_size(MAX_NESTING * (32 << 10));
    std::thread::scope(|scope| {
        let job = thread.spawn_scoped(scope, || {
            let declarations = parse::parse(text)?;
            let classes = classes::Classes::new(&declarations)?;
            check::check(&classes)?;
            Ok(lower::lower(&classes, plain))
        });
        let job = job.map_err(|error| Error::limit(format!("cannot start a thread: {error}")))?;
        job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
