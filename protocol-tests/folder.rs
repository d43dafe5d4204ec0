//! A scratch folder in which subcommands are run as a user runs them.

use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use serde_json::Value;
use tempfile::TempDir;

use crate::client::{Running, sigmacut, wait_until};

pub struct Folder(TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self(tempfile::tempdir().unwrap())
    }
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::default();
        files.iter().for_each(|(name, text)| fs::write(folder.path(name), text).unwrap());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// An underscore in `arguments` stands for a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = sigmacut();
        command.current_dir(&self.0).args(arguments.split(' ').map(|word| word.replace('_', " ")));
        command
    }

    /// The status, the output and the errors.
    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), stdout, stderr)
    }

    pub fn text(&self, arguments: &str) -> String {
        let (status, output, errors) = self.run(arguments);
        assert_eq!(status, 0, "{arguments}: {errors}");
        output
    }

    /// The output of a command that reads `input` and succeeds.
    pub fn converse(&self, arguments: &str, input: &str) -> String {
        let mut process = Running::start(&mut self.command(arguments));
        process.write(input.as_bytes());
        drop(process.0.stdin.take());
        let output = io::read_to_string(process.0.stdout.take().unwrap()).unwrap();
        assert_eq!(process.exit_code(), Some(0), "{arguments}: {output}");
        output
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    pub fn expect_refusal(&self, arguments: &str, expected_status: i32, cause: &str) {
        let (status, output, errors) = self.run(arguments);
        assert!(status == expected_status && errors.contains(cause), "{arguments}: {status}, {errors}");
        assert_eq!(output, "", "{arguments}");
    }

    /// Starts a command and kills it once `file` has grown past `bytes`.
    pub fn kill_midway(&self, arguments: &str, file: &str, bytes: u64) {
        let _process = Running::start(&mut self.command(arguments));
        wait_until(|| fs::metadata(self.path(file)).is_ok_and(|file| file.len() > bytes));
    }
}
