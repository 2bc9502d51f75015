//! Wrong allocations that the verifier must reject.

use regtint::bitvec::view::BitView;
use regtint::color::{Constraints, Problem, SpillCost, Violation, verify};
use regtint::{Location, Register, Vertex};

use crate::graphs::{clique, cycle, graph};

/// Verifies a register per vertex; the vertices beyond `registers` have no location.
pub(crate) fn check(problem: &Problem<'_>, registers: &[u16]) -> Result<(), Violation> {
    verify(problem, |v| registers.get(v.index()).map(|&r| Location::Register(Register::new(r))))
}

#[test]
fn neighbours_in_one_register_are_named() {
    let graph = cycle(130);
    let mut registers: Vec<_> = (0..130).map(|index| index % 2).collect();
    assert_eq!(check(&Problem::new(&graph, 3), &registers), Ok(()));
    (registers[0], registers[129]) = (2, 2);
    let conflict = Violation::Conflict(Vertex::new(0), Vertex::new(129), Register::new(2));
    assert_eq!(check(&Problem::new(&graph, 3), &registers), Err(conflict));
}

#[test]
fn every_vertex_needs_a_register_on_offer() {
    let graph = clique(3);
    let (problem, last) = (Problem::new(&graph, 3), Vertex::new(2));
    assert_eq!(check(&problem, &[0, 1]), Err(Violation::Unassigned(last)));
    assert_eq!(check(&problem, &[0, 1, 3]), Err(Violation::OutOfRange(last, Register::new(3))));
    assert_eq!(
        verify(&problem, |_| Some(Location::Memory)),
        Err(Violation::Spilled(Vertex::new(0)))
    );
}

#[test]
fn registers_are_counted_however_they_are_numbered() {
    let path = graph(4, |a, b| b - a == 1);
    let problem = Problem::unlimited(&path);
    assert_eq!(check(&problem, &[9000, 64, 9000, 63]), Ok(()));
    assert_eq!(check(&problem, &[9000, 64, 0, 63]), Err(Violation::Wasteful { used: 4, limit: 3 }));
}

#[test]
fn pins_classes_and_never_are_enforced() {
    let (graph, [a, b, _], r) = (graph(3, |_, _| false), [0, 1, 2].map(Vertex::new), Register::new);
    let constraints = Constraints {
        pins: &[Some(r(9))],
        allowed: &[None, Some(0b110_usize.view_bits())],
        spill: true,
        costs: &[SpillCost::Finite(1), SpillCost::Never],
        moves: &[],
    };
    let problem = Problem::new(&graph, 4).with_constraints(&constraints);
    assert_eq!(check(&problem, &[9, 1, 0]), Ok(()));
    assert_eq!(check(&problem, &[0, 1, 0]), Err(Violation::OffPin(a, r(9))));
    assert_eq!(check(&problem, &[9, 3, 0]), Err(Violation::NotAllowed(b, r(3))));
    let only_the_pin =
        |vertex| Some(if vertex == a { Location::Register(r(9)) } else { Location::Memory });
    assert_eq!(verify(&problem, only_the_pin), Err(Violation::Spilled(b)));
}
