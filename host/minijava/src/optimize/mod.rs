//! Makes Vapor shorter and faster, in time linear in the program.
//!
//! Functions are taken callees first, so that each is small before it is [inlined](inline). Then
//! [value numbering](values) removes what is repeated, and [tidying](tidy) what that leaves unused.

mod inline;
mod tidy;
mod values;

use crate::vapor::{Block, Program, Symbol, Value};

pub(crate) fn optimize(program: &mut Program, inlines: bool) {
    if inlines {
        remove_unused(program);
    }
    let (mentions, indices) = (program.mentions(), program.function_indices());
    let mut is_inlinable = vec![false; program.symbols.len()];
    for symbol in reachable(program, program.functions.iter().map(|it| it.symbol)) {
        let Some(index) = indices[symbol.0 as usize] else { continue };
        let mut function = program.functions[index].clone();
        // A label whose address is taken must stay as it is.
        if function.blocks.iter().any(|block| block.symbol.is_some()) {
            continue;
        }
        inline::expand(&mut function, |it| {
            indices[it.0 as usize]
                .filter(|_| is_inlinable[it.0 as usize])
                .map(|at| &program.functions[at])
        });
        tidy::tidy(&mut function);
        for _ in 0..2 {
            values::number(&mut function);
            tidy::tidy(&mut function);
        }
        is_inlinable[symbol.0 as usize] =
            inlines && inline::is_worthwhile(&function, mentions[symbol.0 as usize]);
        program.functions[index] = function;
    }
    if inlines {
        remove_unused(program);
    }
}

fn remove_unused(program: &mut Program) {
    let mut is_used = vec![false; program.symbols.len()];
    reachable(program, [Program::MAIN]).into_iter().for_each(|it| is_used[it.0 as usize] = true);
    program.segments.retain(|segment| is_used[segment.symbol.0 as usize]);
    program.functions.retain(|function| {
        let mut labels = function.blocks.iter().filter_map(|block| block.symbol);
        is_used[function.symbol.0 as usize] || labels.any(|label| is_used[label.0 as usize])
    });
}

/// The symbols that `roots` lead to, each after those that it mentions, cycles apart.
fn reachable(program: &Program, roots: impl IntoIterator<Item = Symbol>) -> Vec<Symbol> {
    let mut mentioned = vec![Vec::new(); program.symbols.len()];
    for function in &program.functions {
        mentioned[function.symbol.0 as usize].extend(
            function
                .blocks
                .iter()
                .flat_map(Block::values)
                .filter(|it| matches!(it, Value::Symbol(_))),
        );
        let labels = function.blocks.iter().filter_map(|block| block.symbol);
        labels.for_each(|label| mentioned[label.0 as usize].push(Value::Symbol(function.symbol)));
    }
    program.segments.iter().for_each(|it| mentioned[it.symbol.0 as usize].clone_from(&it.words));
    let (mut order, mut is_seen) = (Vec::new(), vec![false; program.symbols.len()]);
    let mut stack: Vec<_> = roots.into_iter().map(|root| (root, false)).collect();
    while let Some((symbol, is_finished)) = stack.pop() {
        if is_finished {
            order.push(symbol);
        } else if !std::mem::replace(&mut is_seen[symbol.0 as usize], true) {
            stack.push((symbol, true));
            let values = mentioned[symbol.0 as usize].iter();
            stack.extend(values.filter_map(|&value| {
                if let Value::Symbol(it) = value { Some((it, false)) } else { None }
            }));
        }
    }
    order
}
