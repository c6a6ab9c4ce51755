//! The `verify` command, which judges every solution in a repository.

use anyhow::Result;

use super::remarks::resolved;
use super::run::{RecentFailures, judge_and_report};
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::program::Runner;
use crate::report::{self, console};
use crate::text::words::pluralize;

pub fn execute(resolver: &Resolver) -> Result<Ending> {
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
    for (_, error) in &list.errors {
        console::error(error);
    }
    let ending = match list.errors.len() {
        0 => Ending::Pass,
        count => Ending::Error(format!("{} could not be opened", pluralize(count, "problem"))),
    }
    .unless_interrupted();
    report::print_solution_names(
        &list.solution_names(),
        resolver.options.verbose,
        &list.not_judged,
        resolver.format(),
        &ending,
    )?;
    Ok(ending)
}
