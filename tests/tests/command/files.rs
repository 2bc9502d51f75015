//! Whatever happens to the output, nothing is lost.

use std::process::Command;

use crate::harness::{Folder, REGTINT, Ran, sample};

/// Runs `script` in `folder`, where `$R` is the command.
fn shell(folder: &Folder, script: &str) -> Ran {
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).env("R", REGTINT).current_dir(folder.path(""));
    bash.output().unwrap().into()
}

#[test]
fn an_input_is_spared_under_any_name() {
    let folder = Folder::with(&[("g.csv", "x,y\n")]);
    for script in ["$R color - -o g.csv < g.csv", "ln g.csv hard && $R color g.csv -o hard"] {
        shell(&folder, script).fails(2, "also an input");
    }
    assert_eq!(folder.read("g.csv"), "x,y\n");
}

#[test]
fn streams_and_links_are_written_through() {
    let folder = Folder::with(&[("g.csv", "x\n"), ("log", "earlier\n")]);
    let color = "$R color g.csv --format csv -o";
    shell(&folder, &format!("{color} /dev/stdout >> log && ln -s new link && {color} link")).ok();
    assert_eq!(folder.read("new"), "variable,register\nx,1\n");
    assert_eq!(folder.read("log"), format!("earlier\n{}", folder.read("new")));
}

#[test]
fn a_write_that_is_cut_short_leaves_only_the_old_file() {
    let folder = Folder::with(&[("old.svg", "old")]);
    let script =
        format!("ulimit -c 0 -f 1; $R color {} --format svg -o old.svg", sample("crown.csv"));
    assert_ne!(shell(&folder, &script).status, Some(0));
    assert_eq!(shell(&folder, "ls -A; cat old.svg").ok(), "old.svg\nold");
}

#[test]
fn datasets_spare_their_inputs_and_each_others_reports() {
    let files = [
        ("ranges/r.txt", "a: 1+,2-"),
        ("ranges/r.dat", "b: 1+,2-"),
        ("registers/k.txt", "registers: 1"),
    ];
    let folder = Folder::with(&files);
    folder.run("datasets . -o out").ok();
    assert!(folder.path("out/r_k.txt").exists() && folder.path("out/r_k_2.txt").exists());

    folder.write("results.txt", "a: 1+,2-");
    folder.write("expected.tsv", "ranges\tregisters\nresults.txt\t1\n");
    folder.run("datasets . -o .").fails(2, "also an input");
}

#[test]
fn the_extension_picks_the_format_unless_an_option_does() {
    let java = std::fs::read_to_string(sample("Primes.java")).unwrap();
    let folder =
        Folder::with(&[("g", "x,y"), ("r", "a: 1+,2-"), ("k", "registers: 1"), ("p.java", &java)]);
    for (command, name, option, other) in [
        ("color g", "a.csv", "--format csv", "--format table"),
        ("color g", "a.SVG", "--format svg", "--format json"),
        ("color g", "a.txt", "--format table", "--format dot"),
        ("ranges r k", "a.json", "--format json", "--format report"),
        ("graph p.java", "a.xml", "--format igv", "--format dot"),
        ("compile p.java", "a.vaporm", "--emit vaporm", "--emit mips"),
    ] {
        for (given, meant) in [(command.to_owned(), option), (format!("{command} {other}"), other)]
        {
            folder.run(&format!("{given} -o {name}")).ok();
            assert_eq!(
                folder.read(name),
                folder.run(&format!("{command} {meant}")).ok(),
                "{given}"
            );
        }
    }
    folder.run("-b r k batch.json").ok();
    assert_eq!(folder.read("batch.json"), folder.run("ranges r k").ok());
}

#[cfg(target_os = "linux")]
#[test]
fn help_that_cannot_be_written_is_an_error() {
    shell(&Folder::with(&[]), "$R --help > /dev/full").fails(2, "No space left");
}

#[test]
fn endless_output_is_not_validated() {
    let endless =
        "main: la $a0, text\nli $v0, 4\nsyscall\nj main\n.data\ntext: .asciiz \"0123456789\"";
    Folder::with(&[("p.s", endless)]).run("run p.s --validate").fails(2, "more than the 16 MiB");
}

#[test]
fn the_table_is_not_taken_for_an_allocation() {
    let folder = Folder::with(&[("g.csv", "x,y\n")]);
    shell(&folder, "$R color g.csv | $R verify g.csv -").fails(2, "--format csv");
}

#[test]
fn an_endless_row_is_refused() {
    let folder = Folder::with(&[("g.csv", &format!("x,y\ny,z{}", ",".repeat(1 << 21)))]);
    folder.run("color g.csv").fails(2, "g.csv:2: this row is past the limit");
}
