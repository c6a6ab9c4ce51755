//! Chooses the recipe for a source file and runs it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{c, csharp, custom, go, java, node, python, ruby, rust};
use crate::program::build_options::BuildOptions;
use crate::program::build_request::BuildRequest;
use crate::program::language::{Language, Recipe};
use crate::program::runnable::Runnable;
use crate::program::runner::Runner;
use crate::program::tool::Tool;
use crate::text::escape;

pub fn build(
    build_options: &BuildOptions,
    path: &Path,
    language: &Language,
    megabytes: u64,
    runner: &Runner,
) -> Result<Runnable> {
    let shown = escape::path(path);
    let is_file = path.metadata().with_context(|| format!("cannot find {shown}"))?.is_file();
    ensure!(is_file, "{shown} is not a regular file");
    let names = match language.recipe {
        Recipe::Commands { build: [first, ..], .. } => std::slice::from_ref(first),
        Recipe::Commands { run, .. } => &run[..1],
        _ => language.tools,
    };
    let tool = Tool::find(names, language, runner)?;
    // So that no tool takes the name for a flag or a file of flags.
    let source = match path.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path),
        _ => path.to_owned(),
    };
    let request = BuildRequest { tool, source, build_options, megabytes };
    let runnable = match language.recipe {
        Recipe::C { name, standards } => c::build(&request, name, standards),
        Recipe::Rust => rust::build(&request),
        Recipe::Go => go::build(&request),
        Recipe::Java => java::build(&request),
        Recipe::Kotlin => java::build_kotlin(&request),
        Recipe::CSharp if request.tool.path.file_stem() == Some("dotnet".as_ref()) => {
            csharp::build_with_dotnet(&request)
        }
        Recipe::CSharp => csharp::build_with_mono(&request),
        Recipe::Python => python::build(&request),
        Recipe::Node => node::build(&request),
        Recipe::Ruby => ruby::build(&request),
        Recipe::Commands { build, run } => custom::build(&request, build, run),
    };
    let mut runnable = runnable.with_context(|| format!("{shown} does not build"))?;
    runnable.env.splice(..0, language.environment());
    Ok(runnable)
}
