//! Describes a problem from a directory: where it is, its limits and its helper programs.

use std::path::Path;

use crate::program::Limit;
use crate::spec::{ProblemKind, ProblemOrigin, ProblemSpec};
use crate::suite::canonical_path;
use crate::text::style::{self, BOLD, DIM, paint};
use crate::text::words::abbreviated_list;
use crate::text::{escape, path_to_name};

/// The number of characters after which a title is truncated.
const MAX_TITLE_CHARS: usize = 60;

/// The most helper programs that are named.
const MAX_LISTED_HELPERS: usize = 6;

/// Returns the line above a problem's rows in a table, or `None` if the problem has no directory.
pub(super) fn heading(problem: &ProblemSpec) -> Option<String> {
    let mut details = Vec::new();
    if let Limit::Exact(time) | Limit::WithAllowance(time) = problem.limits().cpu_time {
        details.push(style::format_seconds(time));
    }
    if let Limit::Exact(megabytes) | Limit::WithAllowance(megabytes) = problem.memory_limit {
        details.push(format!("{megabytes} MB"));
    }
    details.extend(list_helpers(problem));
    let name = paint(BOLD, full_name(problem.origin.as_ref()?));
    Some(if details.is_empty() {
        name
    } else {
        format!("{name}  {}", paint(DIM, details.join(", ")))
    })
}

/// Returns the directory, followed by the title if there is one.
pub(super) fn full_name(origin: &ProblemOrigin) -> String {
    let directory = escape::path(&origin.directory);
    match title(origin) {
        Some(title) => format!("{directory} ({title})"),
        None => directory,
    }
}

/// The name of a problem in a summary line.
pub(super) fn short_name(origin: &ProblemOrigin) -> String {
    title(origin).unwrap_or_else(|| {
        let real_path = canonical_path(&origin.directory);
        let is_here = origin.directory == Path::new(".");
        escape::path(real_path.file_name().filter(|_| is_here).map_or(&origin.directory, Path::new))
    })
}

/// Returns the path of the directory in the form that JSON and CSV use.
pub(super) fn directory_name(origin: Option<&ProblemOrigin>) -> Vec<u8> {
    origin.map(|origin| path_to_name(&origin.directory)).unwrap_or_default()
}

fn title(origin: &ProblemOrigin) -> Option<String> {
    let title = origin.title.as_deref().filter(|title| !title.is_empty())?;
    Some(escape::truncate(title, MAX_TITLE_CHARS))
}

fn list_helpers(problem: &ProblemSpec) -> Option<String> {
    let ProblemKind::External(helpers) = &problem.kind else { return None };
    let directory = &problem.origin.as_ref()?.directory;
    let names: Vec<String> = (helpers.programs())
        .map(|helper| escape::path(helper.path.strip_prefix(directory).unwrap_or(&helper.path)))
        .collect();
    (!names.is_empty()).then(|| abbreviated_list(names.into_iter(), MAX_LISTED_HELPERS))
}
