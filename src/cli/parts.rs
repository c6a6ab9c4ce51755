//! The flags that say what the problem is, and the problem that they make.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Command, ValueEnum};

use super::settings::Context;
use super::values::tolerance;
use crate::problem::helper::{Helper, LIMITS};
use crate::problem::package::{Output, Package};
use crate::problem::{Checker, Convention, Generator, Problem, Reference, Validator};
use crate::program::{BuildOptions, Limits, MissingToolchain, Runner, Source};
use crate::report::console;
use crate::snakes::hunt::generate::BoardKind;
use crate::text::compare::{Comparison, ComparisonMode};
use crate::text::{Tolerance, escape};

/// Every command has them all, so that any of them in the settings file tells it that the problem
/// is not the game. It [`shows`] only those that it uses.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Another problem")]
pub struct ProblemArgs {
    /// The cases are not boards; each flag below implies this
    #[arg(long)]
    any_problem: bool,

    /// Numbers match within EPS, absolute or relative
    #[arg(long, value_name = "EPS", value_parser = tolerance)]
    tolerance: Option<f64>,

    /// ASCII letters match in either case
    #[arg(long)]
    ignore_case: bool,

    /// A program that judges an output, called as FILE INPUT OUTPUT EXPECTED
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,

    /// A program that reads an input, and exits 0 or 42 if it is valid
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,

    /// A solution that is trusted to be right
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,

    /// A program that prints an input for the seed that it is given
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,

    /// Take the cases, limits and validators of this Kattis problem package
    #[arg(long, value_name = "DIR")]
    pub package: Option<PathBuf>,

    /// What must match: the words, the lines but for their ends, or every byte [default: tokens]
    #[arg(long, value_name = "HOW", help_heading = "Your solution")]
    compare: Option<ComparisonMode>,
}

const COMPARING: [&str; 4] = ["compare", "tolerance", "ignore_case", "checker"];

/// For each command, the parts that it does not use.
const UNUSED: [(&str, &[&[&str]]); 6] = [
    ("run", &[&["generator"]]),
    ("check", &[&["generator"]]),
    ("bless", &[&["validator", "generator", "package"]]),
    ("gen", &[&COMPARING, &["package"]]),
    ("stress", &[&["package"]]),
    ("export", &[&COMPARING, &["validator", "reference", "generator", "package"]]),
];

fn is_unused(command: &str, id: &str) -> bool {
    UNUSED
        .iter()
        .any(|(name, lists)| *name == command && lists.iter().any(|list| list.contains(&id)))
}

/// Hides from a command's help the parts that it does not use.
pub fn shows(command: Command) -> Command {
    let name = command.get_name().to_owned();
    command.mut_args(
        |flag| if is_unused(&name, flag.get_id().as_str()) { flag.hide(true) } else { flag },
    )
}

impl ProblemArgs {
    pub fn is_the_game(&self) -> bool {
        !self.any_problem
            && !self.ignore_case
            && self.tolerance.is_none()
            && self.files().next().is_none()
    }

    fn named(&self) -> impl Iterator<Item = (&str, &PathBuf)> {
        let ProblemArgs { checker, validator, reference, generator, package, .. } = self;
        let all = [
            ("--package", package),
            ("--checker", checker),
            ("--validator", validator),
            ("--reference", reference),
            ("--generator", generator),
        ];
        all.into_iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?)))
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.named().map(|(_, path)| path.clone())
    }

    /// These flags as they would be typed.
    pub fn words(&self) -> Vec<OsString> {
        let mode =
            self.compare.and_then(|mode| mode.to_possible_value()).map(|it| it.get_name().into());
        let values = [
            ("--compare", mode),
            ("--tolerance", self.tolerance.map(|it| format!("{it:e}").into())),
        ];
        let values =
            values.into_iter().chain(self.named().map(|(flag, path)| (flag, Some(path.into()))));
        let values = values.filter_map(|(flag, value)| Some([flag.into(), value?])).flatten();
        let switches = [("--any-problem", self.any_problem), ("--ignore-case", self.ignore_case)];
        values
            .chain(switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.into()))
            .collect()
    }

    pub fn open_package(&self) -> Result<Option<Package>> {
        let package = self.package.as_deref().map(Package::open).transpose()?;
        package.iter().flat_map(|package| &package.notes).for_each(console::note);
        Ok(package)
    }

    /// Builds the programs that the command uses. A flag overrides the `package`. Its input
    /// validators that cannot run here are passed over, unless the command `must_validate`.
    pub fn problem(
        &self,
        context: &Context,
        (package, must_validate): (Option<&Package>, bool),
        limits: Limits,
        runner: &Runner,
    ) -> Result<Problem> {
        let usual = match package.map(|package| &package.output) {
            Some(Output::Compared(how)) => *how,
            _ => Comparison::default(),
        };
        let comparison = Comparison {
            mode: self.compare.unwrap_or(usual.mode),
            tolerance: self.tolerance.map(Tolerance::new).or(usual.tolerance),
            ignore_case: self.ignore_case || usual.ignore_case,
        };
        if self.is_the_game() {
            return Ok(Problem::snakes(BoardKind::Mixed, Checker::Compare(comparison), limits));
        }

        let detects_python_2 = package.is_some_and(|package| package.is_legacy);
        let build_options = BuildOptions {
            languages: context.languages.clone(),
            detects_python_2,
            ..BuildOptions::default()
        };
        let build = |path: &Path, arguments: &[String]| {
            let program = build_options.prepare(&Source::File(path.into()), LIMITS, runner)?;
            anyhow::Ok(Helper { program, arguments: arguments.iter().map(Into::into).collect() })
        };
        let own = |id, path: &Option<PathBuf>| {
            path.as_ref()
                .filter(|_| !is_unused(&context.command, id))
                .map(|path| build(path, &[]))
                .transpose()
        };

        let is_overridden = self.compare.is_some() || self.tolerance.is_some() || self.ignore_case;
        let checker = match (own("checker", &self.checker)?, package.map(|package| &package.output))
        {
            (Some(helper), _) => Checker::programs(vec![helper], Convention::Testlib),
            (_, Some(Output::Validated(paths, arguments))) if !is_overridden => {
                let helpers = paths.iter().map(|path| build(path, arguments));
                Checker::programs(helpers.collect::<Result<_>>()?, Convention::Kattis)
            }
            _ => Checker::Compare(comparison),
        };
        let validator = match (own("validator", &self.validator)?, package) {
            (None, Some(package)) => {
                let mut helpers = Vec::new();
                for (path, arguments) in &package.input_validators {
                    match build(path, arguments) {
                        Err(error) if error.is::<MissingToolchain>() && !must_validate => {
                            let why = error.root_cause().to_string();
                            let why = why.lines().next().unwrap_or_default();
                            console::warning(format_args!(
                                "{} is not run: {why}",
                                escape::path(path)
                            ));
                        }
                        helper => helpers.push(helper?),
                    }
                }
                Validator::programs(helpers, &[42])
            }
            (helper, _) => Validator::programs(helper.into_iter().collect(), &[0, 42]),
        };
        Ok(Problem {
            reference: own("reference", &self.reference)?.map(Box::new).map(Reference::Program),
            generator: own("generator", &self.generator)?.map(Box::new).map(Generator::Program),
            runner: runner.child(None),
            validator,
            checker,
            limits,
        })
    }

    /// For a command that runs no solution and takes no package.
    pub fn plain_problem(&self, context: &Context) -> Result<Problem> {
        self.problem(context, (None, true), Limits::default(), &Runner::default())
    }
}
