//! Turns the files of a directory into a problem's cases, limits and helper programs.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::metadata::{self, Metadata};
use super::roles::{Role, is_source, programs_with, role_of};
use crate::package::listing::Listing;
use crate::program::{BuildOptions, Language, Limit};
use crate::spec::{
    CaseSpec, CheckerSpec, Convention, ExternalSpec, HelperSpec, Io, ProblemKind, ProblemOrigin,
    ProblemSpec, TimeLimit, ValidatorSpec,
};
use crate::suite::ListedCase;
use crate::text::escape;

/// The number of cases that the generators share.
pub const GENERATED_CASE_COUNT: u32 = 100;

/// The subdirectories that hold cases at any depth.
const CASE_DIRECTORIES: [&str; 5] = ["test", "tests", "cases", "samples", "data"];

/// The name of the only case of a problem that has no input.
const EMPTY_INPUT_NAME: &str = "empty-input";

/// Loads the directory, without its solutions and without the cases of its seeded generators. Those
/// depend on the flags and settings that are applied afterwards.
pub fn load(listing: &Listing, languages: &[Language]) -> Result<ProblemSpec> {
    let metadata = Metadata::read(listing)?;
    let helpers = helper_programs(listing, languages)?;

    let mut cases = stored_cases(listing);
    cases.outputs_are_optional = true;
    let input_names = listing.files.iter().filter(|name| is_listed_input(name));
    cases.listed.extend(input_names.map(|name| ListedCase::Input(listing.path_of(name))));
    for HelperSpec { path, .. } in &helpers.single_generators {
        let expected = Some(path.with_added_extension("out")).filter(|path| path.exists());
        cases.listed.push(ListedCase::Printed { generator: path.clone(), expected });
    }
    if metadata.is_output_only {
        cases.listed.push(ListedCase::EmptyInput(listing.path_of(EMPTY_INPUT_NAME)));
    }

    Ok(ProblemSpec {
        origin: Some(ProblemOrigin {
            directory: listing.directory().into(),
            title: metadata.title,
        }),
        cases,
        time_limit: metadata.time_limit.map_or(TimeLimit::LanguageDefault, |limit| {
            TimeLimit::WithAllowance { limit, origin: metadata::FILE_NAME }
        }),
        memory_limit: metadata.memory_limit.map_or(Limit::LanguageDefault, Limit::WithAllowance),
        build_options: BuildOptions {
            standard_flags: metadata.standard_flags,
            avoids_rebuilds: true,
            ..BuildOptions::default()
        },
        definition_files: vec![listing.path_of(metadata::FILE_NAME)],
        ..ProblemSpec::new(ProblemKind::External(ExternalSpec {
            needs_checker: metadata.needs_checker,
            ..helpers
        }))
    })
}

/// Returns the places in a directory where pairs of files may be.
pub fn stored_cases(listing: &Listing) -> CaseSpec {
    let subdirectories = listing.subdirectories.iter().filter(|name| is_case_directory(name));
    // A broken link to a directory of cases must fail, as a directory that cannot be read does.
    let is_broken_link =
        |name: &&OsString| is_case_directory(name) && !listing.path_of(name).exists();
    let broken_links = listing.files.iter().filter(is_broken_link);
    CaseSpec {
        paths: subdirectories.chain(broken_links).map(|name| listing.path_of(name)).collect(),
        problem_directories: vec![listing.directory().into()],
        ..CaseSpec::default()
    }
}

/// Returns true for the name of a subdirectory that holds the cases of a problem directory.
pub fn is_case_directory(name: &OsStr) -> bool {
    CASE_DIRECTORIES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Returns true if the names alone show a reference with a generator or an input. Any other
/// directory has to be loaded to find out whether it is a problem.
pub fn is_clearly_a_problem(listing: &Listing) -> bool {
    let has_source_with =
        |role| listing.files.iter().any(|name| role_of(name) == role && is_source(name, &[]));
    let has_input = || listing.files.iter().any(|name| name.as_encoded_bytes().ends_with(b".in"));
    has_source_with(Role::Correct) && (has_source_with(Role::Generator) || has_input())
}

fn is_listed_input(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b"testcase") && name.ends_with(b".txt")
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
    let checkers = programs(Role::Checker);
    Ok(ExternalSpec {
        validators: programs(Role::Validator).into_iter().map(to_validator).collect(),
        reference: paths(Role::Correct).into_iter().min().map(Into::into),
        generators: programs(Role::Generator),
        single_generators: programs(Role::SingleGenerator),
        checker: if checkers.is_empty() {
            CheckerSpec::default()
        } else {
            // This file marks a problem from testcase.ac, whose checkers expect trimmed texts.
            let is_trimmed = listing.path_of(metadata::FILE_NAME).exists();
            let convention = if is_trimmed { Convention::TrimmedTestlib } else { convention };
            CheckerSpec::Programs { programs: checkers, convention }
        },
        io,
        data_directory: Some(listing.directory().into()),
        needs_checker: false,
    })
}
