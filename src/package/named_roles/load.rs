//! Turns the files of a directory into a problem's cases, limits and helper programs.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::metadata::{self, Metadata};
use super::roles::{Role, programs_with};
use crate::program::{BuildOptions, Language, Limit};
use crate::spec::{
    CheckerSpec, Convention, ExternalSpec, HelperSpec, Io, ProblemKind, ProblemOrigin, ProblemSpec,
    TimeLimit, ValidatorSpec,
};
use crate::suite::{CaseQuery, Inventory, ListedCase, Listing};
use crate::text::compare::{Comparison, ComparisonMode};
use crate::text::escape;

/// The number of cases that the generators share.
pub const GENERATED_CASE_COUNT: u32 = 100;

/// The subdirectories that hold cases at any depth.
const CASE_DIRECTORIES: [&str; 5] = ["test", "tests", "cases", "samples", "data"];

/// The name of the only case of a problem that has no input.
const EMPTY_INPUT_NAME: &str = "empty-input";

/// Loads the directory, without its solutions and without the cases of its seeded generators. Those
/// depend on the flags and settings that are applied afterwards.
pub fn load(
    listing: &Listing,
    languages: &[Language],
    inventory: &Inventory,
) -> Result<ProblemSpec> {
    let metadata = Metadata::read(listing, inventory)?;
    let helpers = helper_programs(listing, languages)?;

    let mut cases = stored_cases(listing, languages);
    if metadata.is_output_only {
        cases.listed.push(ListedCase::EmptyInput(listing.path_of(EMPTY_INPUT_NAME)));
    }

    Ok(ProblemSpec {
        origin: Some(ProblemOrigin {
            directory: listing.directory().into(),
            title: metadata.title,
            is_from_library: false,
        }),
        cases,
        time_limit: metadata
            .time_limit
            .map_or(TimeLimit::LanguageDefault, TimeLimit::WithAllowance),
        memory_limit: metadata.memory_limit.map_or(Limit::LanguageDefault, Limit::WithAllowance),
        build_options: BuildOptions {
            standard_flags: metadata.standard_flags,
            ..BuildOptions::default()
        },
        definition_files: vec![listing.path_of(metadata::FILE_NAME)],
        ..ProblemSpec::new(ProblemKind::External(ExternalSpec {
            needs_checker: metadata.needs_checker,
            ..helpers
        }))
    })
}

/// The cases that the names in a directory show.
pub fn stored_cases(listing: &Listing, languages: &[Language]) -> CaseQuery {
    let names = listing.files_starting_with("testcase");
    let inputs = names.filter(|name| name.extension().is_some_and(|ending| ending == "txt"));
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

/// Returns true for the name of a subdirectory that holds the cases of a problem directory.
pub fn is_case_directory(name: &OsStr) -> bool {
    CASE_DIRECTORIES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn helper_programs(listing: &Listing, languages: &[Language]) -> Result<ExternalSpec> {
    let paths = |role| -> Vec<PathBuf> { programs_with(role, listing, languages) };
    let programs = |role| -> Vec<HelperSpec> { paths(role).into_iter().map(Into::into).collect() };
    let convention = Convention::Testlib;
    let io = match &programs(Role::Interactor)[..] {
        [] => Io::Streams,
        [program] => Io::Interactive { program: program.clone(), convention },
        [first, second, ..] => bail!(
            "it has two interactors, {} and {}",
            escape::path(&first.path),
            escape::path(&second.path)
        ),
    };
    let to_validator = |program| ValidatorSpec { program, convention, is_optional: false };
    let mut references = paths(Role::Correct);
    references.sort();
    let checkers = programs(Role::Checker);
    // This file marks a problem from testcase.ac, whose checkers expect trimmed texts.
    let is_from_baekjoon = listing.has_file(metadata::FILE_NAME);
    Ok(ExternalSpec {
        validators: programs(Role::Validator).into_iter().map(to_validator).collect(),
        reference: references.split_first().map(|(first, others)| HelperSpec {
            substitutes: others.to_vec(),
            ..first.clone().into()
        }),
        limit_validator: None,
        generators: programs(Role::Generator),
        single_generators: programs(Role::SingleGenerator),
        checker: if checkers.is_empty() {
            let mode =
                if is_from_baekjoon { ComparisonMode::Baekjoon } else { ComparisonMode::Lines };
            CheckerSpec::Compare(Comparison { mode, ..Comparison::default() })
        } else {
            let convention = if is_from_baekjoon { Convention::TrimmedTestlib } else { convention };
            CheckerSpec::Programs { programs: checkers, convention }
        },
        io,
        needs_checker: false,
    })
}
