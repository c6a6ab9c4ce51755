//! The `gen` command, which generates new cases.

use anyhow::{Result, ensure};

use super::remarks::resolved;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::judge::generate::{GenerateOptions, generate_cases, save_limit_cases};
use crate::program::Runner;
use crate::report::Console;
use crate::spec::InputStyle;
use crate::suite::CaseWriter;
use crate::text::escape;
use crate::text::words::pluralize;
use crate::workers::Workers;

const DEFAULT_COUNT: usize = 100;

const NEEDS_A_GENERATOR: &str =
    "to generate cases for another problem, give --generator FILE and --reference FILE";

pub fn execute(resolver: &Resolver) -> Result<Ending> {
    let spec = resolved(resolver, Resolver::problem)?;
    let helpers = spec.kind.helpers();
    let has_generator =
        helpers.is_none_or(|helpers| !helpers.generators.is_empty() && helpers.reference.is_some());
    let limit_validator = helpers.and_then(|helpers| helpers.limit_validator.as_ref());
    ensure!(has_generator || limit_validator.is_some(), NEEDS_A_GENERATOR);
    let flags = &resolver.options;
    let options = GenerateOptions {
        style: flags.kind.unwrap_or(InputStyle::Hard),
        seed: resolver.seed(),
        count: flags.count.map_or(DEFAULT_COUNT, |count| count.get() as usize),
    };
    let (directory, workers) = (&flags.paths[0], Workers::new(flags.jobs));
    let problem = open::problem(&spec, &Runner::default(), &workers)?;
    let mut writer = CaseWriter::new(directory, &spec.cases.layouts, &resolver.inventory)?;

    let mut out = Console::with_colors();
    out.start_progress(options.count);
    let mut written = 0;
    if has_generator {
        written +=
            generate_cases(&*problem, options, &mut writer, &workers, || out.advance_progress(1))?;
    }
    if let Some(validator) = limit_validator {
        written += save_limit_cases(&*problem, validator, &mut writer)?;
        ensure!(
            has_generator || written > 0,
            "the validator gives no new limit case; {NEEDS_A_GENERATOR}"
        );
    }
    out.stop_progress();
    out.line(format_args!(
        "wrote {} to {} (seed {})",
        pluralize(written, "case"),
        escape::path(directory),
        options.seed
    ));
    out.close()?;
    Ok(Ending::Pass.unless_interrupted())
}
