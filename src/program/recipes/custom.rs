//! Builds a language that the settings file defines with its own `build` and `run` commands.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::Result;

use super::module_search::ModuleSearch;
use super::tokens::Syntax;
use super::{node, python, ruby};
use crate::os::stack;
use crate::program::build_request::BuildRequest;
use crate::program::cache;
use crate::program::language::{Language, Recipe};
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;
use crate::program::shim::is_shim;
use crate::program::tool::{MissingToolchain, Tool};

/// Nothing is known about the language, so only a `#!` line is taken for a comment.
const UNKNOWN_SYNTAX: Syntax =
    Syntax { line_comment: "#!", has_block_comments: false, multiline_quotes: &[] };

/// Runs `build_command` unless it is empty, and returns `run_command` with its paths filled in.
///
/// The request's tool is the first word of `build_command`, or of `run_command` if there is no
/// build. The result is never cached, because we cannot know which files the build reads.
pub fn build(
    request: &BuildRequest,
    build_command: &[&str],
    run_command: &[&str],
) -> Result<Runnable> {
    let BuildRequest { tool, source, inputs, .. } = request;
    inputs.mark_incomplete();
    let mut runnable = find_modules(request)?;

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
        runnable = Runnable::new(Vec::new(), artifact);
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

/// Adds the files that the program appears to use to the request's inputs. If the language replaces
/// a built-in one, returns the environment that keeps other files from affecting it.
fn find_modules(request: &BuildRequest) -> Result<Runnable> {
    match Language::for_path(&request.source, &[]).map(|language| language.recipe) {
        Some(Recipe::Python) => return python::python_environment(request, None),
        Some(Recipe::Node) => {
            node::find_imports(request);
            if request.tool.path.file_stem().is_some_and(|name| name == "node" || name == "nodejs")
            {
                return node::node_source_environment();
            }
        }
        Some(Recipe::Ruby) => ruby::find_imports(request),
        _ => find_mentioned_sources(request),
    }
    Ok(Runnable::default())
}

/// Adds the source files that the program names in quotes, and the files in its own language whose
/// names, without the extension, it has as words or in quotes.
fn find_mentioned_sources(request: &BuildRequest) {
    let extension = request.source.extension().unwrap_or_default();
    let mut search = ModuleSearch::new(request);
    while let Some(module) = search.next_module() {
        search.add_quoted_sources(&module, &UNKNOWN_SYNTAX.tokenize(&module.text));

        let is_in_path =
            |character: char| character.is_alphanumeric() || "_-./".contains(character);
        let words: HashSet<&str> = module.text.split(|character| !is_in_path(character)).collect();
        for word in words {
            // A module `lib.graph` is in `lib/graph`, and `graph.search` may be a function in
            // `graph`.
            let first_part = word.split('.').next().unwrap_or(word);
            for name in [word, &word.replace('.', "/"), first_part] {
                let path = module.directory.join(name.trim_start_matches('/'));
                for file in [path.with_added_extension(extension), path] {
                    if search.is_source(&file) && file.is_file() {
                        search.add(&file);
                    }
                }
            }
        }
    }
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
