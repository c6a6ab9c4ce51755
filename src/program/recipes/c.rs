//! Builds C and C++ with GCC or Clang.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;

use super::precompiled_header;
use crate::os::{EnvChange, stack};
use crate::program::build_request::BuildRequest;
use crate::program::cache::{self, Artifact};
use crate::program::language::{CDialect, CStandard};
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;
use crate::program::tool::ToolFingerprint;
use crate::text::escape;

/// The flags that the Baekjoon Online Judge uses. Many solutions test these macros, and redirect
/// their input to a file unless one is defined.
const JUDGE_FLAGS: [&str; 3] = ["-O2", "-DONLINE_JUDGE", "-DBOJ"];

/// The flags that `--sanitize` adds.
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

/// The environment variables for a program that is built with `--sanitize`. Leak detection is off,
/// because no judge rejects a solution for leaking memory.
const SANITIZER_ENV: [(&str, &str); 2] =
    [("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"), ("UBSAN_OPTIONS", "print_stacktrace=1")];

/// The headers that GCC's `bits/stdc++.h` includes, separated by spaces.
const STANDARD_HEADERS: &str = "\
    algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
    cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp csignal \
    cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception format \
    forward_list fstream functional future initializer_list iomanip ios iosfwd iostream istream \
    iterator limits list locale map memory mutex new numbers numeric optional ostream queue \
    random ranges ratio regex set span sstream stack stdexcept streambuf string string_view \
    thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray \
    variant vector";

/// Builds a C or C++ file with the default standard. If that fails, tries the newer standards.
///
/// If every standard fails, the error is the one that is most likely to show the real mistake.
pub fn build(request: &BuildRequest, dialect: CDialect) -> Result<Runnable> {
    let mut best_error = match build_with_standard(request, dialect, dialect.default_standard) {
        Ok(runnable) => return Ok(runnable),
        Err(error) => error,
    };
    let user_chose_standard = request.user_flags().iter().any(|flag| flag.starts_with("-std="));
    if user_chose_standard {
        return Err(best_error);
    }

    for &standard in dialect.newer_standards {
        let error = match build_with_standard(request, dialect, standard) {
            Ok(mut runnable) => {
                runnable.build_notes.push(newer_standard_note(request, dialect, standard));
                return Ok(runnable);
            }
            Err(error) => error,
        };

        let best_message = format!("{best_error:#}");
        let message = format!("{error:#}");
        let has_fewer_errors =
            message.matches("error").count() < best_message.matches("error").count();
        // A message that mentions `-std` may only mean that the compiler is too old for the flag.
        if has_fewer_errors && !message.contains("-std") {
            best_error = error;
        } else if message == best_message && !message.contains("std") {
            // The error did not change, and it has nothing to do with the standard or its library,
            // so an even newer standard will not help.
            break;
        }
    }
    Err(best_error)
}

/// Warns that the source compiles only with `standard`, which a real judge may not offer.
fn newer_standard_note(request: &BuildRequest, dialect: CDialect, standard: CStandard) -> String {
    let source = escape::path(&request.source);
    let CStandard { name, flag } = standard;
    let default_name = dialect.default_standard.name;
    format!("{source} needs {name} ({flag}); a judge that uses {default_name} would not compile it")
}

fn build_with_standard(
    request: &BuildRequest,
    dialect: CDialect,
    standard: CStandard,
) -> Result<Runnable> {
    let sanitize = request.build_options.sanitize;
    let mut base_flags = os_strings![..JUDGE_FLAGS, standard.flag];
    if sanitize {
        base_flags.extend(os_strings![..SANITIZER_FLAGS]);
    }

    // This must stay alive until the build ends, because it may be a temporary directory.
    let fallback_header = if dialect.is_cpp() { Some(build_fallback_header()?) } else { None };
    if let Some(header) = &fallback_header {
        // `-idirafter` is searched last, so the real header is used wherever there is one.
        base_flags.extend(os_strings!["-idirafter", &header.path]);
    }

    let fingerprint = request.tool.fingerprint(os_strings!["--version"])?;
    let compilation = Compilation { request, dialect, base_flags, fingerprint };
    let mut runnable =
        if dialect.is_cpp() { compilation.compile_cpp()? } else { compilation.compile(None)? };

    if sanitize {
        for (name, value) in SANITIZER_ENV {
            runnable.env.push(EnvChange::set(name, value));
        }
    }
    Ok(runnable)
}

/// An attempt to compile one source file with one standard.
struct Compilation<'a> {
    request: &'a BuildRequest<'a>,
    dialect: CDialect,
    /// The flags that come before the source file and the user's flags.
    base_flags: Vec<OsString>,
    fingerprint: ToolFingerprint,
}

