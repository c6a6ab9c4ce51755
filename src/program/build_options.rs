//! Defines [`BuildOptions`], the user's settings for building source files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::language::Language;
use crate::suite::Secrets;

/// The settings that decide how source files are built. [`BuildOptions::prepare`] applies them.
#[derive(Clone, Default)]
pub struct BuildOptions {
    /// The languages that the settings file defines. They take priority over the built-in ones.
    pub custom_languages: Vec<Language>,
    /// Extra flags for the compiler, which come after the default flags.
    pub compiler_flags: Vec<String>,
    /// The `-std` flag for each C or C++ file that must be built with one particular standard.
    pub standard_flags: Vec<(PathBuf, String)>,
    /// What a package says about single programs, in place of what their files suggest.
    pub declarations: Vec<ProgramDeclaration>,
    /// The languages of the files that are in no other language and cannot be executed.
    pub fallback_languages: Vec<Language>,
    /// What every run gets a copy of.
    pub data_files: Vec<PathBuf>,
    /// What the program may not read. A helper program has no secrets.
    pub secrets: Option<Arc<Secrets>>,
    /// The same for a submission of a class, which may not read them while it is built either.
    pub secrets_of_class: Option<Arc<Secrets>>,
    /// Whether the source is the copy of a submission, so that the files beside it are its own.
    pub is_submission: bool,
    /// Whether it is a helper program. A library has thousands, so their builds are kept small.
    pub is_helper: bool,
    /// If true, C and C++ are built with the address and undefined-behaviour sanitizers.
    pub sanitize: bool,
    /// If true, a `.py` file that looks like Python 2 is run with Python 2. Problem packages in the
    /// legacy Kattis format need this.
    pub detect_python_2: bool,
    /// If true, programs are built as the tools of the Kattis format build them: without Baekjoon's
    /// macros, and with PyPy where it is installed.
    pub is_for_package: bool,
    /// If true, a source that was once built without a precompiled header is not built again with
    /// one. That suits a problem's many programs, which are rarely edited.
    pub avoids_rebuilds: bool,
}

/// The language and the entry point that a package declares for one program.
#[derive(Clone)]
pub struct ProgramDeclaration {
    /// The program's file or directory.
    pub path: PathBuf,
    /// The usual file extension of its language.
    pub extension: Option<String>,
    /// The file that starts it, relative to its directory, or the name of its main class.
    pub entry_point: Option<String>,
}

impl BuildOptions {
    /// Returns the declaration of the program that `path` is, or is a part of.
    pub(super) fn declaration_of(&self, path: &Path) -> Option<&ProgramDeclaration> {
        // The files of a directory are listed without any leading `./`.
        let path = path.strip_prefix(".").unwrap_or(path);
        self.declarations.iter().find(|declaration| path.starts_with(&declaration.path))
    }
}
