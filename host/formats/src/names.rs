//! The names of a graph's variables.

use std::borrow::Cow;
use std::ops::Index;

use foldhash::HashMap;
use regtint::Vertex;
use regtint::graph::MAX_VERTICES;
use unicode_normalization::UnicodeNormalization;

/// The most bytes that a name may have.
pub const MAX_NAME_LEN: usize = 2048;

/// Why a name cannot be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// There are too many names.
    #[error("more than 65,535 variables")]
    TooMany,
    /// The name is too long.
    #[error("a name is longer than {MAX_NAME_LEN} bytes")]
    TooLong,
    /// The name holds bytes that could not be decoded, so it might be mistaken for another.
    #[error("this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")")]
    NotText,
}

/// Distinct names, one for each vertex from 0 up.
#[derive(Clone, Debug, Default)]
pub struct Names {
    by_vertex: Vec<Box<str>>,
    /// Looking names up is most of the time spent reading a file, and most names are short.
    short: HashMap<u64, Vertex>,
    long: HashMap<Box<str>, Vertex>,
}

/// An ASCII name of up to seven bytes as one number, which needs no pointer to hash or compare.
#[inline]
fn packed(name: &str) -> Option<u64> {
    let push = |packed: u64, byte: u8| byte.is_ascii().then_some(packed << 7 | u64::from(byte));
    if name.len() < 8 { name.bytes().try_fold(1, push) } else { None }
}

/// One spelling for names that look the same, such as `é` as one character and as two.
pub(crate) fn canonical(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

/// Refuses what cannot be a name.
pub(crate) fn check(name: &str) -> Result<(), NameError> {
    if name.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        Err(NameError::NotText)
    } else if name.len() > MAX_NAME_LEN {
        Err(NameError::TooLong)
    } else {
        Ok(())
    }
}

impl Names {
    /// The number of names.
    pub fn len(&self) -> usize {
        self.by_vertex.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.by_vertex.is_empty()
    }

    /// The vertex with this name.
    #[inline]
    pub fn vertex(&self, name: &str) -> Option<Vertex> {
        packed(name).map_or_else(|| self.long_vertex(name), |key| self.short.get(&key).copied())
    }

    /// Kept out of line, so that the lookup of short names is small enough to join a reader's loop.
    #[inline(never)]
    fn long_vertex(&self, name: &str) -> Option<Vertex> {
        self.long.get(&*canonical(name)).copied()
    }

    /// The vertex with this name, which is the next one if the name is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Result<Vertex, NameError> {
        self.vertex(name).map_or_else(|| self.push(name), Ok)
    }

    #[cold]
    fn push(&mut self, name: &str) -> Result<Vertex, NameError> {
        check(name)?;
        if self.len() == MAX_VERTICES { Err(NameError::TooMany) } else { Ok(self.append(name)) }
    }

    fn append(&mut self, name: &str) -> Vertex {
        let vertex = Vertex::new(self.len() as u16);
        self.by_vertex.push(name.into());
        match packed(name) {
            Some(key) => self.short.insert(key, vertex),
            None => self.long.insert(canonical(name).into(), vertex),
        };
        vertex
    }

    pub(crate) fn without(&self, gone: Vertex) -> Self {
        let mut rest = Self::default();
        for (_, name) in self.iter().filter(|&(vertex, _)| vertex != gone) {
            rest.append(name);
        }
        rest
    }

    /// Each vertex with its name, ascending.
    pub fn iter(&self) -> impl Iterator<Item = (Vertex, &str)> {
        (0..=u16::MAX).map(Vertex::new).zip(self.by_vertex.iter().map(AsRef::as_ref))
    }
}

impl Index<Vertex> for Names {
    type Output = str;

    fn index(&self, vertex: Vertex) -> &str {
        &self.by_vertex[vertex.index()]
    }
}
