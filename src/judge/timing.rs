//! A time limit for a package that states none.

use std::time::Duration;

use anyhow::{Context, Result};

use super::{Judge, Solution};
use crate::problem::package::Package;
use crate::program::Source;
use crate::suite::Suite;
use crate::text::style;
use crate::workers::Workers;

/// The limit under which the accepted submissions are timed.
pub const TRIAL_LIMIT: Duration = Duration::from_secs(60);

impl Judge<'_> {
    /// The limit that the format derives from the slowest accepted submission, and how, in words.
    pub fn time_limit(
        &self,
        package: &Package,
        suite: &Suite,
        workers: &Workers,
    ) -> Result<(Duration, String)> {
        let accepted = package
            .submissions
            .iter()
            .filter(|(_, expected_verdicts)| expected_verdicts.directory == "accepted");
        let solutions: Vec<_> =
            accepted.map(|(path, _)| Solution::new(Source::File(path.clone()), None)).collect();
        let results = Judge { is_a_table: true, max_fail: usize::MAX, ..*self }.suite(
            suite,
            &solutions,
            workers,
            |_| Ok(()),
        )?;
        let timed = results.rows.iter().filter_map(|row| Some((row.slowest?.0, row.solution)));
        let (slowest, solution) = (timed.filter(|&(time, _)| time < TRIAL_LIMIT).max_by_key(|&(time, _)| time))
            .context("the package states no time limit, and no accepted submission runs here to derive one; give -t SECONDS")?;
        let (factor, step) = package.timing;
        let seconds = (slowest.as_secs_f64() * factor / step).ceil().max(1.0) * step;
        let how = format!(
            "{factor} times the {} of {}, rounded up",
            style::time(slowest),
            solution.display_name()
        );
        Ok((Duration::from_secs_f64(seconds), how))
    }
}
