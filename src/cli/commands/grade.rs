//! The `grade` command, which measures how good a suite for the game is.

use anyhow::Result;

use super::remarks::resolved;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::program::Runner;
use crate::report::Console;
use crate::snakes::grade_report;
use crate::snakes::mistakes::grade::Grade;
use crate::spec::Format;
use crate::suite::CaseWriter;
use crate::workers::Workers;

pub fn execute(resolver: &Resolver) -> Result<Ending> {
    let spec = resolved(resolver, Resolver::problem)?;
    let (suite, workers) = (&*spec.suite, Workers::new(resolver.options.jobs));
    let game = open::problem(&spec, &Runner::default(), &workers)?;

    let mut grade = Grade::measure(&*game, suite, &workers)?;
    if let Some(directory) = &resolver.options.add {
        grade.close_gaps(&mut CaseWriter::new(
            directory,
            &spec.cases.layouts,
            &resolver.inventory,
        )?)?;
    }

    let ending = Ending::failure_if(grade.gaps().next().is_some());
    let mut out = Console::for_format(resolver.format());
    match resolver.format() {
        Format::Json => grade_report::print_json(&mut out, &grade, suite, &ending),
        _ => grade_report::print_text(&mut out, &grade, suite),
    }
    out.close()?;
    Ok(ending)
}
