//! Computes a time limit for a package that states none, by timing its submissions.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::open::OpenProblem;
use super::prepared::PreparedProblem;
use super::results::SolutionResult;
use super::run::Judge;
use crate::problem::Problem;
use crate::program::Source;
use crate::spec::{DerivedTimeLimit, ProblemSpec, SolutionSpec, StartDirectory, TimeLimit};
use crate::suite::Suite;
use crate::text::style;

/// The time limit under which the solutions are timed. One that reaches it is ignored.
const TIMING_LIMIT: Duration = Duration::from_secs(60);

const NOTHING_TO_TIME: &str = "the package states no time limit, and none of its accepted \
     submissions can run here to derive one; give -t SECONDS";

/// A computed time limit.
pub struct MeasuredLimit {
    pub limit: Duration,
    /// How the limit was computed, for the note that tells the user.
    pub explanation: String,
}

/// Times the solutions of `rule` and computes the limit from the slowest run. The result is `None`
/// if the run is cancelled.
///
/// `all_cases` must be the problem's own, so that the limit does not depend on which cases the user
/// has selected.
pub fn measure(
    rule: &DerivedTimeLimit,
    spec: &ProblemSpec,
    definition: Arc<dyn Problem>,
    all_cases: Suite,
    judge: Judge,
) -> Result<Option<MeasuredLimit>> {
    let solutions =
        rule.accepted_solutions.iter().chain(&rule.other_solutions).map(|path| SolutionSpec {
            source: Source::Path(path.clone()),
            expected_verdicts: None,
            start_directory: StartDirectory::Empty,
        });
    let spec = ProblemSpec {
        solutions: solutions.collect(),
        time_limit: TimeLimit::Fixed { limit: TIMING_LIMIT, origin: None },
        repeats: NonZeroUsize::MIN,
        known_failures: Vec::new(),
        ..spec.clone()
    };
    ensure!(!spec.solutions.is_empty(), NOTHING_TO_TIME);
    let prepared = PreparedProblem::new(&spec, all_cases, None);
    let problem = [OpenProblem::new(&spec, &prepared, definition)];
    let results = Judge { max_failures: None, ..judge }.run(&problem, &mut |_| Ok(()))?;
    problem[0].case_snapshot.ensure_all_unchanged()?;
    if judge.runner.is_cancelled() {
        return Ok(None);
    }
    // Without one of the solutions, the limit could be too low for the others.
    for solution in &prepared.solutions {
        if let Some(error) = solution.build_error().filter(|_| solution.has_judge_error()) {
            bail!("{error}");
        }
    }

    let time_of = |result: &SolutionResult| {
        result.slowest.map(|slowest| slowest.value).filter(|&time| time < TIMING_LIMIT)
    };
    // Wrong solutions alone say little about the time that a correct one needs.
    let accepted = results.get(..rule.accepted_solutions.len()).unwrap_or_default();
    let has_accepted_time = accepted.iter().any(|result| time_of(result).is_some());
    ensure!(has_accepted_time || accepted.is_empty(), NOTHING_TO_TIME);

    let (slowest_time, slowest_index) = (results.iter().enumerate())
        .filter_map(|(index, result)| Some((time_of(result)?, index)))
        .max()
        .context(NOTHING_TO_TIME)?;
    let run =
        if slowest_index < accepted.len() { "accepted run" } else { "run that may not time out" };
    Ok(Some(MeasuredLimit {
        limit: limit_for(slowest_time, rule),
        explanation: format!(
            "{} times the slowest {run} ({} in {}), rounded up",
            rule.multiplier,
            results[slowest_index].solution.display_name(),
            style::format_duration(slowest_time)
        ),
    }))
}

fn limit_for(slowest_time: Duration, rule: &DerivedTimeLimit) -> Duration {
    let steps = (slowest_time.as_secs_f64() * rule.multiplier / rule.resolution).ceil().max(1.0);
    Duration::from_secs_f64(steps * rule.resolution)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_multiplied_time_rounded_up_to_at_least_one_step() {
        let rule = DerivedTimeLimit {
            accepted_solutions: Vec::new(),
            other_solutions: Vec::new(),
            multiplier: 2.0,
            resolution: 0.5,
        };
        for (slowest_ms, limit_ms) in [(0, 500), (250, 500), (251, 1000), (1600, 3500)] {
            let limit = limit_for(Duration::from_millis(slowest_ms), &rule);
            assert_eq!(limit, Duration::from_millis(limit_ms), "slowest run of {slowest_ms} ms");
        }
    }
}
