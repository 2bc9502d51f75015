//! The manual's examples, and the command's own help.

use std::path::Path;

use crate::harness::{REGTINT, Ran, regtint};

const PROMPTS: [&str; 2] = ["regtint ", "cargo run --release --bin regtint -- "];

/// Those that take a sample. Each prints what is shown below it, or succeeds if nothing is.
#[test]
fn the_commands_in_the_manual_run_as_shown() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        pages.filter(|path| path.extension().unwrap() == "md").chain([root.join("README.md")]);
    let manual: String = pages.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let examples = manual.split("\n$ ").filter_map(|text| {
        let (line, shown) =
            text.split("\n```").next().map(|it| it.split_once('\n').unwrap_or((it, "")))?;
        let arguments = PROMPTS.iter().find_map(|prompt| line.strip_prefix(prompt))?;
        arguments.contains("gui/samples/").then_some((arguments.split(" | ").next()?, shown))
    });
    let checked = examples.inspect(|&(arguments, shown)| {
        let mut command = assert_cmd::Command::new(REGTINT);
        let ran =
            Ran::from(command.current_dir(&root).args(arguments.split(' ')).output().unwrap());
        match shown {
            "" => assert!(!ran.ok().is_empty()),
            _ => assert_eq!((ran.stdout + &ran.stderr).trim_end(), shown, "{arguments}"),
        }
    });
    assert!(checked.count() >= 5);
}

#[test]
fn each_command_has_an_example_and_is_completed() {
    let (help, script) = (regtint(&["--help"]).ok(), regtint(&["completions", "bash"]).ok());
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next().filter(|&it| it != "help"));
    let checked = names.inspect(|name| {
        let help = regtint(&[name, "--help"]).ok();
        assert!(help.split_once("Example:").unwrap().1.contains(&format!("regtint {name} ")));
        assert!(script.contains(&format!("regtint,{name})")), "{name}");
    });
    assert_eq!(checked.count(), 13);
}
