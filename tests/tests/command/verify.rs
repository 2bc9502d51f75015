//! `regtint verify`

use crate::harness::{Folder, Ran, awkward_graph};

fn verify(allocation: &str, options: &str) -> Ran {
    Folder::with(&[("g.csv", "x,y\ny,z\nz,w\n"), ("a", allocation)])
        .run(&format!("verify g.csv a{options}"))
}

#[test]
fn it_reads_what_color_writes() {
    let folder = Folder::with(&[("g.csv", &awkward_graph())]);
    for format in ["csv", "json"] {
        let allocation = folder.run(&format!("color g.csv --format {format}")).ok();
        let verdict = folder.pipe(&allocation, &["verify", "g.csv", "-", "-k", "2"]).ok();
        assert_eq!(verdict, "valid: 2 registers for 14 variables\n");
    }
}

#[test]
fn it_reads_what_people_type() {
    for typed in [
        "x,1\ny,2\nz,1\nw,2",
        "\u{feff}My answer\r\nName;Colour\r\n w ; R2 \r\n\r\nx;1;\r\ny;2.0\r\nz;r1\r\nz;1",
        "{\n \"assignment\": {\"x\": 1, \"y\": 2, \"z\": 1, \"w\": 2}\n}",
    ] {
        assert_eq!(verify(typed, "").ok(), "valid: 2 registers for 4 variables\n");
    }
}

#[test]
fn a_wrong_allocation_exits_with_1_and_names_the_variables() {
    verify("x,1\ny,2\nz,2\nw,1", "").fails(1, "`y` and `z` interfere, but both have register 2");
    verify("x,1\ny,2\nz,1", "").fails(1, "`w` has no register");
    verify("x,1\ny,2\nz,1\nw,3", " -k 2")
        .fails(1, "`w` has register 3, but the registers are 1 to 2");
    verify("x,0\ny,1\nz,0\nw,1", " -k 2").fails(1, "`x` has register 0");
    verify("x,1\ny,2\nz,3\nw,4", "").fails(1, "4 registers are used, but 3 always suffice");
}

#[test]
fn an_unreadable_allocation_exits_with_2_and_gives_the_line() {
    verify("x,1\nq,2", "").fails(2, "a:2: `q` is not a variable");
    verify("x,1\nx,2", "").fails(2, "a:2: `x` is given two locations");
    verify("x,one\ny,2", "").fails(2, "a:1: `one` is not a register number");
    verify("{\"assignment\":\n{\"x\": \"one\"}}", "").fails(2, "a:2: ");
    verify(r#"{"assignment": {"x": 2, "x": 1}}"#, "").fails(2, "two locations");
}

/// Where variables are numbers too, the other order would read without an error.
#[test]
fn the_header_says_which_column_has_the_variables() {
    let allocation = "```csv\nregister,variable\n1,1\n2,2\n1,3\n```\n";
    let folder = Folder::with(&[("g.csv", "```\n1,2\n2,3\n```\n"), ("a.csv", allocation)]);
    assert!(folder.run("verify g.csv a.csv").ok().contains("2 registers"));
}
