//! The least firmware that builds a graph, colours it and verifies the result, for its size to be
//! read. Features choose the strategies. With none, it is the empty firmware to compare with.

#![no_std]
#![no_main]

use core::hint::black_box;

use regtint::color::{self, Allocation, Constraints, Error, Problem, Strategy};
use regtint::{ArrayGraph, Graph};
use static_cell::ConstStaticCell;

type Colorer = for<'a> fn(&Problem<'a>, &'a mut [u64]) -> Result<Allocation<'a>, Error>;

/// In rising order of scratch space.
const CHOSEN: &[(Strategy, Colorer)] = &[
    #[cfg(feature = "welsh-powell")]
    (Strategy::WelshPowell, color::welsh_powell),
    #[cfg(feature = "dsatur")]
    (Strategy::Dsatur, color::dsatur),
    #[cfg(feature = "chaitin")]
    (Strategy::Chaitin, color::chaitin),
    #[cfg(feature = "best")]
    (Strategy::Best, color::best),
];

const SCRATCH_LEN: usize = match CHOSEN.last() {
    Some((strategy, _)) => strategy.scratch_len(256, 16),
    None => 0,
};

static GRAPH: ConstStaticCell<Graph![256]> = ConstStaticCell::new(ArrayGraph::new());
static SCRATCH: ConstStaticCell<[u64; SCRATCH_LEN]> = ConstStaticCell::new([0; _]);

#[cortex_m_rt::entry]
fn main() -> ! {
    if let [_, ..] = CHOSEN
        && let (Some(graph), Some(scratch)) = (GRAPH.try_take(), SCRATCH.try_take())
    {
        let graph: &mut Graph = black_box(graph);
        while let Ok(vertex) = graph.new_vertex() {
            black_box(graph.add_edge(vertex, black_box(vertex)).is_ok());
        }
        let mut problem = Problem::new(graph, black_box(16));
        if cfg!(feature = "constraints") {
            problem = problem.with_constraints(black_box(&Constraints::NONE));
        }
        for (_, strategy) in CHOSEN {
            if let Ok(allocation) = strategy(&problem, black_box(scratch)) {
                black_box(color::verify(&problem, |vertex| allocation.location(vertex)).is_ok());
            }
        }
    }
    halt()
}

fn halt() -> ! {
    loop {
        cortex_m::asm::wfi();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    halt()
}
