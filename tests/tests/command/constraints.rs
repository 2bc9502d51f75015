//! Spilling, costs, moves, pins and Appel files.

use serde_json::{Value, json};

use crate::harness::{Folder, clique};

const TWO_GRAPHS: &str = "Graph 1:\nK=3\n32 --> 0 33\n33 --> 2 27\n1<->32 33<->0\n\nGrafo 2:\r\nK=2\r\n5 --> 6 7\r\n6 --> 7\r\n";

#[test]
fn the_cheapest_variables_spill_and_verify_accepts_that() {
    let costs = "name;cost\r\nv0;never\r\nv1;5\r\nv2;2.0\r\nv3;1e3\r\n";
    let folder = Folder::with(&[("g.csv", &clique(4)), ("costs.csv", costs)]);
    for strategy in ["best", "welsh-powell", "dsatur", "chaitin"] {
        let line =
            format!("color g.csv -k 2 --spill --costs costs.csv --strategy {strategy} --format");
        let result = folder.run(&format!("{line} json")).json();
        assert_eq!(
            (&result["spilled"], &result["spill_cost"]),
            (&json!(["v1", "v2"]), &json!(7)),
            "{strategy}"
        );
        assert!(result["assignment"].get("v1").is_none());
        folder.run(&format!("{line} csv -o out.csv")).ok();
        assert_eq!(
            folder.run("verify g.csv out.csv -k 2").ok(),
            "valid: 2 registers for 4 variables, 2 spilled\n"
        );
    }
    folder.run("verify g.csv out.csv --no-spill").fails(1, "`v1` is in memory");
}

#[test]
fn variables_that_may_never_spill_can_make_it_impossible() {
    let folder =
        Folder::with(&[("g.csv", &clique(4)), ("costs.csv", "v0,never\nv1,inf\nv2,never")]);
    folder.run("color g.csv -k 2 --spill --costs costs.csv").fails(1, "impossible");
}

#[test]
fn the_heavier_move_wins() {
    let folder = Folder::with(&[("g.csv", "a,b\nc"), ("moves.csv", "c,a\nc,b,5\n")]);
    for strategy in ["best", "chaitin"] {
        let result = folder
            .run(&format!("color g.csv --moves moves.csv --strategy {strategy} --format json"))
            .json();
        assert_eq!(
            (&result["remaining_moves"], &result["move_cost"]),
            (&json!([["c", "a"]]), &json!(1))
        );
    }
}

#[test]
fn a_pinned_register_is_shared_rather_than_another_opened() {
    let folder = Folder::with(&[("g.csv", "a,b\nb,c=d\nlone")]);
    let result = folder.run("color g.csv --pin c=d=7 --format json").json();
    assert_eq!((&result["assignment"]["a"], &result["assignment"]["b"]), (&json!(7), &json!(1)));
    assert_eq!((&result["registers_used"], &result["optimal"]), (&json!(2), &json!(true)));
    folder.write("out.csv", "a,1\nb,2\nc=d,1\nlone,1");
    folder.run("verify g.csv out.csv --pin a=2").fails(1, "`a` is pinned to register 2");
}

#[test]
fn bad_pins_costs_and_moves_are_refused_with_their_place() {
    let folder = Folder::with(&[("g.csv", "a,b")]);
    folder
        .run("color g.csv --pin a=1 --pin b=1")
        .fails(2, "`a` and `b` interfere, but both are pinned to register 1");
    folder.run("color g.csv --pin a=1 --pin a=2").fails(2, "two different");
    folder.run("color g.csv --pin a=3 -k 2").fails(2, "not among the 2 registers");
    folder.run("color g.csv --pin a=0").fails(2, "numbered from 1");
    folder.run("color g.csv --pin q=1").fails(2, "`q` is not a variable");
    for (option, rows, reason) in [
        ("costs", "a,1\nb,1.5", "t:2: `1.5` is not a plain whole number"),
        ("costs", "a,1.000", "t:1: `1.000`"),
        ("costs", "a,-1", "t:1: `-1`"),
        ("costs", "q,1", "t:1: `q` is not a variable"),
        ("costs", "aa,never\nb,1", "t:1: `aa` is not a variable"),
        ("moves", "aa,bb\na,b", "t:1: `aa` is not a variable"),
        ("costs", "a", "t:1: a cell is missing"),
        ("moves", "a,b\na,q", "t:2: `q` is not a variable"),
        ("moves", "a,b,1,2", "t:1: unexpected fourth cell"),
    ] {
        folder.write("t", rows);
        folder.run(&format!("color g.csv --{option} t")).fails(2, reason);
    }
}

#[test]
fn a_finished_search_is_a_proof() {
    let folder = Folder::with(&[("cycle.csv", "a,b\nb,c\nc,d\nd,e\ne,a")]);
    folder.run("color cycle.csv -k 2").fails(1, "impossible with 2 registers: a complete search");
    let result = folder.run("color cycle.csv --effort low --format json").json();
    assert_eq!((&result["lower_bound"], &result["optimal"]), (&json!(3), &json!(true)));
}

#[test]
fn each_graph_of_an_appel_file_gets_its_own_line() {
    let folder = Folder::with(&[("g.txt", TWO_GRAPHS)]);
    let lines = folder.run("color g.txt --spill --format json").ok();
    let results: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let first = &results[0]["assignment"];
    assert_eq!([&first["0"], &first["2"], &first["32"], &first["33"]], [0, 2, 1, 0]);
    assert_eq!((results.len(), &results[1]["spill_cost"]), (2, &json!(1)));
    for format in ["json", "csv"] {
        folder.run(&format!("color g.txt --spill --format {format} -o out")).ok();
        assert_eq!(folder.run("verify g.txt out").ok().lines().count(), 2);
        assert!(folder.run("verify g.txt out --graph 2").ok().ends_with("1 spilled\n"));
    }

    let ran = folder.run("color g.txt --format json");
    assert!(
        ran.status == Some(1)
            && ran.stdout.lines().count() == 1
            && ran.stderr.starts_with("graph 2: impossible")
    );
    folder.run("color g.txt --format svg").fails(2, "--graph");
    assert!(folder.run("color g.txt --graph 1 --format svg").ok().contains("stroke-dasharray"));
}

#[test]
fn registers_beyond_a_smaller_k_keep_their_numbers() {
    let result = Folder::with(&[("g.txt", TWO_GRAPHS)])
        .run("color g.txt --graph 1 -k 2 --format json")
        .json();
    assert_eq!([&result["assignment"]["2"], &result["registers_used"]], [2, 2]);
}

#[test]
fn a_bad_appel_line_is_named() {
    let folder = Folder::with(&[
        ("g.txt", "Graph 1:\nK=3\n32 --> 1 x\n"),
        ("h.txt", "Graph 1:\n32 --> 1\n"),
    ]);
    folder.run("color g.txt").fails(2, "g.txt:3: `x`");
    folder.run("color h.txt").fails(2, "h.txt:2: expected `K=`");
}
