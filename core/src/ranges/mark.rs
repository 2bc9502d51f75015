//! Lines, and the two points that each has.

use core::fmt;

use bytemuck::{Pod, Zeroable};

/// The moment at which a line reads, or the one after it at which it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Point(u64);

impl Point {
    /// Later than every point of every line.
    pub(super) const NEVER: Self = Self(u64::MAX);

    /// The line that it belongs to.
    pub const fn line(self) -> u64 {
        self.0 / 2
    }

    /// Its place among all points: twice its line, and one more if it is where that writes.
    pub const fn ordinal(self) -> u64 {
        self.0
    }

    /// The point after it.
    #[must_use]
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

/// One line of a live range. It prints as `7+`, `7-` or `7`, and sorts by line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Mark(u64);

/// Below its line, a mark has a bit for each of the two points that it lacks.
const NO_READ: u64 = 1;
const NO_WRITE: u64 = 2;

impl Mark {
    /// The highest line. A higher number is taken for this one.
    pub const MAX_LINE: u64 = u64::MAX >> 2;

    /// `N`: live where the line reads and where it writes.
    pub const fn through(line: u64) -> Self {
        Self(if line < Self::MAX_LINE { line } else { Self::MAX_LINE } << 2)
    }

    /// `N+`: the line defines it, so it is live only where that writes.
    pub const fn def(line: u64) -> Self {
        Self(Self::through(line).0 | NO_READ)
    }

    /// `N-`: the line uses it for the last time, so it is live only where that reads.
    pub const fn last_use(line: u64) -> Self {
        Self(Self::through(line).0 | NO_WRITE)
    }

    /// Its line.
    pub const fn line(self) -> u64 {
        self.0 >> 2
    }

    /// Whether it covers the point where the line reads.
    pub const fn covers_read(self) -> bool {
        self.0 & NO_READ == 0
    }

    /// Whether it covers the point where the line writes.
    pub const fn covers_write(self) -> bool {
        // Bytes can be cast to a mark that lacks both points. It counts as a definition.
        self.0 & NO_WRITE == 0 || !self.covers_read()
    }

    /// The first point that it covers.
    pub const fn first(self) -> Point {
        Point(2 * self.line() + !self.covers_read() as u64)
    }

    /// The last point that it covers.
    pub const fn last(self) -> Point {
        Point(2 * self.line() + self.covers_write() as u64)
    }

    /// The mark that covers the points of both, which are on one line.
    pub(super) const fn fused(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line().fmt(f)?;
        match (self.covers_read(), self.covers_write()) {
            (true, true) => Ok(()),
            (true, false) => f.write_str("-"),
            (false, _) => f.write_str("+"),
        }
    }
}
