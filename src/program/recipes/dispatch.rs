//! Finds the tool for a source file's language, and calls that language's recipe.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{c, commands, csharp, go, java, node, python, ruby, rust};
use crate::program::build_options::BuildOptions;
use crate::program::build_request::BuildRequest;
use crate::program::errors::MissingToolchain;
use crate::program::errors::is_machine_error;
use crate::program::inputs::BuildInputs;
use crate::program::language::{Language, Recipe};
use crate::program::prepared::Program;
use crate::program::runner::Runner;
use crate::program::tool::Tool;
use crate::text::escape;

/// Builds the source file at `path`, for a program whose memory limit is `megabytes`.
pub fn build(
    build_options: &BuildOptions,
    path: &Path,
    language: &Language,
    megabytes: u64,
    runner: &Runner,
) -> Result<Program> {
    let name = escape::path(path);
    let source = to_safe_argument(path);
    let inputs = &BuildInputs::new(runner.input_log());
    inputs.read(&source)?;

    let build_with = |tool_names: &[&str]| {
        let secrets = build_options.secrets.clone().filter(|_| build_options.is_submission);
        let tool = Tool::find(tool_names, language, inputs, runner)?.unable_to_read(secrets);
        let request =
            BuildRequest { tool, source: source.clone(), inputs, build_options, megabytes };
        run_recipe(language.recipe, &request)
    };
    let mut runnable =
        with_first_working_tool(tool_names(language), build_with).map_err(|error| {
            inputs.watch_neighbours();
            if error.is::<MissingToolchain>() {
                error
            } else if is_machine_error(&error) {
                error.context(format!("cannot build {name}, for a reason outside its source"))
            } else {
                error.context(format!("{name} does not build"))
            }
        })?;

    // The language's variables go first, so that the recipe's own variables override them.
    runnable.env.splice(..0, language.environment());
    Ok(runnable)
}

/// Calls `build_with` for the first of the tools that is on `PATH`. If that turns out to be a shim
/// with nothing behind it, the later tools are tried.
fn with_first_working_tool(
    names: &[&str],
    build_with: impl Fn(&[&str]) -> Result<Program>,
) -> Result<Program> {
    let is_missing = |result: &Result<Program>| {
        result.as_ref().is_err_and(|error| error.is::<MissingToolchain>())
    };
    let result = build_with(names);
    if !is_missing(&result) {
        return result;
    }
    let mut later_results = names[1..].chunks(1).map(build_with);
    later_results.find(|result| !is_missing(result)).unwrap_or(result)
}

/// Returns the names of the tools that can build the language, in order of preference.
fn tool_names(language: &Language) -> &'static [&'static str] {
    match language.recipe {
        Recipe::Commands { build: [], run } => &run[..1],
        Recipe::Commands { build, .. } => &build[..1],
        _ => language.tools,
    }
}

/// Puts `./` before a path that a tool would mistake for a flag (`-`) or a file of flags (`@`).
fn to_safe_argument(path: &Path) -> PathBuf {
    match path.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path),
        _ => path.to_owned(),
    }
}

fn run_recipe(recipe: Recipe, request: &BuildRequest) -> Result<Program> {
    match recipe {
        Recipe::C(dialect) => c::build(request, dialect),
        Recipe::Rust => rust::build(request),
        Recipe::Go => go::build(request),
        Recipe::Java => java::build(request),
        Recipe::Kotlin => java::build_kotlin(request),
        Recipe::CSharp => csharp::build(request),
        Recipe::Python => python::build(request),
        Recipe::Node => node::build(request),
        Recipe::Ruby => ruby::build(request),
        Recipe::Commands { build, run } => commands::build(request, build, run),
    }
}
