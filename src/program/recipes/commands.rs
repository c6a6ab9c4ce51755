//! Builds a language that is defined by a `build` and a `run` command.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::Result;

use super::module_search::find_modules;
use super::{node, python};
use crate::os::stack;
use crate::program::build_request::BuildRequest;
use crate::program::cache;
use crate::program::errors::MissingToolchain;
use crate::program::language::{Language, Recipe};
use crate::program::prepared::Program;
use crate::program::shim::is_shim;
use crate::program::tool::Tool;
use crate::program::util::os_strings;

/// Runs `build_command` unless it is empty, and returns `run_command` with its paths filled in.
///
/// The request's tool is the first word of `build_command`, or of `run_command` if there is no
/// build. The result is never cached, because we cannot know which files the build reads.
pub fn build(
    request: &BuildRequest,
    build_command: &[&str],
    run_command: &[&str],
) -> Result<Program> {
    let BuildRequest { tool, source, inputs, .. } = request;
    inputs.mark_incomplete();
    let mut runnable = environment(request)?;

    let mut build_directory = PathBuf::new();
    if !build_command.is_empty() {
        let artifact = cache::build_uncached(&|directory| {
            let arguments = expand_placeholders(&build_command[1..], source, directory);
            tool.build_in(directory, os_strings![..arguments, ..request.user_flags()])?;
            // A compiler on Windows adds `.exe` to `{out}`. If there is no such file, this does
            // nothing.
            stack::enlarge_in_windows_executable(&directory.join("out.exe"), request.stack_size())?;
            Ok(())
        })?;
        build_directory = artifact.path.clone();
        runnable = Program::built(Vec::new(), artifact);
    }

    // The settings file does not allow `{out}` without a build.
    runnable.argv = expand_placeholders(run_command, &path::absolute(source)?, &build_directory);
    // A first word without a placeholder names a runtime, which must be on `PATH`.
    if !run_command[0].contains('{') {
        let runtime = tool.find_related(run_command[0])?;
        check_shim(&runtime)?;
        runnable.argv[0] = runtime.path.into();
    }

    let runs_source = run_command.iter().any(|word| word.contains("{source}"));
    if runs_source || build_command.is_empty() {
        runnable.files_read_in_place = inputs.stamps();
    }
    Ok(runnable)
}

/// Adds the program's modules to the request's inputs. If the language replaces a built-in one,
/// returns the environment that keeps other files from affecting it.
fn environment(request: &BuildRequest) -> Result<Program> {
    let replaced = Language::for_path(&request.source, &[]).map(|language| language.recipe);
    if let Some(Recipe::Python) = replaced {
        return python::python_environment(request, None);
    }
    find_modules(request, &[]);
    let is_node =
        request.tool.path.file_stem().is_some_and(|name| name == "node" || name == "nodejs");
    if is_node { node::node_source_environment() } else { Ok(Program::default()) }
}

/// Fails if the runtime is a shim whose tool is missing. Every case would otherwise crash.
fn check_shim(runtime: &Tool) -> Result<()> {
    if is_shim(&runtime.path)
        && let Err(error) = runtime.run(os_strings!["--version"])
        && error.is::<MissingToolchain>()
    {
        return Err(error);
    }
    Ok(())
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
