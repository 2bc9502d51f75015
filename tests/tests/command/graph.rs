//! `regtint graph`

use std::collections::HashSet;

use regtint_testkit::generate::{self, Dialect};

use crate::harness::{Folder, regtint, sample};

const LOOP: &str = "registers r0-r3\nform mutable\nstart:\n n:r0, k:r1 = arguments\n jump -> head\nhead:\n \
                    n = sub n, 1\n m = copy n\n print m\n test n -> head, end\nend:\n return k:r0";

fn graph(options: &str) -> String {
    Folder::with(&[("f.fn", LOOP)]).run(format!("graph f.fn {options}").trim_end()).ok()
}

/// Each edge of some DOT as `from -> to [attributes]`, with labels for ids.
fn edges(dot: &str) -> HashSet<String> {
    let label = |id: &str| {
        let line =
            dot.lines().find(|line| line.trim_start().starts_with(&format!("{id} ["))).unwrap();
        line.split_once("label=\"").unwrap().1.split('"').next().unwrap().to_owned()
    };
    let words = dot.lines().map(|line| line.trim().splitn(4, ' ').collect::<Vec<_>>());
    words
        .filter(|it| it.get(1) == Some(&"->"))
        .map(|it| format!("{} -> {} {}", label(it[0]), label(it[2]), it[3].replace('"', "")))
        .collect()
}

#[test]
fn the_sea_has_effects_on_the_chain_and_only_the_phis_that_it_needs() {
    let expected = [
        "start -> merge [color=red, label=0];",
        "merge -> print [color=red];",
        "print -> test [color=red];",
        "test -> merge [color=red, label=true 1];",
        "test -> finish [color=red, label=false];",
        "merge -> phi →r0 [color=blue, style=dashed];",
        "arg(0) →r0 -> phi →r0 [color=blue, dir=back, label=0];",
        "sub →r0 -> phi →r0 [color=blue, dir=back, label=1];",
        "phi →r0 -> sub →r0 [color=blue, dir=back, label=arg(0)];",
        "const(1) -> sub →r0 [color=blue, dir=back, label=arg(1)];",
        "sub →r0 -> print [color=blue, dir=back];",
        "sub →r0 -> test [color=blue, dir=back];",
        "arg(1) →r1 -> finish [color=blue, dir=back];",
    ];
    assert_eq!(edges(&graph("")), expected.map(String::from).into());
}

#[test]
fn a_fragment_has_orange_joints_and_loose_ends() {
    let edges = edges(&graph("--blocks head,2"));
    for edge in [
        "test -> finish [color=orange, label=false];",
        " -> merge [color=orange, style=dashed, label=0];",
        "merge -> print [color=red];",
    ] {
        assert!(edges.contains(edge), "{edge} in {edges:?}");
    }
    Folder::with(&[("f.fn", LOOP)])
        .run("graph f.fn --blocks tail")
        .fails(2, "there is no block `tail`");
}

#[test]
fn the_other_views_show_live_values_moves_and_interferences() {
    assert!(
        graph("--view cfg").contains(r"end:\l  # live: k\l  + move k@r1 -> r0\l    return k@r0\l")
    );
    let interference = graph("--view interference");
    let edges: Vec<_> =
        interference.lines().filter(|line| line.contains("--")).map(str::trim).collect();
    assert_eq!(edges, [r#""n" -- "k";"#, r#""k" -- "m";"#]);
}

#[test]
fn functions_are_chosen_by_name() {
    let program = sample("Primes.java");
    assert_eq!(regtint(&["graph", &program]).ok().matches("subgraph cluster").count(), 3);
    assert!(
        regtint(&["graph", &program, "--function", "cross"]).ok().contains("label=\"Sieve.cross\"")
    );
    regtint(&["graph", &program, "--function", "sift"]).fails(2, "Main, Sieve.run, Sieve.cross");
}

#[test]
fn igv_gets_the_same_nodes_before_and_after_and_names_stay_text() {
    let folder =
        Folder::with(&[("f.vapor", "func Main()\nx = HeapAllocZ(4)\nError(\"<a> & \\\"b\\\"\")")]);
    let xml = folder.run("graph f.vapor --format igv").ok();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let graphs = document.descendants().filter(|it| it.has_tag_name("graph"));
    let names = graphs.map(|graph| {
        let names = graph
            .descendants()
            .filter(|it| it.has_tag_name("p") && it.attribute("name") == Some("name"));
        names.map(|it| it.text().unwrap()).collect::<Vec<_>>().join("; ")
    });
    let with = |alloc| format!("start; const(4); {alloc}; error \"<a> & \"b\"\"");
    assert_eq!(names.collect::<Vec<_>>(), ["alloc", "alloc →$v0"].map(with));
    let svg = folder.run("graph f.vapor --format svg").ok();
    assert!(
        roxmltree::Document::parse(&svg)
            .unwrap()
            .descendants()
            .any(|it| it.text() == Some("error \"<a> & \"b\"\""))
    );
}

#[test]
fn any_function_is_drawn_in_a_shape_that_no_strategy_changes() {
    for (seed, dialect) in (0..24).zip(Dialect::ALL.into_iter().cycle()) {
        let folder = Folder::with(&[("f.fn", &generate::function(seed, dialect).to_string())]);
        let edges = |strategy: &str| {
            let dot = folder.run(&format!("graph f.fn --strategy {strategy}")).ok();
            dot.lines()
                .filter(|line| line.contains(" -> n0_"))
                .map(String::from)
                .collect::<Vec<_>>()
        };
        assert_eq!(edges("greedy"), edges("coloring"), "seed {seed}");
        let view = ["ir", "cfg", "interference"][seed as usize % 3];
        assert!(
            !folder.run(&format!("graph f.fn --format svg --view {view}")).ok().contains("NaN"),
            "seed {seed}"
        );
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_makes_a_pdf_without_a_warning() {
    for view in ["ir", "cfg", "interference"] {
        let dot = regtint(&["graph", &sample("Primes.java"), "--view", view]).ok();
        let output =
            assert_cmd::Command::new("dot").arg("-Tpdf").write_stdin(dot).output().unwrap();
        assert!(
            output.stdout.starts_with(b"%PDF") && output.stderr.is_empty(),
            "{view}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn the_picture_of_a_much_used_value_grows_with_its_uses() {
    let [small, large] = [400, 1600].map(|uses| {
        let text =
            format!("registers r0-r3\nstart:\n x = argument\n{} return", " print x\n".repeat(uses));
        Folder::with(&[("f.fn", &text)]).run("graph f.fn --format svg").ok().len()
    });
    assert!((3 * small..5 * small).contains(&large), "{small} and {large}");
}
