//! The loader for a directory in which the names of the files give their roles.
//!
//! The names are those of the testcase.ac repository, and a learner's directory with a few pairs
//! beside a source file is the simplest such directory.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::Value;

use super::files::{entries, has_extension, parse_yaml_map, reject_misspelt_key};
use crate::program::{Language, Limit, Source, SourceUse, classify_sources};
use crate::spec::KattisVerdict::{self, Accepted, RunTimeError, WrongAnswer};
use crate::spec::{
    CheckerSpec, Convention, ExpectedVerdicts, ExternalSpec, HelperSpec, Io, NotJudged,
    ProblemKind, ProblemOrigin, ProblemSpec, SolutionSpec, ValidatorSpec, VerdictRule,
};
use crate::suite::{
    CaseQuery, Inventory, ListedCase, Listing, MAX_SETTINGS_SIZE, is_c_header, is_non_case_file,
    is_shell_script, looks_like_source,
};
use crate::text::compare::{Comparison, ComparisonMode};
use crate::text::escape;

/// The number of cases that the generators share.
pub const GENERATED_CASE_COUNT: u32 = 100;

/// The subdirectories that hold cases at any depth.
const CASE_DIRECTORIES: [&str; 5] = ["test", "tests", "cases", "samples", "data"];

/// The file in which testcase.ac keeps a problem's title and limits.
pub const METADATA_FILE: &str = "metadata.yaml";

const KEYS_THAT_AFFECT_VERDICTS: [&str; 4] =
    ["timeLimitMs", "memoryLimitMb", "isSpecialJudge", "outputOnly"];

/// What testcase.ac means by a limit of 0.
const DEFAULT_MILLISECONDS: u64 = 2000;
const DEFAULT_MEGABYTES: u64 = 256;

/// A limit must be below this.
const MAX_LIMIT: f64 = 1e9;

/// A program's peak memory starts at that of the process which starts it, so even the smallest
/// program would exceed a lower limit than this.
const MIN_MEGABYTES: u64 = 8;

/// The language tags that ask for an older standard than the default. A source that needs a newer
/// one gets it anyway.
const STANDARD_FLAGS: [(&str, &str); 2] = [("c99", "-std=gnu99"), ("cpp14", "-std=gnu++14")];

/// What a program in a problem directory is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A solution that must pass. The first is also the reference.
    Correct,
    /// A solution that must fail at least one case.
    Rejected,
    Generator,
    /// A program that prints one input.
    SingleGenerator,
    Validator,
    Checker,
    Interactor,
    /// Any other source file. It is a solution if it has an entry point.
    Other,
}

impl Role {
    pub const HELPERS: [Role; 6] = [
        Role::Correct,
        Role::Generator,
        Role::SingleGenerator,
        Role::Validator,
        Role::Checker,
        Role::Interactor,
    ];
}

/// A file has a role if its name starts with the text.
const ROLES: [(&str, Role); 7] = [
    ("correct", Role::Correct),
    ("rejected", Role::Rejected),
    ("generator", Role::Generator),
    ("singlegen", Role::SingleGenerator),
    ("validator.", Role::Validator),
    ("checker.", Role::Checker),
    ("interactor.", Role::Interactor),
];

/// The extensions of the text files that may lie beside a program and share its name.
const TEXT_EXTENSIONS: [&str; 7] = ["in", "out", "ans", "txt", "log", "bak", "orig"];

pub fn role_of(name: &OsStr) -> Role {
    let name = name.as_encoded_bytes();
    let row = ROLES.iter().find(|(prefix, _)| name.starts_with(prefix.as_bytes()));
    row.map_or(Role::Other, |&(_, role)| role)
}

/// Returns true for source code in any language, even one that cannot be built, but not for a
/// header.
pub fn is_source(path: &Path, languages: &[Language]) -> bool {
    Language::for_path(path, languages).is_some() || (looks_like_source(path) && !is_c_header(path))
}

/// A validator, checker or interactor may be an executable, but that is used only if there is no
/// source, from which it was probably compiled.
pub fn programs_with(role: Role, listing: &Listing, languages: &[Language]) -> Vec<PathBuf> {
    let starts = ROLES.iter().filter(|&&(_, other)| other == role);
    let named = starts.flat_map(|(start, _)| listing.files_starting_with(start));
    let (mut programs, others): (Vec<_>, Vec<_>) =
        named.partition(|name| is_source(name, languages));
    if programs.is_empty() && matches!(role, Role::Validator | Role::Checker | Role::Interactor) {
        programs.extend(others.into_iter().filter(|name| may_be_executable(name)));
    }
    programs.into_iter().map(|name| listing.path_of(name)).collect()
}

