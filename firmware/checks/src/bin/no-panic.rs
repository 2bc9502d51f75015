//! Proves that the graph level cannot panic: this calls its whole interface on inputs that the
//! optimizer cannot see, and links only if no path leads to the panic handler.

#![no_std]
#![no_main]

use core::fmt::{self, Write};
use core::hint::black_box as opaque;
use core::ops::ControlFlow;

use cortex_m as _;
use regtint::color::{self, Allocation, Constraints, Effort, Observer, Problem, Strategy};
use regtint::graph::{GraphIn, storage_len};
use regtint::{Graph, Location, NamedGraph, Register, Vertex};

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        /// Defined nowhere.
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut words = [0; 64];
    let mut graph = GraphIn::with_storage(opaque(&mut words[..]));
    let mut scratch = [0; 64];
    loop {
        change(opaque(&mut graph));
        read(opaque(&graph));
        name(opaque(&mut <NamedGraph![8, 8]>::new()));
        allocate(opaque(&graph), opaque(&mut scratch[..]));
        if cfg!(feature = "sabotage") {
            keep(scratch[opaque(0)]);
        }
    }
}

fn keep<T>(value: T) {
    opaque(&value);
}

fn show(value: impl fmt::Display) {
    struct Sink;
    impl Write for Sink {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            keep(text);
            Ok(())
        }
    }
    keep(write!(Sink, "{}", opaque(value)));
}

fn vertex() -> Vertex {
    Vertex::new(opaque(0))
}

fn change(graph: &mut Graph) {
    keep(graph.add_vertex(vertex()).map_err(show));
    keep(graph.new_vertex());
    keep(graph.new_vertices::<3>());
    keep(graph.add_edge(vertex(), vertex()));
    keep(graph.add_edges([(vertex(), vertex())]));
    keep(graph.remove_edge(vertex(), vertex()));
    keep(graph.remove_vertex(vertex()));
    opaque(graph).clear();
}

fn read(graph: &Graph) {
    keep((storage_len(opaque(0)), graph.capacity(), graph.vertex_bound()));
    keep((graph.vertex_count(), graph.edge_count(), graph.max_degree()));
    keep((graph.contains(vertex()), graph.interferes(vertex(), vertex())));
    keep((graph.degree(vertex()), graph.row(vertex())));
    graph.vertices().for_each(show);
    graph.edges().for_each(keep);
    graph.neighbors(vertex()).into_iter().flatten().for_each(keep);
}

fn name(graph: &mut NamedGraph![8, 8]) {
    let text = || opaque("");
    keep(graph.add_vertex(text()).map_err(show));
    keep((graph.vertex(text()), graph.name(vertex())));
    keep(graph.add_edge(text(), text()));
    keep(graph.remove_edge(text(), text()));
    keep(graph.remove_vertex(text()));
    opaque(graph).clear();
}

fn allocate(graph: &Graph, scratch: &mut [u64]) {
    let constraints = opaque(Constraints::NONE);
    let observer: &Observer<'_> = &|_| opaque(ControlFlow::Continue(()));
    let problem = opaque([Problem::new(graph, opaque(0)), Problem::unlimited(graph)])[0];
    let problem = problem.with_constraints(&constraints).with_effort(opaque(Effort::LOW));
    let problem = opaque(problem.with_observer(observer));
    let strategy = opaque("").parse().map_err(show).unwrap_or(Strategy::Dsatur);
    show(strategy);
    keep((color::scratch_len(opaque(0), opaque(0)), strategy.scratch_len(opaque(0), opaque(0))));
    keep(color::find_clique(&problem, scratch));
    keep(
        color::verify(&problem, |_| opaque(Some(Location::Register(Register::new(0)))))
            .map_err(show),
    );
    match opaque(strategy).color(&problem, scratch) {
        Ok(allocation) => inspect(&opaque(allocation).with_lower_bound()),
        Err(error) => show(error),
    }
}

fn inspect(allocation: &Allocation<'_>) {
    keep((allocation.location(vertex()), allocation.register(vertex())));
    keep((allocation.order(), allocation.clique(), allocation.registers_used()));
    keep((allocation.lower_bound(), allocation.is_optimal()));
    keep((allocation.spill_cost(), allocation.move_cost()));
    allocation.spilled().for_each(keep);
    allocation.remaining_moves().for_each(keep);
    allocation.iter().for_each(|(_, location)| show(location));
}
