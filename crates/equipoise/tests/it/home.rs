//! The built program, run as a user runs it.

use crate::registry::lines;
use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Output};

/// A user's folder, which is also their home.
pub struct Home {
    folder: tempfile::TempDir,
    /// The address of every service. With none, the user is offline.
    url: Option<String>,
}

impl Home {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), url: None }
    }

    pub fn online(url: String) -> Self {
        Self { url: Some(url), ..Self::new() }
    }

    /// A home whose store holds these records.
    pub fn holding(records: impl IntoIterator<Item = Value>) -> Self {
        let home = Self::new();
        home.write("all.jsonl", lines(records));
        home.json("registry import all.jsonl");
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// A command, whose arguments are parted by spaces. `~` is a space within one, and `$S` the
    /// shared folder.
    pub fn command(&self, line: &str) -> Command {
        let shared = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");
        let mut command = self.program();
        command.args(line.split(' ').map(|word| word.replace('~', " ").replace("$S", shared)));
        command
    }

    pub fn program(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_equipoise"));
        command.current_dir(self.folder.path()).env_clear().env("HOME", self.folder.path());
        match &self.url {
            Some(url) => command.envs(
                ["CTGOV", "OPENFDA", "PUBMED"].map(|own| (format!("EQUIPOISE_{own}_URL"), url)),
            ),
            None => command.env("EQUIPOISE_OFFLINE", "1"),
        };
        command
    }

    #[track_caller]
    fn exits(&self, line: &str, status: i32) -> Output {
        let output = self.command(line).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some(status),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    #[track_caller]
    pub fn json_exiting(&self, line: &str, status: i32) -> Value {
        serde_json::from_slice(&self.exits(&format!("{line} --json"), status).stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.json_exiting(line, 0)
    }

    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        String::from_utf8(self.exits(line, 0).stdout).unwrap()
    }

    /// Checks that a command fails, and that its message has these words.
    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, words: &[&str]) {
        let message = String::from_utf8(self.exits(line, status).stderr).unwrap();
        assert!(words.iter().all(|words| message.contains(words)), "{message}");
    }
}
