//! Lets a command that was written for the current directory start in another one.

use std::env;
use std::path::{self, Path, PathBuf};
use std::sync::LazyLock;

use super::prepared::Program;
use crate::os::{EnvChange, ProcessSpec};

/// The environment variables that list the directories in which programs and libraries are found.
const SEARCH_PATH_VARIABLES: [&str; 7] =
    ["PATH", "LD_LIBRARY_PATH", "CLASSPATH", "NODE_PATH", "PERL5LIB", "PYTHONPATH", "RUBYLIB"];

/// This is asked for only once, because that takes a system call.
static CURRENT_DIRECTORY: LazyLock<PathBuf> =
    LazyLock::new(|| env::current_dir().unwrap_or_default());

/// The changes that make the search paths absolute. There are usually none, which matters because
/// any change to the environment makes starting a process slower.
static ABSOLUTE_SEARCH_PATHS: LazyLock<Vec<EnvChange>> =
    LazyLock::new(|| SEARCH_PATH_VARIABLES.into_iter().filter_map(make_absolute).collect());

/// Returns `spec`, which is a run of `program`, changed so that it starts in `directory`.
pub fn moved_to(directory: &Path, spec: &ProcessSpec, program: &Program) -> ProcessSpec {
    let mut spec = spec.clone();
    for (position, word) in spec.argv.iter_mut().enumerate() {
        let path = Path::new(word);
        if path.is_absolute() {
            continue;
        }
        let is_executable = position == 0;
        if (is_executable || program.is_own_file(path) || is_left_behind(path, directory))
            && let Ok(absolute) = path::absolute(CURRENT_DIRECTORY.join(path))
        {
            *word = absolute.into();
        }
    }
    // These come first, so that the program's own changes override them.
    spec.env.splice(..0, ABSOLUTE_SEARCH_PATHS.iter().cloned());
    spec.working_directory = Some(directory.into());
    spec
}

/// Returns true if an argument is a path that leads to something only from the current directory.
fn is_left_behind(argument: &Path, directory: &Path) -> bool {
    // A plain word such as `run` or `Main` is more likely to name a subcommand or a class.
    let looks_like_path = argument.extension().is_some() || argument.components().count() > 1;
    looks_like_path && !directory.join(argument).exists() && argument.exists()
}

/// Returns the change that makes a search path absolute, or `None` if it needs none.
fn make_absolute(variable: &str) -> Option<EnvChange> {
    let value = env::var_os(variable)?;
    // On Windows, an empty entry is ignored. On Unix, it means the current directory.
    let is_ignored = |entry: &PathBuf| cfg!(windows) && entry.as_os_str().is_empty();
    let entries: Vec<PathBuf> = env::split_paths(&value).filter(|e| !is_ignored(e)).collect();
    if value.is_empty() || entries.iter().all(|entry| entry.is_absolute()) {
        return None;
    }
    let absolute_entries = entries.iter().map(|entry| CURRENT_DIRECTORY.join(entry));
    Some(EnvChange::set(variable, env::join_paths(absolute_entries).ok()?))
}
