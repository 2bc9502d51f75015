//! Finds steps that make a goal from some leaves, by meeting in the middle.
//!
//! A *link* is an operation with one operand given and the other open. Forwards, a depth-first search
//! chooses values, and applies every link to each, which gives the *candidates*. Backwards, links are
//! inverted from the goal, which gives the *wants*: what the open operand would have to be. A candidate
//! that is wanted completes a program. Each chosen value adds links, so it serves both halves.
//!
//! Addition, subtraction and exclusive or want one exact word, which is found by hashing and can be
//! inverted again. Any other link is kept only if it can be inverted at all, and is then tried on
//! each candidate. A value is chosen only after those that precede it among the candidates, so each
//! set of values is visited once. Candidates and wants are on a few tests; a match is run on all.
//!
//! With one step backwards every program of the length is covered. Two steps cover most, for the
//! price of a program that is one shorter.

use std::array;

use rayon::prelude::*;
use regtint_machine::{Alu, Side};

use super::vocabulary::Vocabulary;
use crate::lanes::{self, Lanes, TESTS};
use crate::plan::{Step, Value};

/// The first few tests.
type Probe = Lanes<8>;

/// The branches that are searched side by side.
const BATCH: usize = 32;
const BUCKETS: usize = 1 << 12;

/// The lengths of the two halves of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// At least 1.
    pub(super) forward: u32,
    pub(super) backward: u32,
}

impl Shape {
    /// Roughly the links that a search applies, if it has so many leaves besides zero.
    pub(super) fn trials(self, leaves: usize, vocabulary: &Vocabulary) -> u64 {
        let links = |values: f64| 17.0 * values + 5.0 + vocabulary.immediates.len() as f64;
        let (leaves, depth) = (leaves as f64, f64::from(self.forward - 1));
        let first = leaves * links((leaves - 1.0) / 2.0) + vocabulary.constants.len() as f64;
        let choices = |level: f64| first / (level + 1.0) + 0.75 * level * links(leaves + level);
        let nodes: f64 = (0..self.forward - 1).map(|level| choices(level.into())).product();
        let each = links(leaves + depth) * if self.backward > 1 { 10.0 } else { 1.5 };
        (nodes * each + leaves * each + 2000.0) as u64
    }
}

/// The first of `leaves` is zero, and the steps number their own values after the last. It takes
/// its trials from `budget`, and gives up soon after that is spent. Any number of cores gives the
/// same result.
pub(super) fn enumerate(
    leaves: &[Lanes],
    goal: &Lanes,
    vocabulary: &Vocabulary,
    shape: Shape,
    budget: &mut u64,
) -> Option<Vec<Step>> {
    let mut root = Search::new(goal, vocabulary, shape, *budget);
    leaves[1..].iter().for_each(|leaf| root.add_value(*leaf));
    let mut found = root.meet(Marks::default());
    let firsts = Vec::from_iter(0..if shape.forward > 1 { root.candidates.len() } else { 0 });
    for batch in firsts.chunks(if shape.forward > 2 { BATCH } else { usize::MAX }) {
        if found.is_some() || root.trials >= root.limit {
            break;
        }
        let branch = |search: &mut Search<'_>, &first| {
            (search.trials, search.limit) = (0, (root.limit - root.trials) / batch.len() as u64);
            (search.choose(first), search.trials)
        };
        let branches: Vec<_> = batch.par_iter().map_init(|| root.clone(), branch).collect();
        root.trials += branches.iter().map(|(_, trials)| trials).sum::<u64>();
        found = branches.into_iter().find_map(|(found, _)| found);
    }
    *budget = budget.saturating_sub(root.trials);
    found
}

#[derive(Clone, Copy)]
enum Operand {
    Value(Value),
    Number(i32),
}

#[derive(Clone, Copy)]
struct Link {
    alu: Alu,
    /// The side that is open.
    side: Side,
    given: Operand,
    probe: Probe,
}

impl Link {
    #[inline(always)]
    fn apply(&self, open: &Probe) -> Probe {
        let (a, b) = self.side.arrange(open, &self.probe);
        lanes::apply(self.alu, a, b)
    }

