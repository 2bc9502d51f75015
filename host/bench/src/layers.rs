//! The layered layout of a sea of nodes, beside Graphviz's dot.

use std::sync::Arc;

use anyhow::Result;
use regtint::function::Strategy;
use regtint_draw::diagram;
use regtint_draw::function::Study;
use regtint_draw::layout::Layered;
use regtint_testkit::shapes;

use crate::graphviz;
use crate::timing::{local, race};

pub(crate) fn run() -> Result<()> {
    println!("| shape | nodes | layout, ms | dot, ms | ratio |\n|---|--:|--:|--:|--:|");
    for ((name, shape), insts) in
        shapes::ALL[1..3].iter().flat_map(|shape| [(shape, 100), (shape, 400)])
    {
        let file = Arc::new(shape(insts));
        let sea = Study::new(file.clone(), &file.target, Strategy::Greedy)?.sea_of_nodes();
        let (ours, mut dot) = (1e3 * race(&mut [local(|| Layered::new(&sea))])[0], Vec::new());
        diagram::dot::write(&mut dot, std::slice::from_ref(&sea))?;
        let theirs = 1e3 * graphviz::seconds("dot", &dot)?;
        println!(
            "| {name} | {} | {ours:.1} | {theirs:.0} | {:.0} |",
            sea.node_count(),
            theirs / ours
        );
    }
    Ok(())
}
