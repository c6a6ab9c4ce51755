//! Builds a language that is defined by a `build` and a `run` command.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::Result;

use super::interpreted::custom_environment;
use crate::os::stack;
use crate::program::cache;
use crate::program::errors::MissingToolchain;
use crate::program::prepared::Program;
use crate::program::tool::Tool;
use crate::program::util::os_strings;

/// The result is never cached, because we cannot know which files the build reads.
pub fn build(tool: &Tool, build: &[&str], run: &[&str]) -> Result<Program> {
    let request = tool.request;
    let mut program = custom_environment(tool)?;

    // The settings file does not allow `{out}` without a build.
    let mut build_directory = PathBuf::new();
    if let [_, arguments @ ..] = build {
        let artifact = cache::build_uncached(&|directory| {
            let arguments = expand_placeholders(arguments, request.source, directory);
            tool.build_in(directory, os_strings![..arguments, ..request.flags])?;
            // A compiler on Windows adds `.exe` to `{out}`.
            let executable = directory.join("out.exe");
            Ok(stack::enlarge_in_windows_executable(&executable, request.stack_bytes())?)
        })?;
        build_directory = artifact.path.clone();
        program = Program::built(Vec::new(), artifact);
    }
    program.argv = expand_placeholders(run, &path::absolute(request.source)?, &build_directory);

    // A first word without a placeholder names a runtime. If that is a shim whose tool is missing,
    // every case would crash.
    if !run[0].contains('{') {
        let runtime = Tool::find(run[0], request)?;
        if runtime.is_shim()
            && let Err(error) = runtime.run(os_strings!["--version"])
            && error.is::<MissingToolchain>()
        {
            return Err(error);
        }
        program.argv[0] = runtime.path.into();
    }
    if build.is_empty() || run.iter().any(|word| word.contains("{source}")) {
        program.files_read_in_place = request.inputs.stamps();
    }
    Ok(program)
}

fn expand_placeholders(words: &[&str], source: &Path, build_directory: &Path) -> Vec<OsString> {
    let output = build_directory.join("out");
    // Paths need not be valid UTF-8, so this splits and joins instead of calling `str::replace`.
    let expand_out = |text: &str| os_strings![..text.split("{out}")].join(output.as_os_str());
    let parts_of = |word: &str| word.split("{source}").map(expand_out).collect::<Vec<_>>();
    words.iter().map(|word| parts_of(word).join(source.as_os_str())).collect()
}
