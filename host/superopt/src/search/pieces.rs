//! Searches long code in pieces, so that the time grows only with its length.
//!
//! Each piece keeps every store and every register that is read later, so the whole stays equal. A
//! second pass cuts in other places, for what the first has cut in two.

use rayon::prelude::*;
use regtint_machine::Registers;

use super::{Progress, shorten};
use crate::{Contract, Effort, Sequence};

/// The most instructions that are searched as a whole.
pub(super) const LONGEST: usize = 128;
/// The lengths of the pieces in each pass.
const PASSES: [usize; 2] = [24, 37];

pub(super) fn shorten_in_pieces(
    code: &Sequence,
    live_out: Registers,
    effort: Effort,
    seed: u64,
    report: &dyn Fn(Progress<'_>),
) -> Sequence {
    PASSES.into_iter().enumerate().fold(code.clone(), |code, (pass, len)| {
        report(Progress { spent: pass as f32 / PASSES.len() as f32, code: &code });
        let instructions = code.instructions();
        let count = instructions.len().div_ceil(len).max(1) as u64;
        let share = Effort {
            conflicts: (effort.conflicts / count).max(Effort::LOW.conflicts),
            trials: effort.trials / count,
            chains: effort.chains / count as u32,
        };
        let pieces = instructions.par_chunks(len).enumerate().flat_map_iter(|(index, piece)| {
            let later = instructions[index * len + piece.len()..].iter();
            let live_out = later.rfold(live_out, |live, instruction| instruction.live_before(live));
            let contract = Contract { live_out, scratch: None };
            // A piece stays as it is if its service was named in an earlier one.
            let best = Sequence::new(piece.to_vec())
                .map(|it| shorten(&it, contract, share, seed, &|_| ()));
            best.as_ref().map_or(piece, Sequence::instructions).to_vec()
        });
        Sequence::new(pieces.collect()).unwrap_or(code)
    })
}
