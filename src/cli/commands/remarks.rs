//! Prints what the user should know about the directories that a command has chosen.

use std::collections::HashSet;

use anyhow::Result;

use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::report::console;

/// Calls `resolve`, and prints each of its remarks once, even if it fails.
pub fn resolved<T>(resolver: &Resolver, resolve: impl FnOnce(&Resolver) -> Result<T>) -> Result<T> {
    if resolver.options.paths.iter().any(|path| path == "-") {
        open::prompt_for("the input");
    }
    let result = resolve(resolver);
    let remarks = resolver.remarks.take();
    let mut seen = HashSet::new();
    remarks.notes.iter().filter(|&text| seen.insert(text)).for_each(console::note);
    remarks.warnings.iter().filter(|&text| seen.insert(text)).for_each(console::warning);
    result
}