/// The paths of the sources whose names give them no role.
pub fn unnamed_sources(listing: &Listing, languages: &[Language]) -> impl Iterator<Item = PathBuf> {
    let sources = listing.files().filter(|name| is_source(name, languages));
    let unnamed = sources.filter(|name| role_of(name.as_os_str()) == Role::Other);
    unnamed.map(|name| listing.path_of(name))
}

fn may_be_executable(name: &Path) -> bool {
    let is_other_file = is_non_case_file(name.as_os_str().as_encoded_bytes());
    has_extension(name, &["exe"]) || !(has_extension(name, &TEXT_EXTENSIONS) || is_other_file)
}

/// Loads the directory, without its solutions and without the cases of its seeded generators. Those
/// depend on the flags and settings that are applied afterwards.
pub fn load(
    listing: &Listing,
    languages: &[Language],
    inventory: &Inventory,
) -> Result<ProblemSpec> {
    let path = listing.path_of(METADATA_FILE);
    let mut metadata = Value::Null;
    if listing.has_file(METADATA_FILE) {
        metadata = parse_yaml_map(&inventory.read_text(&path, MAX_SETTINGS_SIZE)?, &path)?;
    }
    for (key, _) in entries(&metadata) {
        if !KEYS_THAT_AFFECT_VERDICTS.contains(&key.as_str()) {
            reject_misspelt_key(&path, key, KEYS_THAT_AFFECT_VERDICTS.into_iter())?;
        }
    }
    let limit = |key: &str, default| match metadata[key].as_f64() {
        None if metadata[key].is_null() => Ok(None),
        Some(0.0) => Ok(Some(default)),
        Some(number @ 1.0..MAX_LIMIT) => Ok(Some(number.ceil() as u64)),
        _ => bail!("{}: `{key}` must be a positive number", escape::path(&path)),
    };
    let switch = |key: &str| match metadata[key] {
        Value::Null => Ok(false),
        Value::Bool(is_on) => Ok(is_on),
        _ => bail!("{}: `{key}` must be true or false", escape::path(&path)),
    };

    let needs_checker = switch("isSpecialJudge")?;
    let helpers = ExternalSpec { needs_checker, ..helper_programs(listing, languages)? };
    let mut problem = ProblemSpec { kind: ProblemKind::External(helpers), ..Default::default() };
    problem.origin = Some(ProblemOrigin {
        directory: listing.directory().into(),
        title: metadata["title"].as_str().map(str::to_owned),
        is_from_library: false,
    });
    problem.cases = stored_cases(listing, languages);
    if switch("outputOnly")? {
        problem.cases.listed.push(ListedCase::EmptyInput(listing.path_of("empty-input")));
    }
    if let Some(milliseconds) = limit("timeLimitMs", DEFAULT_MILLISECONDS)? {
        problem.limits.cpu_time = Limit::WithAllowance(Duration::from_millis(milliseconds));
    }
    if let Some(megabytes) = limit("memoryLimitMb", DEFAULT_MEGABYTES)? {
        problem.limits.memory_megabytes = Limit::WithAllowance(megabytes.max(MIN_MEGABYTES));
    }
    for (file, tag) in entries(&metadata["codes"]) {
        if let Some((_, flag)) = STANDARD_FLAGS.iter().find(|(known, _)| tag == known) {
            problem.build_options.standard_flags.push((listing.path_of(file), flag.to_string()));
        }
    }
    problem.definition_files.push(path);
    Ok(problem)
}

/// The cases that the names in a directory show.
pub fn stored_cases(listing: &Listing, languages: &[Language]) -> CaseQuery {
    let inputs =
        listing.files_starting_with("testcase").filter(|name| has_extension(name, &["txt"]));
    let mut listed: Vec<ListedCase> =
        inputs.map(|name| ListedCase::Input(listing.path_of(name))).collect();
    for generator in programs_with(Role::SingleGenerator, listing, languages) {
        let expected = Some(generator.with_added_extension("out"));
        let expected =
            expected.filter(|path| path.file_name().is_some_and(|name| listing.has_file(name)));
        listed.push(ListedCase::Printed { generator, expected });
    }
    CaseQuery {
        paths: case_directories(listing).collect(),
        problem_directories: vec![listing.directory().into()],
        listed,
        ..CaseQuery::default()
    }
}

