//! Live ranges: against sets of points, and against trying every spill and every cut.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use regtint::ranges::{
    self, Algorithm, Error, Mark, Part, Range, Sweep, Variable, Violation, Web, Webs,
};
use regtint::{Location, Register};

const ALGORITHMS: [Algorithm; 6] = [
    Algorithm::Basic,
    Algorithm::Spilling { limit: None },
    Algorithm::Splitting { limit: None },
    Algorithm::Dsatur,
    Algorithm::LinearScan,
    Algorithm::Phantom,
];

/// Ranges as `variable, marks`.
struct Program(Vec<(u32, Vec<Mark>)>);

fn marks(text: &str) -> Vec<Mark> {
    let mark = |token: &str| match token.split_at(token.len() - 1) {
        (line, "+") => Mark::def(line.parse().unwrap()),
        (line, "-") => Mark::last_use(line.parse().unwrap()),
        _ => Mark::through(token.parse().unwrap()),
    };
    text.split(',').map(mark).collect()
}

/// Calls `task` with a dirty buffer of exactly the length that it asks for.
fn with_buffer<T>(mut task: impl FnMut(&mut [u64]) -> Result<T, Error>) -> Result<T, Error> {
    let mut len = 0;
    loop {
        match task(&mut vec![0xdead_beef_dead_beef; len]) {
            Err(Error::ScratchTooSmall { needed }) if needed > len => len = needed,
            result => return result,
        }
    }
}

struct Outcome {
    parts: Vec<(Vec<Mark>, Location)>,
    spills: usize,
    registers: u16,
    optimal: bool,
}

impl Program {
    fn parse(ranges: &[(u32, &str)]) -> Self {
        Self(ranges.iter().map(|&(variable, text)| (variable, marks(text))).collect())
    }

    fn random(seed: u64, most_ranges: u32) -> Self {
        let mut random = Rng::with_seed(seed);
        let count = random.u32(1..=most_ranges);
        let range = |_| {
            let (start, len) = (random.u64(..u64::from(count) + 3), random.u64(1..6));
            let inner = (start + 1..start + len).filter(|_| random.u8(..4) > 0).map(Mark::through);
            let marks = [Mark::last_use(start + len)]
                .into_iter()
                .chain(inner)
                .chain([Mark::def(start)])
                .collect();
            (random.u32(..2 * count), marks)
        };
        Self((0..count).map(range).collect())
    }

