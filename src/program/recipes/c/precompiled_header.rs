//! Precompiles `bits/stdc++.h` with GCC, to speed up every C++ build that starts by including it.
//!
//! A directory that contains `bits/stdc++.h.gch` goes first on the include path, and GCC then uses
//! that file in place of the header. GCC does not fully check that the file is still valid, so this
//! module checks three things: that nothing but comments comes before the `#include`, that the
//! compiler flags are the same, and that no system header has changed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::testlib;
use crate::program::build_request::BuildRequest;
use crate::program::cache::{self, Artifact};
use crate::program::util::os_strings;

/// The header is precompiled only after this many cache misses. Precompiling takes as long as five
/// ordinary builds, so it would be wasted on a source file that is judged only once or twice.
const MISSES_BEFORE_BUILD: u64 = 3;

/// Environment variables that add to the include path. Their directories may be relative, so the
/// headers that they select could depend on the working directory.
const INCLUDE_PATH_VARIABLES: [&str; 4] =
    ["CPATH", "CPLUS_INCLUDE_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"];

/// The file that records what a precompiled header depends on. Its first line is the result of
/// [`hash_metadata`], and each further line is one of the paths that were hashed.
const STAMP_FILE: &str = "stamp";

/// The contents of the `bits/stdc++.h` beside the precompiled file. GCC reads it if the source
/// includes the header a second time, and it forwards to the real header.
const FORWARDING_HEADER: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

/// A precompiled `bits/stdc++.h` that is up to date.
pub struct PrecompiledHeader {
    /// The directory to put first on the include path.
    pub artifact: Artifact,
    /// True if the header has just been precompiled, and false if it was already in the cache.
    pub is_new: bool,
}

/// Returns a precompiled header for the request's source, compiled with `flags`.
///
/// Returns `None` if the source cannot safely use one, if it is too early to build one, or if
/// building one fails. The source must then be compiled in the ordinary way.
pub fn find_or_build(
    request: &BuildRequest,
    compiler_fingerprint: &impl Hash,
    flags: &[OsString],
) -> Option<PrecompiledHeader> {
    if !can_use_precompiled_header(request) {
        return None;
    }

    // The first item only keeps this cache key apart from those of other kinds of build.
    let inputs = (STAMP_FILE, compiler_fingerprint, flags);
    let this_source = (inputs, request.inputs.read(&request.source).ok()?);
    if request.build_options.avoids_rebuilds && cache::has_missed(&this_source) {
        return None;
    }
    match cache::get(&inputs) {
        Some(artifact) if is_up_to_date(&artifact.path) => {
            return Some(PrecompiledHeader { artifact, is_new: false });
        }
        Some(stale) => stale.discard(),
        None => {
            if !is_time_to_build(cache::count_miss(&inputs)?) {
                cache::count_miss(&this_source);
                return None;
            }
        }
    }

    let build = |directory: &Path| precompile(request, flags, directory);
    let artifact = cache::get_or_build(&inputs, &build).ok()?;
    is_up_to_date(&artifact.path).then_some(PrecompiledHeader { artifact, is_new: true })
}

/// Returns true if a precompiled header is certain to mean the same as the real one in this build.
fn can_use_precompiled_header(request: &BuildRequest) -> bool {
    cfg!(unix)
        && request.has_cacheable_flags()
        && !testlib::is_used(request)
        && !request.user_flags().iter().any(|flag| flag.starts_with("-I"))
        && INCLUDE_PATH_VARIABLES.iter().all(|name| std::env::var_os(name).is_none())
        && request.inputs.read(&request.source).is_ok_and(|source| starts_with_include(&source))
}

/// Returns true on the 3rd, 6th, 12th, 24th... cache miss. The gaps double so that little time is
/// lost on a machine where precompiling always fails.
fn is_time_to_build(misses: u64) -> bool {
    misses.is_multiple_of(MISSES_BEFORE_BUILD) && (misses / MISSES_BEFORE_BUILD).is_power_of_two()
}

/// Returns true if the source includes `bits/stdc++.h` with nothing but comments before it. A macro
/// or a pragma there could change the meaning of the header.
fn starts_with_include(source: &[u8]) -> bool {
    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    const INCLUDES: [&str; 2] = ["#include<bits/stdc++.h>", "#include\"bits/stdc++.h\""];

    let source = source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(source);
    let Some(code) = skip_leading_comments(source) else { return false };
    let first_line = code.lines().next().unwrap_or_default().replace(" ", "");
    INCLUDES.iter().any(|include| first_line.starts_with_str(include))
}