/// The subdirectories that hold cases. A broken link counts too, so that its cases are missed.
pub fn case_directories(listing: &Listing) -> impl Iterator<Item = PathBuf> {
    let broken_links = CASE_DIRECTORIES.into_iter().filter(|name| listing.has_broken_link(name));
    let names = listing.subdirectories().filter(|name| is_case_directory(name.as_os_str()));
    names.chain(broken_links.map(Path::new)).map(|name| listing.path_of(name))
}

pub fn is_case_directory(name: &OsStr) -> bool {
    CASE_DIRECTORIES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn helper_programs(listing: &Listing, languages: &[Language]) -> Result<ExternalSpec> {
    let paths = |role| programs_with(role, listing, languages);
    let programs = |role| -> Vec<HelperSpec> { paths(role).into_iter().map(Into::into).collect() };
    let convention = Convention::Testlib;
    let io = match &paths(Role::Interactor)[..] {
        [] => Io::Streams,
        [path] => Io::Interactive { program: path.clone().into(), convention },
        [one, other, ..] => {
            bail!("it has two interactors, {} and {}", escape::path(one), escape::path(other))
        }
    };
    // This file marks a problem from testcase.ac, whose checkers expect trimmed texts.
    let (mode, checker_convention) = match listing.has_file(METADATA_FILE) {
        true => (ComparisonMode::Baekjoon, Convention::TrimmedTestlib),
        false => (ComparisonMode::Lines, convention),
    };
    let checker = match programs(Role::Checker) {
        programs if programs.is_empty() => {
            CheckerSpec::Compare(Comparison { mode, ..Comparison::default() })
        }
        programs => CheckerSpec::Programs { programs, convention: checker_convention },
    };
    let to_validator = |program| ValidatorSpec { program, convention, is_optional: false };
    let mut references = paths(Role::Correct);
    references.sort();
    Ok(ExternalSpec {
        validators: programs(Role::Validator).into_iter().map(to_validator).collect(),
        reference: references.split_first().map(|(first, others)| HelperSpec {
            substitutes: others.to_vec(),
            ..first.clone().into()
        }),
        generators: programs(Role::Generator),
        single_generators: programs(Role::SingleGenerator),
        checker,
        io,
        ..ExternalSpec::default()
    })
}

/// The source files of a directory, apart from the libraries of other files.
#[derive(Default)]
pub struct DirectorySolutions {
    pub solutions: Vec<SolutionSpec>,
    pub helpers: Vec<PathBuf>,
    /// One that is marked as a failure fails only if it has cases.
    pub not_judged: Vec<NotJudged>,
}

/// Finds the solutions directly in a directory. `is_helper` recognises the helper programs whose
/// names give them no role.
pub fn solutions(
    listing: &Listing,
    languages: &[Language],
    is_helper: &dyn Fn(&Path) -> bool,
) -> DirectorySolutions {
    let sources = listing.files().filter(|name| is_source(name, languages));
    let (roles, paths): (Vec<Role>, Vec<PathBuf>) =
        sources.map(|name| (role_of(name.as_os_str()), listing.path_of(name))).unzip();
    // Reading the files is avoided where the names say everything.
    let uses = if roles.contains(&Role::Other) {
        classify_sources(&paths)
    } else {
        vec![SourceUse::Program; paths.len()]
    };

    let mut found = DirectorySolutions::default();
    for ((path, role), source_use) in paths.into_iter().zip(roles).zip(uses) {
        match (role, source_use) {
            (Role::Other, SourceUse::Library) => {}
            (Role::Other, _) if is_helper(&path) => {}
            (Role::Other, SourceUse::Unused) => {
                let reason = "it has no entry point, and no file beside it uses it";
                found.not_judged.push(NotJudged::new(path, reason, false));
            }
            (Role::Other, _) if Language::for_path(&path, languages).is_none() => {
                let reason = "its language is unknown; define it in snakejudge.toml";
                found.not_judged.push(NotJudged::new(&path, reason, !is_shell_script(&path)));
            }
            (Role::Correct | Role::Rejected | Role::Other, _) => {
                let expected_verdicts = (role == Role::Rejected).then(must_fail_a_case);
                found
                    .solutions
                    .push(SolutionSpec { source: Source::Path(path), expected_verdicts });
            }
            _ => found.helpers.push(path),
        }
    }
    found
}

fn must_fail_a_case() -> ExpectedVerdicts {
    let required = vec![WrongAnswer, KattisVerdict::TimeLimit, RunTimeError];
    ExpectedVerdicts {
        name: "rejected".into(),
        rules: vec![VerdictRule { permitted: [&[Accepted], &required[..]].concat(), required }],
        first_failure_decides: false,
        time_margin: None,
    }
}
