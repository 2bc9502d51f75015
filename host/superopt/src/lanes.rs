//! One word for each of several tests, computed side by side.

use fastrand::Rng;
use regtint_machine::{Alu, Side};

/// The number of tests.
pub(crate) const TESTS: usize = 32;

pub(crate) type Lanes<const N: usize = TESTS> = [i32; N];

/// Evaluates `$body` with `$alu` as a constant. So a loop in it has no choice to make, and vectorizes.
macro_rules! specialized {
    ($alu:ident, $body:expr) => {
        $crate::lanes::specialized!($alu, $body, Add Sub And Or Xor Nor Less LessUnsigned ShiftLeft ShiftRightUnsigned ShiftRight Mul)
    };
    ($alu:ident, $body:expr, $($name:ident)*) => {
        match $alu {
            $(Alu::$name => {
                let $alu = Alu::$name;
                $body
            })*
        }
    };
}

pub(crate) use specialized;

/// The result of `alu` in each lane.
#[inline(always)]
pub(crate) fn apply<const N: usize>(alu: Alu, a: &Lanes<N>, b: &Lanes<N>) -> Lanes<N> {
    let mut results = [0; N];
    specialized!(
        alu,
        for lane in 0..N {
            results[lane] = alu.apply(a[lane], b[lane]);
        }
    );
    results
}

/// Whether two are equal. Unlike `==`, it neither calls nor branches.
#[inline(always)]
pub(crate) fn are_equal<const N: usize>(a: &Lanes<N>, b: &Lanes<N>) -> bool {
    a.iter().zip(b).fold(0, |gaps, (a, b)| gaps | a ^ b) == 0
}

/// An operand that gives `result` in each lane, if every lane has one.
#[inline(always)]
pub(crate) fn invert<const N: usize>(
    alu: Alu,
    side: Side,
    other: &Lanes<N>,
    result: &Lanes<N>,
) -> Option<Lanes<N>> {
    let mut operands = [0; N];
    specialized!(
        alu,
        for lane in 0..N {
            operands[lane] = alu.invert(side, other[lane], result[lane])?;
        }
    );
    Some(operands)
}

/// A word for the test in `lane`. Some tests have only a few small words to draw from, so that
/// operands are equal and addresses alias.
pub(crate) fn sample(rng: &mut Rng, lane: usize) -> i32 {
    let kind = match lane % 8 {
        kind @ 0..5 => kind,
        5 => 0,
        _ => rng.usize(0..7),
    };
    match kind {
        0 => rng.i32(..),
        1 => 4 * rng.i32(1..3),
        2 => rng.i32(..) << rng.u32(0..16),
        3 => rng.i32(..) >> rng.u32(0..32),
        4 => rng.i32(-2..3),
        5 => (1i32 << rng.u32(0..32)).wrapping_sub(rng.i32(0..2)),
        _ => [0, -1, i32::MIN, i32::MAX][rng.usize(0..4)],
    }
}

/// An aligned stack pointer, far from the addresses that [`sample`] favours.
pub(crate) fn sample_stack(rng: &mut Rng) -> i32 {
    0x7ff0_0000 + 16 * rng.i32(0..0x8000)
}
