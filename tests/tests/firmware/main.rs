//! Core on a Cortex-M4 under QEMU: the example, the budgets, and the proof that it cannot panic.
//! Run with `--nocapture` to see the figures.

#[path = "../../../firmware/checks/src/workload.rs"]
#[allow(unreachable_pub)]
mod workload;

use std::fmt::Write;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::Mutex;

use object::{Object, ObjectSection, SectionKind};
use regtint::Graph;
use regtint::color::{Strategy, scratch_len};

const KIB: u64 = 1024;

fn folder() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "firmware"].iter().collect()
}

/// Runs cargo in the firmware's workspace, and then `after` before any other build can replace
/// the binary.
fn cargo<T>(arguments: &str, after: impl FnOnce(Output) -> T) -> T {
    static BUILDING: Mutex<()> = Mutex::new(());
    let _turn = BUILDING.lock();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split_whitespace()).args(["--release", "--locked", "--quiet"]);
    after(cargo.current_dir(folder()).env_remove("CARGO_TARGET_DIR").output().unwrap())
}

fn succeeded(output: Output) -> String {
    let log = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{log}{}", String::from_utf8_lossy(&output.stderr));
    log
}

fn check(verb: &str, binary: &str, features: &str) -> String {
    format!("{verb} --package regtint-firmware-checks --bin {binary} --features={features}")
}

/// The bytes of flash and of RAM that `binary` takes with these features.
fn footprint(binary: &str, features: &str) -> (u64, u64) {
    let elf = cargo(&check("build", binary, features), |output| {
        succeeded(output);
        std::fs::read(folder().join("target/thumbv7em-none-eabi/release").join(binary)).unwrap()
    });
    let file = object::File::parse(elf.as_slice()).unwrap();
    let total = |kinds: &[SectionKind]| -> u64 {
        file.sections().filter(|section| kinds.contains(&section.kind())).map(|s| s.size()).sum()
    };
    // Initialized statics take both.
    let flash = total(&[SectionKind::Text, SectionKind::ReadOnlyData, SectionKind::Data]);
    (flash, total(&[SectionKind::UninitializedData, SectionKind::Data]))
}

#[test]
#[ignore = "needs QEMU, defmt-print and the thumbv7em-none-eabi target"]
fn the_example_runs_every_strategy_and_handles_failures() {
    let log = cargo("run", succeeded);
    let verified = Strategy::ALL.map(|strategy| format!("{strategy}: 14 registers, verified"));
    let others = [
        "product: r4",
        "8 registers: NotFound, since 14",
        "variables spilled, verified",
        "Full { needed: 257 }",
    ];
    for line in verified.iter().map(String::as_str).chain(others) {
        assert!(log.contains(line), "no {line:?} in\n{log}");
    }
}

#[test]
#[ignore = "needs QEMU, defmt-print and the thumbv7em-none-eabi target"]
fn the_jit_agrees_with_its_interpreter_and_meets_its_budgets() {
    let log = cargo("run --bin jit", succeeded);
    println!("{log}");
    assert!(log.contains("300 random programs agree"));
    let figures = |marker: &str| -> Vec<Vec<u64>> {
        let lines = log.lines().filter(|line| line.contains(marker));
        lines.map(|line| line.split(' ').filter_map(|word| word.parse().ok()).collect()).collect()
    };
    let runs = figures("executes");
    let [allocated, stacked, interpreted] =
        [0, 1, 2].map(|at| runs.iter().map(|run| run[at]).sum::<u64>());
    assert!(runs.len() == 4 && stacked >= 2 * allocated && interpreted >= 5 * allocated);
    let [_, median, most, stack] = figures("of buffers")[0][..] else {
        panic!("no report of memory")
    };
    assert!(median <= 16 * KIB && most <= 19 * KIB && stack <= 3 * KIB);
}

#[test]
#[ignore = "needs QEMU, defmt-print and the thumbv7em-none-eabi target"]
fn a_failure_on_the_chip_fails_the_run() {
    let output = cargo(&check("run", "parity", "sabotage"), |output| output);
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stdout).contains("sabotaged"), "{output:?}");
}

