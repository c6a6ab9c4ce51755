//! The `verify` command, which judges every solution in a repository.

use anyhow::{Result, ensure};

use super::run::{RecentFailures, judge_and_report};
use crate::cli::args::VerifyArgs;
use crate::cli::config::Settings;
use crate::cli::resolve::Resolver;
use crate::cli::status::Status;
use crate::program::Runner;
use crate::report::{self, console};
use crate::text::words::pluralize;

pub fn execute(args: &VerifyArgs, settings: &Settings) -> Result<Status> {
    let resolver = Resolver::new(settings);
    if !args.list {
        let spec = resolver.verify(args)?;
        return judge_and_report(&spec, &Runner::default(), &mut RecentFailures::default());
    }

    let list = resolver.list_solutions(args)?;
    report::print_solution_names(&list.names, &list.not_judged)?;
    for error in &list.errors {
        console::error(error);
    }
    ensure!(
        list.errors.is_empty(),
        "{} could not be opened",
        pluralize(list.errors.len(), "problem")
    );
    Ok(Status::Success)
}
