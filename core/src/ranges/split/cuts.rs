//! A set of cuts in the making, with the pressure that it leaves at each point.
//!
//! A cut is known by the index of the mark before it. It takes the write point from that mark and
//! the read point from the next, so it relieves at most two points.

use crate::bits::Set;
use crate::ranges::{Error, Mark, Webs, reserve};
use crate::scratch::{Arena, room, set_room};

/// A point, as twice the rank of its line among those in use, and one more for the write.
pub(super) type Spot = usize;

pub(super) struct Cuts<'a> {
    marks: &'a [Mark],
    /// The marks that have a next one in their web, and that a cut may follow.
    legal: &'a mut Set<usize>,
    pub(super) made: &'a mut Set<usize>,
    pub(super) count: usize,
    /// The indices of the marks, by line.
    pub(super) by_line: &'a [u32],
    /// For each mark, the rank of its line.
    ranks: &'a [u32],
    pressure: &'a mut [u32],
    registers: u32,
    /// The sum over all points of the pressure beyond the registers.
    pub(super) excess: usize,
}

impl<'a> Cuts<'a> {
    pub(super) fn new(
        webs: &Webs<'a>,
        registers: u16,
        arena: &mut Arena<'a>,
    ) -> Result<Self, Error> {
        let (marks, len) = (webs.marks, webs.marks.len());
        reserve(arena, 2 * set_room(len) + 2 * room::<u32>(len) + room::<u32>(2 * len))?;
        let (legal, made) = (arena.set(len), arena.set(len));
        for index in webs.iter().flat_map(|web| webs.place(web).skip(1)) {
            // Otherwise it would erase a definition or a use.
            if marks[index - 1].covers_read() && marks[index].covers_write() {
                legal.insert(index - 1);
            }
        }
        let (by_line, ranks): (&mut [u32], &mut [u32]) = (arena.dirty(len), arena.dirty(len));
        by_line.iter_mut().zip(0..).for_each(|(place, index)| *place = index);
        by_line.sort_unstable_by_key(|&index| (marks[index as usize].line(), index));

        let pressure: &mut [u32] = arena.zeroed(2 * len);
        let lines = by_line.chunk_by(|&a, &b| marks[a as usize].line() == marks[b as usize].line());
        for (rank, index) in
            lines.enumerate().flat_map(|(rank, line)| line.iter().map(move |&i| (rank, i as usize)))
        {
            ranks[index] = rank as u32;
            pressure[2 * rank] += u32::from(marks[index].covers_read());
            pressure[2 * rank + 1] += u32::from(marks[index].covers_write());
        }
        let excess =
            pressure.iter().map(|live| live.saturating_sub(registers.into()) as usize).sum();
        Ok(Self {
            marks,
            legal,
            made,
            count: 0,
            by_line,
            ranks,
            pressure,
            registers: registers.into(),
            excess,
        })
    }

    /// The marks of each line in turn, with the spot where it reads.
    pub(super) fn lines(&self) -> impl Iterator<Item = (Spot, &'a [u32])> + use<'a> {
        let ranks = self.ranks;
        (0..)
            .step_by(2)
            .zip(self.by_line.chunk_by(move |&a, &b| ranks[a as usize] == ranks[b as usize]))
    }

    /// Whether `cut` is legal, and leaves both its marks the point that they need.
    pub(super) fn is_open(&self, cut: usize) -> bool {
        cut < self.marks.len()
            && self.legal.contains(cut)
            && (cut.saturating_sub(1)..=cut + 1).all(|near| !self.made.contains(near))
    }

    /// Whether the web is dead somewhere between the marks of `cut`.
    pub(super) fn is_at_a_hole(&self, cut: usize) -> bool {
        self.marks[cut].last().next() != self.marks[cut + 1].first()
    }

    /// The points that `cut` takes from its web.
    pub(super) fn relieved_by(&self, cut: usize) -> impl Iterator<Item = Spot> + use<> {
        let write = self.marks[cut].covers_write().then_some(2 * self.ranks[cut] as usize + 1);
        write
            .into_iter()
            .chain(self.marks[cut + 1].covers_read().then_some(2 * self.ranks[cut + 1] as usize))
    }

    pub(super) fn is_overfull(&self, spot: Spot) -> bool {
        self.pressure[spot] > self.registers
    }

    pub(super) fn first_overfull(&self) -> Option<Spot> {
        (0..self.pressure.len()).find(|&spot| self.is_overfull(spot))
    }

    pub(super) fn make(&mut self, cut: usize) {
        self.made.insert(cut);
        self.count += 1;
        for spot in self.relieved_by(cut) {
            self.excess -= usize::from(self.is_overfull(spot));
            self.pressure[spot] -= 1;
        }
    }

    pub(super) fn undo(&mut self, cut: usize) {
        self.made.remove(cut);
        self.count -= 1;
        for spot in self.relieved_by(cut) {
            self.pressure[spot] += 1;
            self.excess += usize::from(self.is_overfull(spot));
        }
    }

    /// The fewest cuts that the pressure still calls for.
    pub(super) fn fewest_more(&self) -> usize {
        self.excess.div_ceil(2)
    }
}
