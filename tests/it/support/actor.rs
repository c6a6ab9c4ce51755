//! Builds `act`, the stand-in for a user's program. `tests/actor/act.rs` describes its scripts.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use super::platform::{SNAKEJUDGE, executable_name};
use super::sandbox::project_path;

/// The Unix commands that the tests judge. On Windows, links to `act` take their place.
const UNIX_COMMANDS: [&str; 4] = ["cat", "echo", "false", "true"];

/// Returns the directory that holds `act`. The first call builds it if that is needed.
pub fn actor_directory() -> &'static Path {
    static DIRECTORY: LazyLock<PathBuf> = LazyLock::new(install_actor);
    &DIRECTORY
}

/// Returns the path of the `act` executable.
pub fn actor_path() -> PathBuf {
    actor_directory().join(executable_name("act"))
}

/// Compiles `act`, because `cargo test --test it` does not build examples. Where the tests run
/// without a compiler, as they do under wine, it uses the example that `cargo test` has built.
fn install_actor() -> PathBuf {
    if let Ok(rustc) = which::which("rustc") {
        let source = PathBuf::from(project_path("tests/actor/act.rs"));
        return install_once(&source, |executable| {
            let mut command = Command::new(rustc);
            command.args(["--edition=2024", "-Copt-level=1", "-o"]).arg(executable).arg(&source);
            assert!(command.status().unwrap().success(), "cannot compile {source:?}");
        });
    }

    let example = Path::new(SNAKEJUDGE).with_file_name(executable_name("examples/act"));
    assert!(example.exists(), "rustc is not on PATH, so run `cargo build --examples` first");
    install_once(&example, |executable| fs::hard_link(&example, executable).unwrap())
}

/// Returns a directory that is named after the contents of `origin`. If it does not exist yet,
/// `create_executable` is called with the path at which `act` is wanted.
fn install_once(origin: &Path, create_executable: impl FnOnce(&Path)) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    fs::read(origin).unwrap().hash(&mut hasher);
    let parent = path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let directory = parent.join(format!("actor-{:016x}", hasher.finish()));
    if directory.exists() {
        return directory;
    }

    fs::create_dir_all(&parent).unwrap();
    let staging = TempDir::new_in(&parent).unwrap();
    let executable = staging.path().join(executable_name("act"));
    create_executable(&executable);
    if cfg!(windows) {
        for command in UNIX_COMMANDS {
            fs::hard_link(&executable, staging.path().join(executable_name(command))).unwrap();
        }
    }

    // Another process may be running the tests too. If it finishes first, this rename fails and
    // its directory is used.
    let renamed = fs::rename(staging.path(), &directory);
    assert!(directory.exists(), "cannot create {directory:?}: {renamed:?}");
    directory
}