    fn ranges(&self) -> Vec<Range<'_>> {
        self.0
            .iter()
            .map(|(variable, marks)| Range { variable: Variable::new(*variable), marks })
            .collect()
    }

    fn with_webs<T>(&self, mut task: impl FnMut(Webs<'_>) -> T) -> T {
        with_buffer(|storage| Webs::merge(&self.ranges(), storage).map(&mut task)).unwrap()
    }

    fn webs(&self) -> Vec<Vec<Mark>> {
        self.with_webs(|webs| webs.iter().map(|web| webs.marks(web).to_vec()).collect())
    }

    fn verify(
        &self,
        web_of_range: &[Web],
        parts: &[Part<'_>],
        registers: u16,
    ) -> Result<(), Violation> {
        let marks = parts.iter().map(|part| part.marks.len()).sum();
        let mut scratch = vec![u64::MAX; ranges::verify_scratch_len(parts.len(), marks)];
        ranges::verify(&self.ranges(), web_of_range, parts, registers, &mut scratch)
    }

    fn allocate(&self, registers: u16, algorithm: Algorithm) -> Result<Outcome, Error> {
        self.with_webs(|webs| {
            with_buffer(|scratch| {
                let allocation = ranges::allocate(&webs, registers, algorithm, scratch)?;
                let parts: Vec<_> =
                    allocation.webs().iter().filter_map(|web| allocation.part(web)).collect();
                self.verify(webs.web_of_range(), &parts, registers).unwrap();
                let used: BTreeSet<_> =
                    parts.iter().filter_map(|part| part.location.register()).collect();
                assert_eq!(used.len(), allocation.registers_used().into());
                let parts = parts.iter().map(|part| (part.marks.to_vec(), part.location)).collect();
                Ok(Outcome {
                    parts,
                    spills: allocation.spills(),
                    registers: used.len() as u16,
                    optimal: allocation.is_optimal(),
                })
            })
        })
    }
}

fn points(marks: &[Mark]) -> BTreeSet<u64> {
    marks.iter().flat_map(|mark| [mark.first().ordinal(), mark.last().ordinal()]).collect()
}

/// The fewest of `webs` that must go to memory, by trying everything.
fn fewest_spills(webs: &[BTreeSet<u64>], registers: &mut [BTreeSet<u64>], most: usize) -> usize {
    let Some((web, rest)) = webs.split_first() else { return 0 };
    let mut fewest =
        if most == 0 { usize::MAX / 2 } else { 1 + fewest_spills(rest, registers, most - 1) };
    for index in 0..registers.len() {
        if fewest > 0 && registers[index].is_disjoint(web) {
            registers[index].extend(web);
            fewest = fewest.min(fewest_spills(rest, registers, most.min(fewest - 1)));
            registers[index].retain(|point| !web.contains(point));
        }
    }
    fewest
}

/// Whether at most `cuts` legal cuts, none before the mark `from`, let all parts have registers.
fn cuts_suffice(parts: &[Vec<Mark>], registers: usize, cuts: usize, from: usize) -> bool {
    let sets: Vec<_> = parts.iter().map(|part| points(part)).collect();
    let places = parts
        .iter()
        .enumerate()
        .flat_map(|(part, marks)| (0..marks.len()).map(move |at| (part, at)));
    fewest_spills(&sets, &mut vec![BTreeSet::new(); registers], 0) == 0
        || cuts > 0
            && places.enumerate().skip(from).any(|(number, (part, at))| {
                let (mut first, mut second) =
                    (parts[part][..at].to_vec(), parts[part][at..].to_vec());
                let Some(last) =
                    first.last_mut().filter(|last| last.covers_read() && second[0].covers_write())
                else {
                    return false;
                };
                (*last, second[0]) = (Mark::last_use(last.line()), Mark::def(second[0].line()));
                let split = [&parts[..part], &[first, second], &parts[part + 1..]].concat();
                cuts_suffice(&split, registers, cuts - 1, number + 1)
            })
}

#[test]
fn ranges_merge_transitively_and_fuse() {
    let program = Program::parse(&[
        (0, "9+,10,11,12-"),
        (1, "3+,12-"),
        (0, "1+,2-"),
        (0, "14-,13,12+"),
        (0, "20+,14+"),
    ]);
    assert_eq!(program.webs(), ["9+,10,11,12,13,14,20+", "3+,12-", "1+,2-"].map(marks));
    let empty = [Range { variable: Variable::new(0), marks: &[] }];
    assert_eq!(Webs::merge(&empty, &mut [0; 9]).err(), Some(Error::EmptyRange(0)));
}

#[test]
fn the_sweep_agrees_with_sets_of_points() {
    for program in (0..200).map(|seed| Program::random(seed, 30)) {
        let sets: Vec<_> = program.webs().iter().map(|marks| points(marks)).collect();
        let pairs = (0..sets.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let expected: BTreeSet<_> =
            pairs.filter(|&(a, b)| !sets[a].is_disjoint(&sets[b])).collect();
        program.with_webs(|webs| {
            let mut scratch = [u64::MAX; 1000];
            let sweep = Sweep::new(&webs, &mut scratch).unwrap();
            assert_eq!(
                sweep
                    .interferences()
                    .map(|(a, b)| (a.min(b).index(), a.max(b).index()))
                    .collect::<BTreeSet<_>>(),
                expected
            );
            let curve: BTreeMap<_, _> =
                sweep.pressure().map(|(point, live)| (point.ordinal(), live)).collect();
            for point in 0..90 {
                let live = curve.range(..=point).next_back().map_or(0, |(_, &live)| live);
                assert_eq!(live, sets.iter().filter(|set| set.contains(&point)).count());
            }
        });
    }
}

#[test]
fn spills_are_the_fewest_and_no_claim_is_wrong() {
    for seed in 0..400 {
        let (program, registers) = (Program::random(seed, 9), seed as u16 % 4);
        let sets: Vec<_> = program.webs().iter().map(|marks| points(marks)).collect();
        let fewest = |registers: u16| {
            fewest_spills(&sets, &mut vec![BTreeSet::new(); registers.into()], sets.len())
        };
        let least = fewest(registers);
        for algorithm in
            ALGORITHMS.into_iter().filter(|a| !matches!(a, Algorithm::Splitting { .. }))
        {
            match program.allocate(registers, algorithm) {
                Ok(found) => {
                    let is_best = found.spills == least
                        && (found.registers == 0 || fewest(found.registers - 1) > least);
                    let must_be = found.optimal
                        || matches!(algorithm, Algorithm::Phantom | Algorithm::Spilling { .. });
                    assert!(is_best || !must_be, "{algorithm:?}, seed {seed}");
                }
                Err(error) => assert!(
                    algorithm == Algorithm::Basic && (error == Error::NotFound || least > 0),
                    "seed {seed}"
                ),
            }
        }
        let within =
            |limit| program.allocate(registers, Algorithm::Spilling { limit: Some(limit) }).err();
        assert_eq!(within(least as u32), None);
        assert!(least == 0 || within(least as u32 - 1) == Some(Error::Impossible));
    }
}

#[test]
fn cuts_are_the_fewest_and_no_claim_is_wrong() {
    let mut split = 0;
    for seed in 0..600 {
        let (program, registers) = (Program::random(seed, 7), 2 + seed as usize % 2);
        let webs = program.webs();
        let fewest = (0..=3).find(|&cuts| cuts_suffice(&webs, registers, cuts, 0));
        let found = program.allocate(registers as u16, Algorithm::Splitting { limit: Some(3) });
        let found = found.map(|found| (found.parts.len() - webs.len(), found.spills));
        assert_eq!(found, fewest.map(|cuts| (cuts, 0)).ok_or(Error::Impossible), "seed {seed}");
        split += usize::from(fewest > Some(0));
    }
    assert!(split > 20, "only {split} cases needed a cut");
}

#[test]
fn a_cut_drops_the_two_points_between_its_lines() {
    let program = Program::parse(&[(0, "1+,2,3,4,5,6,7,8-"), (1, "2+,3,4,5-"), (2, "4+,5,6,7-")]);
    let found = program.allocate(2, Algorithm::Splitting { limit: Some(1) }).unwrap();
    assert_eq!([&found.parts[0].0, &found.parts[1].0], [&marks("1+,2,3,4-"), &marks("5+,6,7,8-")]);
    assert!(found.optimal);
}

#[test]
fn larger_programs_are_allocated_validly() {
    for seed in 0..30 {
        let program = Program::random(seed, 150);
        let results = ALGORITHMS.map(|algorithm| {
            program.allocate(4 + seed as u16 % 4, algorithm).map(|found| found.spills)
        });
        let [_, Ok(spilling), _, Ok(dsatur), Ok(scan), Ok(phantom)] = results else {
            panic!("seed {seed}")
        };
        assert!(phantom <= spilling && spilling <= dsatur.min(scan), "seed {seed}: {results:?}");
    }
}

#[test]
fn linear_scan_uses_holes_and_huge_lines_cost_nothing() {
    let program =
        Program::parse(&[(0, "1+,2-,4000000000000000000+"), (1, "5+,6,9,10-"), (2, "7+,8-")]);
    let found = program.allocate(1, Algorithm::LinearScan).unwrap();
    assert_eq!((found.spills, found.registers), (0, 1));
}

#[test]
fn the_verifier_rejects_wrong_allocations() {
    let program = Program::parse(&[(0, "1+,2,3,4-"), (1, "2+,3-"), (1, "3+,5-")]);
    let check = |parts: &[(u32, u32, &str, u16)], webs: [u32; 3]| {
        let lists: Vec<_> = parts.iter().map(|part| marks(part.2)).collect();
        let part = |(&(origin, variable, _, register), marks): (&(u32, u32, &str, u16), _)| Part {
            origin: Web::new(origin),
            variable: Variable::new(variable),
            marks,
            location: Location::Register(Register::new(register)),
        };
        program.verify(
            &webs.map(Web::new),
            &parts.iter().zip(lists.iter().map(Vec::as_slice)).map(part).collect::<Vec<_>>(),
            2,
        )
    };
    let (other, webs) = ((1, 1, "2+,3,5-", 1), [0, 1, 1]);
    assert_eq!(check(&[(0, 0, "1+,2,3,4-", 0), other], webs), Ok(()));
    assert_eq!(check(&[(0, 0, "1+,2-", 1), (0, 0, "3+,4-", 0), other], webs), Ok(()));
    assert_eq!(check(&[(0, 0, "1+,2,3,4-", 1), other], webs), Err(Violation::Conflict(0, 1)));
    assert_eq!(
        check(&[(0, 0, "1+,2,3,4-", 2), other], webs),
        Err(Violation::OutOfRange(0, Register::new(2)))
    );
    assert_eq!(check(&[(0, 0, "1+,2,4-", 0), other], webs), Err(Violation::Uncovered(0, 3)));
    assert_eq!(check(&[(0, 0, "1+,2-,3,4-", 0), other], webs), Err(Violation::Uncovered(0, 2)));
    assert_eq!(check(&[(0, 0, "1+,2,3,4", 0), other], webs), Err(Violation::Invented(0, 4)));
    assert_eq!(
        check(&[(0, 0, "1+,2", 0), (0, 0, "3+,4-", 0), other], webs),
        Err(Violation::BadCut(0))
    );
    assert_eq!(
        check(&[(0, 0, "1-", 0), (0, 0, "2+,3,4-", 0), other], webs),
        Err(Violation::Invented(0, 1))
    );
    assert_eq!(check(&[(0, 0, "1+,3,2,4-", 0), other], webs), Err(Violation::Disordered(0)));
    assert_eq!(check(&[(0, 0, "1+,2,3,4-", 0)], webs), Err(Violation::Uncovered(1, 2)));
    let apart = [(0, 0, "1+,2,3,4-", 0), (1, 1, "2+,3-", 1), (2, 1, "3+,5-", 1)];
    assert_eq!(check(&apart, [0, 1, 2]), Err(Violation::Unmerged(1, 2)));
}