impl Compilation<'_> {
    /// Compiles C++, with a precompiled `bits/stdc++.h` if one is available and works.
    fn compile_cpp(&self) -> Result<Runnable> {
        let flags = os_strings![..&self.base_flags, ..self.request.user_flags()];
        let Some(header) =
            precompiled_header::find_or_build(self.request, &self.fingerprint, &flags)
        else {
            return self.compile(None);
        };

        match self.compile(Some(&header.artifact)) {
            Ok(mut runnable) => {
                if header.is_new {
                    runnable
                        .build_notes
                        .push("bits/stdc++.h has been precompiled to speed up later builds".into());
                }
                Ok(runnable)
            }
            Err(error) if is_precompiled_header_error(&error) => {
                header.artifact.discard();
                self.compile(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Compiles and links the source, unless the cache already has the result.
    fn compile(&self, precompiled_header: Option<&Artifact>) -> Result<Runnable> {
        let request = self.request;
        let mut arguments = self.base_flags.clone();
        if let Some(header) = precompiled_header {
            arguments.extend(os_strings!["-I", &header.path, "-fpch-preprocess"]);
        }
        // `-x none` lets the compiler recognise any files among the user's flags by their
        // extensions.
        arguments.extend(os_strings!["-x", self.dialect.name, &request.source, "-x", "none"]);
        arguments.extend(os_strings![..request.user_flags()]);

        // The preprocessor's output covers the source and every header except a precompiled one.
        let read_inputs = || {
            let preprocessed = request.tool.run(os_strings![..&arguments, "-E"])?;
            if has_user_assembly(&preprocessed) {
                return Ok(None);
            }
            let header_checksum = precompiled_header.map(|header| &header.checksum);
            Ok(Some((&self.fingerprint, header_checksum, preprocessed)))
        };
        request.build_native(&os_strings![..&arguments, "-lm"], read_inputs, || self.linker_flags())
    }

    fn linker_flags(&self) -> Vec<OsString> {
        let mut flags = Vec::new();
        if self.can_link_statically() {
            // The Baekjoon Online Judge links statically too, and the program starts twice as fast.
            flags.push("-static".into());
        }
        if let Some(flag) = stack::linker_flag(self.request.stack_size()) {
            flags.push(flag.into());
        }
        flags
    }

    fn can_link_statically(&self) -> bool {
        // The sanitizers need dynamic linking, and so might a flag that we do not know.
        if self.request.build_options.sanitize || !self.request.has_cacheable_flags() {
            return false;
        }
        if cfg!(windows) {
            return true;
        }
        cfg!(target_os = "linux")
            && self.has_static_library("c")
            && (!self.dialect.is_cpp() || self.has_static_library("stdc++"))
    }

    fn has_static_library(&self, name: &str) -> bool {
        // The compiler prints an absolute path if it finds the library, and only the name if not.
        let stdout = self.request.tool.run(os_strings![format!("-print-file-name=lib{name}.a")]);
        stdout.is_ok_and(|path| path.starts_with(b"/"))
    }
}

/// Returns true if a compiler error may have been caused by a corrupt precompiled header.
fn is_precompiled_header_error(error: &anyhow::Error) -> bool {
    const SYMPTOMS: [&str; 4] =
        ["PCH file", ".h.gch", "precompiled header", "internal compiler error"];
    let message = format!("{error:#}");
    SYMPTOMS.iter().any(|symptom| message.contains(symptom))
}

/// Returns a directory that contains a `bits/stdc++.h`, for C++ libraries that do not have one.
fn build_fallback_header() -> Result<Artifact> {
    let write_header = |directory: &Path| {
        let mut header = String::new();
        for name in STANDARD_HEADERS.split(' ') {
            header += &format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
        }
        fs::create_dir(directory.join("bits"))?;
        fs::write(directory.join("bits/stdc++.h"), header)?;
        Ok(())
    };
    cache::get_or_build(|| Ok(Some(STANDARD_HEADERS)), write_header)
}

/// Returns true if preprocessed source may contain inline assembly outside the system headers.
///
/// Such a build cannot be cached, because assembly can include any file without the preprocessor
/// seeing it. The assembly in system headers does not do that.
fn has_user_assembly(preprocessed: &[u8]) -> bool {
    preprocessed.find_iter("asm").any(|position| {
        let before = &preprocessed[..position];
        let is_inside_word = before.last().is_some_and(u8::is_ascii_alphanumeric);
        !is_inside_word && !ends_in_preprocessor_line(before) && !ends_in_system_header(before)
    })
}

/// Returns true if the last line of `text` was added by the preprocessor. Such a line may contain a
/// path like `asm/errno.h`.
fn ends_in_preprocessor_line(text: &[u8]) -> bool {
    let last_line = text.rsplit_str("\n").next().unwrap_or_default();
    last_line.starts_with(b"# ") || last_line.starts_with(b"#pragma GCC pch_")
}

/// Returns true if the end of `text` came from a system header.
///
/// The preprocessor starts each section with a line marker of the form `# <line> "<file>" <flags>`,
/// in which the flag 3 means a system header.
fn ends_in_system_header(text: &[u8]) -> bool {
    let Some(newline) = text.rfind("\n# ") else { return false };
    let marker = text[newline + 1..].lines().next().unwrap_or_default();
    marker.rsplit_once_str("\"").is_some_and(|(_, flags)| flags.contains(&b'3'))
}