/// Returns the source without its leading comments and white space, or `None` if it is not certain
/// where a comment ends.
fn skip_leading_comments(source: &[u8]) -> Option<&[u8]> {
    let mut rest = source.trim_ascii_start();
    loop {
        let (comment, after_comment) = if let Some(text) = rest.strip_prefix(b"//") {
            text.split_once_str("\n")?
        } else if let Some(text) = rest.strip_prefix(b"/*") {
            text.split_once_str("*/")?
        } else {
            return Some(rest);
        };

        // A backslash, or its trigraph `??/`, joins two lines and so may move the comment's end.
        let may_join_lines =
            |line: &[u8]| line.trim_ascii_end().ends_with(b"\\") || line.contains_str("??/");
        if comment.lines().any(may_join_lines) {
            return None;
        }
        rest = after_comment.trim_ascii_start();
    }
}

/// Writes the precompiled header and its [`STAMP_FILE`] into `directory`.
fn precompile(request: &BuildRequest, flags: &[OsString], directory: &Path) -> Result<()> {
    let wrapper = directory.join("all.h");
    fs::write(&wrapper, "#include <bits/stdc++.h>\n")?;
    let arguments = os_strings![..flags, "-x", "c++-header", &wrapper];

    // `-M` prints a make rule that lists every included header. `-v` prints the include path.
    let listing = request.tool.run_in_c_locale(os_strings![..&arguments, "-M", "-v"])?;
    ensure!(listing.stderr.contains_str("\ngcc version "), "the compiler is not GCC");
    let paths = dependency_paths(listing.stdout.to_str()?, listing.stderr.to_str()?)
        .context("cannot parse the compiler's list of headers")?;
    fs::write(directory.join(STAMP_FILE), format!("{}\n{paths}", hash_metadata(&paths)))?;

    fs::create_dir(directory.join("bits"))?;
    fs::write(directory.join("bits/stdc++.h"), FORWARDING_HEADER)?;
    let output = directory.join("bits/stdc++.h.gch");
    request.tool.build_in(directory, os_strings![..arguments, "-o", output])
}

/// Returns the paths that a precompiled header depends on, one on each line.
///
/// These are the included headers, and every directory in which a new file could take the place of
/// one of them. The arguments are GCC's output for `-M` and for `-v`.
fn dependency_paths(make_rule: &str, verbose_output: &str) -> Option<String> {
    let headers = parse_included_headers(make_rule)?;
    let include_path = parse_include_path(verbose_output)?;

    // Collect relative directories such as `bits`, and the empty path for the top level.
    let mut subdirectories = BTreeSet::new();
    for directory in headers.iter().filter_map(|header| header.parent()) {
        for root in &include_path {
            if let Ok(relative) = directory.strip_prefix(root) {
                subdirectories.extend(relative.ancestors());
            }
        }
    }

    let mut lines = String::new();
    for header in &headers {
        lines += &format!("{}\n", header.display());
    }
    for root in &include_path {
        for subdirectory in &subdirectories {
            lines += &format!("{}\n", root.join(subdirectory).display());
        }
    }
    Some(lines)
}

/// Returns the headers in a make rule of the form `all.o: all.h <headers>`. Returns `None` unless
/// they are all absolute paths of existing files.
fn parse_included_headers(make_rule: &str) -> Option<Vec<PathBuf>> {
    let words = shell_words::split(&make_rule.replace("\\\n", " ")).ok()?;
    let headers: Vec<PathBuf> = words.into_iter().skip(2).map(PathBuf::from).collect();
    let are_valid = !headers.is_empty()
        && headers.iter().all(|header| header.is_absolute() && header.is_file());
    are_valid.then_some(headers)
}

/// Returns the directories that GCC searches for headers, and those that it would search if they
/// existed.
fn parse_include_path(verbose_output: &str) -> Option<Vec<&Path>> {
    let (_, after_heading) = verbose_output.split_once("search starts here:\n")?;
    let (search_list, _) = after_heading.split_once("End of search list")?;

    let existing = search_list.lines().filter_map(|line| line.strip_prefix(' '));
    let missing = verbose_output
        .lines()
        .filter_map(|line| line.strip_prefix("ignoring nonexistent directory "))
        .map(|quoted| quoted.trim_matches('"'));
    Some(existing.chain(missing).map(Path::new).collect())
}

/// Hashes the size and modification time of the path on each line. The hash changes when any of the
/// paths is modified, created or deleted.
fn hash_metadata(paths: &str) -> String {
    let size_and_time = |path| {
        let metadata = fs::metadata(path).ok()?;
        Some((metadata.len(), metadata.modified().ok()))
    };
    cache::hash_to_hex(&paths.lines().map(size_and_time).collect::<Vec<_>>())
}

/// Returns true if nothing that the precompiled header in `directory` depends on has changed.
fn is_up_to_date(directory: &Path) -> bool {
    let stamp = fs::read_to_string(directory.join(STAMP_FILE)).unwrap_or_default();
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
