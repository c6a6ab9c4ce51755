//! The flags for a C or C++ compiler, which make it accept what Baekjoon's GCC accepts.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use bstr::ByteSlice;

use crate::program::build_options::BuildRequest;
use crate::program::language::Recipe;
use crate::program::util::os_strings;
use crate::suite::canonical_path;

const SANITIZER_FLAGS: &[&str] = &[
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    // Newer kernels may load a position-independent executable at an address that older sanitizers
    // reserve for themselves.
    #[cfg(target_os = "linux")]
    "-no-pie",
];

/// Clang rejects these constructs in C by default, but GCC before version 14 only warns of them.
const CLANG_C_FLAGS: &[&str] = &[
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=implicit-int",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=incompatible-function-pointer-types",
    "-Wno-error=return-type",
    "-Wno-error=return-mismatch",
    // Older versions do not know all of the above.
    "-Wno-unknown-warning-option",
];

/// Clang rejects these constructs in C++ by default, but GCC only warns of them.
const CLANG_CPP_FLAGS: &[&str] = &["-Wno-error=c++11-narrowing", "-Wno-error=register"];

/// The first version of GCC that rejects old-style C unless it is given `-fpermissive`.
const FIRST_STRICT_GCC: u32 = 14;

const TESTLIB: &str = "testlib.h";

/// Where Polygon and testcase.ac keep testlib, relative to a problem or a directory above it.
const TESTLIB_DIRECTORIES: [&str; 2] = ["files", "third_party/testlib"];

/// A kind of compiler, as far as its flags differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compiler {
    Gcc { major_version: u32 },
    Clang,
    ClangForMsvc,
}

impl Compiler {
    /// Identifies a compiler by the output of `--version`. Its name does not tell, because `gcc` is
    /// Clang on macOS.
    pub fn identify(version_text: &str) -> Compiler {
        if version_text.contains("clang version") {
            let is_for_msvc = version_text.contains("-windows-msvc");
            return if is_for_msvc { Compiler::ClangForMsvc } else { Compiler::Clang };
        }
        // The first line has the form `gcc (Debian 12.2.0-14) 12.2.0`.
        let first_line = version_text.lines().next().unwrap_or_default();
        let version = first_line.split(") ").nth(1).unwrap_or_default();
        let major_version = version.split('.').next().and_then(|major| major.parse().ok());
        Compiler::Gcc { major_version: major_version.unwrap_or(0) }
    }

    pub fn is_clang(self) -> bool {
        !matches!(self, Compiler::Gcc { .. })
    }

    /// These come before the user's flags.
    pub fn flags(self, request: &BuildRequest, standard: &str) -> Vec<OsString> {
        let old_style_code = match (self, request.language.recipe) {
            (Compiler::Gcc { major_version: FIRST_STRICT_GCC.. }, Recipe::C) => {
                &["-fpermissive"][..]
            }
            (Compiler::Gcc { .. }, _) => &[],
            (_, Recipe::C) => CLANG_C_FLAGS,
            _ => CLANG_CPP_FLAGS,
        };
        let macros = request.judge_macros(&["-DONLINE_JUDGE", "-DBOJ"]);
        let sanitizers = if request.options.sanitize { SANITIZER_FLAGS } else { &[] };
        let mut flags = os_strings!["-O2", ..macros, standard, ..old_style_code, ..sanitizers];
        if !uses_testlib(request) {
            return flags;
        }

        if let Some(directory) = find_testlib(request.source) {
            // `-idirafter` is searched last, so a header that the user has supplied is preferred.
            flags.extend(os_strings!["-idirafter", directory]);
        }
        // A helper program is as fast at this level, and builds in half the time.
        if request.options.is_helper {
            flags.push("-O1".into());
        }
        // GCC then skips the many functions of the header that are never called, which halves the
        // time of the build. Other flags may add further source files, which could call them.
        if !self.is_clang() && request.has_cacheable_flags() {
            flags.push("-fwhole-program".into());
        }
        // On Windows, testlib's validators require CRLF unless this is defined, and inputs have LF.
        if cfg!(windows) {
            flags.push("-DFOR_LINUX".into());
        }
        flags
    }
}

pub fn uses_testlib(request: &BuildRequest) -> bool {
    request.inputs.read(request.source).is_ok_and(|source| source.contains_str(TESTLIB))
}

fn find_testlib(source: &Path) -> Option<PathBuf> {
    // On Windows, a canonical path starts with `\\?\`, which compilers cannot search.
    let source = if cfg!(windows) { path::absolute(source).ok()? } else { canonical_path(source) };
    let beside_source = source.parent().map(PathBuf::from);
    let parents = source.ancestors().skip(1);
    let usual = parents.flat_map(|parent| TESTLIB_DIRECTORIES.map(|name| parent.join(name)));
    beside_source.into_iter().chain(usual).find(|directory| directory.join(TESTLIB).is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compilers_are_identified_by_their_version_text() {
        for (text, compiler) in [
            (
                "gcc (Debian 12.2.0-14+deb12u1) 12.2.0\nCopyright",
                Compiler::Gcc { major_version: 12 },
            ),
            ("cc (GCC) 14.2.1 20240912 (Red Hat 14.2.1-3)", Compiler::Gcc { major_version: 14 }),
            ("Apple clang version 16.0.0\nTarget: arm64-apple-darwin24", Compiler::Clang),
            ("clang version 19.1.0\nTarget: x86_64-pc-windows-msvc", Compiler::ClangForMsvc),
            ("an unknown compiler", Compiler::Gcc { major_version: 0 }),
        ] {
            assert_eq!(Compiler::identify(text), compiler, "{text}");
        }
    }
}
