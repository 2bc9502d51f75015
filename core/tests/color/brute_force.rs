//! Small random problems with every kind of constraint, against trying all allocations.

use bitvec::slice::BitSlice;
use bitvec::view::BitView;
use fastrand::Rng;
use regtint::color::{self, Constraints, Effort, Error, Move, Problem, SpillCost, Strategy};
use regtint::{Location, Register, Vertex};

use crate::graphs::{TestGraph, graph, scratch};

pub(crate) struct Case {
    graph: TestGraph,
    registers: u16,
    pins: Vec<Option<Register>>,
    classes: Vec<Option<usize>>,
    spill: bool,
    costs: Vec<SpillCost>,
    moves: Vec<Move>,
}

impl Case {
    pub(crate) fn random(seed: u64, most_vertices: u16, most_registers: u16) -> Self {
        let mut random = Rng::with_seed(seed);
        let (size, registers) = (random.u16(1..=most_vertices), random.u16(1..=most_registers));
        let [density, pinned, classed] =
            [random.u8(5..70), 12 * random.u8(..3), 30 * random.u8(..3)];
        let mut graph = graph(size, |_, _| random.u8(..100) < density);
        if size > 1 && random.u8(..4) == 0 {
            graph.remove_vertex(Vertex::new(random.u16(..size))).unwrap();
        }
        let (mut pins, mut classes, mut costs) = (Vec::new(), Vec::new(), Vec::new());
        for vertex in (0..size).map(Vertex::new) {
            // One pin in a few is to a reserved register.
            let pin = (random.u8(..100) < pinned).then(|| Register::new(random.u16(..=registers)));
            let clashes = (0..vertex.number())
                .any(|v| graph.interferes(Vertex::new(v), vertex) && pins[usize::from(v)] == pin);
            pins.push(pin.filter(|_| !clashes));
            classes.push(
                (random.u8(..100) < classed)
                    .then(|| random.usize(..2 << registers) | pin.map_or(0, |r| 1 << r.index())),
            );
            costs.push(if random.u8(..8) == 0 {
                SpillCost::Never
            } else {
                SpillCost::Finite(random.u32(..if seed.is_multiple_of(5) { 2 } else { 20 }))
            });
        }
        let vertices: Vec<_> = graph.vertices().collect();
        let count = if random.bool() { 0 } else { size };
        let copy = |_| Move {
            ends: [(); 2].map(|()| *random.choice(&vertices).unwrap()),
            weight: random.u32(..9),
        };
        let moves = (0..count).map(copy).collect();
        Self { graph, registers, pins, classes, spill: random.bool(), costs, moves }
    }