    fn step(&self, open: Value) -> Step {
        match self.given {
            Operand::Number(number) => Step::Immediate(self.alu, open, number),
            Operand::Value(given) => {
                let (a, b) = self.side.arrange(open, given);
                Step::Compute(self.alu, a, b)
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    step: Step,
    probe: Probe,
}

/// A way from an open operand to the goal: through a link, and on as an exact want does.
#[derive(Clone, Copy)]
struct Route {
    link: u32,
    want: u32,
}

#[derive(Clone, Copy)]
struct Want {
    probe: Probe,
    /// The goal itself has none.
    route: Option<Route>,
    depth: u32,
    /// The one before it in its bucket.
    previous: Option<u32>,
}

/// The lengths of the stacks.
#[derive(Clone, Copy, Default)]
struct Marks {
    links: usize,
    candidates: usize,
    wants: usize,
    loose: usize,
}

#[derive(Clone)]
struct Search<'a> {
    goal: &'a Lanes,
    vocabulary: &'a Vocabulary,
    shape: Shape,
    /// The leaves, and then the results of `steps`.
    values: Vec<Lanes>,
    steps: Vec<Step>,
    links: Vec<Link>,
    candidates: Vec<Candidate>,
    wants: Vec<Want>,
    /// The latest want with each hash.
    buckets: Vec<Option<u32>>,
    /// The wants that are not too far from the goal to be inverted again.
    shallow: Vec<u32>,
    /// The routes that want no one word.
    loose: Vec<Route>,
    /// The links that it has applied, and at how many it stops.
    trials: u64,
    limit: u64,
}

fn probe(lanes: &Lanes) -> Probe {
    array::from_fn(|lane| lanes[lane])
}

#[inline(always)]
fn bucket(probe: &Probe) -> usize {
    let pair =
        |lane: usize| i64::from(probe[lane]) << 32 | i64::from(probe[lane + 1].cast_unsigned());
    let mixed =
        pair(0) ^ pair(2).rotate_left(7) ^ pair(4).rotate_left(14) ^ pair(6).rotate_left(21);
    (mixed.cast_unsigned().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - BUCKETS.ilog2())) as usize
}

impl<'a> Search<'a> {
    fn new(goal: &'a Lanes, vocabulary: &'a Vocabulary, shape: Shape, limit: u64) -> Self {
        let link = |alu, side, given, number| Link { alu, side, given, probe: [number; _] };
        let numbers = vocabulary.immediates.iter();
        let with_number = numbers.map(|&(alu, it)| link(alu, Side::Left, Operand::Number(it), it));
        let after_zero = [Alu::Sub, Alu::Less, Alu::LessUnsigned].map(|alu| (alu, Side::Right));
        let with_zero = after_zero.into_iter().chain([(Alu::Nor, Side::Left)]);
        let with_zero =
            with_zero.map(|(alu, side)| link(alu, side, Operand::Value(Value::ZERO), 0));
        let constant = |&number| Candidate { step: Step::constant(number), probe: [number; _] };
        let mut search = Self {
            goal,
            vocabulary,
            shape,
            values: vec![[0; TESTS]],
            steps: Vec::new(),
            links: with_number.chain(with_zero).collect(),
            candidates: vocabulary.constants.iter().map(constant).collect(),
            wants: Vec::new(),
            buckets: vec![None; BUCKETS],
            shallow: Vec::new(),
            loose: Vec::new(),
            trials: BUCKETS as u64 / 2,
            limit,
        };
        search.add_want(probe(goal), None, 0);
        search.invert(Marks::default());
        search
    }

    fn marks(&self) -> Marks {
        Marks {
            links: self.links.len(),
            candidates: self.candidates.len(),
            wants: self.wants.len(),
            loose: self.loose.len(),
        }
    }

    /// Searches on with the candidate at `index` as the next value.
    fn choose(&mut self, index: usize) -> Option<Vec<Step>> {
        let (step, marks) = (self.candidates[index].step, self.marks());
        let lanes = self.evaluate(step);
        if self.trials > self.limit
            || self.values.iter().any(|value| value[0] == lanes[0] && *value == lanes)
        {
            return None;
        }
        self.steps.push(step);
        self.add_value(lanes);
        let is_last = self.steps.len() as u32 + 1 == self.shape.forward;
        let mut next = if is_last { 0..0 } else { index + 1..self.candidates.len() };
        let found = self.meet(marks).or_else(|| next.find_map(|index| self.choose(index)));
        self.steps.pop();
        self.remove_value(marks);
        found
    }

    fn evaluate(&self, step: Step) -> Lanes {
        let of = |value: Value| &self.values[value.index()];
        match step {
            Step::Compute(alu, a, b) => lanes::apply(alu, of(a), of(b)),
            Step::Immediate(alu, a, number) => lanes::apply(alu, of(a), &[number; TESTS]),
            _ => unreachable!("links make only pure steps"),
        }
    }

