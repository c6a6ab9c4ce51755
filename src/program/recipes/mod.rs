//! The recipes that turn a source file into a command, one for each language.
//!
//! Every recipe takes a [`Tool`] and returns a [`Program`] that has no limits yet. For an
//! interpreted language, the "build" is a syntax check.

mod c;
mod commands;
mod csharp;
mod go;
pub mod interpreted;
mod java;
mod rust;

use std::path::Path;

use anyhow::Result;

use super::build_options::{BuildOptions, BuildRequest};
use super::errors::{MissingToolchain, is_machine_error};
use super::inputs::BuildInputs;
use super::language::{Language, Recipe};
use super::outline::c::ProgramFiles;
use super::prepared::Program;
use super::runner::Runner;
use super::tool::Tool;
use super::util::to_safe_argument;
use crate::suite::{looks_like_source, parent_directory};
use crate::text::{Encoding, decode, escape};

/// Builds a source file, and links C and C++ with the other files of its program.
pub fn build(
    options: &BuildOptions,
    path: &Path,
    language: Language,
    megabytes: u64,
    runner: &Runner,
) -> Result<Program> {
    let name = escape::path(path);
    let standard = options.standard_flags.iter().find(|(file, _)| file == path);
    let standard = Vec::from_iter(standard.map(|(_, flag)| flag.clone()));
    let build_with = |linking: Vec<String>| {
        let source = &to_safe_argument(path);
        let flags = &[&linking[..], &standard, &options.compiler_flags].concat();
        let inputs = &BuildInputs::new(runner.input_log());
        let request = BuildRequest { source, language, options, flags, megabytes, inputs, runner };
        build_file(&name, &request)
    };

    let names_sources = options.compiler_flags.iter().any(|flag| looks_like_source(flag.as_ref()));
    let may_link = language.recipe.is_c() && !names_sources;
    let files = may_link.then(|| ProgramFiles::find(path, options.is_submission));
    let Some(files) = files.filter(|files| !files.linked.is_empty()) else {
        return build_with(Vec::new());
    };
    match build_with(files.compiler_flags()) {
        Ok(mut program) => {
            let linked: Vec<String> = files.linked.iter().map(|path| escape::path(path)).collect();
            program.build_notes.push(format!("{name} is linked with {}", linked.join(", ")));
            Ok(program)
        }
        Err(error) if is_machine_error(&error) => Err(error),
        // The program may not need the other files.
        Err(error) => build_with(Vec::new()).map_err(|_| error),
    }
}

fn build_file(name: &str, request: &BuildRequest) -> Result<Program> {
    let BuildRequest { source, language, inputs, .. } = request;
    let bytes = inputs.read(source)?;
    let mut program = build_with_first_working_tool(request).map_err(|error| {
        // The build may not have got far enough to name the file that is at fault.
        inputs.contents().keys().for_each(|path| inputs.watch_sources_in(parent_directory(path)));
        if error.is::<MissingToolchain>() {
            error
        } else if is_machine_error(&error) {
            error.context(format!("cannot build {name}, for a reason outside its source"))
        } else {
            error.context(format!("{name} does not build"))
        }
    })?;
    // The language's variables go first, so that the recipe's own variables override them.
    program.env.splice(..0, language.environment());

    // These get their source in UTF-8. Lost text is harmless in a comment, and a compile error in
    // a name, but in a string it silently changes what the program prints.
    if matches!(language.recipe, Recipe::Go | Recipe::Java | Recipe::Kotlin | Recipe::CSharp)
        && let (text, Encoding::Unknown) = decode(&bytes)
        && let Some(index) = text.lines().position(has_lost_text_in_quotes)
    {
        program.build_notes.push(format!(
            "{name} is not valid UTF-8, so the quoted text on line {} is compiled with wrong \
             characters; save the file as UTF-8",
            index + 1
        ));
    }
    Ok(program)
}

/// A tool on `PATH` may turn out to be a shim with nothing behind it.
fn build_with_first_working_tool(request: &BuildRequest) -> Result<Program> {
    let names = request.language.tools;
    let mut first_failure = None;
    for tool in names.iter().flat_map(|name| Tool::find(name, request)) {
        match run_recipe(&tool) {
            Err(error) if error.is::<MissingToolchain>() => first_failure.get_or_insert(Err(error)),
            result => return result,
        };
    }
    first_failure.unwrap_or_else(|| run_recipe(&Tool::find(names[0], request)?))
}

fn run_recipe(tool: &Tool) -> Result<Program> {
    match tool.request.language.recipe {
        Recipe::None => unreachable!("such a language has no tools"),
        Recipe::C | Recipe::Cpp => c::build(tool),
        Recipe::Rust => rust::build(tool),
        Recipe::Go => go::build(tool),
        Recipe::Java => java::build(tool),
        Recipe::Kotlin => java::build_kotlin(tool),
        Recipe::CSharp if tool.is_named("dotnet") => csharp::build_with_dotnet(tool),
        Recipe::CSharp => csharp::build_with_mono(tool),
        Recipe::Python => interpreted::python(tool),
        Recipe::Node => interpreted::node(tool),
        Recipe::Ruby => interpreted::ruby(tool),
        Recipe::Commands { build, run } => commands::build(tool, build, run),
    }
}

fn has_lost_text_in_quotes(line: &str) -> bool {
    // The parts alternate between code and quoted text.
    let parts: Vec<&str> = line.split(['"', '\'', '`']).collect();
    let mut pairs = parts.as_chunks().0.iter().take_while(|[code, _]| !code.contains("//"));
    pairs.any(|[_, quoted]| quoted.contains(char::REPLACEMENT_CHARACTER))
}
