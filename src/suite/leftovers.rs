//! Names the backups and unfinished exports that a killed command leaves behind, and recognises
//! them later. Their names are hidden, so they are never taken for cases.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::paths::name_to_path;
use crate::text::escape;

const BACKUP_SUFFIX: &str = ".snakejudge-backup";

/// The start of the name that an export has until it is complete.
pub const UNFINISHED_EXPORT_PREFIX: &str = ".snakejudge-export-";

/// Returns the path of the backup that exists while the file at `path` is overwritten in place.
pub fn backup_path(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(BACKUP_SUFFIX);
    path.with_file_name(name)
}

/// If `path` is a backup or an unfinished export, says so and says what to do about it.
pub fn describe_leftover(path: &Path) -> Option<String> {
    let name = path.file_name()?.as_encoded_bytes();
    if name.starts_with(UNFINISHED_EXPORT_PREFIX.as_bytes()) {
        return Some(format!(
            "{} is from an `export` that has not finished; unless that is still running, delete it",
            escape::path(path)
        ));
    }
    let original_name = name.strip_prefix(b".")?.strip_suffix(BACKUP_SUFFIX.as_bytes())?;
    Some(format!(
        "{} may be damaged, because `check --fix` did not finish rewriting it; copy its backup {} \
         over it, and then delete the backup",
        escape::path(&path.with_file_name(&*name_to_path(original_name))),
        escape::path(path)
    ))
}
