//! Supports the helper programs that use `testlib.h`, which snakejudge does not ship.

use std::ffi::OsString;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::compiler::Compiler;
use crate::program::build_request::BuildRequest;
use crate::program::util::os_strings;
use crate::suite::canonical_path;

const HEADER: &str = "testlib.h";

/// Where Polygon and testcase.ac keep the header, relative to a problem or a directory above it.
const USUAL_DIRECTORIES: [&str; 2] = ["files", "third_party/testlib"];

pub const ADVICE: &str = "testlib.h is missing: download it from https://github.com/MikeMirzayanov/testlib \
     and put it beside the source, or in files/ or third_party/testlib/ of a directory above it";

/// Returns true if the source mentions the header.
pub fn is_used(request: &BuildRequest) -> bool {
    request.inputs.read(&request.source).is_ok_and(|source| source.contains_str(HEADER))
}

/// Returns the compiler flags for a source that [uses](is_used) the header.
pub fn flags(request: &BuildRequest, compiler: Compiler) -> Vec<OsString> {
    let mut flags = Vec::new();
    if let Some(directory) = find_directory(request) {
        // `-idirafter` is searched last, so a header that the user has supplied is preferred.
        flags.extend(os_strings!["-idirafter", directory]);
    }
    // A checker, a generator or a validator is as fast at this level, and builds in half the time.
    if request.build_options.is_helper {
        flags.push("-O1".into());
    }
    // GCC then skips the many functions of the header that are never called, which halves the time
    // of the build. Other flags may add further source files, which could call them.
    if matches!(compiler, Compiler::Gcc { .. }) && request.has_cacheable_flags() {
        flags.push("-fwhole-program".into());
    }
    // On Windows, testlib's validators require CRLF unless this is defined, and inputs have LF.
    if cfg!(windows) {
        flags.push("-DFOR_LINUX".into());
    }
    flags
}

/// Returns the nearest directory that has the header.
fn find_directory(request: &BuildRequest) -> Option<PathBuf> {
    // On Windows, a canonical path starts with `\\?\`, which compilers cannot search.
    let source = if cfg!(windows) {
        std::path::absolute(&request.source).ok()?
    } else {
        canonical_path(&request.source)
    };
    let beside_source = source.parent().map(PathBuf::from);
    let parents = source.ancestors().skip(1);
    let usual = parents.flat_map(|parent| USUAL_DIRECTORIES.map(|name| parent.join(name)));
    beside_source.into_iter().chain(usual).find(|directory| directory.join(HEADER).is_file())
}
