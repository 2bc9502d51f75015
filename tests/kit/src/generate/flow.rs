//! Random control flow: diamonds, nested and irreducible loops, and repeated targets.

use fastrand::Rng;
use regtint::function::{Block, Form};
use regtint_formats::function::{BasicBlock, Routine};

/// Blocks with edges and nothing else, in any order unless they must be `ordered`.
pub(super) fn skeleton(rng: &mut Rng, form: Form, ordered: bool) -> Routine {
    let most = 1 << rng.u8(..6);
    let count = rng.usize(1..=most);
    let (mut successors, mut parents) = (vec![Vec::new(); count], vec![0; count]);
    let (is_reducible, first_target) = (rng.u8(..3) > 0, usize::from(form == Form::Ssa));
    for block in 1..count {
        parents[block] = rng.usize(..block).max(rng.usize(..block)).max(rng.usize(..block));
        if form == Form::Ssa || rng.u8(..20) > 0 {
            successors[parents[block]].push(block);
        }
    }
    for _ in 0..rng.usize(..=count) {
        let (from, mut to) = (rng.usize(..count), rng.usize(..count));
        if is_reducible && to <= from {
            // An ancestor mostly dominates, and so heads a natural loop.
            to = (0..rng.u8(..4)).fold(from, |block, _| parents[block]);
        }
        successors[from].extend((to >= first_target).then_some(to));
    }
    successors.iter_mut().for_each(|targets| rng.shuffle(targets));
    if form == Form::Ssa {
        split_critical_edges(rng, &mut successors);
    }
    let mut numbers: Vec<u32> = (0..successors.len() as u32).collect();
    if ordered {
        (0..).zip(breadth_first(&successors)).for_each(|(number, block)| numbers[block] = number);
    } else if rng.bool() {
        rng.shuffle(&mut numbers);
    }
    let mut blocks = vec![BasicBlock::default(); numbers.len()];
    for (targets, &number) in successors.iter().zip(&numbers) {
        let edges = targets.iter().map(|&to| (Block::new(numbers[to]), Vec::new()));
        blocks[number as usize].edges = edges.collect();
    }
    Routine { entry: numbers[0], blocks, ..Routine::default() }
}

/// Also splits some other edges, so that a jump may have operands.
fn split_critical_edges(rng: &mut Rng, successors: &mut Vec<Vec<usize>>) {
    let all = successors.concat();
    for from in 0..successors.len() {
        for index in 0..successors[from].len() {
            let to = successors[from][index];
            let is_merge = all.iter().filter(|&&other| other == to).count() > 1;
            if is_merge && (successors[from].len() > 1 || rng.u8(..4) == 0) {
                successors[from][index] = successors.len();
                successors.push(vec![to]);
            }
        }
    }
}

fn breadth_first(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut order = vec![0];
    for next in 0..successors.len() {
        for to in &successors[order[next]] {
            order.extend((!order.contains(to)).then_some(to));
        }
    }
    order
}
