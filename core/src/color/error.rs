//! Why a strategy gives no allocation.

/// Why a strategy gave no allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// The strategy ran out of registers. An allocation may still exist.
    #[error("no allocation was found with these registers")]
    NotFound,
    /// The scratch buffer is too small.
    #[error("the scratch buffer is too small: it needs {needed} words")]
    ScratchTooSmall {
        /// The length that suffices for this problem and strategy.
        needed: usize,
    },
}
