//! Builds the English phrases that many messages share.

use std::io;
use std::path::Path;

use super::escape;

pub fn pluralize(number: usize, noun: &str) -> String {
    let plural_suffix = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural_suffix}")
}

/// The end of a summary line, which is empty unless an interrupt caused cases to be skipped.
pub fn skipped_suffix(skipped: usize) -> String {
    if skipped == 0 {
        String::new()
    } else {
        format!("; interrupted, {} skipped", pluralize(skipped, "case"))
    }
}

/// Lists the first `max_shown` names and counts the rest, as in "a, b and 3 more".
pub fn abbreviated_list(names: impl ExactSizeIterator<Item = String>, max_shown: usize) -> String {
    let omitted = names.len().saturating_sub(max_shown);
    let shown = names.take(max_shown).collect::<Vec<_>>().join(", ");
    if omitted > 0 { format!("{shown} and {omitted} more") } else { shown }
}

/// Says why a path that the user named cannot be examined. The name is quoted, because a name such
/// as `cases` would otherwise read as a word of the sentence.
pub fn describe_path_error(path: &Path, error: &io::Error) -> String {
    let name = escape::path(path);
    match error.kind() {
        // Windows calls a name invalid if it has a wildcard that matched nothing.
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory | io::ErrorKind::InvalidFilename => {
            format!("cannot find a file or directory named `{name}`")
        }
        kind => format!("cannot open `{name}`: {kind}"),
    }
}
