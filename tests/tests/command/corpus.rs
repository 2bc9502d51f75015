//! Files that others wrote, against their published answers.

use crate::harness::{Folder, corpus, regtint};

/// The rows of a table of tab-separated values, without its header.
fn rows(table: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(corpus(table)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

fn path(file: &str) -> String {
    corpus(file).display().to_string()
}

#[test]
#[ignore = "needs the corpus"]
fn every_dimacs_graph_is_read_whole_and_bounded_truly() {
    let graphs = rows("dimacs/index.tsv");
    assert!(!graphs.is_empty());
    for row in graphs {
        let [name, vertices, _, best_known, _] = &row[..] else { panic!("{row:?}") };
        let best_known: u64 = best_known.parse().unwrap();
        let result =
            regtint(&["color", &path(&format!("dimacs/{name}.col")), "--format", "json"]).json();
        assert_eq!(
            result["assignment"].as_object().unwrap().len().to_string(),
            *vertices,
            "{name}"
        );
        assert!(result["lower_bound"].as_u64().unwrap() <= best_known, "{name}");
        if name.contains(".i.") {
            assert!(result["optimal"] == true && result["registers_used"] == best_known, "{name}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_csv_graph_is_coloured_and_verified() {
    let files: Vec<_> =
        corpus("csv").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files.iter().map(|file| file.to_str().unwrap()) {
        let allocation = regtint(&["color", file, "--format", "csv"]).ok();
        assert!(
            Folder::with(&[]).pipe(&allocation, &["verify", file, "-"]).ok().starts_with("valid")
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn normal_effort_reaches_every_proven_spill_minimum() {
    let cases = rows("dimacs/spills.tsv");
    assert!(!cases.is_empty());
    for row in cases {
        let [name, registers, fewest] = &row[..] else { panic!("{row:?}") };
        let graph = path(&format!("dimacs/{name}.col"));
        let result =
            regtint(&["color", &graph, "-k", registers, "--spill", "--format", "json"]).json();
        assert_eq!(result["spill_cost"].to_string(), *fewest, "{name} with {registers}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn appel_graphs_need_no_more_registers_than_a_course_allocator() {
    let cases = rows("appel/index.tsv");
    assert!(!cases.is_empty());
    for row in cases {
        let [file, offered, _, _, reference] = &row[..] else { panic!("{row:?}") };
        let graph = path(&format!("appel/{file}"));
        let registers = if reference == "none" { offered } else { reference };
        let mut arguments = vec!["color", &graph, "-k", registers, "--format", "csv"];
        if reference == "none" {
            regtint(&arguments).fails(1, "impossible");
            arguments.push("--spill");
        }
        let allocation = regtint(&arguments).ok();
        Folder::with(&[]).pipe(&allocation, &["verify", &graph, "-", "-k", registers]).ok();
    }
}

#[test]
#[ignore = "needs the corpus"]
fn all_ranges_cases_pass_with_phantom_at_the_proven_minima() {
    for (folder, table) in
        [("ranges", "ranges/expected.tsv"), ("ranges/generated", "ranges/generated/expected.tsv")]
    {
        let (summary, cases) = (regtint(&["datasets", &path(folder)]).ok(), rows(table).len());
        assert!(summary.ends_with(&format!("\n{cases}/{cases} passed\n")), "{summary}");
    }
}
