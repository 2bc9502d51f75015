//! What two sequences must agree on.

use std::str::FromStr;

use regtint_machine::Registers;

/// What is visible after a sequence, besides its input and output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Contract {
    /// The registers that are still needed.
    pub live_out: Registers,
    /// The part of the stack that is not. Every other store is visible.
    pub scratch: Option<Scratch>,
}

/// Words of the stack that are dead afterwards, and that no address reaches unless it is computed
/// from `$sp`. They are named by their offsets from `$sp` as it is at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scratch {
    first: i32,
    last: i32,
}

impl Scratch {
    /// The words that lie within the bytes from `low` to `high`, if there are any. So both `0, 16`
    /// and `0, 15` give four.
    pub fn new(low: i16, high: i32) -> Option<Self> {
        let (first, last) = (low.into(), high.checked_sub(3)?);
        (first..=i16::MAX.into()).contains(&last).then_some(Self { first, last })
    }

    /// The offsets at which its words begin.
    pub fn offsets(self) -> std::ops::RangeInclusive<i32> {
        self.first..=self.last
    }
}

impl FromStr for Scratch {
    type Err = &'static str;

    /// Reads `LO..HI`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| regtint_machine::number(text.trim());
        let bounds = text.split_once("..").and_then(|(low, high)| number(low).zip(number(high)));
        let (low, high) = bounds.ok_or("expected two byte offsets, such as 0..16 or -8..0")?;
        let scratch = low.try_into().ok().and_then(|low| Self::new(low, high));
        scratch.ok_or("it must hold a word of 4 bytes, and lie within -32768..32768")
    }
}

impl Contract {
    pub(crate) fn is_scratch(self, offset: i32) -> bool {
        self.scratch.is_some_and(|scratch| scratch.offsets().contains(&offset))
    }
}
