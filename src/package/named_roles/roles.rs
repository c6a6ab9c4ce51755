//! The table of the names that give a program its role.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::program::Language;
use crate::suite::{Listing, is_c_header, is_non_case_file, looks_like_source};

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

/// Returns the role of a program with this file name.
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

/// Returns the programs that have `role`.
///
/// These are source files. A validator, checker or interactor may also be an executable, but that
/// is used only if there is no source, from which it was probably compiled.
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
    sources
        .filter(|name| role_of(name.as_os_str()) == Role::Other)
        .map(|name| listing.path_of(name))
}

fn may_be_executable(name: &Path) -> bool {
    let extension = name.extension().unwrap_or_default();
    let is_text = TEXT_EXTENSIONS.iter().any(|text| extension == *text);
    extension == "exe" || !(is_text || is_non_case_file(name.as_os_str().as_encoded_bytes()))
}
