//! Checks an allocation against the original ranges, knowing nothing of how it was made.
//!
//! It shares no code with the merging, the sweep or the allocators. It checks that the parts cover
//! the ranges exactly, but for the points that their cuts may drop; that ranges of one variable
//! which share a line are in one web; and that no two parts in one register share a point.
//!
//! **Cost.** O(M log M) time and O(M) space for M marks.

use super::{Mark, Range, Variable, Web};
use crate::index::{Location, Register};

/// A web, or a part of one, with its location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    /// The unsplit web that it is, or is a part of.
    pub origin: Web,
    /// Its variable.
    pub variable: Variable,
    /// Its lines, ascending.
    pub marks: &'a [Mark],
    /// Where it lives.
    pub location: Location,
}

/// What is wrong with an allocation. A part or a range is given by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Violation {
    /// The part is empty, or it or its marks are out of order.
    #[error("part {0} is empty or out of order")]
    Disordered(usize),
    /// The part does not end in `N-`, or the next of its web does not begin with `M+`.
    #[error("the cut after part {0} is malformed")]
    BadCut(usize),
    /// A line of the range is missing from its web, or has lost a point that no cut explains.
    #[error("range {0} is not covered on line {1}")]
    Uncovered(usize, u64),
    /// The part covers a point that none of its ranges does.
    #[error("part {0} is not live on line {1} as it claims")]
    Invented(usize, u64),
    /// Two parts of one variable share a line, so they should be one web.
    #[error("parts {0} and {1} should be one web")]
    Unmerged(usize, usize),
    /// The part has a register beyond those on offer.
    #[error("part {0} has {1}, which is not on offer")]
    OutOfRange(usize, Register),
    /// Two parts in one register share a point.
    #[error("parts {0} and {1} interfere, but have the same register")]
    Conflict(usize, usize),
    /// The scratch buffer is shorter than [`verify_scratch_len`], so nothing was checked.
    #[error("the scratch buffer is too small: it needs {0} words")]
    ScratchTooSmall(usize),
}

/// The length of the scratch buffer to verify so many parts with so many marks in all.
pub const fn verify_scratch_len(parts: usize, marks: usize) -> usize {
    2 * parts + 1 + 4 * marks
}

