//! Owners of a graph's words.

use core::fmt;
use core::ops::{Deref, DerefMut};

use bytemuck::TransparentWrapper;

use super::Graph;
use super::layout::Words;

/// The type of an [`ArrayGraph`] with room for so many vertices.
///
/// ```
/// let graph = <regtint::Graph![100]>::new();
/// assert_eq!(graph.capacity(), 100);
/// ```
#[macro_export]
macro_rules! Graph {
    [$capacity:expr] => {
        $crate::graph::ArrayGraph<{ $crate::graph::storage_len($capacity) }>
    };
}

/// A graph in an array of `WORDS` words. [`Graph![n]`](crate::Graph!) works out `WORDS`.
pub type ArrayGraph<const WORDS: usize> = GraphIn<[usize; WORDS]>;

/// A [`Graph`](struct@Graph) together with its storage: an array, a `Vec`, or a lent slice.
#[derive(Clone)]
pub struct GraphIn<S> {
    words: S,
}

impl<const WORDS: usize> ArrayGraph<WORDS> {
    /// An empty graph. It is all zero bits, so a `static` of it takes no flash.
    pub const fn new() -> Self {
        Self { words: [0; WORDS] }
    }
}

impl<const WORDS: usize> Default for ArrayGraph<WORDS> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: AsMut<[usize]>> GraphIn<S> {
    /// An empty graph in `words`, whose old contents do not matter. Its capacity is the largest
    /// whose [`storage_len`](super::storage_len) fits.
    ///
    /// ```
    /// use regtint::graph::{GraphIn, storage_len};
    ///
    /// let graph = GraphIn::with_storage(vec![0; storage_len(5000)]);
    /// assert_eq!(graph.capacity(), 5000);
    /// ```
    pub fn with_storage(mut words: S) -> Self {
        crate::table::zero(words.as_mut());
        Self { words }
    }
}

impl<S: AsRef<[usize]>> Deref for GraphIn<S> {
    type Target = Graph;

    #[inline]
    fn deref(&self) -> &Graph {
        Graph::wrap_ref(Words::wrap_ref(self.words.as_ref()))
    }
}

impl<S: AsRef<[usize]> + AsMut<[usize]>> DerefMut for GraphIn<S> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Graph {
        Graph::wrap_mut(Words::wrap_mut(self.words.as_mut()))
    }
}

impl<S: AsRef<[usize]>> fmt::Debug for GraphIn<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
