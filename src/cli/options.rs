//! Declares every flag once. A key of the settings file is the flag with the same name.
//!
//! A doc comment on a field is that flag's help text. `command.rs` says which commands have it.

use std::ffi::OsString;
use std::num::{IntErrorKind, NonZeroU32, NonZeroUsize, ParseIntError};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ColorChoice};

use crate::os;
use crate::program::FileNames;
use crate::spec::{FileFormat, Format, InputStyle};
use crate::suite::{Layout, Selection, Shard};
use crate::text::compare::ComparisonMode;
use crate::text::path_to_name;

/// The name under which the arguments without a flag are kept, which is also their key.
pub const PATHS: &str = "paths";

/// The flags that have no key. They change what a command does, so they must be typed each time.
pub const WITHOUT_A_KEY: [&str; 9] =
    ["fix", "force", "dry-run", "add", "save", "list", "watch", "config", "no-config"];

pub const HELPERS: [&str; 5] = ["generator", "reference", "validator", "checker", "interactor"];

pub const COMPARISON: [&str; 3] = ["compare", "tolerance", "ignore-case"];

/// The flags that affect only how a solution is built and run.
pub const LIMITS_AND_BUILDS: [&str; 4] = ["time-limit", "memory-limit", "build-flags", "sanitize"];

/// The flags that name a file to write.
pub const OUTPUTS: [&str; 5] = ["junit", "html", "json", "to", "svg"];

/// The flags that say which reports to write, and which file they must spare.
pub const ABOUT_REPORTS: [&str; 5] = ["format", "junit", "html", "json", "baseline"];

/// The flags that cannot be typed together. Typing one also cancels the key of the other.
pub const CONFLICTS: [[&str; 2]; 11] = [
    ["solution", "command"],
    ["quiet", "verbose"],
    ["fail-fast", "max-fail"],
    ["interactor", "file-io"],
    ["checker", "compare"],
    ["checker", "tolerance"],
    ["checker", "ignore-case"],
    ["package", "library"],
    ["watch", "list"],
    ["watch", "fix"],
    ["config", "no-config"],
];

/// Whether the flag says that the problem is not Snakes and Ladders.
pub fn is_of_another_problem(name: &str) -> bool {
    HELPERS.contains(&name)
        || ["any-problem", "tolerance", "ignore-case", "file-io"].contains(&name)
}

/// Whether the flag affects how a single case is found or judged.
pub fn describes_a_problem(name: &str) -> bool {
    is_of_another_problem(name)
        || LIMITS_AND_BUILDS.contains(&name)
        || ["layout", "files", "compare", "package"].contains(&name)
}

// The defaults are applied where the values are used, because a key may have to fill the gap first.
#[derive(Args, Default)]
pub struct Options {
    #[arg(skip)]
    pub paths: Vec<PathBuf>,

    /// Also pair files with names like these, such as "I.{}=O.{}"; can be repeated
    #[arg(long, value_name = "IN=OUT")]
    pub layout: Vec<Layout>,

    /// Use only the cases whose name contains TEXT; can be repeated
    #[arg(long, value_name = "TEXT")]
    pub filter: Vec<OsString>,

    /// Leave out the cases whose name contains TEXT; can be repeated
    #[arg(long, value_name = "TEXT")]
    pub exclude: Vec<OsString>,

    /// Split the cases into N parts by a hash of their names, and judge part K
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,

    /// Print the names of the cases instead of judging them
    #[arg(long)]
    pub list: bool,

    /// Fail a case whose board breaks a rule of the problem
    #[arg(long)]
    pub strict: bool,

    /// Start again whenever you save a file
    #[arg(long)]
    pub watch: bool,

    /// The number of cases to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = parse_count::<NonZeroUsize>)]
    pub jobs: Option<NonZeroUsize>,

    /// Run each case N times; it passes only if every run does
    #[arg(long, value_name = "N", value_parser = parse_count::<NonZeroUsize>)]
    pub repeat: Option<NonZeroUsize>,

    /// Skip the remaining cases after the first failure
    #[arg(long)]
    pub fail_fast: bool,

    /// Skip a solution's remaining cases after N failures
    #[arg(long, value_name = "N", value_parser = parse_count::<NonZeroUsize>)]
    pub max_fail: Option<NonZeroUsize>,

    /// Expect this case, or every case in this directory, to fail; can be repeated
    #[arg(long, value_name = "NAME", value_parser = input_path())]
    pub known_failure: Vec<PathBuf>,

    /// A source file or an executable; `run` also takes several, a directory or a zip
    #[arg(short, long, value_name = "FILE", value_parser = input_path())]
    pub solution: Vec<PathBuf>,

    /// A command to run as the solution; it is split into words, but no shell runs it
    #[arg(short, long, value_name = "CMD")]
    pub command: Option<String>,

    /// The CPU time for each case [default: 1; up to 5 for slower languages]
    #[arg(short, long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,

    /// The peak memory for each case [default: 512; 1024 for languages with a runtime]
    #[arg(short, long, value_name = "MB", value_parser = parse_megabytes)]
    pub memory_limit: Option<u64>,

    /// Pass these extra flags to the compiler
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub build_flags: Option<String>,

    /// Build C and C++ with checks for bad indices and other undefined behaviour
    #[arg(long)]
    pub sanitize: bool,

