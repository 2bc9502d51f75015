//! The words and signs of one line of a function file.

use std::str::FromStr;

use regtint::function::{Class, Reg, RegSet};

use crate::text::excerpt;
use crate::{Diagnostic, Source};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

/// What is left of a line.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    source: &'a Source,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    /// The tokens of `line`, which is a slice of `source`, up to any comment.
    pub(super) fn new(source: &'a Source, line: &'a str) -> Self {
        let code = line.split_once(['#', '\u{1a}']).map_or(line, |(code, _)| code);
        Self { source, rest: code.trim() }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    /// The next token, which is empty at the end of the line.
    pub(super) fn peek(&self) -> &'a str {
        let ends_word = |&(at, c): &(usize, char)| {
            !(c.is_alphanumeric() || "_.%$-".contains(c)) || self.rest[at..].starts_with("->")
        };
        let len = match self.rest.char_indices().find(ends_word) {
            Some((0, '-')) => "->".len(),
            Some((0, sign)) => sign.len_utf8(),
            Some((end, _)) => end,
            None => self.rest.len(),
        };
        &self.rest[..len]
    }

    pub(super) fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    /// Takes `token`, if that is next.
    pub(super) fn accept(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.take();
        }
        is_next
    }

    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        self.accept(token).ok_or_else(|| self.expected(&format!("`{token}`")))
    }

    pub(super) fn finish(&self) -> Parsed<()> {
        self.rest.is_empty().ok_or_else(|| self.expected("the end of the line"))
    }

    /// An error that says `what` should have come next.
    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.peek() {
            "" => "the end of the line".to_owned(),
            token => excerpt(token),
        };
        self.source.error_on(self.rest, format!("expected {what}, found {found}"))
    }

    /// Takes the next token as `what`, if `read` understands it.
    pub(super) fn read<T>(&mut self, what: &str, read: impl Fn(&'a str) -> Option<T>) -> Parsed<T> {
        let item = read(self.peek()).ok_or_else(|| self.expected(what))?;
        self.take();
        Ok(item)
    }

    pub(super) fn name(&mut self) -> Parsed<&'a str> {
        let begins_name = |c: char| c.is_alphabetic() || "_.%$".contains(c);
        self.read("a name", |token| token.starts_with(begins_name).then_some(token))
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.read("a whole number in range", |token| token.parse().ok())
    }

    /// Whether a number comes next, of any size or notation.
    pub(super) fn at_literal(&self) -> bool {
        self.peek().trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
    }

    /// One or more items, with commas between them.
    pub(super) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.accept(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Registers and ranges of them.
    pub(super) fn registers(&mut self) -> Parsed<RegSet> {
        let range = |token: &str| {
            let (first, last) = token.split_once('-').unwrap_or((token, token));
            let (first, last) = (register(first)?, register(last)?);
            let numbers = first.number()..last.number() + 1;
            (first <= last && first.class() == last.class())
                .then(|| RegSet::range(first.class(), numbers))
        };
        let ranges =
            self.list(|tokens| tokens.read("registers such as `r0` or `f0-f63`", range))?;
        Ok(ranges.into_iter().fold(RegSet::EMPTY, RegSet::union))
    }
}

pub(super) fn register(word: &str) -> Option<Reg> {
    let (letter, number) = word.split_at_checked(1)?;
    let class = Class::ALL[["r", "f", "x"].iter().position(|&known| known == letter)?];
    number.parse().ok().filter(|&number| number < Reg::PER_CLASS).map(|n| Reg::new(class, n))
}
