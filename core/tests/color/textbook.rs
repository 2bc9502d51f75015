//! The tuned strategies give exactly what their textbook descriptions do.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use regtint::color::{self, Problem, Strategy};
use regtint::{Graph, Vertex};

use crate::graphs::{assorted, cycle, graph, scratch};

type Colors = BTreeMap<Vertex, u16>;

fn welsh_powell(graph: &Graph) -> Colors {
    let mut waiting: Vec<_> = graph.vertices().collect();
    waiting.sort_by_key(|&vertex| Reverse(graph.degree(vertex).unwrap()));
    let (mut colors, mut color) = (Colors::new(), 0);
    while !waiting.is_empty() {
        for &vertex in &waiting {
            if graph.neighbors(vertex).unwrap().all(|other| colors.get(&other) != Some(&color)) {
                colors.insert(vertex, color);
            }
        }
        waiting.retain(|vertex| !colors.contains_key(vertex));
        color += 1;
    }
    colors
}

fn dsatur(graph: &Graph) -> Colors {
    let mut colors = Colors::new();
    loop {
        let standing = |vertex| {
            let neighbors = || graph.neighbors(vertex).unwrap();
            let seen: BTreeSet<_> = neighbors().filter_map(|other| colors.get(&other)).collect();
            let uncolored = neighbors().filter(|other| !colors.contains_key(other)).count();
            let free = (0..u16::MAX).find(|color| !seen.contains(color)).unwrap();
            (seen.len(), uncolored, Reverse(vertex), free)
        };
        let next =
            graph.vertices().filter(|vertex| !colors.contains_key(vertex)).map(standing).max();
        let Some((.., Reverse(vertex), color)) = next else { return colors };
        colors.insert(vertex, color);
    }
}

fn assert_matches(strategy: Strategy, textbook: fn(&Graph) -> Colors) {
    for graph in assorted().filter(|graph| graph.edge_count() < 3000) {
        let problem = Problem::unlimited(&graph);
        let mut scratch = scratch(&problem);
        let allocation = strategy.color(&problem, &mut scratch).unwrap();
        let colors = graph.vertices().map(|v| (v, allocation.register(v).unwrap().number()));
        assert_eq!(colors.collect::<Colors>(), textbook(&graph));
    }
}

#[test]
fn welsh_powell_is_exact() {
    assert_matches(Strategy::WelshPowell, welsh_powell);
}

#[test]
fn dsatur_is_exact() {
    assert_matches(Strategy::Dsatur, dsatur);
}

#[test]
fn a_clique_is_found_among_other_vertices() {
    let graph = graph(40, |a, b| (a % 8 == 3 && b % 8 == 3) || b - a == 1);
    let problem = Problem::new(&graph, 2);
    let mut scratch = vec![0; Strategy::WelshPowell.scratch_len(40, 2)];
    let mut clique = color::find_clique(&problem, &mut scratch).unwrap().to_vec();
    clique.sort_unstable();
    assert_eq!(clique, [3, 11, 19, 27, 35].map(Vertex::new));
}

#[test]
fn a_clique_does_not_prove_an_odd_cycle_optimal() {
    let graph = cycle(7);
    let problem = Problem::unlimited(&graph);
    let mut scratch = scratch(&problem);
    let allocation = color::dsatur(&problem, &mut scratch).unwrap().with_lower_bound();
    assert_eq!((allocation.registers_used(), allocation.lower_bound()), (3, 2));
    assert!(!allocation.is_optimal());
}
