//! Paths as people type them, where a file has more than one spelling or a shell has no wildcards.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, Prefix};

/// The command line, with `*` and `?` expanded as a Unix shell has done already.
pub fn arguments() -> Vec<OsString> {
    std::env::args_os().flat_map(|word| matches(&word).unwrap_or_else(|| vec![word])).collect()
}

#[cfg(unix)]
fn matches(_: &OsString) -> Option<Vec<OsString>> {
    None
}

#[cfg(windows)]
fn matches(word: &OsString) -> Option<Vec<OsString>> {
    let plain = without_verbatim(word.as_ref());
    let pattern = plain.to_str().filter(|it| it.contains(['*', '?']) && !it.starts_with('-'))?;
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    // Brackets are no wildcards here.
    let found = glob::glob_with(&pattern.replace('[', "[[]"), options).ok()?;
    // A folder that cannot be read is named, and so fails.
    let found = found.map(|path| path.unwrap_or_else(|error| error.path().into()).into());
    Some(found.collect()).filter(|all: &Vec<_>| !all.is_empty())
}

/// In the letter case that the file system has, as far as the path exists. Links stay as they are.
pub fn with_disk_case(path: PathBuf) -> PathBuf {
    if cfg!(target_os = "linux") {
        return path;
    }
    let mut spelled = PathBuf::new();
    for part in without_verbatim(&path).components() {
        spelled.push(part);
        let fold = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
        if let Component::Normal(typed) = part
            && let Ok(canonical_path) = spelled.canonicalize()
            && let Some(name) = canonical_path.file_name().filter(|&name| fold(name) == fold(typed))
        {
            spelled.set_file_name(name);
        }
    }
    spelled
}

/// After `\\?\`, Windows takes no `/`. The standard library puts it back on a long path.
fn without_verbatim(path: &Path) -> PathBuf {
    let mut parts = path.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return path.into() };
    let start = match prefix.kind() {
        Prefix::Disk(drive) | Prefix::VerbatimDisk(drive) => format!("{}:", drive as char),
        Prefix::VerbatimUNC(host, share) => format!(r"\\{}\{}", host.display(), share.display()),
        _ => return path.into(),
    };
    [Path::new(&start)].into_iter().chain(parts.map(|part| part.as_os_str().as_ref())).collect()
}
