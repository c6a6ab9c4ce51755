//! Finds the solutions in a directory, and what their names say about them.

use std::path::{Path, PathBuf};

use super::roles::{Role, is_source, role_of};
use crate::program::{Language, Source, SourceUse, classify_sources};
use crate::spec::{ExpectedVerdicts, KattisVerdict, NotJudged, SolutionSpec, VerdictRule};
use crate::suite::{Listing, is_shell_script};

/// The source files of a directory, apart from the libraries of other files.
#[derive(Default)]
pub struct DirectorySolutions {
    pub solutions: Vec<SolutionSpec>,
    pub helpers: Vec<PathBuf>,
    /// One that is marked as a failure fails only if it has cases.
    pub not_judged: Vec<NotJudged>,
}

/// Finds the solutions directly in a directory. `is_helper` recognises the helper programs whose
/// names give them no role.
pub fn solutions(
    listing: &Listing,
    languages: &[Language],
    is_helper: &dyn Fn(&Path) -> bool,
) -> DirectorySolutions {
    let sources = listing.files().filter(|name| is_source(name, languages));
    let (roles, paths): (Vec<Role>, Vec<PathBuf>) =
        sources.map(|name| (role_of(name.as_os_str()), listing.path_of(name))).unzip();
    // Reading the files is avoided where the names say everything.
    let uses = if roles.contains(&Role::Other) {
        classify_sources(&paths)
    } else {
        vec![SourceUse::Program; paths.len()]
    };

    let mut found = DirectorySolutions::default();
    for ((path, role), source_use) in paths.into_iter().zip(roles).zip(uses) {
        let mut skip = |path: PathBuf, reason: &str, is_failure| {
            found.not_judged.push(NotJudged { path, reason: reason.into(), is_failure });
        };
        let expected_verdicts = match (role, source_use) {
            (Role::Correct, _) => None,
            (Role::Rejected, _) => Some(must_fail_a_case()),
            (Role::Other, SourceUse::Library) => continue,
            (Role::Other, _) if is_helper(&path) => continue,
            (Role::Other, SourceUse::Unused) => {
                skip(path, "it has no entry point, and no file beside it uses it", false);
                continue;
            }
            (Role::Other, _) if Language::for_path(&path, languages).is_none() => {
                skip(
                    path.clone(),
                    "its language is unknown; define it in snakejudge.toml",
                    !is_shell_script(&path),
                );
                continue;
            }
            (Role::Other, SourceUse::Program) => None,
            _ => {
                found.helpers.push(path);
                continue;
            }
        };
        found.solutions.push(SolutionSpec { source: Source::Path(path), expected_verdicts });
    }
    found
}

fn must_fail_a_case() -> ExpectedVerdicts {
    use KattisVerdict::{Accepted, RunTimeError, TimeLimit, WrongAnswer};

    let rule = VerdictRule {
        permitted: vec![Accepted, WrongAnswer, TimeLimit, RunTimeError],
        required: vec![WrongAnswer, TimeLimit, RunTimeError],
    };
    ExpectedVerdicts {
        name: "rejected".into(),
        rules: vec![rule],
        first_failure_decides: false,
        time_margin: None,
    }
}
