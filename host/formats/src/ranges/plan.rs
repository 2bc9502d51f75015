//! An allocation for live ranges that owns its data.

use std::sync::Arc;

use regtint::Location;
use regtint::ranges::{Mark, Part, Point, Variable, Web, Webs};

use super::RangesFile;
use super::read::Variables;

/// Webs, or the parts that they were split into, each with a location.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The number of registers in use.
    pub registers_used: u16,
    /// The most webs that are live at one point, before any split.
    pub pressure: usize,
    /// Whether it is proven that nothing is better.
    pub optimal: bool,
    /// Why allocation was not possible, if it was not. Then every web is in memory.
    pub refusal: Option<String>,
    /// The location of each web.
    pub locations: Vec<Location>,
    variables: Arc<Variables>,
    /// Each web's origin and variable, and its place in `marks`.
    heads: Vec<(Web, Variable, std::ops::Range<usize>)>,
    marks: Vec<Mark>,
}

impl Plan {
    /// The `webs` of `file`, all in memory.
    pub fn new(file: &RangesFile, webs: &Webs<'_>, pressure: usize) -> Self {
        let (mut heads, mut marks) = (Vec::with_capacity(webs.len()), Vec::new());
        for (web, (origin, variable)) in
            webs.iter().filter_map(|web| Some((web, webs.origin(web).zip(webs.variable(web))?)))
        {
            heads.push((origin, variable, marks.len()..marks.len() + webs.marks(web).len()));
            marks.extend_from_slice(webs.marks(web));
        }
        let (locations, variables) = (vec![Location::Memory; webs.len()], file.variables.clone());
        Self {
            registers_used: 0,
            pressure,
            optimal: false,
            refusal: None,
            locations,
            variables,
            heads,
            marks,
        }
    }

    /// The webs in the order of their numbers.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.heads.iter().zip(&self.locations).map(|((origin, variable, place), &location)| Part {
            origin: *origin,
            variable: *variable,
            marks: &self.marks[place.clone()],
            location,
        })
    }

    /// The name of `variable`.
    pub fn name_of(&self, variable: Variable) -> &str {
        &self.variables[variable.index()]
    }

    /// The number of webs in memory.
    pub fn spills(&self) -> usize {
        self.locations.iter().filter(|&&location| location == Location::Memory).count()
    }

    /// For each cut: the number of the part before it, its variable, and the lines on its two sides.
    pub fn cuts(&self) -> impl Iterator<Item = (usize, &str, [u64; 2])> {
        let pairs = self.parts().zip(self.parts().skip(1)).enumerate();
        pairs.filter(|(_, (a, b))| a.origin == b.origin).filter_map(|(number, (a, b))| {
            Some((
                number,
                self.name_of(a.variable),
                [a.marks.last()?.line(), b.marks.first()?.line()],
            ))
        })
    }
}

/// When the vertices of a graph of webs are live.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lifetimes {
    /// For each vertex, the unsplit web that it is a part of, and its marks.
    pub webs: Vec<(Web, Vec<Mark>)>,
    /// Each point at which the pressure changes, with what it is from there on.
    pub pressure: Vec<(Point, usize)>,
}