    /// Give every program a copy of this file or directory; can be repeated
    #[arg(long, value_name = "PATH", value_parser = input_path())]
    pub files: Vec<PathBuf>,

    /// Which differences in whitespace to ignore [default: lines]
    #[arg(long, value_name = "HOW")]
    pub compare: Option<ComparisonMode>,

    /// The cases are not Snakes and Ladders boards
    #[arg(long)]
    pub any_problem: bool,

    /// Accept numbers with an absolute or relative error of at most EPS
    #[arg(long, value_name = "EPS", value_parser = parse_tolerance)]
    pub tolerance: Option<f64>,

    /// Treat upper-case and lower-case ASCII letters as equal
    #[arg(long)]
    pub ignore_case: bool,

    /// A program that checks an output; it is called as FILE INPUT OUTPUT EXPECTED
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,

    /// A program that talks to the solution; it is called as FILE INPUT OUTPUT [EXPECTED]
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<PathBuf>,

    /// The solution reads the file IN and writes the file OUT
    #[arg(long, value_name = "IN,OUT")]
    pub file_io: Option<FileNames>,

    /// A program that reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "FILE")]
    pub validator: Option<PathBuf>,

    /// A solution that is trusted to be correct
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,

    /// A program that prints an input for the seed in its argument
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,

    /// Use the cases, limits and helper programs of this problem directory or Kattis package
    #[arg(short, long, value_name = "DIR")]
    pub package: Option<PathBuf>,

    /// Find each solution's problem in DIR, by the number in the solution's name
    #[arg(long, value_name = "DIR")]
    pub library: Option<PathBuf>,

    /// Show only failures and the summary
    #[arg(short, long)]
    pub quiet: bool,

    /// Show every case and every detail
    #[arg(short, long)]
    pub verbose: bool,

    /// The format of the report [default: github on GitHub Actions, otherwise human]
    #[arg(long)]
    pub format: Option<Format>,

    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,

    /// Also write an HTML report
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// Also write a JSON report
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,

    /// Compare with this earlier JSON report; a case that has disappeared is a failure
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,

    /// Rewrite files in clean form, without changing a value or removing a word
    #[arg(long)]
    pub fix: bool,

    /// Also replace expected outputs that disagree with the solver
    #[arg(long)]
    pub force: bool,

    /// Show what would be written, but write nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Where to write the copies: a new or empty directory, or a new .zip file
    #[arg(long, value_name = "DEST")]
    pub to: Option<PathBuf>,

    /// Give the expected outputs the extension .ans instead of .out
    #[arg(long)]
    pub ans: bool,

    /// Also list the rolls of the route, and draw it on the board
    #[arg(long)]
    pub explain: bool,

    /// Write a picture of the board and the route
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,

    /// The number of cases [default: 100]
    #[arg(long, value_name = "N", value_parser = parse_count::<NonZeroU32>)]
    pub count: Option<NonZeroU32>,

    /// Boards built to break wrong solutions, or drawn uniformly at random [default: hard]
    #[arg(long)]
    pub kind: Option<InputStyle>,

    /// The random seed; the same seed and version give the same inputs [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Stop after this many seconds; shrinking can take as long again [default: 30]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    pub seconds: Option<Duration>,

    /// Save the counterexample as a case in this directory
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,

    /// Add a few small cases to DIR that cover whatever was missed
    #[arg(long, value_name = "DIR")]
    pub add: Option<PathBuf>,

    /// When to use colour; `auto` respects NO_COLOR [default: auto]
    #[arg(long, value_name = "WHEN")]
    pub color: Option<ColorChoice>,

    /// Read settings from this file [default: snakejudge.toml, if it exists]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Do not read a settings file
    #[arg(long)]
    pub no_config: bool,
}

impl Options {
    pub fn selection(&self) -> Selection {
        Selection {
            included: self.filter.iter().map(path_to_name).collect(),
            excluded: self.exclude.iter().map(path_to_name).collect(),
            shard: self.shard,
        }
    }

    pub fn report_files(&self) -> Vec<(FileFormat, PathBuf)> {
        let files = [
            (FileFormat::Junit, &self.junit),
            (FileFormat::Html, &self.html),
            (FileFormat::Json, &self.json),
        ];
        files.into_iter().filter_map(|(format, path)| Some((format, path.clone()?))).collect()
    }
}

/// Where file names ignore case, the path gets the spelling that it has on disk, so that one file
/// always has the same name in reports.
fn input_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(os::paths::with_disk_case)
}

/// `T` is one of the `NonZero` integer types.
fn parse_count<T: FromStr<Err = ParseIntError>>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => "the number is too large",
        _ => "give a whole number of at least 1",
    })
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.001..=1e7) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("give a number of seconds from 0.001 to 10000000, such as 2 or 0.5"),
    }
}

fn parse_megabytes(text: &str) -> Result<u64, &'static str> {
    match text.parse() {
        Ok(megabytes @ 1..=16_777_216) => Ok(megabytes),
        _ => Err("give a whole number of MB from 1 to 16777216, such as 256"),
    }
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(epsilon @ 0.0..=f64::MAX) => Ok(epsilon),
        _ => Err("give a number that is not negative, such as 1e-6"),
    }
}
