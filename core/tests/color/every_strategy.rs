//! What holds for every strategy.

use regtint::color::{self, Effort, Error, Problem, Strategy};
use regtint::{Graph, Location, Vertex};

use crate::graphs::{assorted, clique, graph, scratch};

fn locations(
    strategy: Strategy,
    problem: &Problem<'_>,
    scratch: &mut [u64],
) -> Vec<(Vertex, Location)> {
    let allocation = strategy.color(problem, scratch).unwrap();
    color::verify(problem, |vertex| allocation.location(vertex)).unwrap();
    allocation.iter().collect()
}

fn registers_used(strategy: Strategy, problem: &Problem<'_>) -> Result<u16, Error> {
    let mut scratch = scratch(problem);
    let allocation = strategy.color(problem, &mut scratch)?;
    color::verify(problem, |vertex| allocation.location(vertex)).unwrap();
    Ok(allocation.registers_used())
}

fn no_vertices_need_no_register_and_one_needs_one(strategy: Strategy) {
    assert_eq!(registers_used(strategy, &Problem::new(&clique(0), 0)), Ok(0));
    assert_eq!(registers_used(strategy, &Problem::new(&clique(1), 8)), Ok(1));
    assert!(registers_used(strategy, &Problem::new(&clique(1), 0)).is_err());
}

fn a_clique_needs_a_register_per_vertex(strategy: Strategy) {
    for size in [2, 5, 8, 9, 64, 65, 1100] {
        let graph = clique(size);
        assert_eq!(registers_used(strategy, &Problem::new(&graph, size)), Ok(size));
        let refusal = if strategy == Strategy::Best { Error::Impossible } else { Error::NotFound };
        assert_eq!(registers_used(strategy, &Problem::new(&graph, size - 1)), Err(refusal));
    }
}

fn spare_registers_stay_unused(strategy: Strategy) {
    let star = graph(200, |a, _| a == 0);
    assert_eq!(registers_used(strategy, &Problem::new(&star, 5000)), Ok(2));
}

fn results_are_valid_and_described_truly(strategy: Strategy) {
    for graph in assorted() {
        let problem = Problem::unlimited(&graph).with_effort(Effort::LOW);
        let mut scratch = scratch(&problem);
        let allocation = strategy.color(&problem, &mut scratch).unwrap().with_lower_bound();
        color::verify(&problem, |vertex| allocation.location(vertex)).unwrap();

        let mut registers: Vec<_> =
            graph.vertices().map(|v| allocation.register(v).unwrap().number()).collect();
        registers.sort_unstable();
        registers.dedup();
        assert!(registers.into_iter().eq(0..allocation.registers_used()));

        let mut order = allocation.order().to_vec();
        order.sort_unstable();
        assert!(order.into_iter().eq(graph.vertices()));

        let clique = allocation.clique();
        assert_eq!(clique.is_empty(), graph.vertex_count() == 0);
        assert!(usize::from(allocation.lower_bound()) >= clique.len());
        assert!(allocation.lower_bound() <= allocation.registers_used());
        for (index, &a) in clique.iter().enumerate() {
            assert!(clique[..index].iter().all(|&b| graph.interferes(a, b)));
        }
    }
}

fn a_used_buffer_gives_what_a_fresh_one_does(strategy: Strategy) {
    let mut reused = vec![u64::MAX; color::scratch_len(129, 129)];
    for graph in assorted() {
        let problem = Problem::unlimited(&graph).with_effort(Effort::LOW);
        let mut fresh = vec![0; strategy.scratch_len(graph.vertex_bound(), graph.vertex_bound())];
        assert_eq!(
            locations(strategy, &problem, &mut reused),
            locations(strategy, &problem, &mut fresh)
        );
    }
}

fn a_short_buffer_is_told_exactly_what_suffices(strategy: Strategy) {
    for graph in assorted().filter(|graph| graph.vertex_count() > 0) {
        let problem = Problem::unlimited(&graph).with_effort(Effort::LOW);
        let mut needed = 0;
        while let Err(Error::ScratchTooSmall { needed: more }) =
            strategy.color(&problem, &mut vec![0; needed])
        {
            assert!(more > needed);
            needed = more;
        }
        let mut buffer = scratch(&problem);
        let roomy = locations(strategy, &problem, &mut buffer);
        assert_eq!(locations(strategy, &problem, &mut buffer[..needed]), roomy);
        let one_short = strategy.color(&problem, &mut buffer[..needed - 1]);
        assert_eq!(one_short.err(), Some(Error::ScratchTooSmall { needed }));
    }
}

fn a_removed_vertex_leaves_no_trace(strategy: Strategy) {
    let mut graph = <Graph![3]>::new();
    let [a, b, c] = graph.new_vertices().unwrap();
    graph.add_edges([(a, c), (b, c)]).unwrap();
    graph.remove_vertex(b).unwrap();

    let mut scratch = [u64::MAX; color::scratch_len(3, 2)];
    let allocation = strategy.color(&Problem::new(&graph, 2), &mut scratch).unwrap();
    assert_eq!((allocation.location(b), allocation.registers_used()), (None, 2));
    let d = graph.new_vertex().unwrap();
    assert_eq!((d, graph.degree(d)), (b, Ok(0)));
}

fn nothing_is_allocated(strategy: Strategy) {
    let mut graph = Box::new(<Graph![100]>::new());
    let mut scratch = vec![0; color::scratch_len(100, 100)];
    let heap = allocation_counter::measure(|| {
        let vertices: [Vertex; 100] = graph.new_vertices().unwrap();
        let pairs = vertices.iter().flat_map(|&a| vertices.map(|b| (a, b)));
        graph
            .add_edges(pairs.filter(|(a, b)| a < b && (a.index() * 7 + b.index().pow(2)) % 11 < 4))
            .unwrap();
        let problem = Problem::unlimited(&graph).with_effort(Effort::LOW);
        let allocation = strategy.color(&problem, &mut scratch).unwrap().with_lower_bound();
        color::verify(&problem, |vertex| allocation.location(vertex)).unwrap();
    });
    assert_eq!(heap.count_total, 0);
}

macro_rules! for_every_strategy {
    ($($test:ident),* $(,)?) => {
        mod all {
            $(
                #[test]
                fn $test() {
                    for strategy in super::Strategy::ALL {
                        println!("under {strategy}");
                        super::$test(strategy);
                    }
                }
            )*
        }
    };
}

for_every_strategy! {
    no_vertices_need_no_register_and_one_needs_one,
    a_clique_needs_a_register_per_vertex,
    spare_registers_stay_unused,
    results_are_valid_and_described_truly,
    a_used_buffer_gives_what_a_fresh_one_does,
    a_short_buffer_is_told_exactly_what_suffices,
    a_removed_vertex_leaves_no_trace,
    nothing_is_allocated,
}

#[test]
fn names_parse_back() {
    assert_eq!(Strategy::ALL.map(|strategy| strategy.to_string().parse()), Strategy::ALL.map(Ok));
    assert!("fastest".parse::<Strategy>().is_err());
}
