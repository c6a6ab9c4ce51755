//! The `verify` command, which judges every solution in a repository.

use anyhow::{Result, ensure};

use super::remarks::resolved;
use super::run::{RecentFailures, judge_and_report};
use crate::cli::resolve::Resolver;
use crate::cli::status::Status;
use crate::program::Runner;
use crate::report::{self, console};
use crate::text::words::pluralize;

pub fn execute(resolver: &Resolver) -> Result<Status> {
    if !resolver.options.list {
        let spec = resolved(resolver, Resolver::verify)?;
        return judge_and_report(
            spec,
            resolver,
            &Runner::default(),
            &mut RecentFailures::default(),
        );
    }

    let list = resolved(resolver, Resolver::repository)?;
    report::print_solution_names(&list.solution_names(), &list.not_judged)?;
    for (_, error) in &list.errors {
        console::error(error);
    }
    ensure!(
        list.errors.is_empty(),
        "{} could not be opened",
        pluralize(list.errors.len(), "problem")
    );
    Ok(Status::Success)
}
