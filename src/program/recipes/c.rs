//! C and C++.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;

use super::precompiled_header::{self, PrecompiledHeader};
use crate::os::stack;
use crate::program::build_request::BuildRequest;
use crate::program::cache::{self, Artifact};
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;
use crate::text::escape;

/// Those of the original judge: solutions test its macros before redirecting input.
const FLAGS: [&str; 3] = ["-O2", "-DONLINE_JUDGE", "-DBOJ"];

const SANITIZERS: &[&str] = &[
    "-O1",
    "-g",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
    // Newer kernels may load a movable program where older sanitizers keep their own memory.
    #[cfg(target_os = "linux")]
    "-no-pie",
];

/// No judge minds a leak.
const SANITIZER_OPTIONS: [(&str, &str); 2] =
    [("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"), ("UBSAN_OPTIONS", "print_stacktrace=1")];

/// What GCC's `bits/stdc++.h` gives, for a library that lacks it.
const HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat \
    charconv chrono cinttypes climits clocale cmath compare complex concepts condition_variable \
    csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque \
    exception format forward_list fstream functional future initializer_list iomanip ios iosfwd \
    iostream istream iterator limits list locale map memory mutex new numbers numeric optional \
    ostream queue random ranges ratio regex set span sstream stack stdexcept streambuf string \
    string_view thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility \
    valarray variant vector";

/// Builds with the first of the `standards` that works, each a flag and its name.
pub fn build(
    request: &BuildRequest,
    language: &str,
    standards: &[(&str, &str)],
) -> Result<Runnable> {
    let is_chosen = request.build_options.flags.iter().any(|flag| flag.starts_with("-std="));
    let (usual, newer) = (standards[0], if is_chosen { &[] } else { &standards[1..] });
    let mut best = match build_as(request, language, usual.0) {
        Ok(runnable) => return Ok(runnable),
        Err(error) => error,
    };
    for (flag, name) in newer {
        let error = match build_as(request, language, flag) {
            Ok(mut runnable) => {
                let (source, usual) = (escape::path(&request.source), usual.1);
                let note =
                    format!("{source} needs {name} ({flag}); a judge with {usual} would refuse it");
                runnable.notes.push(note);
                return Ok(runnable);
            }
            Err(error) => error,
        };
        let (before, now) = (format!("{best:#}"), format!("{error:#}"));
        if now.matches("error").count() < before.matches("error").count() && !now.contains("-std") {
            best = error;
        } else if now == before && !now.contains("std") {
            break;
        }
    }
    Err(best)
}

fn build_as(request: &BuildRequest, language: &str, standard: &str) -> Result<Runnable> {
    let BuildRequest { tool, source, build_options, .. } = request;
    let is_cpp = language == "c++";
    let stand_in = is_cpp.then(|| cache::get_or_build(|| Ok(Some(HEADERS)), write_header));
    let stand_in = stand_in.transpose()?;
    let usual = os_strings![
        ..FLAGS,
        standard,
        ..if build_options.sanitize { SANITIZERS } else { &[] },
        ..stand_in.iter().flat_map(|directory| os_strings!["-idirafter", &directory.path])
    ];
    let identity = tool.fingerprint(os_strings!["--version"])?;
    let build_with = |header: Option<&Artifact>| {
        let header_flags =
            header.iter().flat_map(|it| os_strings!["-I", &it.path, "-fpch-preprocess"]);
        let flags = os_strings![
            ..&usual,
            ..header_flags,
            "-x",
            language,
            source,
            "-x",
            "none",
            ..&build_options.flags
        ];
        // The preprocessor's output covers the source and every other header that it includes.
        let inputs = || {
            let text = tool.run(os_strings![..&flags, "-E"])?;
            Ok((!has_own_assembly(&text)).then_some((
                &identity,
                header.map(|it| &it.checksum),
                text,
            )))
        };
        request
            .build_native(&os_strings![..&flags, "-lm"], inputs, || linker_flags(request, is_cpp))
    };

    let header = is_cpp.then(|| {
        precompiled_header::find_or_build(
            request,
            &identity,
            &os_strings![..&usual, ..&build_options.flags],
        )
    });
    let mut runnable = match header.flatten() {
        None => build_with(None)?,
        Some(PrecompiledHeader { artifact, is_new }) => match build_with(Some(&artifact)) {
            Err(error) if blames_the_header(&error) => {
                artifact.discard();
                build_with(None)?
            }
            runnable => {
                let note =
                    is_new.then(|| "bits/stdc++.h is now precompiled, for faster builds".into());
                Runnable { notes: note.into_iter().collect(), ..runnable? }
            }
        },
    };
    let options = SANITIZER_OPTIONS.into_iter().filter(|_| build_options.sanitize);
    runnable.env.extend(options.map(|(name, value)| (name.into(), Some(value.into()))));
    Ok(runnable)
}

fn blames_the_header(complaint: &anyhow::Error) -> bool {
    let complaint = format!("{complaint:#}");
    ["PCH file", ".h.gch", "precompiled header", "internal compiler error"]
        .iter()
        .any(|it| complaint.contains(it))
}

/// Static where that can be done, as on the original judge. Such a program starts twice as fast.
fn linker_flags(request: &BuildRequest, is_cpp: bool) -> Vec<OsString> {
    let has = |library| {
        let path = request.tool.run(os_strings![format!("-print-file-name=lib{library}.a")]);
        path.is_ok_and(|path| path.starts_with(b"/"))
    };
    let libraries = ["c"].into_iter().chain(is_cpp.then_some("stdc++"));
    let is_static = !request.build_options.sanitize
        && request.has_cacheable_flags()
        && (cfg!(windows) || (cfg!(target_os = "linux") && libraries.into_iter().all(has)));
    os_strings![..is_static.then_some("-static"), ..stack::linker_flag(request.stack_size())]
}

fn write_header(directory: &Path) -> Result<()> {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    fs::create_dir(directory.join("bits"))?;
    Ok(fs::write(
        directory.join("bits/stdc++.h"),
        HEADERS.split(' ').map(include).collect::<String>(),
    )?)
}

/// Assembly can read any file, unseen by the compiler. That of the system's headers does not.
fn has_own_assembly(preprocessed: &[u8]) -> bool {
    preprocessed.find_iter("asm").any(|at| {
        let before = &preprocessed[..at];
        let marker = before.rfind("\n# ").and_then(|start| before[start + 1..].lines().next());
        let flags = marker.and_then(|marker| marker.rsplit_once_str("\"")).map(|(_, flags)| flags);
        let is_in_a_word = before.last().is_some_and(u8::is_ascii_alphanumeric);
        // A path such as `asm/errno.h` stands in a line of the preprocessor's own.
        let line = before.rsplit_str("\n").next().unwrap_or_default();
        let is_in_a_path = ["# ", "#pragma GCC pch_"].iter().any(|it| line.starts_with_str(it));
        !is_in_a_word && !is_in_a_path && !flags.is_some_and(|flags| flags.contains(&b'3'))
    })
}
