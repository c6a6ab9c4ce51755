//! Reading the directories and the small text files of a package.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;

use crate::suite::{NaturalOrder, SizeLimit, is_hidden, open_regular, read_limited};
use crate::text::{decode, escape};

const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 1 << 20, help: "" };

/// Returns the entries of a directory that are not hidden, in natural order. The list is empty if
/// there is no such directory.
pub fn visible_entries(directory: &Path) -> Vec<PathBuf> {
    // The root of a package in the current directory is the empty path.
    let Ok(entries) = Path::new(".").join(directory).read_dir() else { return Vec::new() };
    let mut paths: Vec<PathBuf> = entries
        .flatten()
        .filter(|entry| !is_hidden(entry.file_name().as_encoded_bytes()))
        .map(|entry| directory.join(entry.file_name()))
        .collect();
    paths.sort_by(|a, b| natural_key(a).cmp(&natural_key(b)));
    paths
}

/// Returns the last component of a path. It is not escaped.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn natural_key(path: &Path) -> NaturalOrder<'_> {
    NaturalOrder(path.as_os_str().as_encoded_bytes())
}

/// Reads a text file, or returns `None` if it does not exist.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let bytes = read_limited(open_regular(path), SIZE_LIMIT)
        .map_err(|diagnostic| anyhow!("{}: {}", escape::path(path), diagnostic.message))?;
    Ok(Some(decode(&bytes).0.into_owned()))
}

/// Reads a YAML file that holds a map. A missing or empty file gives `Value::Null`, in which every
/// key can be looked up and is absent.
pub fn read_yaml_map(path: &Path) -> Result<Value> {
    let Some(text) = read_text(path)? else { return Ok(Value::Null) };
    match serde_saphyr::from_str::<Option<Value>>(&text) {
        Ok(None) => Ok(Value::Null),
        Ok(Some(Value::Object(map))) => {
            // Text that could not be decoded is harmless in a title, but not for a validator.
            for (key, value) in &map {
                let holds_arguments = key.ends_with("_args") || key.ends_with("_flags");
                ensure!(
                    !(holds_arguments && value.to_string().contains(char::REPLACEMENT_CHARACTER)),
                    "{}: `{}` is not valid UTF-8; save the file as UTF-8",
                    escape::path(path),
                    escape::text(key)
                );
            }
            Ok(Value::Object(map))
        }
        Ok(Some(_)) => bail!("{} must hold keys and values", escape::path(path)),
        Err(error) => {
            let message = error.to_string();
            let first_line = message.lines().next().unwrap_or_default();
            let cause = first_line.trim_start_matches("error: ");
            bail!("{}: {}", escape::path(path), escape::truncate(cause, 200))
        }
    }
}
