//! A cursor over tokens, for both parsers.

use std::ops::Range;

use logos::Logos;
use regtint_formats::text::excerpt;

use crate::{Error, ErrorKind};

pub(crate) type Parsed<T> = Result<T, Error>;

/// A token's text, and where that begins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    pub(crate) start: usize,
}

impl Word<'_> {
    pub(crate) fn error(self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::at(kind, self.start..self.start + self.text.len(), message)
    }
}

pub(crate) struct Tokens<'a, K> {
    text: &'a str,
    tokens: Vec<(K, Range<usize>)>,
    next: usize,
}

impl<'a, K: Logos<'a, Source = str, Extras = ()> + Copy + PartialEq> Tokens<'a, K> {
    pub(crate) fn new(text: &'a str) -> Parsed<Self> {
        let token = |(kind, span): (Result<K, _>, Range<usize>)| match kind {
            Ok(kind) => Ok((kind, span)),
            Err(_) if text[span.start..].starts_with("/*") => Err(Error::at(
                ErrorKind::Syntax,
                span.start..span.start + 2,
                "this comment never ends",
            )),
            Err(_) => Err(Error::at(ErrorKind::Syntax, span, "this is not part of the language")),
        };
        Ok(Self {
            text,
            tokens: K::lexer(text).spanned().map(token).collect::<Parsed<_>>()?,
            next: 0,
        })
    }

    /// The token that has so many before it. Past the end it is empty.
    pub(crate) fn ahead(&self, count: usize) -> Word<'a> {
        let end = self.text.trim_end().len();
        let span = self.tokens.get(self.next + count).map_or(end..end, |(_, span)| span.clone());
        Word { start: span.start, text: &self.text[span] }
    }

    pub(crate) fn kind_ahead(&self, count: usize) -> Option<K> {
        self.tokens.get(self.next + count).map(|&(kind, _)| kind)
    }

    pub(crate) fn peek(&self) -> &'a str {
        self.ahead(0).text
    }

    pub(crate) fn take(&mut self) -> Word<'a> {
        let word = self.ahead(0);
        self.next += 1;
        word
    }

    /// Takes `text`, if that is next.
    pub(crate) fn accept(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.next += usize::from(is_next);
        is_next
    }

    /// Takes each of the tokens that blanks separate in `texts`.
    pub(crate) fn expect(&mut self, texts: &str) -> Parsed<()> {
        let missing = texts.split(' ').find(|text| !self.accept(text));
        missing.map_or(Ok(()), |text| Err(self.expected(&format!("`{text}`"))))
    }

    /// Takes a token of this `kind`, which an error calls `what`.
    pub(crate) fn take_kind(&mut self, kind: K, what: &str) -> Parsed<Word<'a>> {
        if self.kind_ahead(0) == Some(kind) { Ok(self.take()) } else { Err(self.expected(what)) }
    }

    pub(crate) fn expected(&self, what: &str) -> Error {
        let found = match self.peek() {
            "" => "the end of the file".to_owned(),
            "\n" | "\r" => "the end of the line".to_owned(),
            text => excerpt(text),
        };
        self.ahead(0).error(ErrorKind::Syntax, format!("expected {what}, found {found}"))
    }
}
