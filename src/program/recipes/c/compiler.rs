//! The flags that make each C or C++ compiler accept what the Baekjoon Online Judge's GCC accepts.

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

/// A kind of compiler, as far as its flags differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compiler {
    Gcc {
        major_version: u32,
    },
    Clang,
    /// Clang with Microsoft's linker and C library.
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

    /// Returns the flags that make it accept old-style code, such as a call to `gets` in C.
    pub fn compatibility_flags(self, is_cpp: bool) -> &'static [&'static str] {
        match self {
            Compiler::Gcc { major_version } if major_version >= FIRST_STRICT_GCC && !is_cpp => {
                &["-fpermissive"]
            }
            Compiler::Gcc { .. } => &[],
            Compiler::Clang | Compiler::ClangForMsvc if is_cpp => CLANG_CPP_FLAGS,
            Compiler::Clang | Compiler::ClangForMsvc => CLANG_C_FLAGS,
        }
    }

    /// Returns a flag that may avoid an error which GCC would not give. The flag can make a program
    /// slower, so it is used only when it is needed.
    pub fn flag_to_avoid(self, error: &str) -> Option<&'static str> {
        // Clang reserves the names of library functions, such as `free`, even without their
        // headers.
        let is_clang = !matches!(self, Compiler::Gcc { .. });
        (is_clang && error.contains("as different kind of symbol")).then_some("-fno-builtin")
    }

    /// Returns the flag for the mathematics library, which Microsoft's C library already includes.
    pub fn math_library_flag(self) -> Option<&'static str> {
        (self != Compiler::ClangForMsvc).then_some("-lm")
    }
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
