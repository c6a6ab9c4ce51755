//! Compiles a Go file, either alone or in the project that has its imports.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

use super::packages::{Project, import_paths};
use super::toolchain::{Toolchain, without_workspace};
use crate::os::EnvChange;
use crate::program::build_request::{BuildRequest, EXECUTABLE_NAME, replace_copy_path};
use crate::program::cache::Artifact;
use crate::program::prepared::Program;
use crate::program::snapshot::Snapshot;
use crate::program::tool::Tool;
use crate::program::util::os_strings;

/// The percentage of the memory limit that Go is told to stay under. Its garbage collector runs
/// more often as the program gets close to that size.
const SOFT_MEMORY_LIMIT_PERCENT: u64 = 80;

/// The directory of the private module, inside the build directory. It is a subdirectory because Go
/// ignores a go.mod that is directly in `TMPDIR`.
const MODULE_DIRECTORY: &str = "module";

/// The copy of the source, inside [`MODULE_DIRECTORY`]. Go ignores some file names, such as
/// `a_test.go`, so the user's name is not kept.
const SOURCE_COPY: &str = "source/main.go";

/// Go 1.16 was the first to have `-overlay`.
const FIRST_VERSION_WITH_OVERLAY: u32 = 16;

/// Builds a Go file into a native executable.
pub fn build(request: &BuildRequest) -> Result<Program> {
    let toolchain = Toolchain::new(&request.tool)?;
    let text = request.read_source()?;
    let mut imports = import_paths(&text);
    imports.retain(|path| !toolchain.env.is_standard(path));

    let artifact = if imports.is_empty() {
        build_alone(request, &toolchain)?
    } else {
        build_in_project(request, &toolchain, &imports)?
    };

    let soft_limit = format!("{}MiB", request.megabytes * SOFT_MEMORY_LIMIT_PERCENT / 100);
    let mut runnable = Program::built(os_strings![artifact.path.join(EXECUTABLE_NAME)], artifact);
    runnable.env.push(EnvChange::set("GOMEMLIMIT", soft_limit));
    Ok(runnable)
}

/// Builds a program that needs only the standard library. It gets a module of its own, so that no
/// other go.mod matters.
fn build_alone(request: &BuildRequest, toolchain: &Toolchain) -> Result<Artifact> {
    let mut go_mod = "module solution\n".to_owned();
    if let Some(minor) = toolchain.minor_version() {
        go_mod += &format!("go 1.{minor}\n");
    }
    let go = toolchain.go.with_env([EnvChange::set("GO111MODULE", "on"), without_workspace()]);

    request.build_cached(&toolchain.fingerprint, &|directory| {
        let module = directory.join(MODULE_DIRECTORY);
        fs::create_dir(&module)?;
        fs::write(module.join("go.mod"), &go_mod)?;
        compile(request, &go.in_directory(&module), directory, Vec::new())
    })
}

/// Builds a program that has other `imports`. Go runs in the user's project, whose settings it
/// needs, but reads the source files from a snapshot.
fn build_in_project(
    request: &BuildRequest,
    toolchain: &Toolchain,
    imports: &[&str],
) -> Result<Artifact> {
    let project = Project::find(request, toolchain, imports)?;
    request.build_cached(&(&toolchain.fingerprint, &project.packages), &|directory| {
        if toolchain.minor_version().is_some_and(|minor| minor < FIRST_VERSION_WITH_OVERLAY) {
            request.inputs.mark_incomplete();
            return compile(request, &project.go, directory, Vec::new());
        }

        let snapshot = Snapshot::of(request.inputs)?;
        let mut copies = BTreeMap::new();
        for path in request.inputs.contents().keys().filter(|&path| *path != request.source) {
            copies.insert(path.to_string_lossy().into_owned(), snapshot.path_of(path)?);
        }
        let overlay = directory.join("overlay.json");
        fs::write(&overlay, serde_json::to_vec(&BTreeMap::from([("Replace", &copies)]))?)?;

        let flags = os_strings!["-overlay", overlay];
        compile(request, &project.go, directory, flags).map_err(|mut error| {
            for (path, copy) in &copies {
                error = replace_copy_path(error, copy, Path::new(path));
            }
            error
        })?;
        // A file that was added to a package in the meantime has been compiled too.
        if !project.is_unchanged(request, imports)? {
            request.inputs.mark_incomplete();
        }
        Ok(())
    })
}

fn compile(
    request: &BuildRequest,
    go: &Tool,
    directory: &Path,
    flags: Vec<OsString>,
) -> Result<()> {
    let copy = directory.join(MODULE_DIRECTORY).join(SOURCE_COPY);
    fs::create_dir_all(copy.with_file_name(""))?;
    fs::write(&copy, request.read_source()?)?;

    let executable = directory.join(EXECUTABLE_NAME);
    let arguments = os_strings!["build", ..flags, ..request.user_flags(), "-o", executable, &copy];
    let result = go.build_in(directory, arguments);
    result.map_err(|error| replace_copy_path(error, &copy, &request.source))
}
