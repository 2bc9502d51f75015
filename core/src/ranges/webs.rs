//! Merges live ranges into webs.
//!
//! **Method.** Group the ranges by variable. Within a group, sort all marks by line and unite the
//! ranges that meet on one, in a union-find forest. Then gather each web's marks, sort them, and
//! fuse those on one line.
//!
//! **Invariant.** A tree's root is its earliest range, so webs are numbered in the order in which
//! they first appear.
//!
//! **Cost.** O(M log M) time and O(M) space for M marks, whatever the line numbers are.

use bytemuck::{Pod, Zeroable};

use super::{Error, Mark, Variable, Web, reserve, within};
use crate::bits::Set;
use crate::index::Idx;
use crate::scratch::{Arena, larger, room};

/// Some of the lines on which a variable is live, in any order.
#[derive(Clone, Copy, Debug)]
pub struct Range<'a> {
    /// The variable.
    pub variable: Variable,
    /// The lines. There must be at least one.
    pub marks: &'a [Mark],
}

/// The webs of some live ranges, or the parts that they were split into.
#[derive(Clone, Copy, Debug)]
pub struct Webs<'a> {
    heads: &'a [Head],
    /// Web after web.
    pub(super) marks: &'a [Mark],
    web_of_range: &'a [Web],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Head {
    variable: Variable,
    origin: Web,
    /// The web's place among the marks.
    start: u32,
    end: u32,
}

impl<'a> Webs<'a> {
    /// The most marks that all ranges together may have.
    pub const MAX_MARKS: usize = 1 << 26;

    /// The length of the buffer for so many ranges with so many marks in all.
    pub const fn storage_len(ranges: usize, marks: usize) -> usize {
        let uniting = room::<[u32; 2]>(ranges) + room::<[u64; 2]>(marks);
        room::<Web>(ranges) + larger(uniting, Self::room(ranges, marks))
    }

    pub(super) const fn room(webs: usize, marks: usize) -> usize {
        room::<Head>(webs) + room::<Mark>(marks)
    }

    /// Merges the ranges of each variable that share a line, directly or through others.
    pub fn merge(ranges: &[Range<'_>], storage: &'a mut [u64]) -> Result<Self, Error> {
        if let Some(index) = ranges.iter().position(|range| range.marks.is_empty()) {
            return Err(Error::EmptyRange(index));
        }
        let total =
            ranges.iter().fold(0_usize, |total, range| total.saturating_add(range.marks.len()));
        if total > Self::MAX_MARKS {
            return Err(Error::TooManyMarks);
        }
        within(storage, |arena| {
            reserve(arena, Self::storage_len(ranges.len(), total))?;
            let forest = arena.dirty(ranges.len());
            unite(ranges, forest, &mut arena.nested());
            let count = number(forest);
            let web_of_range: &[Web] = bytemuck::must_cast_slice(forest);
            let (heads, marks) = (arena.zeroed(count), arena.dirty(total));
            gather(ranges, web_of_range, heads, marks);
            let fused = sort_and_fuse(heads, marks);
            Ok(Self { heads, marks: &marks[..fused], web_of_range })
        })
    }

    /// The number of webs.
    pub fn len(&self) -> usize {
        self.heads.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    /// The webs, ascending.
    pub fn iter(&self) -> impl Iterator<Item = Web> + use<> {
        (0..self.len()).map(Web::from_index)
    }

    /// The marks of `web`, ascending and one to a line. A web that does not exist has none.
    pub fn marks(&self, web: Web) -> &'a [Mark] {
        &self.marks[self.place(web)]
    }

    /// The variable of `web`, if that exists.
    pub fn variable(&self, web: Web) -> Option<Variable> {
        Some(self.heads.get(web.index())?.variable)
    }

    /// The unsplit web that `web` is a part of, or the whole of, if it exists.
    pub fn origin(&self, web: Web) -> Option<Web> {
        Some(self.heads.get(web.index())?.origin)
    }

    /// For each of the ranges, the unsplit web that it is in.
    pub fn web_of_range(&self) -> &'a [Web] {
        self.web_of_range
    }

    pub(super) fn place(&self, web: Web) -> core::ops::Range<usize> {
        self.heads.get(web.index()).map_or(0..0, |head| head.start as usize..head.end as usize)
    }

