//! Reading the directories and the small text files of a package.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use crate::suite::{Inventory, MAX_SETTINGS_SIZE};
use crate::text::escape;

/// Returns the last component of a path. It is not escaped.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Reads a text file, or returns `None` if it does not exist.
pub fn read_text(path: &Path, inventory: &Inventory) -> Result<Option<String>> {
    if inventory.check_is_directory(path).is_err() {
        return Ok(None);
    }
    inventory.read_text(path, MAX_SETTINGS_SIZE).map(Some)
}

/// Reads a YAML file that holds a map. A missing or empty file gives `Value::Null`, in which every
/// key can be looked up and is absent.
pub fn read_yaml_map(path: &Path, inventory: &Inventory) -> Result<Value> {
    let Some(text) = read_text(path, inventory)? else { return Ok(Value::Null) };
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
