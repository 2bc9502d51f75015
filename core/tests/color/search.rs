//! What `best` finds and proves on graphs with a known answer, and how it ends.

use std::cell::Cell;
use std::ops::ControlFlow;

use regtint::color::{self, Constraints, Effort, Error, Problem};
use regtint::{Register, Vertex};

use crate::graphs::{clique, cycle, graph, scratch};

/// The registers used, the cost of the spills, and whether that is proven optimal.
fn best(problem: &Problem<'_>) -> Result<(u16, u64, bool), Error> {
    let mut scratch = scratch(problem);
    let allocation = color::best(problem, &mut scratch)?;
    color::verify(problem, |vertex| allocation.location(vertex)).unwrap();
    Ok((allocation.registers_used(), allocation.spill_cost(), allocation.is_optimal()))
}

fn queens_attack(side: u16, a: u16, b: u16) -> bool {
    let (rows, columns) = ((a / side).abs_diff(b / side), (a % side).abs_diff(b % side));
    rows == 0 || columns == 0 || rows == columns
}

#[test]
fn it_beats_the_greedy_strategies_on_queens() {
    assert_eq!(
        best(&Problem::unlimited(&graph(36, |a, b| queens_attack(6, a, b)))),
        Ok((7, 0, true))
    );
    assert_eq!(best(&Problem::unlimited(&graph(64, |a, b| queens_attack(8, a, b)))).unwrap().0, 9);
}

#[test]
fn blocks_are_joined_around_their_pins() {
    // Ten boards in a row, each sharing a corner with the next.
    let chain =
        graph(351, |a, b| b <= a / 35 * 35 + 35 && queens_attack(6, a % 35, b - a / 35 * 35));
    let mut pins = [None; 351];
    (pins[3], pins[70]) = (Some(Register::new(6)), Some(Register::new(2)));
    let constraints = Constraints { pins: &pins[..4], ..Constraints::NONE };
    assert_eq!(best(&Problem::new(&chain, 7).with_constraints(&constraints)), Ok((7, 0, true)));
    let constraints = Constraints { pins: &pins, ..Constraints::NONE };
    assert_eq!(best(&Problem::new(&chain, 7).with_constraints(&constraints)).unwrap().0, 7);
}

#[test]
fn long_odd_cycles_and_large_cliques_are_proven() {
    assert_eq!(best(&Problem::new(&cycle(2001), 8).with_effort(Effort(0))), Ok((3, 0, true)));
    assert_eq!(best(&Problem::new(&cycle(2001), 2)), Err(Error::Impossible));
    let spill = Constraints { spill: true, ..Constraints::NONE };
    assert_eq!(best(&Problem::new(&clique(120), 8).with_constraints(&spill)), Ok((8, 112, true)));
}

#[test]
fn an_observer_ends_even_an_endless_search() {
    let mut random = fastrand::Rng::with_seed(1);
    let (graph, calls) = (graph(200, |_, _| random.bool()), Cell::new(0));
    let observer = |_| {
        calls.set(calls.get() + 1);
        ControlFlow::Break(())
    };
    let problem = Problem::unlimited(&graph).with_effort(Effort(u64::MAX)).with_observer(&observer);
    assert!(matches!(best(&problem), Ok((_, 0, false))) && calls.get() == 1);
}

#[test]
fn contradictory_pins_name_both_variables_under_every_strategy() {
    let (graph, pin) = (clique(3), Some(Register::new(1)));
    let constraints = Constraints { pins: &[pin, None, pin], ..Constraints::NONE };
    let problem = Problem::new(&graph, 4).with_constraints(&constraints);
    for strategy in color::Strategy::ALL {
        let error = strategy.color(&problem, &mut scratch(&problem)).err();
        assert_eq!(error, Some(Error::ConflictingPins(Vertex::new(0), Vertex::new(2))));
    }
}
