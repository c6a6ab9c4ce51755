//! Runs the external commands that the strength benchmark needs.

use std::process::Command;

/// Runs a command and returns its standard output. Panics with its error output if it fails.
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {stderr}", output.status);
    String::from_utf8(output.stdout).unwrap()
}
