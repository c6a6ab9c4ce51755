//! Resolves the command line of `verify` into a [`RunSpec`], or into a list of solutions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::cases::name_parts;
use super::directory::TypedFlags;
use super::problem::apply_strict;
use super::repository::{Group, Repository, RepositorySearch};
use super::resolver::Resolver;
use super::solutions::MAX_LISTED_FILES;
use crate::cli::args::{LayoutArgs, VerifyArgs};
use crate::spec::{NotJudged, ProblemKind, ProblemOrigin, ProblemSpec, RunSpec, Strictness, View};
use crate::suite::{Selection, canonical_path};
use crate::text::{escape, path_to_name};

/// What `verify --list` prints.
#[derive(Default)]
pub struct SolutionList {
    pub names: Vec<Vec<u8>>,
    pub not_judged: Vec<NotJudged>,
    /// An error for each directory that could not be understood.
    pub errors: Vec<anyhow::Error>,
}

impl Resolver<'_> {
    pub fn verify(&self, args: &VerifyArgs) -> Result<RunSpec> {
        let layouts = &LayoutArgs::default();
        let typed = TypedFlags { problem: None, limits: &args.limits, layouts };
        let Repository { groups, not_judged, excluded_solutions } =
            self.selected_solutions(args, typed)?;
        let is_strict = args.strict || self.settings.config.strict;

        let mut problems = Vec::with_capacity(groups.len());
        for group in groups {
            let mut problem = self.load_group(group, typed);
            self.drop_unused_generators(&mut problem, None);
            if is_strict {
                apply_strict(&mut problem);
            }
            self.apply_repeats(&mut problem, &args.runs);
            problems.push(problem);
        }
        group_by_origin(&mut problems);
        Ok(RunSpec {
            problems,
            excluded_solutions,
            not_judged,
            jobs: self.jobs(&args.jobs),
            strictness: if is_strict { Strictness::Strict } else { Strictness::Lenient },
            max_failures: self.max_failures(&args.runs),
            baseline: None,
            reports: self.reports(&args.reports, View::TableOfProblems),
            input_files: self.input_files(Vec::new()),
        })
    }

    pub fn list_solutions(&self, args: &VerifyArgs) -> Result<SolutionList> {
        self.warn_about_reports_of_a_listing(&args.reports);
        let layouts = &LayoutArgs::default();
        let typed = TypedFlags { problem: None, limits: &args.limits, layouts };
        let Repository { groups, not_judged, .. } = self.selected_solutions(args, typed)?;

        let mut list = SolutionList { not_judged, ..SolutionList::default() };
        for group in groups {
            match group {
                Group::Found { solutions, .. } => {
                    list.names.extend(solutions.iter().map(|solution| solution.source.name()));
                }
                Group::Unreadable { error, .. } => list.errors.push(error),
            }
        }
        Ok(list)
    }

    /// Searches the directories, and keeps what the filters and the shard select. It is an error if
    /// the filters leave nothing, but an empty shard is allowed.
    fn selected_solutions(&self, args: &VerifyArgs, typed: TypedFlags) -> Result<Repository> {
        let here = [PathBuf::from(".")];
        let roots = if args.directories.is_empty() { &here } else { &args.directories[..] };
        for root in roots {
            let name = escape::path(root);
            ensure!(root.exists(), "cannot find a directory named `{name}`");
            ensure!(
                root.is_dir(),
                "{name} is not a directory; `snakejudge {name}` judges one file"
            );
        }
        let library = self.library(&args.library)?;
        let searcher = RepositorySearch { resolver: self, library: library.as_deref(), typed };
        let mut repository = searcher.search(roots);
        if repository.groups.is_empty() {
            bail!(nothing_to_judge(roots, &repository.not_judged));
        }
        for root in
            roots.iter().filter(|root| roots.len() > 1 && !has_group_under(root, &repository))
        {
            self.warn(format!("there is nothing to judge in {}", escape::path(root)));
        }

        let selection = self.solution_selection(args, &repository);
        let found_count = repository.solution_count();
        select(&mut repository, |name| selection.matches(name));
        repository.excluded_solutions = found_count - repository.solution_count();
        ensure!(!repository.groups.is_empty(), "--filter and --exclude leave no solution to judge");
        select(&mut repository, |name| selection.is_in_shard(name));
        Ok(repository)
    }

    /// In the settings file of a problem directory, `filter` and `exclude` select its cases. In any
    /// other, they select solutions, as the flags do.
    fn solution_selection(&self, args: &VerifyArgs, repository: &Repository) -> Selection {
        let config = &self.settings.config;
        let is_from_same_file = |group: &Group| match group {
            Group::Found { directory, number: None, .. } => {
                let path = directory.settings.as_ref().and_then(|own| own.path.as_deref());
                path.is_some_and(|path| self.settings.come_from(path))
            }
            _ => false,
        };
        let is_for_cases = repository.groups.iter().any(is_from_same_file);
        let parts =
            |typed, setting: &[String]| name_parts(typed, if is_for_cases { &[] } else { setting });
        Selection {
            included: parts(&args.filter, &config.filter),
            excluded: parts(&args.exclude, &config.exclude),
            shard: args.shard.or(config.shard),
        }
    }

    fn load_group(&self, group: Group, typed: TypedFlags) -> ProblemSpec {
        let (directory, number, solutions) = match group {
            Group::Found { directory, number, solutions } => (directory, number, solutions),
            Group::Unreadable { directory, error } => return unreadable(&directory, &error),
        };
        let path = solutions[0].source.path().unwrap_or(Path::new(""));
        let problem = match &number {
            Some(number) => self.numbered_problem(number, &directory, path, typed),
            None => self.require_problem(&directory, Some(path), typed),
        };
        match problem {
            Ok(problem) => ProblemSpec { solutions, ..problem },
            Err(error) => {
                ProblemSpec { solutions, ..unreadable(directory.listing.directory(), &error) }
            }
        }
    }
}

