//! Runs an operation backwards.

use crate::Alu;

/// Which operand of an operation is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// Both operands in their order, with `own` on this side.
    #[inline(always)]
    pub fn arrange<T>(self, own: T, other: T) -> (T, T) {
        if self == Self::Left { (own, other) } else { (other, own) }
    }
}

impl Alu {
    /// Whether each result comes from exactly one operand, whatever the other is.
    #[inline]
    pub fn is_reversible(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Xor)
    }

    /// An operand for `side` that gives `result` beside `other`, if there is any.
    #[inline(always)]
    pub fn invert(self, side: Side, other: i32, result: i32) -> Option<i32> {
        let is_left = side == Side::Left;
        let gives_result = |&operand: &i32| {
            let (a, b) = side.arrange(operand, other);
            self.apply(a, b) == result
        };
        // If any operand gives the result, then this one does.
        let witness = match self {
            Self::Add => return Some(result.wrapping_sub(other)),
            Self::Sub if is_left => return Some(result.wrapping_add(other)),
            Self::Sub => return Some(other.wrapping_sub(result)),
            Self::Xor => return Some(result ^ other),
            Self::And | Self::Or => result,
            Self::Nor => !result,
            Self::Less | Self::LessUnsigned if result == 0 => other,
            Self::Less | Self::LessUnsigned => other.wrapping_add(if is_left { -1 } else { 1 }),
            Self::ShiftLeft if is_left => Self::ShiftRightUnsigned.apply(result, other),
            Self::ShiftRight | Self::ShiftRightUnsigned if is_left => {
                Self::ShiftLeft.apply(result, other)
            }
            Self::ShiftLeft => count(result.trailing_zeros(), other.trailing_zeros()),
            Self::ShiftRight if other < 0 => count(result.leading_ones(), other.leading_ones()),
            Self::ShiftRight | Self::ShiftRightUnsigned => {
                count(result.leading_zeros(), other.leading_zeros())
            }
            Self::Mul => quotient(result, other),
        };
        Some(witness).filter(gives_result)
    }
}

/// The shift that lengthens a run of bits from `before` to `after`.
fn count(after: u32, before: u32) -> i32 {
    after.saturating_sub(before).cast_signed()
}

/// Divides modulo 2^32, if that is exact.
fn quotient(product: i32, factor: i32) -> i32 {
    let [product, odd] = [product, factor].map(|it| it.unbounded_shr(factor.trailing_zeros()));
    // An odd number is its own inverse in 3 bits, and each step of Newton's doubles them.
    let improve = |guess: i32, _| guess.wrapping_mul(2i32.wrapping_sub(odd.wrapping_mul(guess)));
    product.wrapping_mul((0..4).fold(odd, improve))
}
