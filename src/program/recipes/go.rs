//! Compiles a Go file, either alone or in the project that has its imports.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;
use serde::Deserialize;

use crate::os::EnvChange;
use crate::program::cache::{self, Artifact};
use crate::program::inputs::{BuildInputs, path_in_snapshot};
use crate::program::outline::tokens::{C_SYNTAX, Syntax, tokens_before, unquote};
use crate::program::prepared::Program;
use crate::program::tool::{EXECUTABLE_NAME, Tool, name_original};
use crate::program::util::os_strings;
use crate::suite::parent_directory;

const SYNTAX: Syntax = Syntax { multiline_quotes: &["`"], ..C_SYNTAX };

/// Go's garbage collector runs more often as the program gets close to this share of its limit.
const SOFT_MEMORY_LIMIT_PERCENT: u64 = 80;

/// The private module is in a subdirectory, because Go ignores a go.mod directly in `TMPDIR`.
const MODULE_DIRECTORY: &str = "module";

const FIRST_VERSION_WITH_OVERLAY: u32 = 16;

/// The variables that `go env` is asked for. Those that [`GoEnv`] lacks only affect the cache key.
const VARIABLES: [&str; 7] =
    ["GOROOT", "GOCACHE", "GOPATH", "GOMODCACHE", "GOAMD64", "GOEXPERIMENT", "GOFLAGS"];

/// A directory that Go does not have is empty or `off`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "UPPERCASE")]
struct GoEnv {
    goroot: PathBuf,
    gocache: PathBuf,
    gopath: PathBuf,
    gomodcache: PathBuf,
}

/// One package, as `go list -json` describes it.
#[derive(Default, Deserialize, Hash, PartialEq)]
#[serde(default, rename_all = "PascalCase")]
struct Package {
    dir: PathBuf,
    standard: bool,
    /// Whether this package, or one that it imports, has an error.
    incomplete: bool,
    module: Module,
    go_files: Vec<PathBuf>,
    embed_files: Vec<PathBuf>,
    /// Assembly files can include others that are not listed.
    s_files: Vec<PathBuf>,
    syso_files: Vec<PathBuf>,
}

#[derive(Default, Deserialize, Hash, PartialEq)]
#[serde(rename_all = "PascalCase")]
struct Module {
    go_mod: Option<PathBuf>,
}

pub fn build(tool: &Tool) -> Result<Program> {
    let request = tool.request;
    // Even these questions fail beside a broken go.mod or go.work, unless modules are off.
    let query = tool.with_env("GO111MODULE", "off").with_env("GOWORK", "off");
    let variables = query.run(os_strings!["env", "-json", ..VARIABLES])?.stdout;
    let version = query.run(os_strings!["version"])?.stdout;
    let env: GoEnv = serde_json::from_slice(&variables).unwrap_or_default();
    let (go, _scratch) = set_up(tool, &env)?;

    let text = request.read_source()?;
    let tokens = SYNTAX.tokenize(&text);
    let header = tokens_before(&tokens, &["const", "func", "type", "var"]);
    let mut imports: Vec<&str> = header.iter().copied().filter_map(unquote).collect();
    imports.retain(|path| path.starts_with('.') || !env.goroot.join("src").join(path).is_dir());

    let minor = minor_version(&version.to_str_lossy());
    let artifact = if imports.is_empty() {
        // A program that needs only the standard library gets a module of its own, so that no
        // other go.mod matters.
        go.build_cached(&(version, variables), &|directory| {
            let module = directory.join(MODULE_DIRECTORY);
            let language_version = minor.map(|minor| format!("go 1.{minor}\n")).unwrap_or_default();
            fs::create_dir(&module)?;
            fs::write(module.join("go.mod"), format!("module solution\n{language_version}"))?;
            let go = go.with_env("GO111MODULE", "on").with_env("GOWORK", "off");
            compile(&go.in_directory(&module), directory, Vec::new())
        })?
    } else {
        let (go, packages) = find_project(&go, &imports)?;
        read_packages(&packages, &env, request.inputs)?;
        go.build_cached(&(version, variables, &packages), &|directory| {
            if minor.is_some_and(|minor| minor < FIRST_VERSION_WITH_OVERLAY) {
                request.inputs.is_complete.set(false);
                return compile(&go, directory, Vec::new());
            }
            compile_snapshot(&go, directory)?;
            // A file that was added to a package in the meantime has been compiled too.
            if list_packages(&go, &imports)? != packages {
                request.inputs.is_complete.set(false);
            }
            Ok(())
        })?
    };

    let soft_limit = format!("{}MiB", request.megabytes * SOFT_MEMORY_LIMIT_PERCENT / 100);
    let program = Program::built(os_strings![artifact.path.join(EXECUTABLE_NAME)], artifact);
    Ok(Program { env: vec![EnvChange::set("GOMEMLIMIT", soft_limit)], ..program })
}

