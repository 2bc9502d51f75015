//! Allocates registers on a Cortex-M4, with no heap, and verifies the results on the chip.

#![no_std]
#![no_main]

mod board;

use defmt::{assert_eq, info, unwrap};
use regtint::color::{self, Allocation, Constraints, Effort, Problem, Strategy};
use regtint::graph::{self, NamedGraph};
use regtint::{ArrayGraph, Graph, NamedGraph, Vertex};
use static_cell::ConstStaticCell;

const VARIABLES: usize = 256;
const REGISTERS: u16 = 16;

// `ConstStaticCell` hands out the static itself. `StaticCell::init` would copy it through the stack.
static NAMED: ConstStaticCell<NamedGraph![8, 8]> = ConstStaticCell::new(NamedGraph::new());
static GRAPH: ConstStaticCell<Graph![VARIABLES]> = ConstStaticCell::new(ArrayGraph::new());
// Enough for every strategy. `Strategy::Dsatur.scratch_len` would be a twentieth of it.
static SCRATCH: ConstStaticCell<[u64; color::scratch_len(VARIABLES, REGISTERS as usize)]> =
    ConstStaticCell::new([0; _]);

#[cortex_m_rt::entry]
fn main() -> ! {
    let (graph, scratch) = (GRAPH.take(), SCRATCH.take());
    dot_product(NAMED.take(), scratch);

    unwrap!(unrolled_filter(graph));
    info!("filter: {} variables, {} interferences", graph.vertex_count(), graph.edge_count());
    for strategy in Strategy::ALL {
        allocate(strategy, graph, scratch);
    }
    handle_failures(graph, scratch);
    board::exit()
}

/// The loop `sum += a[i] * b[i]`, by name.
fn dot_product(graph: &mut NamedGraph![8, 8], scratch: &mut [u64]) {
    let live_together: [&[&str]; 2] =
        [&["a", "b", "i", "sum", "a[i]", "b[i]"], &["a", "b", "i", "sum", "product"]];
    for names in live_together {
        for (index, name) in names.iter().enumerate() {
            unwrap!(graph.add_vertex(name));
            for earlier in &names[..index] {
                unwrap!(graph.add_edge(name, earlier));
            }
        }
    }
    info!("dot product: {} variables, {} interferences", graph.vertex_count(), graph.edge_count());
    for (vertex, location) in allocate(Strategy::Dsatur, graph, scratch).iter() {
        info!(
            "    {=str}: r{}",
            unwrap!(graph.name(vertex)),
            unwrap!(location.register()).number()
        );
    }
}

/// A filter unrolled into straight-line code. Four variables live throughout; the others are, in
/// turn, a sample that serves eight taps, a product, and two partial sums.
fn unrolled_filter(graph: &mut Graph) -> Result<(), graph::Error> {
    let last_use = |defined: u16| match defined {
        0..4 => u16::MAX,
        _ => defined + [32, 1, 1, 4][usize::from(defined % 4)],
    };
    for now in 0..VARIABLES as u16 {
        let variable = graph.new_vertex()?;
        let live = (0..now).filter(|&earlier| last_use(earlier) > now);
        graph.add_edges(live.map(|earlier| (Vertex::new(earlier), variable)))?;
    }
    Ok(())
}

fn allocate<'a>(strategy: Strategy, graph: &'a Graph, scratch: &'a mut [u64]) -> Allocation<'a> {
    let problem = Problem::new(graph, REGISTERS);
    let allocation = unwrap!(strategy.color(&problem, scratch)).with_lower_bound();
    unwrap!(color::verify(&problem, |vertex| allocation.location(vertex)));
    let (used, needed) = (allocation.registers_used(), allocation.lower_bound());
    info!(
        "  {=str}: {} registers, verified; at least {} are needed",
        strategy.name(),
        used,
        needed
    );
    allocation
}

/// A failure is a value, and leaves the graph and the buffer fit for use.
fn handle_failures(graph: &mut Graph, scratch: &mut [u64]) {
    let problem = Problem::new(graph, 8);
    let failure = color::welsh_powell(&problem, scratch).err();
    assert_eq!(failure, Some(color::Error::NotFound));
    let clique = unwrap!(color::find_clique(&problem, scratch));
    info!("8 registers: {}, since {} variables all interfere", unwrap!(failure), clique.len());

    let constraints = Constraints { spill: true, ..Constraints::NONE };
    let problem = problem.with_constraints(&constraints).with_effort(Effort::LOW);
    let allocation = unwrap!(color::best(&problem, scratch));
    unwrap!(color::verify(&problem, |vertex| allocation.location(vertex)));
    info!("8 registers and memory: {} variables spilled, verified", allocation.spilled().count());

    let refusal = graph.new_vertex().err();
    assert_eq!(refusal, Some(graph::Error::Full { needed: VARIABLES + 1 }));
    info!("one more variable: {}", unwrap!(refusal));
}
