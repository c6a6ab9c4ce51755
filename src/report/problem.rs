//! Describes a problem from a directory: where it is, its limits and its helper programs.

use std::path::Path;

use crate::program::Limit;
use crate::spec::{ProblemOrigin, ProblemSpec};
use crate::suite::canonical_path;
use crate::text::style::{self, BOLD, DIM, paint};
use crate::text::words::abbreviated_list;
use crate::text::{escape, path_to_name};

const MAX_TITLE_CHARS: usize = 60;

const MAX_LISTED_HELPERS: usize = 6;

/// The line above a problem's rows in a table, or `None` if the problem has no directory.
pub fn heading(problem: &ProblemSpec) -> Option<String> {
    let origin = problem.origin.as_ref()?;
    let mut details = Vec::new();
    if let Limit::Exact(time) | Limit::WithAllowance(time) = problem.limits.cpu_time {
        details.push(style::format_seconds(time));
    }
    if let Limit::Exact(megabytes) | Limit::WithAllowance(megabytes) =
        problem.limits.memory_megabytes
    {
        details.push(format!("{megabytes} MB"));
    }
    let helpers: Vec<String> = (problem.kind.helpers().iter())
        .flat_map(|helpers| helpers.programs())
        .map(|helper| {
            escape::path(helper.path.strip_prefix(&origin.directory).unwrap_or(&helper.path))
        })
        .collect();
    if !helpers.is_empty() {
        details.push(abbreviated_list(helpers.into_iter(), MAX_LISTED_HELPERS));
    }
    let name = paint(BOLD, full_name(origin));
    Some(if details.is_empty() { name } else { name + "  " + &paint(DIM, details.join(", ")) })
}

pub fn full_name(origin: &ProblemOrigin) -> String {
    let directory = escape::path(&origin.directory);
    match title(origin) {
        Some(title) => format!("{directory} ({title})"),
        None => directory,
    }
}

/// The name of a problem in a summary line.
pub fn short_name(origin: &ProblemOrigin) -> String {
    title(origin).unwrap_or_else(|| {
        let real_path = canonical_path(&origin.directory);
        let is_here = origin.directory == Path::new(".");
        escape::path(real_path.file_name().filter(|_| is_here).map_or(&origin.directory, Path::new))
    })
}

/// The path of the directory in the form that JSON and CSV use.
pub fn directory_name(problem: &ProblemSpec) -> Vec<u8> {
    problem.origin.as_ref().map(|origin| path_to_name(&origin.directory)).unwrap_or_default()
}

fn title(origin: &ProblemOrigin) -> Option<String> {
    let title = origin.title.as_deref().filter(|title| !title.is_empty())?;
    Some(escape::truncate(title, MAX_TITLE_CHARS))
}
