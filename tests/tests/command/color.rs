//! `regtint color`

use std::process::{Command, Stdio};

use serde_json::json;

use crate::harness::{AWKWARD_NAMES, Folder, REGTINT, Ran, awkward_graph, clique, regtint, sample};

#[test]
fn the_readme_command_prints_a_table_and_a_summary() {
    let table = regtint(&["color", &sample("simple.csv")]).ok();
    let summary = "3 registers for 3 variables: optimal, since 3 variables all interfere";
    assert_eq!(
        table,
        format!("variable  register\nx         1\ny         2\nz         3\n\n{summary}\n")
    );
}

#[test]
fn json_is_one_line_with_the_documented_keys() {
    let line = regtint(&["color", &sample("simple.csv"), "--format", "json"]).ok();
    let start = r#"{"registers_used":3,"lower_bound":3,"optimal":true,"assignment":{"x":1,"y":2,"z":3},"spilled":[]"#;
    assert!(line.starts_with(start) && line.lines().count() == 1, "{line}");
}

#[test]
fn dimacs_comes_from_standard_input_too() {
    let ran = Folder::with(&[]).pipe("p edge 3 1\ne 1 3\n", &["color", "-", "--format", "json"]);
    assert_eq!(ran.json()["assignment"], json!({"1": 1, "2": 1, "3": 2}));
}

#[test]
fn too_few_registers_name_the_clique_and_keep_the_old_output() {
    let folder = Folder::with(&[("g.csv", &(clique(5) + "v0,other")), ("out", "old")]);
    let reason = "impossible with 4 registers: these 5 variables all interfere: v0, v1, v2, v3, v4";
    folder.run("color g.csv -k 4 -o out").fails(1, reason);
    assert_eq!(folder.read("out"), "old");
    assert_eq!(folder.run("color g.csv -k 100000 --format json").json()["registers_used"], 5);
}

#[test]
fn a_heuristic_that_gives_up_does_not_say_impossible() {
    let folder = Folder::with(&[("crown.csv", "a\nb\nc\nd\ne\nf\na,d\na,f\nc,b\nc,f\ne,b\ne,d")]);
    folder
        .run("color crown.csv -k 2 --strategy welsh-powell")
        .fails(1, "not found with 2 registers");
    assert_eq!(folder.run("color crown.csv -k 2 --format json").json()["optimal"], true);
}

#[test]
fn a_self_loop_is_a_warning_under_every_strategy() {
    let folder = Folder::with(&[("g.csv", "a,a")]);
    for strategy in ["best", "welsh-powell", "dsatur", "chaitin"] {
        let ran = folder.run(&format!("color g.csv --format json --strategy {strategy}"));
        assert!(ran.stderr.starts_with("warning: g.csv:1: `a`"), "{ran:?}");
        assert_eq!(ran.json()["assignment"], json!({"a": 1}));
    }
}

#[test]
fn bad_input_and_usage_exit_with_2() {
    let folder = Folder::with(&[("g.csv", "a,b\na,b,c\n"), ("fine.csv", "a,b")]);
    folder.run("color g.csv").fails(2, "g.csv:2: unexpected third cell `c`\n  hint:");
    folder.run("color absent.csv").fails(2, "absent.csv: cannot read it");
    folder.run("color fine.csv --strategy fastest").fails(2, "dsatur");
    folder.run("color fine.csv -o no/such/folder").fails(2, "cannot write it");
    folder.run("color fine.csv -o ./fine.csv").fails(2, "also an input");
    assert_eq!(folder.read("fine.csv"), "a,b");
}

#[test]
fn names_stay_text() {
    let folder = Folder::with(&[("g.csv", &awkward_graph())]);
    let table = folder.run("color g.csv").ok();
    assert!(!table.contains('\x1b') && table.contains("two\\nlines"), "{table}");
    let csv = folder.run("color g.csv --format csv").ok();
    assert!(csv.lines().all(|row| !row.starts_with(['=', '+', '-', '@'])), "{csv}");
    let json = folder.run("color g.csv --format json").json();
    assert!(AWKWARD_NAMES.iter().all(|name| json["assignment"][name].is_u64()), "{json}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let lone: String = (0..8000).map(|n| format!("a_variable_with_a_long_name_{n}\n")).collect();
    let folder = Folder::with(&[("g.csv", &lone)]);
    let mut command = Command::new(REGTINT);
    command.arg("color").arg(folder.path("g.csv")).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
}

#[cfg(target_os = "linux")]
#[test]
fn output_goes_through_links_and_reports_a_full_disk() {
    let folder = Folder::with(&[("g.csv", "a,b"), ("real", "old")]);
    std::os::unix::fs::symlink("real", folder.path("link")).unwrap();
    folder.run("color g.csv --format csv -o link").ok();
    assert_eq!(folder.read("real"), "variable,register\na,1\nb,2\n");
    folder.run("color g.csv -o /dev/full").fails(2, "No space left");
}
