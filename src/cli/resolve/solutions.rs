//! Lists the solutions that the user has named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::place::Subject;
use super::resolver::Resolver;
use super::submissions::SubmissionSearch;
use crate::program::{Language, Source};
use crate::spec::NotJudged;
use crate::suite::{NaturalOrder, is_zip, name_to_path};
use crate::text::{escape, path_to_name};

pub struct NamedSolutions {
    /// They are in natural order of their names, and none is listed twice.
    pub sources: Vec<Source>,
    /// The directories and archives that were searched for solutions.
    pub classes: Vec<PathBuf>,
    /// What those hold, on disk.
    pub entries: Vec<PathBuf>,
    /// The files in those that are neither solutions nor parts of one.
    pub not_judged: Vec<NotJudged>,
}

impl NamedSolutions {
    /// The only solution, if the user named exactly one and no class.
    pub fn single(&self) -> Option<&Source> {
        match (&self.sources[..], &self.classes[..]) {
            ([source], []) => Some(source),
            _ => None,
        }
    }
}

impl Resolver {
    pub(super) fn named_solutions(&self) -> Result<NamedSolutions> {
        let paths = &self.options.solution;
        let mut search =
            SubmissionSearch::new(&self.inventory, &self.settings.languages, &self.options.layout);
        for path in paths {
            search.add(path, paths)?;
        }
        let SubmissionSearch { mut sources, mut not_judged, classes, entries, .. } = search;

        let mut seen = HashSet::new();
        sources.retain(|source| {
            let path = name_to_path(&source.name()).into_owned();
            seen.insert(std::path::absolute(&path).unwrap_or(path))
        });
        sources.extend(self.options.command.clone().map(Source::Command));
        sources.sort_by(|a, b| NaturalOrder(&a.name()).cmp(&NaturalOrder(&b.name())));
        if sources.iter().all(Source::is_missing)
            && let Some(class) = classes.first()
        {
            bail!("no solution in {}: {}", escape::path(class), why_empty(class, &not_judged));
        }

        let judged: HashSet<&Path> = sources.iter().filter_map(Source::path).collect();
        not_judged.retain(|file| !judged.contains(&*file.path));
        // The least nested files come first. A report may list only a few, and a file outside any
        // subdirectory may be all that a student sent.
        not_judged
            .sort_by_cached_key(|file| (file.path.components().count(), path_to_name(&file.path)));
        not_judged.dedup_by(|a, b| a.path == b.path);
        Ok(NamedSolutions { sources, classes, entries, not_judged })
    }

    pub(super) fn subject_of<'s>(&self, source: &'s Source, named: &NamedSolutions) -> Subject<'s> {
        let is_in = |class: &PathBuf, path: &Path| {
            class == "." || path.starts_with(class.strip_prefix(".").unwrap_or(class))
        };
        match (source, source.path()) {
            (Source::Command(_), _) => Subject::Command,
            (_, Some(path)) if !named.classes.iter().any(|class| is_in(class, path)) => {
                self.subject(path, named.single().is_some())
            }
            _ => Subject::Submission,
        }
    }

    /// A file that the user has typed. What lies above the current directory names no site.
    pub(super) fn subject<'s>(&self, path: &'s Path, trusts_directory: bool) -> Subject<'s> {
        let here = self.inventory.real_path(Path::new(".")).unwrap_or_default();
        Subject::File {
            path,
            below_root: path.strip_prefix(here).unwrap_or(path),
            trusts_directory,
        }
    }
}

fn why_empty(class: &Path, not_judged: &[NotJudged]) -> String {
    match not_judged.iter().find(|file| is_zip(&file.path)) {
        Some(NotJudged { path, reason, .. }) if path == class => reason.clone(),
        Some(NotJudged { path, reason, .. }) => format!("{}: {reason}", escape::path(path)),
        None => format!("none of its files ends in {}", Language::builtin_extension_list()),
    }
}
