//! Graphs that are the same on every machine, and a transcript of their allocations.

use core::array::from_fn;

use regtint::bitvec::view::BitView;
use regtint::color::{self, Allocation, Constraints, Effort, Move, Problem, SpillCost, Strategy};
use regtint::{Graph, Register, Vertex};

/// The most vertices that a workload has.
pub const VERTICES: usize = 256;

/// Well-mixed bits that depend only on the arguments.
fn noise(a: u16, b: u16) -> u32 {
    let mixed = (u32::from(a) << 16 | u32::from(b)).wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16
}

fn rebuild(graph: &mut Graph, vertices: u16, joined: impl Fn(u16, u16) -> bool) {
    graph.clear();
    for b in 0..vertices {
        let vertex = graph.new_vertex().unwrap();
        graph
            .add_edges((0..b).filter(|&a| joined(a, b)).map(|a| (Vertex::new(a), vertex)))
            .unwrap();
    }
}

/// The graph of straight-line code in which most values die young, and one in five lives long.
pub fn straight_line(graph: &mut Graph, vertices: u16) {
    let lifetime =
        |value| 1 + noise(value, 1) % if noise(value, 0).is_multiple_of(5) { 64 } else { 6 };
    rebuild(graph, vertices, |a, b| u32::from(b - a) < lifetime(a));
}

/// Passes `line` everything that each strategy says about graphs of many sizes and densities.
pub fn transcript(graph: &mut Graph, scratch: &mut [u64], line: &mut dyn FnMut(&str, &[u16])) {
    for vertices in [0, 1, 8, 31, 32, 33, 63, 64, 65, 96, 127, 128, 129, 256] {
        straight_line(graph, vertices);
        allocate(&Problem::unlimited(graph), scratch, line);
        for percent in [5, 50] {
            rebuild(graph, vertices, |a, b| noise(a, b) % 100 < percent);
            allocate(&Problem::unlimited(graph), scratch, line);
            allocate(&Problem::new(graph, 6), scratch, line);
            allocate_constrained(graph, vertices, scratch, line);
        }
    }
}

fn allocate_constrained(
    graph: &Graph,
    vertices: u16,
    scratch: &mut [u64],
    line: &mut dyn FnMut(&str, &[u16]),
) {
    let pins = [Some(Register::new(3)), None, Some(Register::new(40))];
    let class = [0b0110_1010];
    let allowed: [_; VERTICES] = from_fn(|v| (v % 7 == 1).then(|| &class.view_bits()[..8]));
    let costs: [_; VERTICES] = from_fn(|v| SpillCost::Finite(noise(v as u16, 2) % 50));
    let end =
        |index: usize, which| Vertex::new(noise(index as u16, which) as u16 % vertices.max(1));
    let moves: [_; VERTICES] =
        from_fn(|i| Move { ends: [end(i, 3), end(i, 4)], weight: i as u32 % 5 });
    let moves = &moves[..usize::from(vertices / 2)];
    let constraints =
        Constraints { pins: &pins, allowed: &allowed, spill: true, costs: &costs, moves };
    allocate(&Problem::new(graph, 7).with_constraints(&constraints), scratch, line);
}

fn allocate(problem: &Problem<'_>, scratch: &mut [u64], line: &mut dyn FnMut(&str, &[u16])) {
    let problem = &problem.with_effort(Effort::LOW);
    let mut list = |name, numbers: &mut dyn Iterator<Item = u16>| {
        let mut buffer = [0; VERTICES];
        let len = buffer.iter_mut().zip(numbers).map(|(place, number)| *place = number).count();
        line(name, &buffer[..len]);
    };
    for strategy in Strategy::ALL {
        let Ok(allocation) = strategy.color(problem, scratch).map(Allocation::with_lower_bound)
        else {
            list("failed", &mut core::iter::empty());
            continue;
        };
        color::verify(problem, |vertex| allocation.location(vertex)).unwrap();
        let register = |vertex| allocation.register(vertex).map_or(0, |r| r.number() + 1);
        list(strategy.name(), &mut problem.graph().vertices().map(register));
        list("order", &mut allocation.order().iter().map(|vertex| vertex.number()));
        list("clique", &mut allocation.clique().iter().map(|vertex| vertex.number()));
        list("bound", &mut [allocation.lower_bound(), allocation.is_optimal().into()].into_iter());
    }
}
