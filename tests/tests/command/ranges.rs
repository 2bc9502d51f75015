//! `regtint ranges`, `-b` and `datasets`

use serde_json::json;

use crate::harness::{Folder, Ran};

const WARNING: &str =
    "Warning: Register allocation was not possible with the given number of registers.\n";
const PAIR: &str = "# two that overlap\na: 3-, 1+,2\nb: 2+,3,4-\n";
pub(crate) const TRIO: &str = "a: 1+,2,3,4,5,6,7,8-\nb: 2+,3,4,5-\nc: 4+,5,6,7-\n";

fn ranges(ranges: &str, registers: &str, options: &str) -> Ran {
    Folder::with(&[("r", ranges), ("k", registers)]).run(&format!("ranges r k{options}"))
}

fn without_comments(report: &str) -> String {
    report
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.to_owned() + "\n")
        .collect()
}

#[test]
fn the_report_lists_webs_then_registers_then_memory() {
    let report = ranges(PAIR, "registers: 1\nalgorithm: spilling, 1", "").ok();
    assert_eq!(
        without_comments(&report),
        "webs: 2\nweb0: 1+,2,3-\nweb1: 2+,3,4-\nregisters: 1\nr0: web0\nM: web1\n"
    );
    let webs =
        ranges(PAIR, "numRegisters 1\r\nalgorithm spilling\r\nK 1\r\n", " --format webs").ok();
    assert_eq!(webs, "web0 a [lines: 1 2 3] -> register 0\nweb1 b [lines: 2 3 4] -> spilled\n");
}

#[test]
fn a_refusal_puts_all_in_memory_and_only_batch_mode_succeeds() {
    let folder = Folder::with(&[("r", PAIR), ("k", "registers: 1")]);
    for (line, status) in [("ranges r k -o out", 1), ("-b r k out", 0)] {
        let ran = folder.run(line);
        assert!(
            ran.status == Some(status)
                && ran.stderr.starts_with(WARNING)
                && ran.stderr.contains("line 2"),
            "{ran:?}"
        );
        assert!(
            without_comments(&folder.read("out")).ends_with("registers: 0\nM: web0\nM: web1\n")
        );
    }
}

#[test]
fn each_algorithm_fails_only_as_documented() {
    for (algorithm, spills) in [
        ("basic", None),
        ("spilling, 0", None),
        ("spilling", Some(1)),
        ("splitting, 0", None),
        ("splitting", Some(0)),
        ("dsatur", Some(1)),
        ("linear-scan", Some(1)),
        ("phantom", Some(1)),
        ("FREE", Some(1)),
    ] {
        let ran = ranges(TRIO, &format!("registers: 2\nalgorithm: {algorithm}"), " --format json");
        let found =
            (ran.status == Some(0)).then(|| ran.json()["spilled"].as_array().unwrap().len());
        assert_eq!(found, spills, "{algorithm}");
    }
}

#[test]
fn splitting_says_where_it_cut() {
    let registers = "registers: 2\nalgorithm: splitting, 1";
    let report = ranges(TRIO, registers, "").ok();
    assert!(
        report.contains("# a is split between lines 4 and 5")
            && report.contains("web0: 1+,2,3,4-\nweb1: 5+,6,7,8-\n")
    );
    let splits = &ranges(TRIO, registers, " --format json").json()["splits"];
    assert_eq!(splits, &json!([{"variable": "a", "webs": ["web0", "web1"], "lines": [4, 5]}]));
    assert!(ranges(TRIO, registers, " --format dot").ok().contains("\"web0 a\" -- \"web2 b\""));
    assert!(ranges("<a>: 1+,2-", registers, " --format svg").ok().contains(">web0 &lt;a&gt;<"));
}

#[test]
fn bad_files_are_refused_with_their_place() {
    ranges("a: 1+,2-\n\nbé: 1+, 2x,3-", "registers: 1", "").fails(2, "r:3:9: `2x`");
    ranges("a: +1,2-", "registers: 1", "").fails(2, "r:1:4: `+1`");
    ranges("a: 1+,99999999999999999999-", "registers: 1", "").fails(2, "beyond the last line");
    ranges("a 1+,2-", "registers: 1", "").fails(2, "r:1: expected a name and `:`");
    ranges(PAIR, "registers: 2\nalgorithm: best", "")
        .fails(2, "k:2: unknown algorithm `best`; the known ones are basic, spilling");
    ranges(PAIR, "algorithm: basic", "").fails(2, "how many registers");
    ranges(PAIR, "registers: two", "").fails(2, "k:1: `two`");
    Folder::with(&[("r", PAIR)]).run("color r").fails(2, "regtint ranges");
}

#[test]
fn too_many_webs_for_a_graph_name_linear_scan() {
    let many: String =
        (0..70_000_u64).map(|n| format!("v: {}+,{}-\n", n << 40, (n << 40) + 1)).collect();
    ranges(&many, "registers: 1", "").fails(2, "linear-scan");
    assert!(
        ranges(&many, "registers: 1\nalgorithm: linear-scan", "").ok().ends_with("r0: web69999\n")
    );
}

#[test]
fn the_short_form_finds_its_files_under_dataset() {
    let folder = Folder::with(&[
        ("dataset/mine/ranges/r.1.txt", PAIR),
        ("dataset/mine/registers/k.txt", "registers: 2"),
    ]);
    folder.run("-b mine r.1 k.txt result").ok();
    assert!(folder.read("outputs/mine/result.txt").contains("registers: 2\n"));
}

#[test]
fn datasets_are_judged_by_the_table_or_else_by_the_verifier() {
    let folder = Folder::with(&[
        ("d/f/ranges/a.txt", PAIR),
        ("d/f/ranges/b.txt", TRIO),
        ("d/f/registers/k.txt", "registers: 2"),
    ]);
    assert!(folder.run("datasets d").ok().ends_with("not possible\n2/2 passed\n"));
    assert!(folder.read("outputs/f/a_k.txt").contains("registers: 2\n"));

    let table = "ranges\tregisters\tfeasible\tregisters_used\nf/ranges/a.txt\tf/registers/k.txt\tyes\t2\nf/ranges/b.txt\tf/registers/k.txt\tyes\t-\n";
    folder.write("d/expected.tsv", table);
    let ran = folder.run("datasets d -o other");
    assert!(ran.status == Some(1) && ran.stdout.ends_with("1/2 passed\n"), "{ran:?}");
    assert!(folder.read("other/f/results.txt").contains("\nFAIL f/ranges/b.txt"));
    assert_eq!(folder.read("other/results_report.txt"), ran.stdout);
    folder.run("datasets other").fails(2, "no cases");
}