/// Moves the solutions of one problem of the library together, wherever they were found.
fn group_by_origin(problems: &mut [ProblemSpec]) {
    let mut first_positions = HashMap::new();
    for (position, problem) in problems.iter().enumerate() {
        first_positions.entry(problem.origin.clone()).or_insert(position);
    }
    problems.sort_by_cached_key(|problem| first_positions[&problem.origin]);
}

fn has_group_under(root: &Path, repository: &Repository) -> bool {
    let root = canonical_path(root);
    repository.groups.iter().any(|group| {
        let directory = match group {
            Group::Found { directory, .. } => directory.listing.directory(),
            Group::Unreadable { directory, .. } => directory,
        };
        canonical_path(directory).starts_with(&root)
    })
}

fn select(repository: &mut Repository, is_selected: impl Fn(&[u8]) -> bool) {
    repository.not_judged.retain(|file| is_selected(&path_to_name(&file.path)));
    repository.groups.retain_mut(|group| match group {
        Group::Found { solutions, .. } => {
            solutions.retain(|solution| is_selected(&solution.source.name()));
            !solutions.is_empty()
        }
        // The `/` lets a filter for everything in the directory match it.
        Group::Unreadable { directory, .. } => is_selected(&path_to_name(directory.join(""))),
    });
}

fn unreadable(directory: &Path, error: &anyhow::Error) -> ProblemSpec {
    ProblemSpec {
        origin: Some(ProblemOrigin { directory: directory.into(), title: None }),
        ..ProblemSpec::new(ProblemKind::Unreadable(format!("{error:#}")))
    }
}

fn nothing_to_judge(roots: &[PathBuf], not_judged: &[NotJudged]) -> String {
    let roots: Vec<String> = roots.iter().map(|root| escape::path(root)).collect();
    let mut message = format!(
        "there is nothing to judge in {}: no solution has cases, such as `1.in` and `1.out`, in its \
         directory",
        roots.join(", ")
    );
    for NotJudged { path, reason } in not_judged.iter().take(MAX_LISTED_FILES) {
        message += &format!("\n  {}: {reason}", escape::path(path));
    }
    message
}
