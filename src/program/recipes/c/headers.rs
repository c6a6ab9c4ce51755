//! Supplies `bits/stdc++.h` where it is missing, and precompiles it with GCC.
//!
//! A directory that contains `bits/stdc++.h.gch` goes first on the include path, and GCC then uses
//! that file in place of the header. GCC does not fully check that the file is still valid, so this
//! module checks three things: that nothing but comments comes before the `#include`, that the
//! compiler flags are the same, and that no system header has changed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::compiler::uses_testlib;
use crate::program::cache::{self, Artifact};
use crate::program::language::Recipe;
use crate::program::outline::tokens::{C_SYNTAX, text_before};
use crate::program::tool::Tool;
use crate::program::util::os_strings;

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

/// Precompiling takes as long as five ordinary builds, so it would be wasted on a source file that
/// is judged only once or twice.
const MISSES_BEFORE_BUILD: u64 = 3;

/// Their directories may be relative, so the headers could depend on the working directory.
const INCLUDE_PATH_VARIABLES: [&str; 4] =
    ["CPATH", "CPLUS_INCLUDE_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"];

/// Its first line is the result of [`hash_metadata`] for the paths on the other lines.
const STAMP_FILE: &str = "stamp";

/// Returns a directory with a `bits/stdc++.h` for the C++ libraries that lack one, such as Clang's.
pub fn build_fallback() -> Result<Artifact> {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    cache::get_or_build(&STANDARD_HEADERS, &|directory| {
        write_header(directory, &STANDARD_HEADERS.split(' ').map(include).collect::<String>())
    })
}

/// Returns the directory to put first on the include path, and whether it has just been built.
///
/// There is none if the source cannot safely use one, if it is too early to build one, or if
/// building one fails.
pub fn precompiled(tool: &Tool, version: &[u8], flags: &[OsString]) -> Option<(Artifact, bool)> {
    let request = tool.request;
    let source = request.inputs.read(request.source).ok()?;
    let is_safe = cfg!(unix)
        && request.language.recipe == Recipe::Cpp
        && request.has_cacheable_flags()
        && !request.has_flag("-I")
        && !uses_testlib(request)
        && INCLUDE_PATH_VARIABLES.iter().all(|name| std::env::var_os(name).is_none())
        && starts_with_include(&source);
    let key = ("precompiled header", tool.fingerprint().ok()?, version, flags);
    if !is_safe || (request.options.avoids_rebuilds && cache::has_missed(&(key, &source))) {
        return None;
    }
    match cache::get(&key) {
        Some(header) if is_up_to_date(&header) => return Some((header, false)),
        Some(stale) => stale.discard(),
        None if is_time_to_build(cache::count_miss(&key)?) => {}
        None => {
            cache::count_miss(&(key, &source));
            return None;
        }
    }
    let header = cache::get_or_build(&key, &|directory| precompile(tool, flags, directory)).ok()?;
    is_up_to_date(&header).then_some((header, true))
}

/// The gaps double, so that little time is lost on a machine where precompiling always fails.
fn is_time_to_build(misses: u64) -> bool {
    misses.is_multiple_of(MISSES_BEFORE_BUILD) && (misses / MISSES_BEFORE_BUILD).is_power_of_two()
}

/// A macro or a pragma before the `#include` could change the meaning of the header.
fn starts_with_include(source: &[u8]) -> bool {
    const INCLUDES: [&str; 2] = ["#include<bits/stdc++.h>", "#include\"bits/stdc++.h\""];
    let source = source.to_str_lossy();
    let tokens = C_SYNTAX.tokenize(source.trim_start_matches('\u{feff}'));
    // A backslash, or its trigraph `??/`, joins two lines and so may move a comment's end.
    let may_join_lines = |line: &str| line.trim_end().ends_with('\\') || line.contains("??/");
    tokens.split(|&token| token == "\n").find(|line| !line.is_empty()).is_some_and(|line| {
        INCLUDES.contains(&line.concat().as_str())
            && !text_before(&source, line[line.len() - 1]).lines().any(may_join_lines)
    })
}