    fn add_value(&mut self, lanes: Lanes) {
        let (value, probe, marks) = (Value::at(self.values.len()), probe(&lanes), self.marks());
        self.values.push(lanes);
        let candidate =
            |link: &Link| Candidate { step: link.step(value), probe: link.apply(&probe) };
        self.candidates.extend(self.links.iter().map(candidate));
        for &alu in &self.vocabulary.operations {
            let link = Link { alu, side: Side::Left, given: Operand::Value(value), probe };
            self.links.push(link);
            if alu == Alu::Mul {
                self.candidates.push(candidate(&link));
            } else if !alu.commutes() {
                self.links.push(Link { side: Side::Right, ..link });
            }
        }
        self.invert(marks);
    }

    fn remove_value(&mut self, marks: Marks) {
        self.values.pop();
        self.links.truncate(marks.links);
        self.candidates.truncate(marks.candidates);
        self.loose.truncate(marks.loose);
        while self.shallow.pop_if(|want| *want as usize >= marks.wants).is_some() {}
        for want in self.wants.drain(marks.wants..).rev() {
            self.buckets[bucket(&want.probe)] = want.previous;
        }
    }

    /// Inverts each pair of a want and a link that has a part newer than `marks`.
    fn invert(&mut self, marks: Marks) {
        let mut next = 0;
        while let Some(&want) = self.shallow.get(next) {
            let Want { probe: result, depth, .. } = self.wants[want as usize];
            let first = if (want as usize) < marks.wants { marks.links } else { 0 };
            self.trials += 2 * (self.links.len() - first) as u64;
            for index in first..self.links.len() {
                let (link, route) = (&self.links[index], Route { link: index as u32, want });
                match lanes::invert(link.alu, link.side, &link.probe, &result) {
                    Some(open) if link.alu.is_reversible() => {
                        self.add_want(open, Some(route), depth + 1);
                    }
                    Some(_) => self.loose.push(route),
                    None => {}
                }
            }
            next += 1;
        }
    }

    fn add_want(&mut self, probe: Probe, route: Option<Route>, depth: u32) {
        let index = self.wants.len() as u32;
        let previous = self.buckets[bucket(&probe)].replace(index);
        self.wants.push(Want { probe, route, depth, previous });
        if depth < self.shape.backward {
            self.shallow.push(index);
        }
    }

    /// Tries each pair of a candidate and a route that has a part newer than `marks`.
    fn meet(&mut self, marks: Marks) -> Option<Vec<Step>> {
        let mut matches = Vec::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            let oldest = if index < marks.candidates { marks.wants as u32 } else { 0 };
            let mut next = self.buckets[bucket(&candidate.probe)];
            while let Some(want) =
                next.filter(|&it| it >= oldest).map(|it| &self.wants[it as usize])
            {
                if lanes::are_equal(&want.probe, &candidate.probe) {
                    matches.push((candidate.step, want.route));
                }
                next = want.previous;
            }
        }
        for (index, &route) in self.loose.iter().enumerate() {
            let (link, want) = (&self.links[route.link as usize], &self.wants[route.want as usize]);
            let first = if index < marks.loose { marks.candidates } else { 0 };
            let (alu, candidates) = (link.alu, &self.candidates[first..]);
            self.trials += candidates.len() as u64 / 2;
            lanes::specialized!(
                alu,
                for candidate in candidates {
                    // A shift is not vectorized, so one test goes first.
                    let (a, b) = link.side.arrange(&candidate.probe, &link.probe);
                    if (!alu.is_shift() || alu.apply(a[0], b[0]) == want.probe[0])
                        && lanes::are_equal(&lanes::apply(alu, a, b), &want.probe)
                    {
                        matches.push((candidate.step, Some(route)));
                    }
                }
            );
        }
        self.trials += (self.candidates.len() + 20 * matches.len()) as u64;
        matches.into_iter().find_map(|(step, route)| self.complete(step, route))
    }

    /// The whole program, if it gives the goal on every test.
    fn complete(&mut self, mut step: Step, mut route: Option<Route>) -> Option<Vec<Step>> {
        let (values, steps) = (self.values.len(), self.steps.len());
        loop {
            self.values.push(self.evaluate(step));
            self.steps.push(step);
            let Some(Route { link, want }) = route else { break };
            step = self.links[link as usize].step(Value::at(self.values.len() - 1));
            route = self.wants[want as usize].route;
        }
        let found = (self.values.last() == Some(self.goal)).then(|| self.steps.clone());
        self.values.truncate(values);
        self.steps.truncate(steps);
        found
    }
}
