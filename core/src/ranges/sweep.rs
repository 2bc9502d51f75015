//! Walks over the webs in the order of time: their pressure, and which of them interfere.
//!
//! **Method.** Cut each web into runs of consecutive points, and sort the runs by where they start
//! and by where they end. Merging the two orders gives every change in what is live.
//!
//! **Cost.** O(R log R) time and O(R) space for R runs. Listing interferences takes a step for each
//! pair of runs that overlap.

use bytemuck::{Pod, Zeroable};

use super::{Error, Point, Web, Webs, reserve, within};
use crate::scratch::{Arena, room};

/// Consecutive points on which a web is live.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Run {
    pub(super) start: Point,
    /// The point after its last.
    pub(super) end: Point,
    /// Where the web's next run starts.
    pub(super) resumes: Point,
    pub(super) web: Web,
    /// 1 if it is the web's first run.
    pub(super) is_first: u32,
}

/// A change in what is live. At one point, runs end before others start.
pub(super) enum Event<'a> {
    Start(&'a Run),
    End(&'a Run),
}

/// Webs in the order of time.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a> {
    by_start: &'a [Run],
    /// The end of each run, and its place in `by_start`.
    by_end: &'a [[u64; 2]],
}

impl<'a> Sweep<'a> {
    /// Sorts `webs` in `scratch`.
    pub fn new(webs: &Webs<'_>, scratch: &'a mut [u64]) -> Result<Self, Error> {
        within(scratch, |arena| Self::carve(webs, arena))
    }

    pub(super) fn carve(webs: &Webs<'_>, arena: &mut Arena<'a>) -> Result<Self, Error> {
        let stretches = |web| webs.marks(web).chunk_by(|a, b| a.last().next() == b.first());
        let count = webs.iter().map(|web| stretches(web).count()).sum();
        reserve(arena, room::<Run>(count) + room::<[u64; 2]>(count))?;
        let mut runs = arena.list(count);
        for web in webs.iter() {
            let (mut stretches, mut is_first) = (stretches(web).peekable(), 1);
            while let Some(marks) = stretches.next() {
                let (start, end) = (marks[0].first(), marks[marks.len() - 1].last().next());
                let resumes = stretches.peek().map_or(Point::NEVER, |next| next[0].first());
                runs.push(Run {
                    start,
                    end,
                    resumes,
                    web,
                    is_first: core::mem::take(&mut is_first),
                });
            }
        }
        let (by_start, by_end) = (runs.into_slice(), arena.dirty(count));
        by_start.sort_unstable_by_key(|run| (run.start, run.web));
        (0..)
            .zip(&*by_start)
            .zip(&mut *by_end)
            .for_each(|((index, run), end)| *end = [run.end.ordinal(), index]);
        by_end.sort_unstable();
        Ok(Self { by_start, by_end })
    }

    pub(super) fn events(&self) -> impl Iterator<Item = Event<'a>> + use<'a> {
        let runs = self.by_start;
        let (mut starts, mut ends) = (runs.iter().peekable(), self.by_end.iter().peekable());
        core::iter::from_fn(move || {
            let &&[end, index] = ends.peek()?;
            let start = starts.next_if(|run| run.start.ordinal() < end).map(Event::Start);
            start.or_else(|| ends.next().map(|_| Event::End(&runs[index as usize])))
        })
    }

    pub(super) fn has_no_holes(&self) -> bool {
        self.by_start.iter().all(|run| run.is_first == 1)
    }

    /// The webs in the order in which they begin.
    pub(super) fn webs(&self) -> impl Iterator<Item = Web> {
        self.by_start.iter().filter(|run| run.is_first == 1).map(|run| run.web)
    }

    /// Each point at which a web becomes live or stops being so, with the number live from there on.
    pub fn pressure(&self) -> impl Iterator<Item = (Point, usize)> + use<'a> {
        let counts = self.events().scan(0, |live, event| {
            let (point, count) = match event {
                Event::Start(run) => (run.start, *live + 1),
                Event::End(run) => (run.end, *live - 1),
            };
            *live = count;
            Some((point, count))
        });
        let mut counts = counts.peekable();
        core::iter::from_fn(move || {
            let mut last = counts.next()?;
            while let Some(same) = counts.next_if(|(point, _)| *point == last.0) {
                last = same;
            }
            Some(last)
        })
    }

    /// The first point at which the most webs are live, and their number. It takes so many
    /// registers at least to do without spills and splits.
    pub fn peak(&self) -> Option<(Point, usize)> {
        self.pressure().reduce(|peak, next| if next.1 > peak.1 { next } else { peak })
    }

    /// The pairs of webs that share a point. Webs that meet again after a hole come again.
    pub fn interferences(&self) -> impl Iterator<Item = (Web, Web)> + use<'a> {
        let runs = self.by_start;
        runs.iter().enumerate().flat_map(move |(index, run)| {
            let overlapping =
                runs[index + 1..].iter().take_while(move |later| later.start < run.end);
            overlapping.map(move |later| (run.web, later.web))
        })
    }
}
