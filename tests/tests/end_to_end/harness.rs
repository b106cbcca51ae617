use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::RwLock;

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_warpwise-under-test");
pub const DEVICE: &str = if cfg!(feature = "gpu") {
    "0"
} else {
    "emulator"
};

/// Shared by the programs that run, or held by one that needs the device to itself.
static DEVICE_IN_USE: RwLock<()> = RwLock::new(());

pub fn repo() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// An empty folder to run the program in.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace());
        command
    }

    pub fn exactly(&self, arguments: &str) -> Finished {
        Finished::of(&mut self.command(arguments))
    }

    /// `warpwise run`, on the device under test.
    pub fn run(&self, arguments: &str) -> Finished {
        self.exactly(&format!("run --device {DEVICE} {arguments}"))
    }

    /// The results of a run in which all must be well, and something must have been checked.
    #[track_caller]
    pub fn results(&self, arguments: &str) -> Vec<Value> {
        let results = self.run(&format!("--json {arguments}")).json()["results"].take();
        let results = results.as_array().unwrap().clone();
        for row in &results {
            assert!(
                row["ok"] == true || row["broken_on_purpose"] == true,
                "{arguments}: {row}"
            );
        }
        assert!(results.iter().any(is_checked), "{arguments}: nothing ran");
        results
    }

    /// The values of the variants that ran and are meant to be right.
    #[track_caller]
    pub fn values(&self, arguments: &str) -> Vec<Value> {
        let results = self.results(arguments).into_iter().filter(is_checked);
        results.map(|mut row| row["value"].take()).collect()
    }

    #[track_caller]
    pub fn assert_all(&self, arguments: &str, expected: impl Into<Value>) {
        let expected = expected.into();
        for value in self.values(arguments) {
            assert_eq!(value, expected, "{arguments}");
        }
    }

    pub fn picture(&self, name: &str) -> image::RgbImage {
        image::open(self.path("out").join(name))
            .unwrap()
            .into_rgb8()
    }
}

pub fn is_checked(row: &Value) -> bool {
    row["skipped"].is_null() && row["broken_on_purpose"] == false
}

/// One number a line.
pub fn column(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    numbers
        .into_iter()
        .map(|number| number.to_string() + "\n")
        .collect()
}

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let _shared = DEVICE_IN_USE.read();
        Self::wait_for(command)
    }

    /// Programs take turns on a GPU, so one that waits for each of many launches crawls in company.
    #[cfg(feature = "gpu")]
    pub fn alone(command: &mut Command) -> Self {
        let _exclusive = DEVICE_IN_USE.write();
        Self::wait_for(command)
    }

    fn wait_for(command: &mut Command) -> Self {
        let Output {
            status,
            stdout,
            stderr,
        } = command
            .output()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let [stdout, stderr] =
            [stdout, stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
        Self {
            status: status.code(),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.status, Some(0), "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    /// Status 2, and one line that holds `cause`.
    #[track_caller]
    pub fn assert_refused(self, cause: &str) {
        assert_eq!(
            (self.status, self.stderr.lines().count()),
            (Some(2), 1),
            "{self:?}"
        );
        assert!(self.stderr.contains(cause), "expected {cause:?}: {self:?}");
    }
}
