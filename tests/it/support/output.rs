//! Waits for a process, checks its exit code and collects what it printed.

use std::process::{Child, Command};

use serde_json::Value;

/// What a process printed.
pub struct CommandOutput {
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    /// Parses standard output as one JSON document.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Returns what follows the word `snakejudge` in the report's first rerun command.
    #[track_caller]
    pub fn rerun_arguments(&self) -> &str {
        let mut lines = self.stdout.lines();
        let arguments = lines.find_map(|line| line.strip_prefix("  rerun: snakejudge "));
        arguments.expect("the report should have a rerun command")
    }
}

/// Starts `command`, waits for it and asserts that it exits with `exit_code`.
#[track_caller]
pub fn run_to_exit(exit_code: i32, command: &mut Command) -> CommandOutput {
    wait_for_exit(exit_code, command.spawn().unwrap())
}

/// Waits for `child` and asserts that it exits with `exit_code`.
#[track_caller]
pub fn wait_for_exit(exit_code: i32, child: Child) -> CommandOutput {
    let output = child.wait_with_output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "\n{stdout}\n{stderr}");
    CommandOutput { stdout, stderr }
}
