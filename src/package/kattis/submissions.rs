//! The example submissions of a package.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::audit::{Audit, CASE_RULES, SUBMISSION_KEYS, Treatment, quote};
use super::expectations::{
    ACCEPTED, Expectation, Place, RESULTS_TAG, parse_results_tag, verdict_named,
};
use super::metadata::Metadata;
use super::programs::{files_of, is_by_product, read_source};
use super::yaml::{self, is_false, to_words};
use crate::package::files::{entries, file_name};
use crate::program::{ProgramDeclaration, Source};
use crate::spec::{ExpectedVerdicts, KattisVerdict, SolutionSpec, VerdictRule};
use crate::suite::{FileKind, is_compiled_program, path_kind};

const CONFIG_FILE: &str = "submissions.yaml";

const NO_DIRECTORY: &str =
    "it is not in a directory such as accepted/, which would give its expected verdict";

/// The directories in which DOMjudge ignores its tag.
const DIRECTORIES_WITHOUT_TAGS: [&str; 4] =
    [ACCEPTED, "wrong_answer", "time_limit_exceeded", "run_time_error"];

/// The codes of the format's languages that differ from their usual extension.
const EXTENSIONS: [(&str, &str); 33] = [
    ("ada", "adb"),
    ("algol68", "a68"),
    ("bash", "sh"),
    ("cgmp", "c"),
    ("cobol", "cob"),
    ("cppgmp", "cpp"),
    ("crystal", "cr"),
    ("csharp", "cs"),
    ("elixir", "ex"),
    ("erlang", "erl"),
    ("fortran", "f90"),
    ("fsharp", "fs"),
    ("haskell", "hs"),
    ("javaalgs4", "java"),
    ("javascript", "js"),
    ("julia", "jl"),
    ("kotlin", "kt"),
    ("modula2", "mod"),
    ("ocaml", "ml"),
    ("pascal", "pas"),
    ("perl", "pm"),
    ("prolog", "pl"),
    ("python2", "py2"),
    ("python3", "py"),
    ("python3numpy", "py"),
    ("racket", "rkt"),
    ("ruby", "rb"),
    ("rust", "rs"),
    ("simula", "sim"),
    ("smalltalk", "st"),
    ("snobol", "sno"),
    ("typescript", "ts"),
    ("visualbasic", "vb"),
];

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

impl Submissions {
    pub fn find(metadata: &Metadata, audit: &mut Audit) -> Result<Submissions> {
        let directory = audit.root.join("submissions");
        let config_file = directory.join(CONFIG_FILE);
        let config = &yaml::read(&config_file, audit.inventory)?;
        let mut places = Vec::new();
        for entry in audit.entries(&directory).into_iter().filter(|entry| *entry != config_file) {
            let (group, paths) = match entry.is_dir() {
                true => (file_name(&entry), audit.entries(&entry)),
                false => (String::new(), vec![entry]),
            };
            for path in paths {
                places.push((Place { group: group.clone(), name: file_name(&path) }, path));
            }
        }
        for (pattern, entry) in entries(config) {
            check_entry(entry, &config_file, audit)?;
            if !places.iter().any(|(place, _)| place.is_matched_by(pattern)) {
                let name = format!("{} in {CONFIG_FILE}", quote(pattern));
                audit.ignore(name, "it matches no submission");
            }
        }

        let mut found = Submissions::default();
        for (place, path) in places {
            let is_unrelated = path.is_file() && path_kind(&path) == Some(FileKind::Unrelated);
            if is_compiled_program(&path) {
                let name = audit.name_of(&path);
                audit.note(format!("{name} is not judged: it is a compiled program"));
            } else if is_by_product(&path) || is_unrelated {
                audit.ignore_path(&path, "not a program");
            } else {
                let mut expectation = Expectation::of(&place, metadata.is_legacy, config);
                if let Err(reason) = apply_tag(&path, &place, &mut expectation.rules, audit) {
                    audit.leave_out(path, reason);
                    continue;
                }
                found.declarations.extend(declaration(&path, &place, config));
                found.add(path, &place.group, expectation, metadata);
            }
        }
        Ok(found)
    }

    fn add(&mut self, path: PathBuf, group: &str, expectation: Expectation, metadata: &Metadata) {
        let Expectation { rules, bounds_time_limit } = expectation;
        if bounds_time_limit && group == ACCEPTED {
            self.timed_accepted.push(path.clone());
        } else if bounds_time_limit {
            self.timed_others.push(path.clone());
        }
        // A derived limit has its margin above the fast submissions already, and a legacy package
        // states no such margin.
        let must_be_fast =
            bounds_time_limit && !metadata.is_legacy && metadata.time_limit.is_some();
        let must_time_out = rules.iter().any(|rule| rule.required == [KattisVerdict::TimeLimit]);
        let time_margin = (must_time_out.then_some(metadata.timeout_margin))
            .or(must_be_fast.then_some(1.0 / metadata.time_multiplier));
        let expected_verdicts = Some(ExpectedVerdicts {
            name: if group.is_empty() { RESULTS_TAG } else { group }.to_owned(),
            rules,
            first_failure_decides: metadata.is_legacy,
            time_margin,
        });
        self.solutions.push(SolutionSpec { source: Source::Path(path), expected_verdicts });
    }
}

/// Reports the keys and the values under one pattern that have no effect.
fn check_entry(entry: &Value, file: &Path, audit: &mut Audit) -> Result<()> {
    for (key, value) in entries(entry) {
        let treatment = SUBMISSION_KEYS.treatment_of(key);
        let is_about_cases = treatment == Treatment::Unknown && value.is_object();
        audit.check_key(if is_about_cases { CASE_RULES } else { treatment }, file, key)?;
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

/// Adds the rule of DOMjudge's tag. An error says why no verdict can be expected.
fn apply_tag(
    path: &Path,
    place: &Place,
    rules: &mut Vec<VerdictRule>,
    audit: &mut Audit,
) -> Result<(), String> {
    match files_of(path).iter().find_map(|file| parse_results_tag(&read_source(file))) {
        Some(tag) if !DIRECTORIES_WITHOUT_TAGS.contains(&&*place.group) => rules.push(tag?),
        // A tag that only repeats what the directory requires needs no note.
        Some(Ok(tag)) if rules.iter().any(|rule| rule.required == tag.required) => {}
        Some(_) => {
            let name = format!("{RESULTS_TAG} in {}", audit.name_of(path));
            audit.ignore(name, "a standard directory decides the verdict, as in DOMjudge");
        }
        None if place.group.is_empty() => return Err(NO_DIRECTORY.into()),
        None if rules.is_empty() => return Err("its directory has no expected verdict".into()),
        None => {}
    }
    Ok(())
}

/// The language and the entry point that `submissions.yaml` gives a submission.
fn declaration(path: &Path, place: &Place, config: &Value) -> Option<ProgramDeclaration> {
    // The pattern with the most literal characters is the most specific one.
    let value_of = |key: &str| {
        let matching = entries(config)
            .filter(|(pattern, entry)| entry[key].is_string() && place.is_matched_by(pattern));
        let (_, entry) = matching.max_by_key(|(pattern, _)| pattern.replace('*', "").len())?;
        entry[key].as_str()
    };
    let extension = value_of("language").map(|code| {
        let row = EXTENSIONS.into_iter().find(|&(known, _)| known == code);
        row.map_or(code, |(_, extension)| extension).to_owned()
    });
    let entry_point = value_of("entrypoint").map(str::to_owned);
    let is_declared = extension.is_some() || entry_point.is_some();
    is_declared.then(|| ProgramDeclaration { path: path.to_owned(), extension, entry_point })
}
