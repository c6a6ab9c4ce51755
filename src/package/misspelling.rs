//! Rejects a name that is nearly a known one. Ignoring it would drop a limit without a word.

use std::path::Path;

use anyhow::{Result, bail};

use crate::suite::Listing;
use crate::text::escape;

/// The files that describe a problem.
const FILE_NAMES: [&str; 4] =
    ["metadata.yaml", "problem.yaml", "domjudge-problem.ini", "snakejudge.toml"];

/// The file in which BAPCtools lists the problems of a contest.
const CONTEST_FILE: &str = "problems.yaml";

/// A known name of at least this length is recognised after two edits instead of one.
const LONG_KEY_LENGTH: usize = 10;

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
    match known.find(|known| edits(key, known) <= 1 + usize::from(known.len() >= LONG_KEY_LENGTH)) {
        Some(known) => bail!(
            "{}: unknown key `{}`; did you mean `{known}`?",
            escape::path(file),
            escape::text(key)
        ),
        None => Ok(()),
    }
}

fn edits(name: &str, known: &str) -> usize {
    let simplify = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    strsim::damerau_levenshtein(&simplify(name), &simplify(known))
}
