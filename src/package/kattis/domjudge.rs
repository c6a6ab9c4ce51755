//! What DOMjudge adds to the package format: an INI file, and a tag in the source of a submission.

use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;
use serde_json::{Map, Value};

use super::audit::quote;
use super::programs::{files_of, read_source};
use crate::package::files::read_text;
use crate::spec::KattisVerdict::{self, Accepted, RunTimeError, TimeLimit, WrongAnswer};
use crate::spec::VerdictRule;
use crate::suite::Inventory;

pub const SETTINGS_FILE: &str = "domjudge-problem.ini";

/// The tag that lists the verdicts which a submission may get.
pub const RESULTS_TAG: &str = "@EXPECTED_RESULTS@";

/// The names of the verdicts in that tag, where `-` and `_` are the same.
const RESULT_NAMES: [(KattisVerdict, &str); 4] = [
    (Accepted, "CORRECT ACCEPTED"),
    (WrongAnswer, "WRONG_ANSWER NO_OUTPUT"),
    (TimeLimit, "TIMELIMIT TIME_LIMIT_EXCEEDED"),
    (RunTimeError, "RUN_ERROR RUN_TIME_ERROR MEMORY_LIMIT OUTPUT_LIMIT"),
];

/// What the tag in a submission says.
#[derive(Debug, PartialEq)]
pub enum ResultsTag {
    Rule(VerdictRule),
    /// It lists something that cannot be checked, for this reason, which is safe to print.
    Unusable(String),
}

/// Reads the INI file as a map of strings, without their quotes and any comment after them.
///
/// A line without `=` becomes a key of its own, so that it is reported like any unknown key.
pub fn read_settings(root: &Path, inventory: &Inventory) -> Result<Value> {
    let text = read_text(&root.join(SETTINGS_FILE), inventory)?.unwrap_or_default();
    let is_setting = |line: &&str| !line.is_empty() && !line.starts_with([';', '#', '[']);
    let lines = text.split(['\r', '\n']).map(str::trim).filter(is_setting);
    let mut settings = Map::new();
    for (key, value) in lines.map(|line| line.split_once('=').unwrap_or((line, ""))) {
        let value = value.split([';', '#']).next().unwrap_or_default();
        settings.insert(key.trim().to_owned(), value.trim().trim_matches(['\'', '"']).into());
    }
    Ok(Value::Object(settings))
}

/// Returns the name of the program that `special_compare` or `special_run` asks for, unless that is
/// DOMjudge's default one.
pub fn special_program<'a>(settings: &'a Value, role: &str) -> Option<&'a str> {
    let name = settings[format!("special_{role}")].as_str()?;
    (!name.is_empty() && name != role).then_some(name)
}

/// Looks for the tag in the files of a submission.
pub fn find_results_tag(submission: &Path) -> Option<ResultsTag> {
    files_of(submission).iter().find_map(|file| parse_results_tag(&read_source(file)))
}

/// Every case must pass or get one of the listed verdicts, and at least one must get one of them.
fn parse_results_tag(source: &[u8]) -> Option<ResultsTag> {
    let start = source.to_ascii_uppercase().find(format!("{RESULTS_TAG}:"))?;
    let line = source[start + RESULTS_TAG.len()..].lines().next()?.to_str_lossy();
    let is_separator = |character: char| !character.is_alphabetic() && !"-_".contains(character);
    let words = line.split(is_separator).filter(|word| word.contains(char::is_alphabetic));

    let mut required = Vec::new();
    for word in words {
        let name = word.to_ascii_uppercase().replace('-', "_");
        let known = RESULT_NAMES.iter().find(|(_, names)| names.split(' ').any(|one| one == name));
        let Some(&(verdict, _)) = known else {
            let reason = format!("its {RESULTS_TAG} has {}, which cannot be checked", quote(word));
            return Some(ResultsTag::Unusable(reason));
        };
        required.push(verdict);
    }
    if required.is_empty() {
        return Some(ResultsTag::Unusable(format!("its {RESULTS_TAG} lists no verdict")));
    }
    let permitted = [&[Accepted], &required[..]].concat();
    Some(ResultsTag::Rule(VerdictRule { permitted, required }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tag_takes_both_spellings_and_ends_with_its_line() {
        let tag =
            parse_results_tag(b"/* @EXPECTED_RESULTS@: Wrong-Answer,TIME_LIMIT_EXCEEDED */\r\nx");
        let required = vec![WrongAnswer, TimeLimit];
        let permitted = vec![Accepted, WrongAnswer, TimeLimit];
        assert_eq!(tag, Some(ResultsTag::Rule(VerdictRule { permitted, required })));

        let tag = parse_results_tag(b"# @EXPECTED_RESULTS@: CHECK-MANUALLY");
        assert!(matches!(tag, Some(ResultsTag::Unusable(_))));
        assert_eq!(parse_results_tag(b"# CORRECT"), None);
    }
}
