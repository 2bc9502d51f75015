//! Opens the functions of any file, and allocates them.

use regtint_formats::function::{self, FunctionFile};
pub use regtint_formats::function::{Failure, allocate, check, cost, validate};
use regtint_formats::{Diagnostic, Source};
pub use regtint_minijava::Level;
use regtint_minijava::Stage;

/// Whether `source` has functions, rather than a graph or live ranges.
pub fn recognizes(source: &Source) -> bool {
    let is_program = source.has_extension(&["java", "vapor", "vaporm", "s", "asm"]);
    is_program || function::recognizes(source)
}

/// The functions of a text in our format, or of MiniJava or Vapor that is compiled at this `level`.
pub fn open(source: &Source, level: Level) -> Result<Vec<FunctionFile>, Diagnostic> {
    if function::recognizes(source) {
        return Ok(vec![function::read(source)?]);
    }
    regtint_minijava::functions(source, Stage::of(source), level).map_err(|error| {
        match error.span {
            Some(span) => source.error_on(&source.text()[span], error.message),
            None => Diagnostic::error(source.name(), error.message),
        }
    })
}
