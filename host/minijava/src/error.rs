//! Why a program is not compiled.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use regtint_formats::Source;
use regtint_formats::text::printable;

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The text breaks the grammar, or a static rule of Vapor.
    Syntax,
    /// The program breaks a rule of MiniJava's types.
    Type,
    /// The program is past a limit, or cannot be brought to the stage that is asked for.
    Limit,
}

/// Why a program is not compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Its kind.
    pub kind: ErrorKind,
    /// The bytes of the source that are at fault, if some are.
    pub span: Option<Range<usize>>,
    /// What is wrong.
    pub message: String,
}

impl Error {
    /// An error at `span`.
    pub fn at(kind: ErrorKind, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { kind, span: Some(span), message: message.into() }
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Limit, span: None, message: message.into() }
    }

    /// The message, with the line of `source` and a caret under the fault.
    pub fn render(&self, source: &Source) -> String {
        let (message, name) = (printable(&self.message), printable(source.name()));
        let Some(span) = self.span.clone() else { return format!("error: {name}: {message}") };
        let snippet = Snippet::source(source.text())
            .path(name)
            .annotation(AnnotationKind::Primary.span(span));
        Renderer::plain().render(&[Level::ERROR.primary_title(message).element(snippet)])
    }
}

impl From<regtint_machine::SyntaxError> for Error {
    fn from(error: regtint_machine::SyntaxError) -> Self {
        Self::at(ErrorKind::Syntax, error.span, error.message)
    }
}
