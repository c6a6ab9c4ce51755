//! Builds Rust source, and the modules that it declares, with `rustc`.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use bstr::ByteSlice;

use crate::os::stack;
use crate::program::build_options::BuildRequest;
use crate::program::inputs::path_in_snapshot;
use crate::program::prepared::Program;
use crate::program::tool::Tool;
use crate::program::util::os_strings;
use crate::suite::parent_of;

pub fn build(rustc: &Tool) -> Result<Program> {
    let BuildRequest { source, inputs, flags, .. } = *rustc.request;
    // rustc rejects either of these options if it is given twice, so the user's flag replaces ours.
    let unless_set = |option, ours| flags.iter().all(|flag| !flag.contains(option)).then_some(ours);
    let defaults = [unless_set("opt-level", "-O"), unless_set("--edition", "--edition=2021")];
    // The name of the crate is that of the executable.
    let flags = os_strings![..defaults.iter().flatten(), "--crate-name=solution", ..flags];

    // This lists every file that the build reads, and every environment variable with its value.
    let dep_info = rustc.run(os_strings![..&flags, source, "--emit=dep-info", "-o", "-"])?.stdout;
    for path in listed_files(&dep_info) {
        // Inline assembly can include files that are not on the list.
        let text = inputs.read(&path)?;
        if text.split(|byte| !byte.is_ascii_alphanumeric()).any(|word| word == b"asm") {
            inputs.is_complete.set(false);
        }
    }

    let version = rustc.run(os_strings!["-vV"])?.stdout;
    rustc.build_native(&(version, &dep_info), &|directory| {
        let snapshot = inputs.snapshot()?;
        let copy = path_in_snapshot(&snapshot.path, source)?;
        let mut arguments =
            os_strings![..&flags, &copy, "--emit=link,dep-info", "--out-dir", directory];
        // Compiler errors and panics must name the user's files, and not their copies.
        let mapping = os_strings!["--remap-path-prefix", parent_of(&copy), parent_of(source)];
        arguments.push(mapping.join("=".as_ref()));
        let stack_flag = stack::linker_flag(rustc.request.stack_bytes());
        arguments.extend(stack_flag.map(|flag| format!("-Clink-arg={flag}").into()));
        rustc.note_warnings(directory, &rustc.build_in(directory, arguments)?)?;

        // A file that the source names by an absolute path was read in place, and may have changed
        // since it was added to the inputs.
        let files_read = listed_files(&fs::read(directory.join("solution.d"))?);
        if !files_read.iter().all(|path| path.starts_with(&snapshot.path)) {
            inputs.is_complete.set(false);
        }
        Ok(())
    })
}

/// The files are on the lines of the form `<path>:`.
fn listed_files(dep_info: &[u8]) -> Vec<PathBuf> {
    let escaped_paths = dep_info.lines().filter_map(|line| line.strip_suffix(b":"));
    let paths = escaped_paths.filter(|line| !line.starts_with(b"# env-dep:"));
    paths.map(|path| path.replace("\\ ", " ").to_path_lossy().into_owned()).collect()
}
