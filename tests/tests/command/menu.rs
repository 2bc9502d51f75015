//! `regtint menu`, through a real terminal.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::harness::{Folder, REGTINT, regtint};
use crate::ranges::TRIO;

/// A shell in a tmux server of its own.
struct Terminal(Folder);

impl Terminal {
    /// Runs the menu, and afterwards says whether the terminal's modes are as they were.
    fn start() -> Self {
        let files = [
            ("dataset/basic/ranges/trio.txt", TRIO),
            ("dataset/basic/registers/two.txt", "registers: 2\nalgorithm: splitting"),
        ];
        let terminal = Self(Folder::with(&files));
        let script = format!(
            "before=$(stty -g); '{REGTINT}' menu; [ $before = $(stty -g) ] && echo restored; sleep 60"
        );
        terminal.0.write("script", &script);
        terminal.tmux(&["new-session", "-d", "-x", "120", "-y", "100", "sh script"]);
        terminal.wait_for("Exit");
        terminal
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-f", "/dev/null", "-S", "socket"]).args(arguments).current_dir(self.0.path(""));
        String::from_utf8(tmux.output().expect("install tmux").stdout).unwrap()
    }

    #[track_caller]
    fn wait_for(&self, text: &str) {
        let start = Instant::now();
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if screen.contains(text) {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(30), "no {text:?} in\n{screen}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Waits for a prompt to be ready, presses `keys`, and waits for `result`.
    #[track_caller]
    fn press(&self, ready: &str, keys: &str, result: &str) {
        self.wait_for(ready);
        self.tmux(&[&["send-keys"], &keys.split(' ').collect::<Vec<_>>()[..]].concat());
        self.wait_for(result);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn every_entry_works_with_the_arrow_keys() {
    let terminal = Terminal::start();
    for (ready, keys, result) in [
        ("? regtint", "Down Down Enter", "Load a ranges file first."),
        ("? regtint", "Up Up Enter", "basic/"),
        ("? ranges file", "Down Enter", "registers/"),
        ("? ranges file", "Down Enter", "trio.txt"),
        ("? ranges file", "Down Enter", "Loaded 3 ranges."),
        ("? regtint", "Down Enter", "two.txt"),
        ("? registers file", "Down Enter", "Loaded 2 registers and `splitting`."),
        ("? regtint", "Down Enter", "b: 2+,3,4,5-"),
        ("? regtint", "Down Enter", "interferes with web0, web2"),
        ("? regtint", "Down Enter", "Allocated 2 registers, with 0 spills and 1 split."),
        ("? regtint", "Down Enter", "web1 a [lines: 5 6 7 8] -> register"),
        ("? regtint", "Down Enter", "Save as"),
        ("? Save as", "Enter", "Saved."),
        ("? regtint", "Down Enter", "1/1 passed"),
        ("? regtint", "Down Enter", "regtint Run all datasets"),
        ("? regtint", "Down Enter", "restored"),
    ] {
        terminal.press(ready, keys, result);
    }
    assert!(terminal.0.read("allocation.txt").contains("webs: 4\n"));
    assert!(terminal.0.read("outputs/results_report.txt").starts_with("PASS"));
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_restores_the_terminal() {
    let terminal = Terminal::start();
    terminal.press("? regtint", "Enter", "basic/");
    terminal.press("? ranges file", "C-c", "restored");
    assert_eq!(terminal.tmux(&["display-message", "-p", "#{cursor_flag}"]), "1\n");
}

#[test]
fn without_a_terminal_it_says_so() {
    regtint(&["menu"]).fails(2, "needs a terminal");
}
