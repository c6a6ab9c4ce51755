//! The example submissions of a Kattis package.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::audit::{Audit, quote};
use super::domjudge::{RESULTS_TAG, ResultsTag, find_results_tag};
use super::expectations::{ACCEPTED, Expectation, Place, verdict_named};
use super::languages::extension_for;
use super::programs::is_by_product;
use super::table::{CASE_RULES, SUBMISSION_KEYS};
use super::version::Version;
use super::yaml::{self, is_false, to_words};
use crate::package::files::file_name;
use crate::program::{ProgramDeclaration, Source};
use crate::spec::{ExpectedVerdicts, SolutionSpec};
use crate::suite::{FileKind, is_compiled_program, path_kind};

const CONFIG_FILE: &str = "submissions.yaml";

/// The directories in which DOMjudge ignores its tag.
const DIRECTORIES_WITHOUT_TAGS: [&str; 4] =
    [ACCEPTED, "wrong_answer", "time_limit_exceeded", "run_time_error"];

/// The submissions of a package that are judged.
#[derive(Default)]
pub struct Submissions {
    pub solutions: Vec<SolutionSpec>,
    pub declarations: Vec<ProgramDeclaration>,
    /// The accepted ones from which a time limit can be derived.
    pub timed_accepted: Vec<PathBuf>,
    /// The other ones that a derived time limit must be high enough for.
    pub timed_others: Vec<PathBuf>,
}

struct Loader<'a, 'b> {
    version: Version,
    /// The contents of `submissions.yaml`.
    config: &'a Value,
    /// Its keys that have matched no submission so far.
    unused_patterns: Vec<&'a String>,
    audit: &'a mut Audit<'b>,
    found: Submissions,
}

/// Lists the submissions under `directory`, and reports each one that is not judged.
pub fn load(directory: &Path, version: Version, audit: &mut Audit) -> Result<Submissions> {
    let config_file = directory.join(CONFIG_FILE);
    let config = &yaml::read(&config_file, audit.inventory)?;
    for (_, entry) in yaml::entries(config) {
        check_entry(entry, &config_file, audit)?;
    }

    let unused_patterns = yaml::entries(config).map(|(key, _)| key).collect();
    let mut loader =
        Loader { version, config, unused_patterns, audit, found: Submissions::default() };
    for path in loader.audit.entries(directory) {
        if path.is_dir() {
            for submission in loader.audit.entries(&path) {
                loader.add(submission, &file_name(&path));
            }
        } else if path != config_file {
            loader.add(path, "");
        }
    }
    for pattern in loader.unused_patterns {
        let name = format!("{} in {CONFIG_FILE}", quote(pattern));
        loader.audit.ignore(name, "it matches no submission");
    }
    Ok(loader.found)
}

/// Reports the keys and the values under one pattern that have no effect.
fn check_entry(entry: &Value, file: &Path, audit: &mut Audit) -> Result<()> {
    for (key, value) in yaml::entries(entry) {
        let is_about_cases = value.is_object().then_some(CASE_RULES);
        audit.check_key(SUBMISSION_KEYS.treatment_of(key).or(is_about_cases), file, key)?;
    }
    for name in [to_words(&entry["permitted"]), to_words(&entry["required"])].concat() {
        if verdict_named(&name).is_none() {
            let name = format!("{} in {CONFIG_FILE}", quote(&name));
            audit.ignore(name, "the verdicts are AC, WA, TLE and RTE");
        }
    }
    let usage = &entry["use_for_time_limit"];
    if let Some(word) = usage.as_str().filter(|_| !is_false(usage))
        && !["lower", "upper", "true"].contains(&word.to_ascii_lowercase().as_str())
    {
        let name = quote(&format!("use_for_time_limit: {word}"));
        audit.ignore(name, "its values are true, false, lower and upper");
    }
    Ok(())
}

impl Loader<'_, '_> {
    /// Adds the submission at `path`. `group` is the name of its directory, and is empty for a file
    /// directly in `submissions/`.
    fn add(&mut self, path: PathBuf, group: &str) {
        let place = Place { group, name: &file_name(&path) };
        self.unused_patterns.retain(|pattern| !place.is_matched_by(pattern));
        if is_compiled_program(&path) {
            let name = self.audit.name_of(&path);
            return self.audit.note(format_args!("{name} is not judged: it is a compiled program"));
        }
        if is_by_product(&path) || (path.is_file() && path_kind(&path) == Some(FileKind::Unrelated))
        {
            return self.audit.ignore_path(&path, "not a program");
        }

        let mut expectation = if group.is_empty() {
            Expectation::default()
        } else {
            Expectation::of(place, self.version, self.config)
        };
        match find_results_tag(&path) {
            None => {}
            Some(tag) if DIRECTORIES_WITHOUT_TAGS.contains(&group) => {
                self.note_ignored_tag(&path, &tag, &expectation);
            }
            Some(ResultsTag::Rule(rule)) => expectation.rules.push(rule),
            Some(ResultsTag::Unusable(reason)) => return self.audit.leave_out(path, reason),
        }
        if expectation.rules.is_empty() {
            let reason = if group.is_empty() {
                "it is not in a directory such as accepted/, which would give its expected verdict"
            } else {
                "its directory has no expected verdict"
            };
            return self.audit.leave_out(path, reason.into());
        }

        match expectation.bounds_time_limit {
            true if group == ACCEPTED => self.found.timed_accepted.push(path.clone()),
            true => self.found.timed_others.push(path.clone()),
            false => {}
        }
        self.found.declarations.extend(self.declaration(&path, place));
        let name = if group.is_empty() { RESULTS_TAG } else { group }.to_owned();
        self.found.solutions.push(SolutionSpec {
            source: Source::Path(path),
            expected_verdicts: Some(ExpectedVerdicts {
                name,
                rules: expectation.rules,
                first_failure_decides: self.version == Version::Legacy,
                time_margin: None,
            }),
        });
    }

    /// Reports a tag in a standard directory, unless it only repeats what the directory requires.
    fn note_ignored_tag(&mut self, path: &Path, tag: &ResultsTag, expectation: &Expectation) {
        let is_redundant = matches!(tag, ResultsTag::Rule(tagged)
            if expectation.rules.iter().any(|rule| rule.required == tagged.required));
        if !is_redundant {
            let name = format!("{RESULTS_TAG} in {}", self.audit.name_of(path));
            self.audit.ignore(name, "a standard directory decides the verdict, as in DOMjudge");
        }
    }

    /// Returns the language and the entry point that `submissions.yaml` gives a submission.
    fn declaration(&self, path: &Path, place: Place) -> Option<ProgramDeclaration> {
        // The pattern with the most literal characters is the most specific one.
        let value_of = |key: &str| {
            let entries = yaml::entries(self.config)
                .filter(|(pattern, entry)| entry[key].is_string() && place.is_matched_by(pattern));
            let (_, entry) = entries.max_by_key(|(pattern, _)| pattern.replace('*', "").len())?;
            entry[key].as_str()
        };
        let extension = value_of("language").map(|code| extension_for(code).to_owned());
        let entry_point = value_of("entrypoint").map(str::to_owned);
        (extension.is_some() || entry_point.is_some()).then(|| ProgramDeclaration {
            path: path.to_owned(),
            extension,
            entry_point,
        })
    }
}
