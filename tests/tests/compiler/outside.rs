//! The courses' tests, SPIM, and Java itself.

use std::assert_matches;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use regtint_machine::{Alu, Instruction, Register};
use regtint_minijava::{Code, Options, Stage};
use regtint_testkit::java;

use crate::vapor::{CORNERS, CORNERS_OUTPUT};
use crate::{PLAIN, assert_prints, every_setting, output};

/// The programs in a folder of the corpus: each name, text and expected output.
fn cases(folder: &str) -> Vec<(String, String, String)> {
    let folder = Path::new(&std::env::var_os("REGTINT_CORPUS").expect("set REGTINT_CORPUS"))
        .join("minijava")
        .join(folder);
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let programs = paths.filter(|path| path.extension().unwrap() != "expected");
    programs
        .map(|path| {
            (
                path.file_stem().unwrap().display().to_string(),
                read(&path),
                read(&path.with_extension("expected")),
            )
        })
        .collect()
}

fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn on_spim(code: &Code) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, code.to_string()).unwrap();
    let text = stdout(Command::new("spim").args(["-stext", "1000000", "-file"]).arg(file.path()));
    text.split_once("exceptions.s\n").expect("the banner ends so").1.to_owned()
}

#[test]
#[ignore = "needs the corpus and SPIM"]
fn the_courses_tests_in_the_corpus_pass() {
    let mut count = 0;
    for (name, text, expected) in cases("typecheck") {
        assert_eq!(
            Code::read(&text, Stage::Java, PLAIN).is_err(),
            expected.starts_with("Type error"),
            "{name}"
        );
        count += 1;
    }
    for stage in [Stage::Java, Stage::Vapor, Stage::VaporM] {
        for (name, text, expected) in cases(stage.name()) {
            for options in every_setting() {
                assert_eq!(
                    on_spim(&assert_prints(&text, stage, options, &expected)),
                    expected,
                    "{name}, {options:?}"
                );
            }
            count += 1;
        }
    }
    assert_eq!(count, 65);
}

#[test]
#[ignore = "needs the corpus"]
fn the_eight_benchmarks_in_the_corpus_stay_within_their_counts() {
    let benchmarks =
        cases("java").into_iter().filter(|(name, ..)| name.starts_with(char::is_alphabetic));
    let counts = benchmarks.map(|(_, text, expected)| {
        let mips = assert_prints(&text, Stage::Java, Options::default(), &expected);
        mips.run(&mut std::io::empty(), &mut std::io::sink()).unwrap().unwrap()
    });
    let totals =
        counts.fold([0; 3], |[n, a, b], it| [n + 1, a + it.instructions, b + it.stack_accesses]);
    assert_matches!(totals, [8, ..7500, ..500]);
}

#[test]
#[ignore = "needs SPIM"]
fn the_simulator_agrees_with_spim() {
    assert_eq!(
        on_spim(&assert_prints(CORNERS, Stage::Vapor, PLAIN, CORNERS_OUTPUT)),
        CORNERS_OUTPUT
    );

    let (words, [a, b]) = (
        [0, 1, -1, 31, 33, 0x7fff, 0x8000, 0x1_0000, i32::MAX, i32::MIN],
        [8, 9].map(Register::new),
    );
    let mut text = String::from("main:\n");
    for (alu, (x, y)) in Alu::ALL
        .into_iter()
        .flat_map(|it| words.into_iter().flat_map(move |x| words.map(|y| (it.0, (x, y)))))
    {
        let immediate = alu.takes(y).then_some(Instruction::Immediate(alu, Register::A0, a, y));
        for operation in
            [Instruction::Compute(alu, Register::A0, a, b)].into_iter().chain(immediate)
        {
            let steps = regtint_machine::Program::from_iter([
                Instruction::constant(a, x),
                Instruction::constant(b, y),
                operation,
            ]);
            writeln!(text, "{steps}li $v0, 1\nsyscall\nli $a0, 10\nli $v0, 11\nsyscall").unwrap();
        }
    }
    let code = Code::read(&(text + "jr $ra"), Stage::Mips, PLAIN).unwrap();
    assert_eq!(on_spim(&code), output(&code));
}

#[test]
#[ignore = "needs Java and SPIM"]
fn random_programs_print_what_java_prints() {
    const COUNT: u64 = 200;
    let folder = tempfile::tempdir().unwrap();
    let mut runner =
        String::from("class Runner { public static void main(String[] a) throws Exception {\n");
    for seed in 0..COUNT {
        let public = format!("package p{seed}; public {}", java::program(seed));
        std::fs::create_dir(folder.path().join(format!("p{seed}"))).unwrap();
        std::fs::write(folder.path().join(format!("p{seed}/{}.java", java::MAIN)), public).unwrap();
        writeln!(runner, "run(() -> p{seed}.{}.main(a));", java::MAIN).unwrap();
    }
    runner += r#"} static void run(Runnable program) {
        try { program.run(); }
        catch (NullPointerException e) { System.out.println("null pointer"); }
        catch (ArrayIndexOutOfBoundsException e) { System.out.println("array index out of bounds"); }
        catch (NegativeArraySizeException e) { System.out.println("negative array size"); }
        System.out.print("=");
    } }"#;
    std::fs::write(folder.path().join("Runner.java"), runner).unwrap();
    stdout(Command::new("javac").args(["-encoding", "UTF-8", "Runner.java"]).current_dir(&folder));
    let outputs = stdout(Command::new("java").args(["-cp", ".", "Runner"]).current_dir(&folder));
    assert!(
        outputs.lines().count() as u64 > 20 * COUNT && outputs.matches('=').count() as u64 == COUNT
    );
    for ((seed, expected), options) in
        (0..COUNT).zip(outputs.split('=')).zip(every_setting().cycle())
    {
        assert_eq!(
            on_spim(&assert_prints(&java::program(seed), Stage::Java, options, expected)),
            expected,
            "seed {seed}"
        );
    }
}
