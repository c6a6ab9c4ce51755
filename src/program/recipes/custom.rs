//! Builds a language that the settings file defines with its own `build` and `run` commands.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::os::stack;
use crate::program::build_request::BuildRequest;
use crate::program::cache;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

/// Runs `build_command` unless it is empty, and returns `run_command` with its paths filled in.
///
/// The request's tool is the first word of `build_command`, or of `run_command` if there is no
/// build. The result is never cached, because we cannot know which files the build reads.
pub fn build(
    request: &BuildRequest,
    build_command: &[&str],
    run_command: &[&str],
) -> Result<Runnable> {
    let BuildRequest { tool, source, .. } = request;
    if build_command.is_empty() {
        // The settings file does not allow `{out}` without a build, so no directory is needed.
        let arguments = expand_placeholders(&run_command[1..], source, Path::new(""));
        return Ok(Runnable { argv: os_strings![&tool.path, ..arguments], ..Runnable::default() });
    }

    let artifact = cache::build_uncached(&|directory| {
        let arguments = expand_placeholders(&build_command[1..], source, directory);
        tool.build_in(directory, os_strings![..arguments, ..request.user_flags()])?;
        // A compiler on Windows adds `.exe` to `{out}`. If there is no such file, this does
        // nothing.
        stack::enlarge_in_windows_executable(&directory.join("out.exe"), request.stack_size())?;
        Ok(())
    })?;

    let mut command = expand_placeholders(run_command, source, &artifact.path);
    // A first word without a placeholder names a runtime, which must be on `PATH`.
    if !run_command[0].contains('{') {
        command[0] = tool.find_related(run_command[0])?.path.into();
    }
    Ok(Runnable::new(command, artifact))
}

/// Replaces `{source}` in each word with `source`, and `{out}` with a path in `build_directory`.
fn expand_placeholders(words: &[&str], source: &Path, build_directory: &Path) -> Vec<OsString> {
    let output = build_directory.join("out");

    // Paths need not be valid UTF-8, so this splits and joins instead of calling `str::replace`.
    let expand_out = |text: &str| os_strings![..text.split("{out}")].join(output.as_os_str());
    let expand_word = |word: &&str| {
        let parts: Vec<OsString> = word.split("{source}").map(expand_out).collect();
        parts.join(source.as_os_str())
    };
    words.iter().map(expand_word).collect()
}
