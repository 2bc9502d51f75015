//! Turns the scan's transfers into the edits of each site, now that slots are known.
//!
//! At one site, the moves of the edge that leads there come first, then the stores of what was just
//! defined, and then the rest. Edits are put in front of their site's list, so all that is done in
//! reverse. The cost is linear in the transfers and values.

use super::allocation::{EditId, Kind, Listed, Spot};
use super::moves::{Move, Sequencer};
use super::program::SiteId;
use super::room::{Link, Map, Room};
use super::scan::{Outcome, Transfer};
use super::slots::Frame;
use super::values::{Place, Values};
use super::{Error, Machine, RegSet};

/// The edits of a function, its frame, and the registers that it writes.
pub(super) struct Edits<'s> {
    pub(super) lists: &'s Map<SiteId, Link<EditId>>,
    pub(super) edits: &'s Map<EditId, Listed>,
    pub(super) frame: Frame,
    pub(super) written: RegSet,
}

struct Emitter<'a, 's> {
    values: &'a Values,
    lists: &'s mut Map<SiteId, Link<EditId>>,
    moves: &'s mut Map<usize, Move>,
    sequencer: Sequencer<'a>,
}

#[inline(never)]
pub(super) fn emit<'s>(
    machine: &Machine<'_>,
    values: &Values,
    sites: usize,
    transfers: &[Transfer],
    outcome: &Outcome,
    frame: Frame,
    room: &mut Room<'s>,
) -> Result<Edits<'s>, Error> {
    let (lists, moves) = (room.zeroed(sites)?, room.keep(outcome.largest_group)?);
    let sequencer = Sequencer::new(machine, frame, outcome.largest_group > 1, room)?;
    let mut emitter = Emitter { values, lists, moves, sequencer };
    let has_heads = emitter.groups(transfers, false)?;
    if outcome.spills {
        emitter.stores_at_definitions()?;
    }
    if has_heads {
        emitter.groups(transfers, true)?;
    }
    let Emitter { lists, sequencer: Sequencer { frame, written, edits, .. }, .. } = emitter;
    let count = edits.len();
    Ok(Edits { lists, edits: room.keep(count)?, frame, written: written | outcome.written })
}

impl Emitter<'_, '_> {
    /// Emits the groups at the heads of blocks, or else the others. Tells whether it left any out.
    fn groups(&mut self, transfers: &[Transfer], heads: bool) -> Result<bool, Error> {
        let mut left_out = false;
        for group in transfers.chunk_by(|_, next| next.is(Transfer::JOINED)).rev() {
            let start = self.sequencer.edits.end();
            match group {
                [first, ..] if first.is(Transfer::HEAD) != heads => left_out = true,
                [only] => {
                    if let Some(only) = resolve(only, self.values) {
                        self.sequencer.copy(only.from, only.to, &only)?;
                    }
                }
                _ => self.parallel(group)?,
            }
            self.prepend(group[0].site, start);
        }
        Ok(left_out)
    }

    #[inline(never)]
    fn parallel(&mut self, group: &[Transfer]) -> Result<(), Error> {
        let mut count = 0;
        for planned in group.iter().filter_map(|transfer| resolve(transfer, self.values)) {
            self.moves[count] = planned;
            count += 1;
        }
        self.sequencer.parallel(&mut self.moves.as_mut_slice()[..count])
    }

    fn stores_at_definitions(&mut self) -> Result<(), Error> {
        for info in self.values.as_slice().iter().filter(|info| info.spilled != 0) {
            if let Some(reg) =
                info.born.reg().filter(|_| info.store_budget == 0 && !info.is_backed())
            {
                let start = self.sequencer.edits.end();
                self.sequencer.emit(Spot::new(Kind::Reg(reg)), Spot::new(Kind::Slot(info.slot)))?;
                self.prepend(info.after_def.into(), start);
            }
        }
        Ok(())
    }

    /// Puts the edits from `start` on in front of the list of `site`.
    #[inline]
    fn prepend(&mut self, site: SiteId, start: EditId) {
        let end = self.sequencer.edits.end();
        if start < end {
            let rest = core::mem::replace(&mut self.lists[site], Link::to(start));
            self.sequencer.edits[EditId(end.0 - 1)].next = rest;
        }
    }
}

/// The move that `transfer` stands for, unless it has turned out to be needless.
#[inline(always)]
fn resolve(transfer: &Transfer, values: &Values) -> Option<Move> {
    let info = &values[transfer.value];
    let memory = if info.is_backed() { info.backing } else { Spot::new(Kind::Slot(info.slot)) };
    let spot = |place: Place, memory| place.reg().map_or(memory, |reg| Spot::new(Kind::Reg(reg)));
    let from = spot(transfer.from, memory);
    let to = spot(transfer.to, Spot::new(Kind::Slot(values[transfer.target].slot)));
    let is_stored =
        transfer.from == Place::MEMORY || transfer.is(Transfer::STORED) || info.store_budget == 0;
    let is_needless = to == memory && is_stored && info.spilled != 0 || memory == Spot::ANYTHING;
    (!is_needless).then_some(Move {
        from,
        to,
        class: info.class.into(),
        spare: transfer.spare,
        done: 0,
    })
}