    pub(crate) fn with_problem(&self, test: impl FnOnce(Problem<'_>)) {
        let allowed: Vec<Option<&BitSlice>> =
            self.classes.iter().map(|class| class.as_ref().map(BitView::view_bits)).collect();
        let Self { pins, costs, moves, spill, .. } = self;
        let constraints = Constraints { pins, allowed: &allowed, spill: *spill, costs, moves };
        test(Problem::new(&self.graph, self.registers).with_constraints(&constraints));
    }

    /// The least (spill cost, any spills, registers) of all allocations.
    fn optimum(&self) -> Option<Rank> {
        let mut least = None;
        self.extend(&mut Vec::new(), (0, false, 0), &mut least);
        least
    }

    fn extend(
        &self,
        chosen: &mut Vec<Option<u16>>,
        (cost, spills, used): (u64, bool, u32),
        least: &mut Option<Rank>,
    ) {
        let (vertex, rank) =
            (Vertex::new(chosen.len() as u16), (cost, spills, used.count_ones() as u16));
        if least.is_some_and(|least| least <= rank) {
            return;
        }
        if chosen.len() == self.pins.len() {
            return *least = Some(rank);
        }
        let (pin, class) =
            (self.pins[vertex.index()].map(Register::number), self.classes[vertex.index()]);
        let is_free = |&r: &u16| {
            (0..vertex.number()).all(|v| {
                chosen[usize::from(v)] != Some(r) || !self.graph.interferes(Vertex::new(v), vertex)
            })
        };
        let wanted = pin
            .map_or(0..self.registers, |pin| pin..pin + 1)
            .filter(|r| class.is_none_or(|class| class >> r & 1 == 1));
        let mut choices: Vec<_> = wanted
            .filter(is_free)
            .map(|r| (Some(r), (cost, spills, used | u32::from(r < self.registers) << r)))
            .collect();
        match self.costs[vertex.index()] {
            _ if !self.graph.contains(vertex) => choices = vec![(None, (cost, spills, used))],
            SpillCost::Finite(own) if self.spill && pin.is_none() => {
                choices.push((None, (cost + u64::from(own), true, used)));
            }
            _ => {}
        }
        for (choice, state) in choices {
            chosen.push(choice);
            self.extend(chosen, state, least);
            chosen.pop();
        }
    }
}

type Rank = (u64, bool, u16);

struct Outcome {
    rank: Rank,
    optimal: bool,
    lower_bound: u16,
    move_cost: u64,
}

/// Runs `strategy` in exactly the room that its `const fn` promises, and checks what it reports.
fn solve(strategy: Strategy, problem: &Problem<'_>) -> Result<Outcome, Error> {
    let mut scratch = scratch(problem);
    scratch
        .truncate(strategy.scratch_len(problem.graph().vertex_bound(), problem.registers().into()));
    let allocation = strategy.color(problem, &mut scratch)?.with_lower_bound();
    color::verify(problem, |vertex| allocation.location(vertex)).unwrap();

    let mut registers: Vec<_> = allocation.iter().filter_map(|(_, at)| at.register()).collect();
    registers.retain(|register| register.number() < problem.registers());
    registers.sort_unstable();
    registers.dedup();
    assert_eq!(registers.len(), allocation.registers_used().into());
    let mut order = allocation.order().to_vec();
    order.sort_unstable();
    assert!(order.into_iter().eq(problem.graph().vertices()));

    let spills = allocation.iter().any(|(_, at)| at == Location::Memory);
    let rank = (allocation.spill_cost(), spills, allocation.registers_used());
    Ok(Outcome {
        rank,
        optimal: allocation.is_optimal(),
        lower_bound: allocation.lower_bound(),
        move_cost: allocation.move_cost(),
    })
}

#[test]
fn best_equals_brute_force_and_no_claim_is_wrong() {
    for seed in 0..4000 {
        let case = Case::random(seed, 12, 5);
        let optimum = case.optimum();
        case.with_problem(|problem| {
            for strategy in Strategy::ALL {
                match (solve(strategy, &problem), optimum) {
                    (Ok(found), Some(optimum)) => {
                        assert_eq!(
                            found.optimal,
                            found.rank == optimum && (found.optimal || strategy == Strategy::Best),
                            "{strategy}, seed {seed}"
                        );
                        assert!(strategy != Strategy::Best || found.rank == optimum, "seed {seed}");
                        assert!(
                            optimum.1 || found.lower_bound <= optimum.2,
                            "{strategy}, seed {seed}"
                        );
                    }
                    (Err(Error::Impossible), None) => {}
                    (Err(Error::NotFound), _) if strategy != Strategy::Best => {}
                    (found, _) => panic!(
                        "{strategy}, seed {seed}: {:?}, not {optimum:?}",
                        found.map(|f| f.rank)
                    ),
                }
            }
        });
    }
}

#[test]
fn best_is_never_behind_even_without_effort() {
    for seed in 0..300 {
        Case::random(seed, 90, 14).with_problem(|problem| {
            let problem = problem.with_effort(Effort(seed % 3 * 300_000));
            let standing = |strategy| {
                solve(strategy, &problem).ok().map(|found| (found.rank, found.move_cost))
            };
            let best = standing(Strategy::Best);
            for rival in Strategy::ALL[1..].iter().copied().filter_map(standing) {
                assert!(
                    best.is_some_and(|best| best <= rival),
                    "seed {seed}: {best:?} against {rival:?}"
                );
            }
        });
    }
}

#[test]
fn coalescing_never_costs_a_spill_or_a_register() {
    let mut saved = 0;
    for seed in 0..400 {
        Case::random(seed, 40, 12).with_problem(|problem| {
            let without = Constraints { moves: &[], ..*problem.constraints() };
            let mut scratch = scratch(&problem);
            let Ok(plain) = color::chaitin(&problem.with_constraints(&without), &mut scratch)
            else {
                return;
            };
            let moves = problem
                .constraints()
                .moves
                .iter()
                .filter(|copy| copy.remains(|v| plain.location(v)));
            let (coalesced, before) = (
                solve(Strategy::Chaitin, &problem).unwrap(),
                moves.map(|m| u64::from(m.weight)).sum::<u64>(),
            );
            assert!(
                coalesced.rank.0 == plain.spill_cost()
                    && coalesced.rank.2 <= plain.registers_used(),
                "seed {seed}"
            );
            saved += u32::from(coalesced.move_cost < before);
        });
    }
    assert!(saved > 40, "coalescing helped in only {saved} cases");
}

#[test]
fn a_dozen_vertices_are_settled_however_many_registers_their_classes_have() {
    for seed in 0..1000 {
        let (mut case, mut random) = (Case::random(seed, 12, 30), Rng::with_seed(seed));
        case.pins.fill(None);
        case.classes.fill_with(|| Some(random.usize(..) & random.usize(..)));
        case.with_problem(|problem| match solve(Strategy::Best, &problem) {
            Ok(found) => assert!(found.optimal, "seed {seed}"),
            Err(error) => assert_eq!(error, Error::Impossible, "seed {seed}"),
        });
    }
}
