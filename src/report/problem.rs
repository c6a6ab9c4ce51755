//! Describes a problem from a directory: where it is, its limits and its helper programs.

use std::path::Path;

use super::console;
use crate::program::Limit;
use crate::spec::{ProblemKind, ProblemOrigin, ProblemSpec, TimeLimit};
use crate::text::style::{self, BOLD, DIM, paint};
use crate::text::words::abbreviated_list;
use crate::text::{escape, path_to_name};

/// The number of characters after which a title is truncated.
const MAX_TITLE_CHARS: usize = 60;

/// The most helper programs that are named.
const MAX_LISTED_HELPERS: usize = 6;

const ALLOWANCE: &str = ", and more for slower languages";

/// Prints a note that says which problem has been chosen, if it comes from a directory.
pub fn note_problem(problem: &ProblemSpec) {
    let Some(origin) = &problem.origin else { return };
    let place = if is_current_directory(origin) {
        "the current directory".to_owned()
    } else {
        escape::path(&origin.directory)
    };
    let mut lines = vec![match (&problem.kind, title(origin)) {
        (ProblemKind::Snakes(_), _) => {
            format!("the problem is Snakes and Ladders, with any boards in {place}")
        }
        (_, Some(title)) => format!("the problem is `{title}`, in {place}"),
        (_, None) => format!("the problem is the one in {place}, not Snakes and Ladders"),
    }];

    match problem.time_limit {
        TimeLimit::Fixed { limit, origin: Some(origin) } => {
            lines
                .push(format!("the time limit is {}: from {origin}", style::format_seconds(limit)));
        }
        TimeLimit::WithAllowance { limit, origin } => {
            let limit = style::format_seconds(limit);
            lines.push(format!("the time limit is {limit}: from {origin}{ALLOWANCE}"));
        }
        TimeLimit::Fixed { origin: None, .. }
        | TimeLimit::LanguageDefault
        | TimeLimit::Derived(_) => {}
    }
    match problem.memory_limit {
        Limit::Exact(megabytes) => lines.push(format!("the memory limit is {megabytes} MB")),
        Limit::WithAllowance(megabytes) => {
            lines.push(format!("the memory limit is {megabytes} MB{ALLOWANCE}"));
        }
        Limit::LanguageDefault => {}
    }
    if let Some(helpers) = list_helpers(problem) {
        lines.push(format!("helper programs: {helpers}"));
    }
    console::note(lines.join("\n  "));
}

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

/// Returns the name of a problem in the totals of one solution. The current directory is not named,
/// so a problem there needs a title.
pub(super) fn short_name(origin: &ProblemOrigin) -> Option<String> {
    if is_current_directory(origin) { title(origin) } else { Some(full_name(origin)) }
}

/// Returns the path of the directory in the form that JSON and CSV use.
pub(super) fn directory_name(origin: Option<&ProblemOrigin>) -> Vec<u8> {
    origin.map(|origin| path_to_name(&origin.directory)).unwrap_or_default()
}

fn is_current_directory(origin: &ProblemOrigin) -> bool {
    origin.directory == Path::new(".")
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
