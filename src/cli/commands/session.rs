//! Defines [`Session`], which holds what every command works with.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::cli::flags::CommandLine;
use crate::cli::open;
use crate::cli::options::Options;
use crate::cli::resolve::Resolver;
use crate::problem::Problem;
use crate::program::Runner;
use crate::report::console;
use crate::spec::{Format, ProblemSpec};
use crate::suite::CaseWriter;
use crate::workers::{ItemCost, Workers};

/// The keys with which a user at a terminal ends standard input.
pub const END_OF_INPUT_KEYS: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// One execution of a command. `--watch` starts a new one after each change.
pub struct Session {
    pub resolver: Resolver,
    pub runner: Arc<Runner>,
    pub workers: Workers,
}

impl Session {
    pub fn new(line: &CommandLine, runner: Arc<Runner>) -> Result<Session> {
        let resolver = Resolver::new(line, open::inventory())?;
        Ok(Session { workers: Workers::new(resolver.options.jobs), resolver, runner })
    }

    pub fn options(&self) -> &Options {
        &self.resolver.options
    }

    pub fn format(&self) -> Format {
        self.resolver.command.format(self.options().format)
    }

    /// Calls `resolve`, and prints each of its remarks once, even if it fails.
    pub fn resolve<T>(&self, resolve: impl FnOnce(&Resolver) -> Result<T>) -> Result<T> {
        if self.options().paths.iter().any(|path| path == "-") {
            prompt_for("the input");
        }
        let result = resolve(&self.resolver);
        let remarks = self.resolver.remarks.take();
        let mut seen = HashSet::new();
        remarks.notes.iter().filter(|&text| seen.insert(text)).for_each(console::note);
        remarks.warnings.iter().filter(|&text| seen.insert(text)).for_each(console::warning);
        result
    }

    /// Opens a problem, and builds its helper programs in parallel.
    pub fn open(&self, spec: &ProblemSpec) -> Result<Arc<dyn Problem>> {
        let problem = open::unbuilt_problem(spec, &self.runner);
        let build = |(): &mut (), index| problem.build_helper(index);
        let count = problem.helper_count();
        self.workers.run_until_interrupted(count, ItemCost::ProgramRun, build, |_, ()| Ok(()))?;
        Ok(problem)
    }

    pub fn case_writer(&self, directory: &Path, spec: &ProblemSpec) -> Result<CaseWriter> {
        CaseWriter::new(directory, &spec.cases.layouts, &self.resolver.inventory)
    }
}

/// Tells a user at a terminal that the command is waiting for input.
pub fn prompt_for(what: &str) {
    if io::stdin().is_terminal() {
        console::print_to_stderr(format_args!("type {what}, then press {END_OF_INPUT_KEYS}"));
    }
}
