//! Tests the precedence rules by resolving command lines against settings files and packages.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use tempfile::TempDir;

use super::resolver::{Environment, Notice, Resolver};
use crate::cli::args::{Cli, Command};
use crate::cli::config::Settings;
use crate::program::{Limit, Source};
use crate::spec::{
    CheckerSpec, ExternalSpec, Format, ProblemKind, ProblemSpec, RunSpec, TimeLimit, Verbosity,
    View,
};

/// The surroundings in which one test resolves its command lines.
struct Fixture {
    directory: TempDir,
    settings_text: String,
    environment: Environment,
    notices: RefCell<Vec<Notice>>,
}

impl Fixture {
    fn new(settings_text: &str) -> Fixture {
        Fixture {
            directory: TempDir::new().unwrap(),
            settings_text: settings_text.to_owned(),
            environment: Environment { is_github_actions: false, has_cases_directory: true },
            notices: RefCell::default(),
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Writes the package `p`, which has a time limit, a checker program and one submission.
    fn write_package(&self) {
        self.write("p/problem.yaml", "validation: custom\nlimits: {time_limit: 3, memory: 64}");
        self.write("p/data/secret/1.in", "");
        self.write("p/output_validators/check.py", "");
        self.write("p/input_validators/valid.py", "");
        self.write("p/submissions/accepted/a.py", "");
    }

    /// Resolves a command line. A word that starts with `@` names a file of the fixture.
    fn resolve<T>(&self, line: &str, resolve: fn(&Resolver, &Command) -> Result<T>) -> Result<T> {
        let to_argument = |word: &str| match word.strip_prefix('@') {
            Some(name) => self.path(name),
            None => PathBuf::from(word),
        };
        let words = ["snakejudge"].into_iter().chain(line.split_whitespace());
        let cli = Cli::try_parse_from(words.map(to_argument))?;
        let path = self.path("snakejudge.toml");
        let settings = Settings::parse(&path, &self.settings_text, &cli.command)?;
        let notify = |notice| self.notices.borrow_mut().push(notice);
        let resolver =
            Resolver { settings: &settings, environment: self.environment, notify: &notify };
        resolve(&resolver, &cli.command)
    }

    fn try_run(&self, flags: &str) -> Result<RunSpec> {
        self.resolve(&format!("run {flags}"), |resolver, command| match command {
            Command::Run(args) => resolver.run(args),
            _ => unreachable!(),
        })
    }

    fn run(&self, flags: &str) -> RunSpec {
        self.try_run(flags).unwrap()
    }

    fn run_error(&self, flags: &str) -> String {
        self.try_run(flags).err().expect("the command line should be rejected").to_string()
    }

    /// Returns the problem of any command that has one.
    fn problem(&self, line: &str) -> ProblemSpec {
        let resolved = self.resolve(line, |resolver, command| match command {
            Command::Run(args) => Ok(resolver.run(args)?.problems.remove(0)),
            Command::Check(args) => Ok(resolver.check(args)?.problem),
            Command::Bless(args) => Ok(resolver.bless(args)?.problem),
            Command::Export(args) => Ok(resolver.export(args)?.problem),
            Command::Gen(args) => Ok(resolver.generate(args)?.problem),
            Command::Stress(args) => Ok(resolver.stress(args)?.problem),
            Command::Grade(args) => Ok(resolver.grade(args)?.problem),
            Command::Add(_)
            | Command::Verify(_)
            | Command::Solve(_)
            | Command::Completions { .. } => unreachable!(),
        });
        resolved.unwrap()
    }

    fn helpers(&self, line: &str) -> ExternalSpec {
        match self.problem(line).kind {
            ProblemKind::External(helpers) => helpers,
            _ => panic!("`{line}` should be about another problem"),
        }
    }

    /// Returns the flags that resolving `line` warns about.
    fn ignored_flags(&self, line: &str) -> Vec<String> {
        self.notices.take();
        self.problem(line);
        let flag_of = |notice| match notice {
            Notice::Warning(text) => Some(text.split_once(" is ignored: ")?.0.to_owned()),
            Notice::Note(_) => None,
        };
        self.notices.take().into_iter().filter_map(flag_of).collect()
    }
}

fn sources(problem: &ProblemSpec) -> Vec<Source> {
    problem.solutions.iter().map(|solution| solution.source.clone()).collect()
}

#[test]
fn with_no_flags_the_built_in_solver_is_judged_on_the_cases_directory() {
    let spec = Fixture::new("").run("");
    let [problem] = &spec.problems[..] else { panic!("there should be one problem") };
    assert!(matches!(problem.kind, ProblemKind::Snakes(_)));
    assert!(problem.solutions.is_empty());
    assert_eq!(problem.cases.paths, [Path::new("cases")]);
    assert_eq!(problem.time_limit, TimeLimit::LanguageDefault);
    assert_eq!((spec.reports.view, spec.reports.format), (View::SingleSolution, Format::Human));
}

#[test]
fn a_flag_replaces_its_setting_and_the_settings_that_conflict_with_it() {
    let fixture = Fixture::new("filter = ['a', 'b']\nquiet = true\nfail-fast = true\njobs = 3");
    let from_settings = fixture.run("");
    assert_eq!(from_settings.problems[0].cases.selection.included, [b"a", b"b"]);
    assert_eq!(from_settings.reports.verbosity, Verbosity::Quiet);
    assert_eq!(from_settings.max_failures.unwrap().get(), 1);
    assert_eq!(from_settings.jobs.unwrap().get(), 3);

    let from_flags = fixture.run("--filter c -v --max-fail 7 -j 2");
    assert_eq!(from_flags.problems[0].cases.selection.included, [b"c"]);
    assert_eq!(from_flags.reports.verbosity, Verbosity::Verbose);
    assert_eq!(from_flags.max_failures.unwrap().get(), 7);
    assert_eq!(from_flags.jobs.unwrap().get(), 2);
}

#[test]
fn any_solution_on_the_command_line_replaces_the_one_in_the_settings() {
    let fixture = Fixture::new("command = 'old'");
    fixture.write("new.py", "");
    assert!(sources(&fixture.problem("run")) == [Source::Command("old".into())]);
    for line in ["run -s @new.py", "run @new.py", "stress -s @new.py"] {
        let resolved = fixture.resolve(line, |resolver, command| match command {
            Command::Run(args) => Ok(sources(&resolver.run(args)?.problems[0])),
            Command::Stress(args) => Ok(vec![resolver.stress(args)?.solution.source]),
            _ => unreachable!(),
        });
        assert!(resolved.unwrap() == [Source::Path(fixture.path("new.py"))], "{line}");
    }
}

#[test]
fn a_bare_source_gets_the_built_in_cases_only_if_the_user_has_none() {
    let mut fixture = Fixture::new("");
    fixture.write("a.py", "");
    assert_eq!(fixture.problem("run @a.py").cases.paths, [Path::new("cases")]);

    fixture.environment.has_cases_directory = false;
    assert_eq!(fixture.problem("run @a.py").cases.paths, [Path::new("builtin:")]);
    assert_eq!(fixture.problem("run @a.py mine").cases.paths, [Path::new("mine")]);
    assert_eq!(fixture.problem("run @a.py --any-problem").cases.paths, [Path::new("cases")]);
    assert!(fixture.run_error("-s @a.py").contains("to use the built-in cases, write"));

    fixture.settings_text = "paths = 'mine'".into();
    assert_eq!(fixture.problem("run @a.py").cases.paths, [fixture.path("mine")]);
}

#[test]
fn a_directory_or_a_package_gives_a_table_even_with_one_solution() {
    let fixture = Fixture::new("");
    fixture.write_package();
    fixture.write("class/a.py", "");
    fixture.write("b.py", "");
    for (flags, view) in [
        ("-s @b.py", View::SingleSolution),
        ("-s @b.py -s @b.py", View::SingleSolution),
        ("-s @b.py -s @class/a.py", View::Table),
        ("-s @class", View::Table),
        ("--package @p", View::Table),
        ("--package @p -s @b.py", View::SingleSolution),
    ] {
        assert_eq!(fixture.run(flags).reports.view, view, "{flags}");
    }
}

#[test]
fn flags_override_a_package_but_it_keeps_its_full_set_of_cases() {
    let fixture = Fixture::new("paths = 'mine'");
    fixture.write_package();
    let own_cases = vec![fixture.path("p/data/secret")];
    let stated = |seconds, origin| TimeLimit::Fixed {
        limit: Duration::from_secs(seconds),
        origin: Some(origin),
    };

    let unchanged = fixture.problem("run --package @p");
    assert_eq!(unchanged.cases.paths, own_cases);
    assert_eq!(
        (unchanged.time_limit, unchanged.memory_limit),
        (stated(3, "problem.yaml"), Limit::Exact(64))
    );
    assert!(matches!(fixture.helpers("run --package @p").checker, CheckerSpec::Programs { .. }));

    let changed = fixture.problem("run --package @p other -t 5 -m 128");
    assert_eq!(changed.cases.paths, [Path::new("other")]);
    assert_eq!(changed.cases.replaced_cases.unwrap().paths, own_cases);
    assert_eq!(
        (changed.time_limit, changed.memory_limit),
        (stated(5, "--time-limit"), Limit::Exact(128))
    );
    let checker = fixture.helpers("run --package @p --ignore-case").checker;
    assert!(matches!(checker, CheckerSpec::Compare(comparison) if comparison.ignore_case));
}

#[test]
fn strict_makes_the_validators_of_a_package_required() {
    let fixture = Fixture::new("");
    fixture.write_package();
    for command in ["run", "check"] {
        let is_optional = |flag| {
            fixture.helpers(&format!("{command} --package @p {flag}")).validators[0].is_optional
        };
        assert_eq!((is_optional(""), is_optional("--strict")), (true, false), "{command}");
    }
}

#[test]
fn a_helper_that_a_command_does_not_use_is_dropped_but_still_means_another_problem() {
    let fixture = Fixture::new("generator = 'gen.py'");
    assert!(fixture.helpers("export --to copy").generators.is_empty());
    assert_eq!(fixture.run("-c cat").problems[0].rerun_flags, ["--any-problem"]);
    assert!(fixture.run_error("").contains("only Snakes and Ladders has a built-in solver"));
    assert!(matches!(fixture.problem("grade").kind, ProblemKind::Snakes(_)));
}

#[test]
fn every_typed_flag_that_has_no_effect_gets_a_warning() {
    let fixture = Fixture::new("");
    for (line, ignored) in [
        ("export --to copy --validator v", &["--validator"][..]),
        ("bless --reference r --validator v --package p", &["--validator", "--package"]),
        ("run -c cat --generator g", &["--generator"]),
        ("run -c cat --checker c --tolerance 1", &["--tolerance"]),
        ("run --reference r -t 2 --sanitize", &["--time-limit", "--sanitize"]),
        ("run --list --junit r.xml", &["--junit"]),
        ("check --compare exact", &["--compare"]),
        ("check --checker c", &["--checker"]),
        ("gen g --generator g --reference r --kind hard --checker c", &["--checker", "--kind"]),
        ("stress -c cat --layout {}.a={}.b", &["--layout"]),
        ("check --reference r --checker c --validator v", &[]),
        ("run -c cat -t 2 --tolerance 1 --validator v --reference r", &[]),
    ] {
        assert_eq!(fixture.ignored_flags(line), ignored, "{line}");
    }
}

#[test]
fn a_setting_that_a_command_does_not_use_is_neither_a_warning_nor_an_error() {
    let fixture = Fixture::new("time-limit = 2\ncompare = 'exact'\njunit = 'r.xml'\nkind = 'hard'");
    for line in ["run", "run --list", "check", "bless", "export --to copy"] {
        assert_eq!(fixture.ignored_flags(line), [""; 0], "{line}");
    }
    assert_eq!(fixture.run("").problems[0].rerun_flags, [""; 0]);
    assert!(fixture.run_error("-t 2").contains("--time-limit needs a solution"));
}

#[test]
fn a_command_uses_the_first_preferred_format_that_it_has() {
    let mut fixture = Fixture::new("format = 'csv'");
    fixture.environment.is_github_actions = true;
    for (line, expected) in [
        ("run --format json", Format::Json),
        ("run", Format::Csv),
        ("check", Format::Github),
        ("solve", Format::Human),
    ] {
        let format = fixture.resolve(line, |resolver, command| match command {
            Command::Run(args) => Ok(resolver.run(args)?.reports.format),
            Command::Check(args) => Ok(resolver.check(args)?.format),
            Command::Solve(args) => Ok(resolver.solve(args).format),
            _ => unreachable!(),
        });
        assert_eq!(format.unwrap(), expected, "{line}");
    }
}