#[test]
#[ignore = "needs QEMU, defmt-print and the thumbv7em-none-eabi target"]
fn the_chip_allocates_exactly_as_the_host_does() {
    let mut host = String::new();
    let mut scratch = vec![0; scratch_len(workload::VERTICES, workload::VERTICES)];
    workload::transcript(
        &mut <Graph![workload::VERTICES]>::new(),
        &mut scratch,
        &mut |name, list| {
            writeln!(host, "{name} {list:?}").unwrap();
        },
    );
    let chip = cargo(&check("run", "parity", ""), succeeded);
    chip.lines().zip(host.lines()).for_each(|(chip, host)| assert_eq!(chip, host));
    assert_eq!(chip.lines().count(), host.lines().count());
}

#[test]
#[ignore = "needs the thumbv7em-none-eabi target"]
fn no_panic_is_reachable() {
    cargo(&check("build", "no-panic", ""), succeeded);
    let errors = cargo(&check("build", "no-panic", "sabotage"), |output| output.stderr);
    assert!(String::from_utf8_lossy(&errors).contains("undefined symbol: a_panic_is_reachable"));
}

#[test]
#[ignore = "needs the thumbv7em-none-eabi target"]
fn flash_and_ram_are_within_budget() {
    let (empty_flash, empty_ram) = footprint("footprint", "");
    for (features, most_flash, most_ram) in [
        ("welsh-powell", 3 * KIB, 11 * KIB),
        ("welsh-powell,dsatur", 5 * KIB, 11 * KIB),
        ("welsh-powell,constraints", 8 * KIB, 11 * KIB),
        ("chaitin", 13 * KIB, 28 * KIB),
        ("best", 56 * KIB, 56 * KIB),
    ] {
        let (flash, ram) = footprint("footprint", features);
        let (flash, ram) = (flash - empty_flash, ram - empty_ram);
        println!("{features}: {flash} bytes of flash, {ram} of RAM");
        assert!((KIB..=most_flash).contains(&flash), "{features}: {flash} bytes of flash");
        assert!((8 * KIB..=most_ram).contains(&ram), "{features}: {ram} bytes of RAM");
    }
}

#[test]
#[ignore = "needs the thumbv7em-none-eabi target"]
fn the_function_level_does_not_grow() {
    let (empty, _) = footprint("function-footprint", "");
    for (strategy, most) in [("linear-scan", 28 * KIB), ("greedy", 38 * KIB)] {
        let flash = footprint("function-footprint", strategy).0 - empty;
        println!("{strategy}: {flash} bytes of flash");
        assert!((KIB..=most).contains(&flash), "{strategy}: {flash} bytes of flash");
    }
}

#[test]
#[ignore = "needs QEMU, defmt-print and the thumbv7em-none-eabi target"]
fn the_stack_is_within_budget() {
    let log = cargo(&check("run", "measure", ""), succeeded);
    println!("{log}");
    for line in log.lines() {
        let words: Vec<_> = line.split(' ').collect();
        let [instructions, stack] = [words[3], words[5]].map(|word| word.parse::<u64>().unwrap());
        match words[0] {
            "calibration" => {
                assert!(instructions.abs_diff(20_000) < 50 && stack.abs_diff(KIB) <= 16);
            }
            "best" | "chaitin" | "greedy" | "linear-scan" => assert!(stack <= 2 * KIB, "{line}"),
            _ => assert!(stack <= 512, "{line}"),
        }
    }
    assert_eq!(log.lines().count(), 3 + 3 * (Strategy::ALL.len() + 1));
}

#[cfg(unix)]
#[test]
fn the_runner_says_what_to_install() {
    let empty = tempfile::tempdir().unwrap();
    let mut runner = Command::new("/bin/bash");
    let output = runner.arg(folder().join("qemu.sh")).env("PATH", empty.path()).output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("apt install qemu-system-arm"));
}
