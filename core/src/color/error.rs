//! Why a strategy gives no allocation.

use crate::index::Vertex;

/// Why a strategy gave no allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// The strategy ran out of registers. An allocation may still exist.
    #[error("no allocation was found with these registers")]
    NotFound,
    /// It is proven that no allocation exists.
    #[error("no allocation exists with these registers")]
    Impossible,
    /// Two variables that interfere are pinned to one register.
    #[error("{0} and {1} interfere, but are pinned to the same register")]
    ConflictingPins(Vertex, Vertex),
    /// A variable is pinned to a register outside its allowed set.
    #[error("{0} is pinned to a register that it is not allowed")]
    PinNotAllowed(Vertex),
    /// A move names a vertex that is not in the graph.
    #[error("a move names {0}, which is not in the graph")]
    UnknownVertex(Vertex),
    /// The scratch buffer is too small.
    #[error("the scratch buffer is too small: it needs at least {needed} words")]
    ScratchTooSmall {
        /// A length that gets further. For Welsh-Powell and DSATUR it suffices; the others ask
        /// again if a later stage needs more.
        needed: usize,
    },
}

impl Error {
    /// Checks that a buffer of `len` words has the room that is `needed`.
    #[inline]
    pub(super) fn unless_room(len: usize, needed: usize) -> Result<(), Self> {
        if len < needed { Err(Self::ScratchTooSmall { needed }) } else { Ok(()) }
    }
}