/// Checks `parts`, which come web after web and in order within each, against the `ranges`.
/// `web_of_range` says which web each range is in.
pub fn verify(
    ranges: &[Range<'_>],
    web_of_range: &[Web],
    parts: &[Part<'_>],
    registers: u16,
    scratch: &mut [u64],
) -> Result<(), Violation> {
    let needed = verify_scratch_len(parts.len(), parts.iter().map(|part| part.marks.len()).sum());
    let scratch = scratch.get_mut(..needed).ok_or(Violation::ScratchTooSmall(needed))?;
    check_shape(parts, registers)?;
    check_cover(ranges, web_of_range, parts, scratch)?;

    let lines = |mark: &Mark| (mark.line(), mark.line());
    if let Some((a, b)) = overlap(parts, |part| Some(part.variable.number().into()), lines, scratch)
    {
        return Err(Violation::Unmerged(a, b));
    }
    let points = |mark: &Mark| (mark.first().ordinal(), mark.last().ordinal());
    let conflict =
        overlap(parts, |part| Some(part.location.register()?.number().into()), points, scratch);
    conflict.map_or(Ok(()), |(a, b)| Err(Violation::Conflict(a, b)))
}

fn check_shape(parts: &[Part<'_>], registers: u16) -> Result<(), Violation> {
    let mut previous: Option<(Web, Mark)> = None;
    for (index, part) in parts.iter().enumerate() {
        let (Some(first), Some(&last)) = (part.marks.first(), part.marks.last()) else {
            return Err(Violation::Disordered(index));
        };
        let follows = match previous {
            Some((web, mark))
                if web == part.origin && (mark.covers_write() || first.covers_read()) =>
            {
                return Err(Violation::BadCut(index - 1));
            }
            Some((web, mark)) if web == part.origin => mark.line() < first.line(),
            _ => part.origin.index() == previous.map_or(0, |(web, _)| web.index() + 1),
        };
        if !follows || !part.marks.is_sorted_by(|a, b| a.line() < b.line()) {
            return Err(Violation::Disordered(index));
        }
        if let Some(register) =
            part.location.register().filter(|register| register.number() >= registers)
        {
            return Err(Violation::OutOfRange(index, register));
        }
        previous = Some((part.origin, last));
    }
    Ok(())
}

fn check_cover(
    ranges: &[Range<'_>],
    web_of_range: &[Web],
    parts: &[Part<'_>],
    scratch: &mut [u64],
) -> Result<(), Violation> {
    // For each web its first part, for each part its first mark, and for each mark what is seen.
    let (first_parts, rest) = scratch.split_at_mut(parts.len() + 1);
    let (offsets, seen) = rest.split_at_mut(parts.len());
    let (seen, mut total) = (bytemuck::must_cast_slice_mut::<u64, [u8; 2]>(seen), 0);
    first_parts.fill(parts.len() as u64);
    for (index, part) in parts.iter().enumerate() {
        first_parts[part.origin.index()] = first_parts[part.origin.index()].min(index as u64);
        offsets[index] = total as u64;
        total += part.marks.len();
    }
    seen[..total].fill([0; 2]);

    for (number, range) in ranges.iter().enumerate() {
        let web =
            web_of_range.get(number).and_then(|web| first_parts.get(web.index()..)?.first_chunk());
        let &[start, end] = web.unwrap_or(&[0, 0]);
        let own = &parts[start as usize..end as usize];
        for mark in range.marks {
            let (part, place) = find(own, range.variable, *mark)
                .ok_or(Violation::Uncovered(number, mark.line()))?;
            let seen = &mut seen[offsets[start as usize + part] as usize + place];
            *seen =
                [seen[0] | u8::from(mark.covers_read()), seen[1] | u8::from(mark.covers_write())];
        }
    }
    let claimed = parts
        .iter()
        .enumerate()
        .flat_map(|(index, part)| part.marks.iter().map(move |mark| (index, mark)));
    let mut invented = claimed.zip(seen).filter(|((_, mark), seen)| {
        u8::from(mark.covers_read()) > seen[0] || u8::from(mark.covers_write()) > seen[1]
    });
    invented
        .next()
        .map_or(Ok(()), |((index, mark), _)| Err(Violation::Invented(index, mark.line())))
}

/// The part of a web, and the place in it, that covers `wanted` but for what a cut drops.
fn find(web: &[Part<'_>], variable: Variable, wanted: Mark) -> Option<(usize, usize)> {
    let index = web.partition_point(|part| part.marks[0].line() <= wanted.line()).checked_sub(1)?;
    let marks = web[index].marks;
    let place = marks.binary_search_by_key(&wanted.line(), |mark| mark.line()).ok()?;
    let reads = marks[place].covers_read() || (place == 0 && index > 0);
    let writes = marks[place].covers_write() || (place == marks.len() - 1 && index < web.len() - 1);
    let covers = (reads || !wanted.covers_read()) && (writes || !wanted.covers_write());
    (covers && web[index].variable == variable).then_some((index, place))
}

/// Two parts with the same `key` whose marks overlap, where `extent` gives a mark's first and last.
fn overlap(
    parts: &[Part<'_>],
    key: impl Fn(&Part<'_>) -> Option<u64>,
    extent: impl Fn(&Mark) -> (u64, u64),
    scratch: &mut [u64],
) -> Option<(usize, usize)> {
    let (spans, mut len) = (scratch.as_chunks_mut::<4>().0, 0);
    for (index, part) in parts.iter().enumerate() {
        let Some(key) = key(part) else { continue };
        for marks in part.marks.chunk_by(|a, b| extent(a).1 + 1 == extent(b).0) {
            spans[len] =
                [key, extent(&marks[0]).0, extent(&marks[marks.len() - 1]).1, index as u64];
            len += 1;
        }
    }
    spans[..len].sort_unstable_by_key(|&[key, first, ..]| (key, first));
    let pair = spans[..len]
        .windows(2)
        .find(|pair| pair[0][0] == pair[1][0] && pair[1][1] <= pair[0][2])?;
    let (a, b) = (pair[0][3] as usize, pair[1][3] as usize);
    Some((a.min(b), a.max(b)))
}
