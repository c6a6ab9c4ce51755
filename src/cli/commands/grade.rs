//! The `grade` command, which measures how good a suite for the game is.

use anyhow::Result;

use crate::cli::args::GradeArgs;
use crate::cli::config::Settings;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::cli::status::Status;
use crate::program::Runner;
use crate::report::Console;
use crate::snakes::grade_report;
use crate::snakes::mistakes::grade::Grade;
use crate::spec::Format;
use crate::suite::CaseWriter;
use crate::workers::Workers;

pub fn execute(args: &GradeArgs, settings: &Settings) -> Result<Status> {
    let spec = Resolver::new(settings).grade(args)?;
    let workers = Workers::new(spec.jobs);
    let game = open::problem(&spec.problem, None, &Runner::default(), &workers)?;
    let suite = open::cases(&spec.problem, &workers)?;

    let mut grade = Grade::measure(&*game, &suite, &workers)?;
    if let Some(directory) = &spec.add_directory {
        grade.close_gaps(&mut CaseWriter::new(directory, &spec.problem.cases.layouts)?)?;
    }

    let mut out = Console::for_format(spec.format);
    match spec.format {
        Format::Json => grade_report::print_json(&mut out, &grade, &suite),
        _ => grade_report::print_text(&mut out, &grade, &suite),
    }
    out.close()?;
    Ok(Status::failure_if(grade.gaps().next().is_some()))
}
