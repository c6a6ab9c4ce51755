//! Resolves the flags for reports, repeats and stopping early, which `run` and `verify` share.

use std::num::NonZeroUsize;

use clap::ValueEnum;

use super::resolver::{Resolver, flag_or_setting};
use crate::cli::args::{RepeatAndStopArgs, ReportArgs};
use crate::spec::{Format, ProblemSpec, ReportSpec, Verbosity, View};

/// The reason why a flag for reports is ignored with `--list`.
pub(super) const ONLY_NAMES: &str = "--list only prints names";

impl Resolver<'_> {
    pub(super) fn reports(&self, args: &ReportArgs, view: View) -> ReportSpec {
        let config = &self.settings.config;
        ReportSpec {
            format: self.format(args.format, Format::value_variants()),
            verbosity: self.verbosity(args),
            view,
            junit: flag_or_setting(&args.junit, &config.junit),
            html: flag_or_setting(&args.html, &config.html),
            json: flag_or_setting(&args.json, &config.json),
        }
    }

    pub(super) fn warn_about_reports_of_a_listing(&self, args: &ReportArgs) {
        let report_flags = [
            ("format", args.format.is_some()),
            ("junit", args.junit.is_some()),
            ("html", args.html.is_some()),
            ("json", args.json.is_some()),
        ];
        for (flag, _) in report_flags.into_iter().filter(|&(_, is_typed)| is_typed) {
            self.warn_ignored(flag, ONLY_NAMES);
        }
    }

    pub(super) fn apply_repeats(&self, problem: &mut ProblemSpec, args: &RepeatAndStopArgs) {
        let Some(repeats) = args.repeat.or(self.settings.config.repeat) else { return };
        if !problem.solutions.is_empty() {
            problem.repeats = repeats;
            problem.run_only_flags.extend(["--repeat".into(), repeats.to_string().into()]);
        } else if args.repeat.is_some() && problem.origin.is_none() {
            self.warn_ignored("repeat", "it applies to solutions, and there is none");
        }
    }

    pub(super) fn max_failures(&self, args: &RepeatAndStopArgs) -> Option<NonZeroUsize> {
        let config = &self.settings.config;
        let limit =
            |fail_fast: bool, max_fail| if fail_fast { Some(NonZeroUsize::MIN) } else { max_fail };
        limit(args.fail_fast, args.max_fail).or(limit(config.fail_fast, config.max_fail))
    }

    fn verbosity(&self, args: &ReportArgs) -> Verbosity {
        let config = &self.settings.config;
        let choice = |quiet, verbose| match (quiet, verbose) {
            (true, _) => Some(Verbosity::Quiet),
            (_, true) => Some(Verbosity::Verbose),
            _ => None,
        };
        choice(args.quiet, args.verbose)
            .or(choice(config.quiet, config.verbose))
            .unwrap_or(Verbosity::Normal)
    }
}
