//! The `stress` command, which searches for an input that a solution gets wrong.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::run::{guard_cases, settle_limits};
use super::session::Session;
use crate::cli::resolve::Resolver;
use crate::judge::stress::{self, Counterexample, StressOptions, StressResult};
use crate::judge::{Ending, Judge, SolutionRunner};
use crate::report::{self, Console, console};
use crate::spec::{Format, ProblemSpec, StopRule, Strictness};
use crate::suite::{BUILTIN_PREFIX, Case, CaseGuard, CaseWriter, Suite};
use crate::text::words::pluralize;

const DEFAULT_COUNT: usize = 1000;
const MIN_DIFFERENT_INPUTS: usize = 20;
const DEFAULT_TIME: Duration = Duration::from_secs(30);

pub fn stress(session: &Session, out: &mut Console) -> Result<Ending> {
    let spec = session.resolve(Resolver::problem_with_solution)?;
    let (flags, runner, workers) = (session.options(), &*session.runner, &session.workers);
    let options = StressOptions {
        seed: session.resolver.seed(),
        count: flags.count.map_or(DEFAULT_COUNT, |count| count.get() as usize),
        can_generate: spec.kind.can_generate_cases(),
        time: flags.seconds.unwrap_or(DEFAULT_TIME),
    };
    let (cases, limit_cases) = first_and_last_cases(&spec);
    let problem = session.open(&spec)?;
    let judge =
        Judge { runner, workers, strictness: Strictness::Lenient, stop_rule: StopRule::Never };
    let limits = settle_limits(&spec, problem.clone(), judge)?;
    let source = &spec.solutions[0].source;
    let program = match spec.options_for_solutions().prepare(source, limits, runner) {
        // The report can still say that nothing was tried.
        Err(_) if runner.is_cancelled() => None,
        program => Some(program?),
    };
    program.iter().flat_map(|program| &program.build_notes).for_each(console::note);
    let writer = flags.save.as_ref().map(|path| session.case_writer(path, &spec)).transpose()?;

    out.start_progress(options.input_count(&cases));
    let guard = guard_cases(&spec, &cases)?;
    let result = match &program {
        Some(program) => {
            let solution = SolutionRunner::new(program, runner);
            let on_progress = |progress| report::stress::show_progress(out, progress);
            stress::stress(&*problem, &cases, &limit_cases, solution, options, workers, on_progress)
        }
        None => Ok(StressResult::default()),
    };
    out.stop_progress();
    guard.map_or(Ok(()), CaseGuard::finish)?;
    let result = result?;

    if result.counterexample.is_none() && !runner.is_cancelled() {
        ensure!(
            options.can_generate,
            "the solution passes the {} that could be tried, and no more can be generated: give \
             --generator FILE, and --reference FILE or --checker FILE",
            pluralize(result.tried, "case")
        );
        ensure!(
            result.tried >= options.input_count(&cases) || result.distinct >= MIN_DIFFERENT_INPUTS,
            "time ran out after {}, and fewer than {MIN_DIFFERENT_INPUTS} show nothing; give more \
             --seconds",
            pluralize(result.distinct, "different input")
        );
    }

    // The counterexample is reported even if it cannot be saved, and the error comes after it.
    let to_save = result.counterexample.as_ref().zip(writer);
    let saved = to_save.map(|(found, writer)| save(found, writer)).transpose();
    let saved_as = saved.as_ref().ok().and_then(Option::as_deref);
    let ending = match &saved {
        Ok(_) => Ending::failure_if(result.counterexample.is_some()),
        Err(error) => Ending::of_error(error),
    };
    let seed = options.seed;
    match session.format() {
        Format::Json => report::stress::print_json(out, seed, &result, saved_as, &ending),
        _ => report::stress::print_text(out, &*problem, seed, &result, saved_as),
    }
    Ok(ending)
}

/// Divides the cases into those that are tried before any generated input, and those after.
fn first_and_last_cases(spec: &ProblemSpec) -> (Suite, Suite) {
    let mut first = Suite::clone(&spec.suite);
    let Some(helpers) = spec.kind.helpers() else {
        // The search itself starts with the built-in cases, in a better order.
        first.retain(|case| !case.file().name().starts_with(BUILTIN_PREFIX.as_bytes()));
        return (first, Suite::default());
    };
    // A limit case that the user has named is tried at once, like any other.
    let validator =
        helpers.limit_validator.as_deref().filter(|_| !spec.cases.problem_directories.is_empty());
    let comes_last = |case: Case| {
        case.file().generator_call().is_some_and(|call| Some(call.generator) == validator)
    };
    let mut last = first.clone();
    last.retain(comes_last);
    first.retain(|case| !comes_last(case));
    (first, last)
}

/// Saves a counterexample as a case unless the directory already has it, and returns its name.
fn save(counterexample: &Counterexample, mut writer: CaseWriter) -> Result<Vec<u8>> {
    let trial = &counterexample.trial;
    if let Some(name) = writer.find_identical_case(&trial.input, &trial.answer) {
        return Ok(name);
    }
    let stem = counterexample.likely_mistake.map_or(trial.outcome.verdict.name(), |known| known.id);
    writer.add_case(stem, &trial.input, &trial.answer)
}
