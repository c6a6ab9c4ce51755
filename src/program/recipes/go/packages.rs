//! Finds the packages outside the standard library that a Go program uses.

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::toolchain::{Toolchain, without_workspace};
use crate::program::build_request::BuildRequest;
use crate::program::input_log::directory_of;
use crate::program::recipes::tokens::{Syntax, tokens_before, unquote};
use crate::program::tool::Tool;
use crate::program::util::os_strings;

const SYNTAX: Syntax =
    Syntax { line_comment: "//", has_block_comments: true, multiline_quotes: &["`"] };

/// A place in which Go can look for the program's imports, and what it finds there.
pub struct Project<'a> {
    /// The `go` command, set to start in the project.
    pub go: Tool<'a>,
    pub packages: Vec<Package>,
}

/// One package, as `go list -json` describes it.
#[derive(Default, Deserialize, Hash, PartialEq)]
#[serde(default, rename_all = "PascalCase")]
pub struct Package {
    dir: PathBuf,
    standard: bool,
    /// Whether this package, or one that it imports, has an error.
    incomplete: bool,
    module: Option<GoModule>,
    go_files: Vec<PathBuf>,
    embed_files: Vec<PathBuf>,
    /// Assembly files, which can include others that are not listed.
    s_files: Vec<PathBuf>,
    /// Object files.
    syso_files: Vec<PathBuf>,
}

#[derive(Deserialize, Hash, PartialEq)]
#[serde(rename_all = "PascalCase")]
struct GoModule {
    go_mod: Option<PathBuf>,
}

/// Returns the paths of the packages that a Go file imports.
pub fn import_paths(source: &str) -> Vec<&str> {
    let tokens = SYNTAX.tokenize(source);
    let header = tokens_before(&tokens, &["const", "func", "type", "var"]);
    header.iter().copied().filter_map(unquote).collect()
}

impl<'a> Project<'a> {
    /// Finds the project that has the packages named by `imports`, and adds their files to the
    /// request's inputs.
    ///
    /// The source's own directory is tried before the current one, and each is tried with and then
    /// without its workspace. If none has all the packages, the build will say what is missing.
    pub fn find(
        request: &BuildRequest,
        toolchain: &Toolchain<'a>,
        imports: &[&str],
    ) -> Result<Project<'a>> {
        let mut attempts = Vec::new();
        for directory in [directory_of(&request.source), PathBuf::from(".")] {
            watch_project_files(request, &path::absolute(&directory)?);
            let go = toolchain.go.in_directory(&directory);
            attempts.extend([go.clone(), go.with_env([without_workspace()])]);
        }

        let mut best = Project { go: attempts[0].clone(), packages: Vec::new() };
        for go in attempts {
            let project = Project { packages: list(&go, request, imports)?, go };
            if project.is_complete() {
                best = project;
                break;
            }
            if project.size() > best.size() {
                best = project;
            }
        }
        best.read_files(request, toolchain)?;
        Ok(best)
    }

    /// Returns true if the packages still consist of the same files.
    pub fn is_unchanged(&self, request: &BuildRequest, imports: &[&str]) -> Result<bool> {
        Ok(list(&self.go, request, imports)? == self.packages)
    }

    fn is_complete(&self) -> bool {
        !self.packages.is_empty() && !self.packages.iter().any(|package| package.incomplete)
    }

    /// Returns the number of packages and files that Go has listed.
    fn size(&self) -> usize {
        self.packages.iter().map(|package| 1 + package.go_files.len()).sum()
    }

    fn read_files(&self, request: &BuildRequest, toolchain: &Toolchain) -> Result<()> {
        let inputs = request.inputs;
        if !self.is_complete() {
            inputs.mark_incomplete();
        }
        for package in &self.packages {
            if !package.dir.is_absolute() || toolchain.env.is_downloaded(&package.dir) {
                continue;
            }
            inputs.watch_sources_in(&package.dir);
            for name in package.go_files.iter().chain(&package.embed_files) {
                inputs.read(&package.dir.join(name))?;
            }
            for name in package.s_files.iter().chain(&package.syso_files) {
                inputs.watch(&package.dir.join(name));
                inputs.mark_incomplete();
            }
            let go_mod = package.module.as_ref().and_then(|module| module.go_mod.as_ref());
            if let Some(go_mod) = go_mod.filter(|path| !toolchain.env.is_downloaded(path)) {
                inputs.read(go_mod)?;
            }
        }
        Ok(())
    }
}

/// Lists the packages outside the standard library that `imports` need, including themselves. The
/// list is empty if Go cannot read the project.
fn list(go: &Tool, request: &BuildRequest, imports: &[&str]) -> Result<Vec<Package>> {
    let flags = request.user_flags();
    let arguments = os_strings!["list", "-e", "-deps", "-json", ..flags, "--", ..imports];
    let execution = go.run_unchecked(arguments)?;
    if execution.failure.is_some() {
        return Ok(Vec::new());
    }
    let packages = serde_json::Deserializer::from_slice(&execution.stdout).into_iter::<Package>();
    let mut packages: Vec<Package> = packages.collect::<Result<_, _>>().unwrap_or_default();
    packages.retain(|package| !package.standard);
    Ok(packages)
}

/// Makes `--watch` watch the files that decide where an import from `directory` leads.
fn watch_project_files(request: &BuildRequest, directory: &Path) {
    for name in ["go.mod", "go.sum", "go.work"] {
        let mut paths = directory.ancestors().map(|ancestor| ancestor.join(name));
        let nearest = paths.find(|path| path.is_file());
        request.inputs.watch(&nearest.unwrap_or_else(|| directory.join(name)));
    }
}
