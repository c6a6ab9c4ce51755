//! Reads the small text files that describe a problem, and rejects a name that is nearly a known
//! one. Ignoring such a name would drop a limit without a word.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;

use crate::suite::{Inventory, Listing, MAX_SETTINGS_SIZE};
use crate::text::escape;

/// The files that describe a problem.
const FILE_NAMES: [&str; 4] =
    ["metadata.yaml", "problem.yaml", "domjudge-problem.ini", "snakejudge.toml"];

/// The file in which BAPCtools lists the problems of a contest.
const CONTEST_FILE: &str = "problems.yaml";

/// A known name of at least this length is recognised after two edits instead of one.
const LONG_KEY_LENGTH: usize = 10;

/// The name is not escaped.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|&known| found == known))
}

pub fn read_if_present(path: &Path, inventory: &Inventory) -> Result<Option<String>> {
    let exists = inventory.check_is_directory(path).is_ok();
    exists.then(|| inventory.read_text(path, MAX_SETTINGS_SIZE)).transpose()
}

/// An empty text gives `Value::Null`, in which every key can be looked up and is absent.
pub fn parse_yaml_map(text: &str, path: &Path) -> Result<Value> {
    let map: Option<Value> =
        serde_saphyr::from_str(text).map_err(|error| yaml_error(&error, path))?;
    ensure!(
        map.as_ref().is_none_or(Value::is_object),
        "{} must hold keys and values",
        escape::path(path)
    );
    Ok(map.unwrap_or_default())
}

pub fn yaml_error(error: &serde_saphyr::Error, path: &Path) -> anyhow::Error {
    let message = error.to_string();
    let cause = message.lines().next().unwrap_or_default().trim_start_matches("error: ");
    anyhow!("{}: {}", escape::path(path), escape::truncate(cause, 200))
}

/// The keys of a map with their values. Any other value has none.
pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

pub fn reject_misspelt_files(listing: &Listing) -> Result<()> {
    for known in FILE_NAMES.into_iter().filter(|known| !listing.has_file(known)) {
        // A directory may hold a million cases, so only names with the right start are examined.
        let starts = [known[..4].to_owned(), known[..1].to_uppercase() + &known[1..4]];
        for name in starts.iter().flat_map(|start| listing.files_starting_with(start)) {
            let text = name.to_string_lossy();
            let text = text.strip_suffix(".txt").unwrap_or(&text);
            if text.len().abs_diff(known.len()) <= 1
                && text != CONTEST_FILE
                && edits(text, known) <= 1
            {
                bail!("{} is not read; rename it to {known}", escape::path(&listing.path_of(name)));
            }
        }
    }
    Ok(())
}

/// `key` must not be one of the `known` ones.
pub fn reject_misspelt_key<'a>(
    file: &Path,
    key: &str,
    mut known: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let is_close =
        |known: &&str| edits(key, known) <= 1 + usize::from(known.len() >= LONG_KEY_LENGTH);
    let Some(known) = known.find(is_close) else { return Ok(()) };
    bail!("{}: unknown key `{}`; did you mean `{known}`?", escape::path(file), escape::text(key))
}

fn edits(name: &str, known: &str) -> usize {
    let simplify = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    strsim::damerau_levenshtein(&simplify(name), &simplify(known))
}