/// Makes `go` work wherever it is started. The directory stands in for an unusable home directory.
fn set_up<'a>(go: &Tool<'a>, env: &GoEnv) -> Result<(Tool<'a>, Artifact)> {
    let mut go =
        if go.is_shim() { go.redirected_to(&env.goroot.join("bin/go")) } else { go.clone() };
    let scratch = cache::build_uncached(&|_| Ok(()))?;
    let has_cache = env.gocache.is_absolute()
        && fs::create_dir_all(&env.gocache).is_ok()
        && tempfile::tempfile_in(&env.gocache).is_ok();
    if !has_cache {
        go = go.with_env("GOCACHE", scratch.path.join("cache"));
    }
    if env.gopath.as_os_str().is_empty() {
        // Without the flag, downloaded modules would be read-only, and so could not be deleted.
        go = go.with_env("GOPATH", scratch.path.join("path")).with_env("GOFLAGS", "-modcacherw");
    }
    Ok((go, scratch))
}

/// This is the 22 of Go 1.22.3.
fn minor_version(text: &str) -> Option<u32> {
    let (_, rest) = text.split_once("go1.")?;
    rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

/// Returns `go` set to start in the project that has the `imports`, and the packages that they need.
///
/// The source's own directory is tried before the current one, and each is tried with and then
/// without its workspace. If none has all the packages, the build will say what is missing.
fn find_project<'a>(go: &Tool<'a>, imports: &[&str]) -> Result<(Tool<'a>, Vec<Package>)> {
    let mut attempts = Vec::new();
    for directory in [parent_directory(go.request.source), Path::new(".")] {
        // These files decide where an import leads.
        let absolute = path::absolute(directory)?;
        for name in ["go.mod", "go.sum", "go.work"] {
            let nearest =
                absolute.ancestors().map(|path| path.join(name)).find(|path| path.is_file());
            go.request.inputs.watch(&nearest.unwrap_or_else(|| absolute.join(name)));
        }
        let go = go.in_directory(directory);
        attempts.extend([go.clone(), go.with_env("GOWORK", "off")]);
    }

    let mut best = (attempts[0].clone(), Vec::new());
    for go in attempts {
        let packages = list_packages(&go, imports)?;
        if !packages.is_empty() && !packages.iter().any(|package| package.incomplete) {
            return Ok((go, packages));
        } else if packages.len() > best.1.len() {
            best = (go, packages);
        }
    }
    go.request.inputs.is_complete.set(false);
    Ok(best)
}

/// The standard library is left out. The list is empty if Go cannot read the project.
fn list_packages(go: &Tool, imports: &[&str]) -> Result<Vec<Package>> {
    let arguments =
        os_strings!["list", "-e", "-deps", "-json", ..go.request.flags, "--", ..imports];
    let output = go.run_unchecked(arguments)?;
    let packages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let mut packages: Vec<Package> = packages.collect::<Result<_, _>>().unwrap_or_default();
    packages.retain(|package| !package.standard && output.failure.is_none());
    Ok(packages)
}

fn read_packages(packages: &[Package], env: &GoEnv, inputs: &BuildInputs) -> Result<()> {
    // A downloaded module never changes.
    let is_downloaded =
        |path: &Path| env.gomodcache.is_absolute() && path.starts_with(&env.gomodcache);
    for package in packages.iter().filter(|one| one.dir.is_absolute() && !is_downloaded(&one.dir)) {
        inputs.watch_sources_in(&package.dir);
        let go_mod = package.module.go_mod.iter().filter(|path| !is_downloaded(path));
        for name in package.go_files.iter().chain(&package.embed_files).chain(go_mod) {
            inputs.read(&package.dir.join(name))?;
        }
        for name in package.s_files.iter().chain(&package.syso_files) {
            inputs.watch(&package.dir.join(name));
            inputs.is_complete.set(false);
        }
    }
    Ok(())
}

/// Go runs in the user's project, whose settings it needs, but reads its files from a snapshot.
fn compile_snapshot(go: &Tool, directory: &Path) -> Result<()> {
    let snapshot = go.request.inputs.snapshot()?;
    let mut copies = BTreeMap::new();
    for path in go.request.inputs.contents().keys().filter(|&path| path != go.request.source) {
        copies.insert(path.display().to_string(), path_in_snapshot(&snapshot.path, path)?);
    }
    let overlay = directory.join("overlay.json");
    fs::write(&overlay, serde_json::to_vec(&BTreeMap::from([("Replace", &copies)]))?)?;
    compile(go, directory, os_strings!["-overlay", overlay]).map_err(|error| {
        copies.iter().fold(error, |error, (path, copy)| name_original(error, copy, path.as_ref()))
    })
}

fn compile(go: &Tool, directory: &Path, flags: Vec<OsString>) -> Result<()> {
    // Go ignores some file names, such as `a_test.go`, so the user's name is not kept.
    let copy = directory.join(MODULE_DIRECTORY).join("source/main.go");
    let executable = directory.join(EXECUTABLE_NAME);
    let arguments = os_strings!["build", ..flags, ..go.request.flags, "-o", executable, &copy];
    go.build_copy(directory, &copy, arguments)
}
