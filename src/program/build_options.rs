//! The settings that decide how source files are built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::inputs::BuildInputs;
use super::language::Language;
use super::runner::Runner;
use crate::suite::{Secrets, without_dot};
use crate::text::decode;

/// The compiler flags that are known not to read files which the cache key misses.
const CACHEABLE_FLAG_PREFIXES: [&str; 8] = ["-D", "-U", "-I", "-O", "-g", "-std=", "-W", "-march="];

/// The flags that start with `-W` but do not turn a warning on.
const NOT_WARNING_PREFIXES: [&str; 4] = ["-Wno-", "-Wl,", "-Wa,", "-Wp,"];

#[derive(Clone, Default)]
pub struct BuildOptions {
    /// The languages of the settings file, which take priority over the built-in ones.
    pub custom_languages: Vec<Language>,
    /// They come after the default flags.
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
    /// A library has thousands of helper programs, so their builds are kept small.
    pub is_helper: bool,
    pub sanitize: bool,
    /// Whether a `.py` file may be Python 2, as in the legacy Kattis format.
    pub detect_python_2: bool,
    /// The tools of the Kattis format define none of Baekjoon's macros, and prefer PyPy.
    pub is_for_package: bool,
    /// Whether a source that was once built without a precompiled header is not built again with
    /// one. That suits a problem's many programs, which are rarely edited.
    pub avoids_rebuilds: bool,
}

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
    pub(super) fn declared_extension(&self, path: &Path) -> Option<&str> {
        self.declaration_of(path)?.extension.as_deref()
    }

    pub(super) fn declared_entry_point(&self, path: &Path) -> Option<&str> {
        self.declaration_of(path)?.entry_point.as_deref()
    }

    pub(super) fn declared_language(&self, path: &Path) -> Option<Language> {
        let extension = self.declared_extension(path)?.as_ref();
        Language::for_extension(extension, &self.custom_languages)
            .or_else(|| Language::for_extension(extension, &self.fallback_languages))
    }

    fn declaration_of(&self, path: &Path) -> Option<&ProgramDeclaration> {
        // The files of a directory are listed without any leading `./`.
        let path = without_dot(path);
        self.declarations.iter().find(|declaration| path.starts_with(&declaration.path))
    }
}

/// One source file, and everything that decides how it is built.
pub struct BuildRequest<'a> {
    /// It is safe to pass to a tool as an argument.
    pub source: &'a Path,
    pub language: Language,
    pub options: &'a BuildOptions,
    /// The user's flags, and any that only this file needs.
    pub flags: &'a [String],
    /// The program's memory limit, from which the sizes of its stack and heap are derived.
    pub megabytes: u64,
    pub inputs: &'a BuildInputs<'a>,
    pub runner: &'a Runner,
}

impl BuildRequest<'_> {
    pub fn read_source(&self) -> Result<String> {
        Ok(decode(&self.inputs.read(self.source)?).0.into_owned())
    }

    /// Many solutions redirect their input to a file unless one of Baekjoon's macros is defined.
    pub fn judge_macros(&self, flags: &'static [&'static str]) -> &'static [&'static str] {
        if self.options.is_for_package { &[] } else { flags }
    }

    pub fn stack_bytes(&self) -> u64 {
        self.megabytes << 20
    }

    pub fn has_flag(&self, prefix: &str) -> bool {
        self.flags.iter().any(|flag| flag.starts_with(prefix))
    }

    /// An unknown flag may name a file, and the cache would not notice when that file changed.
    pub fn has_cacheable_flags(&self) -> bool {
        // A comma, as in `-Wl,...`, passes arbitrary options on to another tool.
        let is_known = |flag: &str| starts_with_any(flag, &CACHEABLE_FLAG_PREFIXES);
        self.flags.iter().all(|flag| is_known(flag) && !flag.contains(','))
    }

    pub fn wants_warnings(&self) -> bool {
        let mut flags = self.flags.iter();
        flags.any(|flag| flag.starts_with("-W") && !starts_with_any(flag, &NOT_WARNING_PREFIXES))
            || self.has_flag("-pedantic")
    }
}

fn starts_with_any(flag: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| flag.starts_with(prefix))
}