    /// The parts that remain when a cut follows each of the `count` marks in `cuts`.
    pub(super) fn split<'s>(
        &self,
        cuts: &Set<usize>,
        count: usize,
        arena: &mut Arena<'s>,
    ) -> Webs<'s>
    where
        'a: 's,
    {
        let (mut heads, marks) = (arena.list(self.len() + count), arena.dirty(self.marks.len()));
        marks.copy_from_slice(self.marks);
        for &(mut head) in self.heads {
            for cut in (head.start..head.end).filter(|&index| cuts.contains(index as usize)) {
                let before = cut as usize;
                marks[before] = Mark::last_use(marks[before].line());
                marks[before + 1] = Mark::def(marks[before + 1].line());
                heads.push(Head { end: cut + 1, ..head });
                head.start = cut + 1;
            }
            heads.push(head);
        }
        Webs { heads: heads.into_slice(), marks, web_of_range: self.web_of_range }
    }
}

/// Makes `parents` a forest with a tree for each web.
fn unite(ranges: &[Range<'_>], parents: &mut [u32], arena: &mut Arena<'_>) {
    let by_variable: &mut [[u32; 2]] = arena.dirty(ranges.len());
    for (index, range) in (0..).zip(ranges) {
        by_variable[index as usize] = [range.variable.number(), index];
        parents[index as usize] = index;
    }
    by_variable.sort_unstable();
    for group in by_variable.chunk_by(|a, b| a[0] == b[0]).filter(|group| group.len() > 1) {
        let marks_of = |&[_, index]: &[u32; 2]| {
            ranges[index as usize].marks.iter().map(move |mark| [mark.line(), index.into()])
        };
        let mut lines =
            arena.nested().list(group.iter().map(|member| marks_of(member).len()).sum());
        group.iter().flat_map(marks_of).for_each(|line| lines.push(line));
        let lines: &mut [[u64; 2]] = lines.into_slice();
        lines.sort_unstable();
        for pair in lines.windows(2).filter(|pair| pair[0][0] == pair[1][0]) {
            let [a, b] = [pair[0], pair[1]].map(|[_, index]| root(parents, index as u32));
            parents[a.max(b) as usize] = a.min(b);
        }
    }
}

fn root(parents: &mut [u32], mut range: u32) -> u32 {
    while parents[range as usize] != range {
        parents[range as usize] = parents[parents[range as usize] as usize];
        range = parents[range as usize];
    }
    range
}

/// Replaces each parent by the number of the tree, and returns the number of trees.
fn number(forest: &mut [u32]) -> usize {
    let mut trees = 0;
    for range in 0..forest.len() {
        // A parent is earlier, and so has its number already.
        let parent = forest[range] as usize;
        forest[range] = if parent == range { trees } else { forest[parent] };
        trees += u32::from(parent == range);
    }
    trees as usize
}

/// Copies the marks of the ranges together, web after web.
fn gather(ranges: &[Range<'_>], webs: &[Web], heads: &mut [Head], marks: &mut [Mark]) {
    for (range, &web) in ranges.iter().zip(webs) {
        let head = &mut heads[web.index()];
        *head = Head {
            variable: range.variable,
            origin: web,
            start: 0,
            end: head.end + range.marks.len() as u32,
        };
    }
    let mut total = 0;
    for head in &mut *heads {
        (head.start, head.end, total) = (total, total, total + head.end);
    }
    for (range, web) in ranges.iter().zip(webs) {
        let end = &mut heads[web.index()].end;
        marks[*end as usize..][..range.marks.len()].copy_from_slice(range.marks);
        *end += range.marks.len() as u32;
    }
}

/// Leaves each web one mark to a line, closes up the gaps, and returns the number of marks left.
fn sort_and_fuse(heads: &mut [Head], marks: &mut [Mark]) -> usize {
    let mut kept = 0;
    for head in heads {
        let (start, place) = (kept, head.start as usize..head.end as usize);
        marks[place.clone()].sort_unstable();
        for index in place {
            if kept > start && marks[kept - 1].line() == marks[index].line() {
                marks[kept - 1] = marks[kept - 1].fused(marks[index]);
            } else {
                marks[kept] = marks[index];
                kept += 1;
            }
        }
        (head.start, head.end) = (start as u32, kept as u32);
    }
    kept
}
