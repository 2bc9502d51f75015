//! The real program in a real window.

use std::process::{Child, Command};

use crate::desk::{Desk, until};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}

fn output_of(program: &str, arguments: &[&str]) -> Vec<u8> {
    Command::new(program).args(arguments).output().expect("install xdotool and x11-apps").stdout
}

#[test]
#[ignore = "needs an X display, xdotool and xwd"]
fn the_window_opens_draws_the_graph_and_quits() {
    let desk = Desk::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_regtint-gui"));
    let mut viewer =
        Running(command.arg(desk.path("g.csv")).env_remove("WAYLAND_DISPLAY").spawn().unwrap());
    let mut window = String::new();
    until(|| {
        assert_eq!(viewer.0.try_wait().unwrap(), None, "the viewer ended without a window");
        let found = output_of("xdotool", &["search", "--onlyvisible", "--name", "g.csv - regtint"]);
        window = String::from_utf8(found).unwrap().trim().to_owned();
        !window.is_empty()
    });

    // The first register's colour, as an X server stores a pixel.
    let disc = |pixel: &&[u8]| *pixel == [0xe9, 0xb4, 0x56];
    until(|| output_of("xwd", &["-silent", "-id", &window]).windows(3).filter(disc).count() > 2500);

    output_of("xdotool", &["windowfocus", "--sync", &window, "key", "ctrl+q"]);
    until(|| viewer.0.try_wait().unwrap().is_some());
    assert!(viewer.0.wait().unwrap().success());
}
