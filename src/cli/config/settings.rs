//! Finds and loads the settings file for a command, and tells the user that it is being used.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::file::SettingsFile;
use super::keys::Config;
use super::languages::to_language;
use crate::cli::args::{Cli, Command, ProblemFlag, set_color};
use crate::os;
use crate::program::Language;
use crate::report::console;
use crate::suite::{SizeLimit, canonical_path, open_regular, read_limited};
use crate::text::style::{DIM, paint};
use crate::text::{decode, escape};

/// The file in the current directory that is read unless a flag says otherwise.
pub const DEFAULT_FILE_NAME: &str = "snakejudge.toml";

/// The keys with which the file of a problem directory can name a program.
const PROBLEM_PROGRAM_KEYS: [&str; 7] =
    ["build-flags", "package", "generator", "reference", "validator", "checker", "interactor"];

const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 1 << 20, help: "" };

/// The settings that apply to a command. They are all empty if there is no settings file.
#[derive(Default)]
pub struct Settings {
    pub config: Config,
    /// The languages that the file defines.
    pub languages: Vec<Language>,
    /// The file that was read.
    pub path: Option<PathBuf>,
    /// `--config FILE` or `--no-config`, if the user typed one. A rerun command must repeat it.
    pub file_choice_flags: Vec<OsString>,
    /// Whether the user typed `--no-config`, which also applies to the files of problem
    /// directories.
    pub is_disabled: bool,
    /// The lines of the file that name programs or other files which this command will use.
    program_lines: Vec<String>,
}

impl Settings {
    /// Reads the settings file that the command line selects, and says so on standard error.
    pub fn load(cli: &Cli) -> Result<Settings> {
        if cli.global.no_config {
            return Ok(Settings {
                file_choice_flags: vec!["--no-config".into()],
                is_disabled: true,
                ..Settings::default()
            });
        }
        let path = cli.global.config.as_deref().unwrap_or(Path::new(DEFAULT_FILE_NAME));
        if cli.global.config.is_none() && is_missing(path) {
            return Ok(Settings::default());
        }

        let mut settings = Settings::parse(path, &read_text(path)?, &cli.command)?;
        if cli.global.config.is_some() {
            settings.file_choice_flags = vec!["--config".into(), path.into()];
        }
        if let (None, Some(color)) = (cli.global.color, settings.config.color) {
            set_color(color);
        }

        console::print_to_stderr(paint(DIM, settings.announcement()));
        Ok(settings)
    }

    /// Reads the settings file of a problem directory.
    pub fn of_problem(path: &Path) -> Result<Settings> {
        let text = read_text(path)?;
        let file = SettingsFile::parse(path, &text)?;
        Settings::new(path, file.to_problem_config()?, &file, &PROBLEM_PROGRAM_KEYS)
    }

    /// Parses the text of the settings file at `path`.
    pub fn parse(path: &Path, text: &str, command: &Command) -> Result<Settings> {
        let file = SettingsFile::parse(path, text)?;
        let config = file.to_config()?;
        reject_conflicts(&config, command, &file)?;
        Settings::new(path, config, &file, &file_keys_in_effect(command))
    }

    /// Names the file and the programs in it. The file can make snakejudge run any program, so the
    /// user is always told about it.
    pub fn announcement(&self) -> String {
        let path = escape::path(self.path.as_deref().unwrap_or(Path::new("")));
        let lines: String = self.program_lines.iter().map(|line| format!("\n  {line}")).collect();
        format!("settings from {path}{lines}")
    }

    /// Returns true if these settings were read from the file at `path`.
    pub fn come_from(&self, path: &Path) -> bool {
        self.path.as_deref().is_some_and(|own| canonical_path(own) == canonical_path(path))
    }

    fn new(
        path: &Path,
        mut config: Config,
        file: &SettingsFile,
        announced_keys: &[&str],
    ) -> Result<Settings> {
        for path in config.paths.iter_mut().chain(&mut config.solution) {
            *path = os::paths::with_disk_case(std::mem::take(path));
        }

        let mut program_lines: Vec<String> =
            announced_keys.iter().filter_map(|key| file.quote(&[key])).collect();
        let mut languages = Vec::new();
        for (name, language) in &config.languages {
            languages.push(to_language(name, language, file)?);
            program_lines.extend(file.quote(&["languages", name, "build"]));
            program_lines.extend(file.quote(&["languages", name, "run"]));
        }
        Ok(Settings {
            config,
            languages,
            path: Some(path.into()),
            program_lines,
            ..Settings::default()
        })
    }
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = read_limited(open_regular(path), SIZE_LIMIT)
        .map_err(|diagnostic| anyhow!("{}: {}", escape::path(path), diagnostic.message))?;
    Ok(decode(&bytes).0.into_owned())
}

fn is_missing(path: &Path) -> bool {
    path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// Fails if the file sets two keys that `command` uses and whose flags exclude each other.
fn reject_conflicts(config: &Config, command: &Command, file: &SettingsFile) -> Result<()> {
    let is_run = matches!(command, Command::Run(_) | Command::Verify(_));
    let has_two_solutions = !config.solution.is_empty() && config.command.is_some();
    let mut keys = if has_two_solutions && command.solution_args().is_some() {
        ["solution", "command"]
    } else if is_run && config.quiet && config.verbose {
        ["quiet", "verbose"]
    } else if is_run && config.fail_fast && config.max_fail.is_some() {
        ["fail-fast", "max-fail"]
    } else {
        return Ok(());
    };
    keys.sort_by_key(|key| file.key_offset(&[key]));
    let [first, second] = keys;
    Err(file.key_error(&[second], &format!("`{second}` cannot be set with `{first}`")))
}

/// Returns the keys that can name a program or an input file for `command`, and that no flag on the
/// command line replaces.
fn file_keys_in_effect(command: &Command) -> Vec<&'static str> {
    use ProblemFlag::{Checker, Generator, Interactor, Package, Reference, Validator};

    let mut keys = Vec::new();
    if let Some(args) = command.solution_args() {
        if !args.names_a_solution() {
            keys.extend(["solution", "command"]);
        }
        if args.limits.build_flags.is_none() {
            keys.push("build-flags");
        }
    }
    if let Some(args) = command.problem_args() {
        let flags = [Package, Generator, Reference, Validator, Checker, Interactor].into_iter();
        keys.extend(flags.filter(|&flag| !args.has(flag)).map(ProblemFlag::name));
    }
    if matches!(command, Command::Verify(_)) {
        keys.extend(PROBLEM_PROGRAM_KEYS);
    }
    if command.solution_args().is_some() || matches!(command, Command::Verify(_)) {
        keys.push("library");
    }
    if matches!(command, Command::Run(args) if args.baseline.is_none()) {
        keys.push("baseline");
    }
    keys
}
