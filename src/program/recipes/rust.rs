//! Builds Rust source with `rustc`.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;

use crate::os::stack;
use crate::program::build_request::BuildRequest;
use crate::program::prepared::Program;
use crate::program::snapshot::Snapshot;
use crate::program::util::os_strings;

/// The file in the build directory in which `rustc` lists the files that it has read.
const DEP_INFO_FILE: &str = "solution.d";

/// Builds a Rust file, and the modules that it declares, into a native executable.
pub fn build(request: &BuildRequest) -> Result<Program> {
    let BuildRequest { tool, source, inputs, .. } = request;
    let flags = compiler_flags(request);

    // This lists every file that the build reads, and every environment variable with its value.
    let dep_info = tool.run(os_strings![..&flags, source, "--emit=dep-info", "-o", "-"])?;
    for path in listed_files(&dep_info) {
        if may_have_assembly(&inputs.read(&path)?) {
            inputs.mark_incomplete();
        }
    }

    let fingerprint = tool.fingerprint(os_strings!["-vV"])?;
    request.build_native(&(fingerprint, &flags, &dep_info), &|directory, _executable| {
        compile_snapshot(request, &flags, directory)
    })
}

fn compiler_flags(request: &BuildRequest) -> Vec<OsString> {
    // rustc rejects either of these options if it is given twice, so the user's flag replaces ours.
    let user_sets = |option: &str| request.user_flags().iter().any(|flag| flag.contains(option));
    let mut flags = Vec::new();
    if !user_sets("opt-level") {
        flags.push("-O".into());
    }
    if !user_sets("--edition") {
        flags.push("--edition=2021".into());
    }
    flags.extend(os_strings!["--crate-name=solution", ..request.user_flags()]);
    flags
}

/// Compiles a copy of the inputs. The crate is called `solution`, so its executable gets the name
/// that [`BuildRequest::build_native`] expects.
fn compile_snapshot(request: &BuildRequest, flags: &[OsString], directory: &Path) -> Result<()> {
    let snapshot = Snapshot::of(request.inputs)?;
    let copy = snapshot.path_of(&request.source)?;
    let mut arguments = os_strings![..flags, &copy, "--emit=link,dep-info", "--out-dir", directory];

    // Compiler errors and panics must name the user's files, and not their copies.
    let mut path_mapping = OsString::from("--remap-path-prefix=");
    path_mapping.push(copy.parent().unwrap_or(&copy));
    path_mapping.push("=");
    path_mapping.push(request.source.parent().unwrap_or(&request.source));
    arguments.push(path_mapping);

    if let Some(flag) = stack::linker_flag(request.stack_size()) {
        arguments.push(format!("-Clink-arg={flag}").into());
    }
    request.compile_in(directory, arguments)?;

    // A file that the source names by an absolute path was read in place, and may have changed
    // since it was added to the inputs.
    let files_read = listed_files(&fs::read(directory.join(DEP_INFO_FILE))?);
    if !files_read.iter().all(|path| path.starts_with(&snapshot.directory.path)) {
        request.inputs.mark_incomplete();
    }
    Ok(())
}

/// Returns the files that rustc's dependency list names on lines of the form `<path>:`.
fn listed_files(dep_info: &[u8]) -> Vec<PathBuf> {
    let escaped_paths = dep_info.lines().filter_map(|line| line.strip_suffix(b":"));
    let paths = escaped_paths.filter(|line| !line.starts_with(b"# env-dep:"));
    paths.map(|path| path.replace("\\ ", " ").to_path_lossy().into_owned()).collect()
}

/// Returns true if the source has `asm` or a name that ends in `_asm`. Inline assembly can include
/// files that are not on rustc's list.
fn may_have_assembly(source: &[u8]) -> bool {
    source.split(|byte| !byte.is_ascii_alphanumeric()).any(|word| word == b"asm")
}
