//! Builds Rust source with `rustc`.

use std::fs;

use anyhow::Result;
use bstr::ByteSlice;

use crate::os::stack;
use crate::program::build_request::BuildRequest;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

/// Builds a Rust file, and the modules that it declares, into a native executable.
pub fn build(request: &BuildRequest) -> Result<Runnable> {
    let BuildRequest { tool, source, .. } = request;

    // rustc rejects either of these options if it is given twice, so the user's flag replaces ours.
    let user_sets = |option: &str| request.user_flags().iter().any(|flag| flag.contains(option));
    let mut arguments = Vec::new();
    if !user_sets("opt-level") {
        arguments.push("-O".into());
    }
    if !user_sets("--edition") {
        arguments.push("--edition=2021".into());
    }
    arguments.extend(os_strings!["--crate-name=solution", source, ..request.user_flags()]);

    let read_inputs = || {
        // This lists every file that the build reads, and every environment variable with its
        // value.
        let dep_info = tool.run(os_strings![..&arguments, "--emit=dep-info", "-o", "-"])?;
        let file_contents = read_dependencies(&dep_info);
        let fingerprint = tool.fingerprint(os_strings!["-vV"])?;
        Ok(file_contents.map(|contents| (fingerprint, contents, dep_info)))
    };
    let linker_flags = || match stack::linker_flag(request.stack_size()) {
        Some(flag) => os_strings![format!("-Clink-arg={flag}")],
        None => Vec::new(),
    };
    request.build_native(&arguments, read_inputs, linker_flags)
}

/// Reads every file that rustc's dependency list names on a line of the form `<path>:`.
///
/// Returns `None`, which disables the cache, if a file cannot be read or may contain inline
/// assembly. Assembly can include other files that are not on the list.
fn read_dependencies(dep_info: &[u8]) -> Option<Vec<Vec<u8>>> {
    let mut file_contents = Vec::new();
    for escaped_path in dep_info.lines().filter_map(|line| line.strip_suffix(b":")) {
        let path = escaped_path.replace("\\ ", " ");
        let contents = fs::read(path.to_path_lossy()).ok()?;
        if contents.contains_str("asm") {
            return None;
        }
        file_contents.push(contents);
    }
    Some(file_contents)
}
