//! The settings that decide how source files are built.

use super::language::Language;

/// How sources are built.
#[derive(Clone, Default)]
pub struct BuildOptions {
    /// The user's own.
    pub languages: Vec<Language>,
    /// For the compiler, after its usual ones.
    pub flags: Vec<String>,
    pub sanitize: bool,
    /// Whether a `.py` file may be in Python 2, as in a legacy package.
    pub detects_python_2: bool,
}
