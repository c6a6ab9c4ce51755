//! `bits/stdc++.h`, compiled once for all the sources that start with it. It is GCC's feature.
//!
//! A folder with `bits/stdc++.h.gch` goes first on the include path, and the compiler takes that
//! file in place of the header. It trusts the file blindly, so three things are checked here: that
//! nothing comes before the `#include`, that the flags are the same, and that no header has changed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use crate::program::build_request::BuildRequest;
use crate::program::cache::{self, Artifact};
use crate::program::os_strings::os_strings;
use crate::suite::read_prefix;

/// It takes as long as five builds, so a source that is judged once or twice does without.
const WISHES: u64 = 3;

/// These add to the include path, perhaps folders that depend on where a run starts.
const INCLUDE_PATHS: [&str; 4] =
    ["CPATH", "CPLUS_INCLUDE_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"];

/// The file with a [`stamp`] on its first line, and then the paths that it is of.
const STAMP: &str = "stamp";

/// What a second `#include` of it finds.
const FORWARD: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

pub struct PrecompiledHeader {
    pub artifact: Artifact,
    pub is_new: bool,
}

/// For the order's source, if it can use one and one is there or is due.
pub fn find_or_build(
    request: &BuildRequest,
    identity: &impl Hash,
    flags: &[OsString],
) -> Option<PrecompiledHeader> {
    let suits = cfg!(unix)
        && request.has_cacheable_flags()
        && !request.build_options.flags.iter().any(|flag| flag.starts_with("-I"))
        && INCLUDE_PATHS.iter().all(|name| std::env::var_os(name).is_none())
        && starts_with_it(&read_prefix(&request.source, 1 << 16));
    let inputs = suits.then_some((STAMP, identity, flags))?;
    match cache::get(&inputs) {
        Some(artifact) if is_fresh(&artifact.path) => {
            return Some(PrecompiledHeader { artifact, is_new: false });
        }
        Some(stale) => stale.discard(),
        // After a failure, each try waits twice as long as the last.
        None => {
            _ = cache::count_miss(&inputs)
                .filter(|n| n % WISHES == 0 && (n / WISHES).is_power_of_two())?
        }
    }
    let artifact =
        cache::get_or_build(|| Ok(Some(inputs)), |directory| make(request, flags, directory))
            .ok()?;
    is_fresh(&artifact.path).then_some(PrecompiledHeader { artifact, is_new: true })
}

/// Whether only comments stand before the `#include`. A macro or a pragma would change the header.
fn starts_with_it(source: &[u8]) -> bool {
    let mut rest = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source).trim_ascii_start();
    while let Some((_, end)) =
        [("//", "\n"), ("/*", "*/")].iter().find(|(start, _)| rest.starts_with_str(start))
    {
        let Some((comment, after)) = rest[2..].split_once_str(end) else { return false };
        // A backslash joins two lines, and so may move the comment's end.
        if comment
            .lines()
            .any(|line| line.trim_ascii_end().ends_with(b"\\") || line.contains_str("??/"))
        {
            return false;
        }
        rest = after.trim_ascii_start();
    }
    let line = rest.lines().next().unwrap_or_default().replace(" ", "");
    ["#include<bits/stdc++.h>", "#include\"bits/stdc++.h\""]
        .iter()
        .any(|it| line.starts_with_str(it))
}

fn make(request: &BuildRequest, flags: &[OsString], directory: &Path) -> Result<()> {
    let all = directory.join("all.h");
    fs::write(&all, "#include <bits/stdc++.h>\n")?;
    let command = os_strings![..flags, "-x", "c++-header", &all];
    let (rule, said) = request.tool.run_in_c_locale(os_strings![..&command, "-M", "-v"])?;
    ensure!(said.contains_str("\ngcc version "), "it is not GCC");
    let paths =
        watched(&rule.to_str()?.replace("\\\n", " "), said.to_str()?).context("odd paths")?;
    fs::write(directory.join(STAMP), format!("{}\n{paths}", stamp(&paths)))?;

    fs::create_dir(directory.join("bits"))?;
    fs::write(directory.join("bits/stdc++.h"), FORWARD)?;
    request
        .tool
        .build_in(directory, os_strings![..command, "-o", directory.join("bits/stdc++.h.gch")])
}

/// A line for each header in a `rule` for make, and for each folder in which a new file would hide
/// one of them. The compiler has `said` which folders it searches.
fn watched(rule: &str, said: &str) -> Option<String> {
    let headers: Vec<PathBuf> =
        shell_words::split(rule).ok()?.into_iter().skip(2).map(Into::into).collect();
    let searched = said.split_once("search starts here:\n")?.1.split_once("End of search list")?.0;
    let absent =
        said.lines().filter_map(|line| line.strip_prefix("ignoring nonexistent directory "));
    let roots = searched.lines().filter_map(|line| line.strip_prefix(' '));
    let roots: Vec<&Path> =
        roots.chain(absent.map(|it| it.trim_matches('"'))).map(Path::new).collect();

    let directories = headers.iter().filter_map(|header| header.parent());
    let inner = directories
        .flat_map(|directory| roots.iter().filter_map(move |it| directory.strip_prefix(it).ok()));
    let inner: BTreeSet<&Path> = inner.flat_map(Path::ancestors).collect();
    let directories =
        roots.iter().flat_map(|root| inner.iter().map(|directory| root.join(directory)));
    let is_sound = !headers.is_empty() && headers.iter().all(|it| it.is_absolute() && it.is_file());
    let line = |path: PathBuf| format!("{}\n", path.display());
    is_sound.then(|| headers.iter().cloned().chain(directories).map(line).collect())
}

/// What changes when one of the paths does, also if it comes to exist.
fn stamp(paths: &str) -> String {
    let state = |path| fs::metadata(path).ok().map(|it| (it.len(), it.modified().ok()));
    cache::hash_to_hex(&paths.lines().map(state).collect::<Vec<_>>())
}

fn is_fresh(directory: &Path) -> bool {
    let text = fs::read_to_string(directory.join(STAMP)).unwrap_or_default();
    text.split_once('\n').is_some_and(|(then, paths)| then == stamp(paths))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_comments_may_come_first() {
        for (before, suits) in [
            ("", true),
            ("\u{feff}// a /*\r\n\n/* b\n * // c */ ", true),
            ("#define _GLIBCXX_DEBUG\n", false),
            ("#pragma pack(1)\n", false),
            ("// a \\\n", false),
            ("/*/ ", false),
            ("/* *\\\n/ int a; /* */", false),
        ] {
            let source = format!("{before}# include <bits/stdc++.h> // all\nint main() {{}}");
            assert_eq!(super::starts_with_it(source.as_bytes()), suits, "{before}");
        }
    }
}
