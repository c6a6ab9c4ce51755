//! C and C++.

use std::fs;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;

use super::build::{Order, Runnable};
use super::{cache, words};
use crate::os::stack;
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
pub fn build(order: &Order, language: &str, standards: &[(&str, &str)]) -> Result<Runnable> {
    let is_chosen = order.workshop.flags.iter().any(|flag| flag.starts_with("-std="));
    let (usual, newer) = (standards[0], if is_chosen { &[] } else { &standards[1..] });
    let mut best = match build_as(order, language, usual.0) {
        Ok(runnable) => return Ok(runnable),
        Err(error) => error,
    };
    for (flag, name) in newer {
        let error = match build_as(order, language, flag) {
            Ok(runnable) => {
                let (source, usual) = (escape::path(&order.source), usual.1);
                let note =
                    format!("{source} needs {name} ({flag}); a judge with {usual} would refuse it");
                return Ok(Runnable { notes: vec![note], ..runnable });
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

fn build_as(order: &Order, language: &str, standard: &str) -> Result<Runnable> {
    let Order { tool, source, workshop, .. } = order;
    let stand_in =
        (language == "c++").then(|| cache::get_or_build(|| Ok(Some(HEADERS)), write_header));
    let stand_in = stand_in.transpose()?;
    let flags = words![
        ..FLAGS,
        standard,
        ..if workshop.sanitize { SANITIZERS } else { &[] },
        ..stand_in.iter().flat_map(|folder| words!["-idirafter", &folder.path]),
        "-x",
        language,
        source,
        "-x",
        "none",
        ..&workshop.flags
    ];
    // The preprocessor's output covers the source and every header that it includes.
    let mut runnable =
        order.native(&words![..&flags, "-lm", ..stack::linker_flag(order.stack())], || {
            let (text, identity) =
                (tool.run(words![..&flags, "-E"])?, tool.identity(words!["--version"])?);
            Ok((!has_own_assembly(&text)).then_some((identity, text)))
        })?;
    let options = SANITIZER_OPTIONS.into_iter().filter(|_| workshop.sanitize);
    runnable.env.extend(options.map(|(name, value)| (name.into(), Some(value.into()))));
    Ok(runnable)
}

fn write_header(folder: &Path) -> Result<()> {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    fs::create_dir(folder.join("bits"))?;
    Ok(fs::write(
        folder.join("bits/stdc++.h"),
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
        !is_in_a_word && !flags.is_some_and(|flags| flags.contains(&b'3'))
    })
}