fn write_header(directory: &Path, text: &str) -> Result<()> {
    fs::create_dir(directory.join("bits"))?;
    Ok(fs::write(directory.join("bits/stdc++.h"), text)?)
}

fn precompile(tool: &Tool, flags: &[OsString], directory: &Path) -> Result<()> {
    let wrapper = directory.join("all.h");
    fs::write(&wrapper, "#include <bits/stdc++.h>\n")?;
    let arguments = os_strings![..flags, "-x", "c++-header", &wrapper];

    // `-M` prints a make rule that lists every included header. `-v` prints the include path, with
    // headings that must be in English.
    let listing = tool.with_env("LC_ALL", "C").run(os_strings![..&arguments, "-M", "-v"])?;
    ensure!(listing.stderr.contains_str("\ngcc version "), "the compiler is not GCC");
    let paths = dependency_paths(listing.stdout.to_str()?, listing.stderr.to_str()?)
        .context("cannot parse the compiler's list of headers")?;
    let lines: String = paths.iter().map(|path| format!("{}\n", path.display())).collect();
    fs::write(directory.join(STAMP_FILE), format!("{}\n{lines}", hash_metadata(&lines)))?;

    // GCC reads this if the source includes the header a second time.
    write_header(directory, "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n")?;
    let output = directory.join("bits/stdc++.h.gch");
    tool.build_in(directory, os_strings![..arguments, "-o", output]).map(drop)
}

/// The included headers, and every directory in which a new file could take the place of one.
fn dependency_paths(make_rule: &str, verbose_output: &str) -> Option<Vec<PathBuf>> {
    // The rule has the form `all.o: all.h <headers>`.
    let words = shell_words::split(&make_rule.replace("\\\n", " ")).ok()?;
    let headers: Vec<&Path> = words.iter().skip(2).map(Path::new).collect();
    if headers.is_empty() || !headers.iter().all(|path| path.is_absolute() && path.is_file()) {
        return None;
    }

    let (_, after_heading) = verbose_output.split_once("search starts here:\n")?;
    let (search_list, _) = after_heading.split_once("End of search list")?;
    let existing = search_list.lines().filter_map(|line| line.strip_prefix(' '));
    let missing = verbose_output.lines().filter_map(|line| {
        Some(line.strip_prefix("ignoring nonexistent directory ")?.trim_matches('"'))
    });
    let roots: Vec<&Path> = existing.chain(missing).map(Path::new).collect();

    // These are relative directories such as `bits`, and the empty path for the top level.
    let names =
        headers.iter().flat_map(|path| roots.iter().flat_map(|root| path.strip_prefix(root)));
    let subdirectories: BTreeSet<&Path> = names.flat_map(|name| name.ancestors().skip(1)).collect();
    let directories =
        roots.iter().flat_map(|root| subdirectories.iter().map(|path| root.join(path)));
    Some(headers.iter().map(PathBuf::from).chain(directories).collect())
}

/// The hash changes when the path on any line is modified, created or deleted.
fn hash_metadata(paths: &str) -> String {
    let size_and_time =
        |path| fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok()));
    cache::hash_of(&paths.lines().map(size_and_time).collect::<Vec<_>>()).to_string()
}

fn is_up_to_date(header: &Artifact) -> bool {
    let stamp = fs::read_to_string(header.path.join(STAMP_FILE)).unwrap_or_default();
    stamp.split_once('\n').is_some_and(|(stored_hash, paths)| stored_hash == hash_metadata(paths))
}

#[cfg(test)]
mod tests {
    use super::starts_with_include;

    #[test]
    fn only_comments_may_come_before_the_include() {
        for (prefix, is_allowed) in [
            ("", true),
            ("\u{feff}// a /*\r\n\n/* b\n * // c */ ", true),
            ("#define _GLIBCXX_DEBUG\n", false),
            ("#pragma pack(1)\n", false),
            ("// a \\\n", false),
            ("/*/ ", false),
            ("/* *\\\n/ int a; /* */", false),
        ] {
            let source = format!("{prefix}# include <bits/stdc++.h> // all\nint main() {{}}");
            assert_eq!(starts_with_include(source.as_bytes()), is_allowed, "{prefix}");
        }
    }
}
