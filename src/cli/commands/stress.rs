//! The `stress` command, which searches for an input that a solution gets wrong.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::limits;
use super::remarks::resolved;
use crate::cli::open;
use crate::cli::resolve::Resolver;
use crate::cli::values::Seconds;
use crate::judge::Ending;
use crate::judge::stress::{Counterexample, StressOptions, StressResult, stress};
use crate::judge::{Judge, SolutionRunner};
use crate::program::{Program, RequestedLimits, Runner, Source};
use crate::report::{self, Console, console};
use crate::spec::{Format, ProblemSpec, StopRule, Strictness};
use crate::suite::{BUILTIN_PREFIX, Case, CaseGuard, CaseWriter, Suite};
use crate::text::words::pluralize;
use crate::workers::Workers;

const DEFAULT_COUNT: usize = 1000;
const MIN_DIFFERENT_INPUTS: usize = 20;
const DEFAULT_TIME: Duration = Duration::from_secs(30);

pub fn execute(resolver: &Resolver) -> Result<Ending> {
    let spec = resolved(resolver, Resolver::problem_with_solution)?;
    let (flags, format) = (&resolver.options, resolver.format());
    let options = StressOptions {
        seed: resolver.seed(),
        count: flags.count.map_or(DEFAULT_COUNT, |count| count.get() as usize),
        can_generate: spec.kind.can_generate_cases(),
        time: flags.seconds.map_or(DEFAULT_TIME, |Seconds(time)| time),
    };
    // The search itself starts with the built-in cases, in a better order.
    let mut cases = Suite::clone(&spec.suite);
    if spec.kind.helpers().is_none() {
        cases.retain(|case| !case.file().name().starts_with(BUILTIN_PREFIX.as_bytes()));
    }
    let mut limit_cases = cases.clone();
    // A limit case that the user has named is tried at once, like any other.
    let comes_last =
        |case: Case| spec.is_limit_case(case) && !spec.cases.problem_directories.is_empty();
    limit_cases.retain(comes_last);
    cases.retain(|case| !comes_last(case));
    let (runner, workers) = (Runner::default(), Workers::new(flags.jobs));
    let problem = open::problem(&spec, &runner, &workers)?;
    let judge = Judge {
        runner: &runner,
        workers: &workers,
        strictness: Strictness::Lenient,
        stop_rule: StopRule::Never,
    };
    let limits = limits::settle(&spec, problem.clone(), judge)?;
    let program = build(&spec.solutions[0].source, &spec, limits, &runner)?;
    let writer = match &flags.save {
        Some(directory) => {
            Some(CaseWriter::new(directory, &spec.cases.layouts, &resolver.inventory)?)
        }
        None => None,
    };

    let mut out = Console::for_format(format);
    out.start_progress(options.input_count(&cases));
    let guard = spec.guard(&cases)?;
    let result = match &program {
        Some(program) => {
            let solution = SolutionRunner::new(program, &runner);
            let on_progress = |progress| report::stress::show_progress(&mut out, progress);
            stress(&*problem, &cases, &limit_cases, solution, options, &workers, on_progress)
        }
        None => Ok(StressResult::default()),
    };
    out.stop_progress();
    guard.map_or(Ok(()), CaseGuard::finish)?;
    let result = result?;

    ensure!(
        result.counterexample.is_some() || options.can_generate || runner.is_cancelled(),
        "the solution passes the {} that could be tried, and no more can be generated: give \
         --generator FILE, and --reference FILE or --checker FILE",
        pluralize(result.tried, "case")
    );

    let ran_out_of_time = result.tried < options.input_count(&cases) && !runner.is_cancelled();
    ensure!(
        result.counterexample.is_some()
            || !ran_out_of_time
            || result.distinct >= MIN_DIFFERENT_INPUTS,
        "time ran out after {}, and fewer than {MIN_DIFFERENT_INPUTS} show nothing; give more --seconds",
        pluralize(result.distinct, "different input")
    );

    // The counterexample is reported even if it cannot be saved, and the error comes after it.
    let saved = match (writer, &result.counterexample) {
        (Some(writer), Some(counterexample)) => save(counterexample, writer).map(Some),
        _ => Ok(None),
    };
    let saved_as = saved.as_ref().ok().and_then(Option::as_deref);
    let ending = match &saved {
        Ok(_) => Ending::failure_if(result.counterexample.is_some()),
        Err(error) => Ending::of_error(error),
    };
    let seed = options.seed;
    match format {
        Format::Json => report::stress::print_json(&mut out, seed, &result, saved_as, &ending),
        _ => report::stress::print_text(&mut out, &*problem, seed, &result, saved_as),
    }
    out.close()?;
    Ok(ending)
}

/// Builds the solution. Returns `None` if the user interrupts the build, so that the report can
/// still say that nothing was tried.
fn build(
    source: &Source,
    problem: &ProblemSpec,
    limits: RequestedLimits,
    runner: &Runner,
) -> Result<Option<Program>> {
    let program = match problem.options_for_solutions().prepare(source, limits, runner) {
        Ok(program) => program,
        Err(_) if runner.is_cancelled() => return Ok(None),
        Err(error) => return Err(error),
    };
    for note in &program.build_notes {
        console::note(note);
    }
    Ok(Some(program))
}

/// Saves a counterexample as a case unless the directory already has it, and returns its name.
fn save(counterexample: &Counterexample, mut writer: CaseWriter) -> Result<Vec<u8>> {
    let trial = &counterexample.trial;
    if let Some(name) = writer.find_identical_case(&trial.input, &trial.answer) {
        return Ok(name);
    }
    let stem = match counterexample.likely_mistake {
        Some(mistake) => mistake.id,
        None => trial.outcome.verdict.name(),
    };
    writer.add_case(stem, &trial.input, &trial.answer)
}
