//! The names of a graph's variables.

use std::ops::Index;

use indexmap::IndexSet;
use regtint::Vertex;
use regtint::graph::MAX_VERTICES;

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
pub struct Names(IndexSet<Box<str>, foldhash::fast::RandomState>);

impl Names {
    /// The number of names.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The vertex with this name.
    #[inline]
    pub fn vertex(&self, name: &str) -> Option<Vertex> {
        self.0.get_index_of(name).map(|index| Vertex::new(index as u16))
    }

    /// The vertex with this name, which is the next one if the name is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Result<Vertex, NameError> {
        self.vertex(name).map_or_else(|| self.push(name), Ok)
    }

    fn push(&mut self, name: &str) -> Result<Vertex, NameError> {
        if name.contains(['\0', char::REPLACEMENT_CHARACTER]) {
            Err(NameError::NotText)
        } else if name.len() > MAX_NAME_LEN {
            Err(NameError::TooLong)
        } else if self.len() == MAX_VERTICES {
            Err(NameError::TooMany)
        } else {
            Ok(Vertex::new(self.0.insert_full(name.into()).0 as u16))
        }
    }

    /// Each vertex with its name, ascending.
    pub fn iter(&self) -> impl Iterator<Item = (Vertex, &str)> {
        (0..=u16::MAX).map(Vertex::new).zip(self.0.iter().map(AsRef::as_ref))
    }
}

impl Index<Vertex> for Names {
    type Output = str;

    fn index(&self, vertex: Vertex) -> &str {
        &self.0[vertex.index()]
    }
}
