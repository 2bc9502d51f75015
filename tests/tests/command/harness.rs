//! Runs the command in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::Output;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const REGTINT: &str = env!("CARGO_BIN_EXE_regtint-under-test");

/// Names that a terminal, a spreadsheet, DOT or XML would take for something else.
pub(crate) const AWKWARD_NAMES: [&str; 14] = [
    "=1+1",
    "'=1+1",
    "-x",
    "@a",
    "a\"b",
    "end\\",
    "\\N",
    "<b>&amp;",
    "%1",
    "node",
    "a,b",
    "\u{1b}[31m",
    "two\nlines",
    "変数",
];

/// A CSV of a path through [`AWKWARD_NAMES`].
pub(crate) fn awkward_graph() -> String {
    let cells = AWKWARD_NAMES.map(|name| format!("\"{}\"", name.replace('"', "\"\"")));
    cells.windows(2).map(|pair| pair.join(",") + "\n").collect()
}

pub(crate) fn clique(size: usize) -> String {
    (0..size).flat_map(|b| (0..b).map(move |a| format!("v{a},v{b}\n"))).collect()
}

pub(crate) fn sample(name: &str) -> String {
    format!("{}/../gui/samples/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub(crate) fn corpus(folder: &str) -> PathBuf {
    Path::new(&std::env::var_os("REGTINT_CORPUS").expect("set REGTINT_CORPUS")).join(folder)
}

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the command with the arguments that `line` separates by spaces.
    pub(crate) fn run(&self, line: &str) -> Ran {
        self.pipe("", &line.split(' ').collect::<Vec<_>>())
    }

    pub(crate) fn pipe(&self, stdin: &str, arguments: &[&str]) -> Ran {
        let mut command = assert_cmd::Command::new(REGTINT);
        command.current_dir(&self.0).args(arguments).write_stdin(stdin).output().unwrap().into()
    }
}

/// Runs the command with nothing else around it.
pub(crate) fn regtint(arguments: &[&str]) -> Ran {
    Folder::with(&[]).pipe("", arguments)
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts that it ended with `status`, printed no result, and gave `reason`.
    #[track_caller]
    pub(crate) fn fails(self, status: i32, reason: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(status), ""), "{self:?}");
        assert!(self.stderr.contains(reason), "{self:?}");
    }
}
