//! Finds the tools that tests need, and skips the tests whose tools are not installed.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use super::platform::PYTHON;

/// The `bin` directory of an empty virtual environment. The tests start Python very often,
/// and a version manager and the developer's packages can make each start four times as slow.
pub static PLAIN_PYTHON: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let python = which::which(PYTHON).ok().filter(|_| cfg!(unix))?;
    let directory = TempDir::with_prefix_in("python-", env!("CARGO_TARGET_TMPDIR")).ok()?;
    let mut command = Command::new(python);
    let output = command.args(["-m", "venv", "--without-pip"]).arg(directory.path()).output();
    output.ok()?.status.success().then(|| directory.keep().join("bin"))
});

/// Returns true if `tool` is on PATH. Otherwise it prints a notice, and the test should return.
///
/// In CI a missing tool fails the test instead. That applies to every tool on Linux, and to C, C++
/// and Python on other systems.
pub fn has_tool(tool: &str) -> bool {
    if which::which(tool).is_ok() {
        return true;
    }
    let is_installed_in_ci = cfg!(target_os = "linux") || ["gcc", "g++", PYTHON].contains(&tool);
    let is_ci = env::var_os("CI").is_some();
    assert!(!(is_ci && is_installed_in_ci), "CI needs {tool}");
    report_skipped_test(&format!("{tool} is not on PATH"));
    false
}

/// Tells the user why a test is skipped.
pub fn report_skipped_test(reason: &str) {
    // The test harness would capture `eprintln!`, but it does not capture a direct write.
    let _ = writeln!(io::stderr(), "skipping a test: {reason}");
}
