//! Defines [`BuildOptions`], the user's settings for building source files.

use std::path::PathBuf;

use super::language::Language;

/// The settings that decide how source files are built. [`BuildOptions::prepare`] applies them.
#[derive(Clone, Default)]
pub struct BuildOptions {
    /// The languages that the settings file defines. They take priority over the built-in ones.
    pub custom_languages: Vec<Language>,
    /// Extra flags for the compiler, which come after the default flags.
    pub compiler_flags: Vec<String>,
    /// The `-std` flag for each C or C++ file that must be built with one particular standard.
    pub standard_flags: Vec<(PathBuf, String)>,
    /// If true, C and C++ are built with the address and undefined-behaviour sanitizers.
    pub sanitize: bool,
    /// If true, a `.py` file that looks like Python 2 is run with Python 2. Problem packages in the
    /// legacy Kattis format need this.
    pub detect_python_2: bool,
    /// If true, a source that was once built without a precompiled header is not built again with
    /// one. That suits a problem's many programs, which are rarely edited.
    pub avoids_rebuilds: bool,
}
