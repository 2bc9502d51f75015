//! The DOT output, as real Graphviz reads it.

use std::collections::HashSet;

use serde_json::Value;

use crate::harness::{AWKWARD_NAMES, Folder, Ran, awkward_graph, clique};

/// Graphviz's drawing of the coloured `graph`, which must raise no warning.
fn drawn(graph: &str) -> Value {
    let dot = Folder::with(&[]).pipe(graph, &["color", "-", "--format", "dot"]).ok();
    let output = assert_cmd::Command::new("dot").arg("-Tjson").write_stdin(dot).output();
    let ran = Ran::from(output.expect("install Graphviz"));
    assert_eq!(ran.stderr, "");
    ran.json()
}

#[test]
#[ignore = "needs Graphviz"]
fn awkward_names_are_drawn_as_they_are() {
    let drawing = drawn(&awkward_graph());
    assert_eq!(drawing["layout"], "circo");
    assert_eq!(drawing["edges"].as_array().unwrap().len(), AWKWARD_NAMES.len() - 1);
    let first_line = |node: &Value| {
        let mut operations = node["_ldraw_"].as_array().unwrap().iter();
        operations.find_map(|operation| operation["text"].as_str()).unwrap().to_owned()
    };
    let labels: Vec<_> = drawing["objects"].as_array().unwrap().iter().map(first_line).collect();
    assert_eq!(
        labels,
        AWKWARD_NAMES.map(|name| name.replace('\n', "\\n").replace('\x1b', "\\u{1b}"))
    );
}

#[test]
#[ignore = "needs Graphviz"]
fn each_register_has_its_own_fill() {
    let drawing = drawn(&clique(60));
    let nodes = drawing["objects"].as_array().unwrap();
    assert!(nodes.iter().all(|node| node["style"] == "filled"));
    assert_eq!(nodes.iter().map(|node| &node["fillcolor"]).collect::<HashSet<_>>().len(), 60);
}
