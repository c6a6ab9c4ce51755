//! The `gen` command, which generates new cases.

use anyhow::Result;

use crate::cli::args::GenArgs;
use crate::cli::config::Settings;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::cli::status::Status;
use crate::judge::generate::generate_cases;
use crate::program::Runner;
use crate::report::Console;
use crate::suite::CaseWriter;
use crate::text::escape;
use crate::text::words::pluralize;
use crate::workers::Workers;

pub fn execute(args: &GenArgs, settings: &Settings) -> Result<Status> {
    let spec = Resolver::new(settings).generate(args)?;
    let workers = Workers::new(spec.jobs);
    let problem = open::problem(&spec.problem, None, &Runner::default(), &workers)?;
    let mut writer = CaseWriter::new(&spec.directory, &spec.problem.cases.layouts)?;

    let mut out = Console::with_colors();
    out.start_progress(spec.options.count);
    let written =
        generate_cases(&*problem, spec.options, &mut writer, &workers, || out.advance_progress(1))?;
    out.stop_progress();
    out.line(format_args!(
        "wrote {} to {} (seed {})",
        pluralize(written, "case"),
        escape::path(&spec.directory),
        spec.options.seed
    ));
    out.close()?;
    Ok(Status::Success)
}
