//! The text of an input, and messages that point into it.

use std::fmt;
use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::text::printable;

/// The text of one input, with the name that messages call it by.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// An input whose text is at hand.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Decodes UTF-8, or UTF-16 behind a byte-order mark. Other bytes become U+FFFD, which does no
    /// harm in a comment and is refused in a name.
    pub fn decode(name: impl Into<String>, bytes: impl Read) -> io::Result<Self> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
        Ok(Self::new(name, io::read_to_string(decoder.build(bytes))?))
    }

    /// What messages call this input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the name ends in one of `extensions`, in any letter case.
    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        let extension = self.name.rsplit_once('.').map_or("", |(_, extension)| extension);
        extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// The lines that are not blank, trimmed. LF, CRLF and CR all end a line.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
    }

    /// The place of `part`, which is a slice of [`text`](Self::text).
    pub(crate) fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// An error about the input as a whole.
    pub(crate) fn error(&self, message: impl fmt::Display) -> Diagnostic {
        Diagnostic::error(&self.name, message)
    }

    /// An error about the line that holds byte `offset`. Counting lines takes a pass over the text.
    pub(crate) fn error_at(&self, offset: usize, message: impl fmt::Display) -> Diagnostic {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_ends = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        Diagnostic { line: Some(line_ends + 1), ..self.error(message) }
    }

    /// An error about the line that holds `part`, which is a slice of [`text`](Self::text).
    pub(crate) fn error_in(&self, part: &str, message: impl fmt::Display) -> Diagnostic {
        self.error_at(self.offset_of(part), message)
    }

    /// An error with the line and column of `word`, which is a slice of [`text`](Self::text).
    pub fn error_on(&self, word: &str, message: impl fmt::Display) -> Diagnostic {
        let before = self.text[..self.offset_of(word)]
            .chars()
            .rev()
            .take_while(|c| !matches!(c, '\n' | '\r'));
        Diagnostic { column: Some(before.count() + 1), ..self.error_in(word, message) }
    }
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Something was understood in a way that the user may want to know of.
    Note,
    /// Something is probably a mistake, but the result stands.
    Warning,
    /// The input was refused.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A message about a place in a file. It prints as `file:line: message`, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The file's name.
    pub file: String,
    /// The line, counting from 1, unless it is about the whole file.
    pub line: Option<usize>,
    /// The character in that line, counting from 1, if it is about one word.
    pub column: Option<usize>,
    /// What happened.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
}

impl Diagnostic {
    /// An error about a whole file.
    pub fn error(file: impl Into<String>, message: impl fmt::Display) -> Self {
        let (file, message) = (file.into(), message.to_string());
        Self { severity: Severity::Error, file, line: None, column: None, message, hint: None }
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn lowered_to(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(&self.file))?;
        self.line.iter().chain(&self.column).try_for_each(|number| write!(f, ":{number}"))?;
        write!(f, ": {}", printable(&self.message))?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n  hint: {}", printable(hint)))
    }
}

impl std::error::Error for Diagnostic {}
