//! Turns a [`Source`] that the user named into a [`Program`] that is ready to run.

use std::path::Path;
use std::slice;
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::build_options::BuildOptions;
use super::errors::{MachineError, MissingToolchain, is_machine_error};
use super::executable::{self, find_executable, parse_command};
use super::inputs::BuildInputs;
use super::language::{Language, NATIVE, PYPY_OR_PYTHON, PYTHON_2, Recipe};
use super::limits::{LanguageLimits, Limit, RequestedLimits};
use super::outline::{SourceUse, classify_sources, python};
use super::prepared::{Program, Pypy, Role};
use super::runner::Runner;
use super::source::{Source, Submission};
use super::{directory, recipes};
use crate::os::lock;
use crate::suite::looks_like_source;
use crate::text::escape;

/// Sanitizers make a program slower and larger, and need some memory of their own.
const SANITIZER_LIMIT_FACTOR: u32 = 3;
const SANITIZER_EXTRA_MEGABYTES: u64 = 256;

/// Like the terminal that shows them, these belong to the whole process.
static ACTIVE_BUILDS: Mutex<Vec<String>> = Mutex::new(Vec::new());
static OBSERVER: OnceLock<fn(&[String])> = OnceLock::new();

/// Has `observer` called whenever a build starts or ends, with the printable names of those under
/// way, oldest first.
pub fn observe_builds(observer: fn(&[String])) {
    OBSERVER.get_or_init(|| observer);
}

fn observed<T>(name: &str, build: impl FnOnce() -> T) -> T {
    let Some(observer) = OBSERVER.get() else { return build() };
    let mut names = lock(&ACTIVE_BUILDS);
    names.push(name.to_owned());
    observer(&names);
    drop(names);

    let result = build();
    let mut names = lock(&ACTIVE_BUILDS);
    names.extract_if(.., |other| other == name).next();
    observer(&names);
    result
}

#[derive(Clone, Copy)]
struct Preparation<'a> {
    options: &'a BuildOptions,
    limits: RequestedLimits,
    runner: &'a Runner,
}

impl BuildOptions {
    /// Builds a program if it needs building. If a tool or a language is not available, the error
    /// is a [`MissingToolchain`].
    pub fn prepare(
        &self,
        source: &Source,
        limits: RequestedLimits,
        runner: &Runner,
    ) -> Result<Program> {
        Preparation { options: self, limits, runner }.source(source)
    }

    /// The limits that the program at `path` would have as a solution.
    pub fn limits_of(&self, path: &Path, limits: RequestedLimits) -> LanguageLimits {
        self.language_of(path).limits(limits)
    }

    fn language_of(&self, path: &Path) -> Language {
        let known =
            self.declared_language(path).or(Language::for_path(path, &self.custom_languages));
        let fallback = Language::for_path(path, &self.fallback_languages);
        let language =
            known.or_else(|| fallback.filter(|_| find_executable(path).is_err())).unwrap_or(NATIVE);
        let may_be_python_2 = self.detect_python_2
            && self.declared_extension(path).is_none()
            && path.extension().is_some_and(|extension| extension != "py3");
        match language.is_python_3() {
            true if may_be_python_2 && python::is_version_2(path) => PYTHON_2,
            true if self.is_for_package => PYPY_OR_PYTHON,
            _ => language,
        }
    }
}

impl Preparation<'_> {
    fn source(self, source: &Source) -> Result<Program> {
        let Preparation { options, limits, runner } = self;
        let name = escape::name(&source.name());
        if let Some(path) = source.path()
            && let Some(extension) = options.declared_extension(path)
            && options.declared_language(path).is_none()
        {
            let advice =
                format!("define it as [languages.{}] in snakejudge.toml", escape::text(extension));
            bail!(MissingToolchain(format!("the language of {name} is not known; {advice}")));
        }
        let files = source.candidate_files();
        let (language, role) = match source {
            Source::Missing { reason, .. } => bail!("{reason}"),
            Source::Submitted(submission) => return self.submission(submission),
            Source::Path(path) if path.is_dir() => return self.directory(path),
            Source::Path(path) => (options.language_of(path), Role::Confined),
            Source::Command(_) => (Language::of_command(&files), Role::Command),
        };
        let LanguageLimits { mut cpu_time, mut memory_megabytes } = language.limits(limits);
        if options.sanitize && language.recipe.is_c() {
            cpu_time *= SANITIZER_LIMIT_FACTOR;
            memory_megabytes *= u64::from(SANITIZER_LIMIT_FACTOR);
            memory_megabytes += SANITIZER_EXTRA_MEGABYTES;
        }

        let mut program = match (source, language.recipe) {
            (Source::Command(line), _) => executable::to_program(parse_command(line)?, runner),
            (_, Recipe::None) => executable::to_program(vec![find_executable(&files[0])?], runner),
            _ => observed(&name, || {
                recipes::build(options, &files[0], language, memory_megabytes, runner)
            })?,
        };
        let mut note_ignored = |flag, reason| {
            program.build_notes.push(format!("{flag} is ignored for {name}: {reason}"))
        };
        if options.sanitize && !language.recipe.is_c() {
            note_ignored("--sanitize", "it works only for C and C++ source");
        }
        if !options.compiler_flags.is_empty() && !language.recipe.has_compiler() {
            note_ignored("--build-flags", "no compiler is run for it");
        }
        if language.is_python_3()
            && !program.argv[0].to_string_lossy().contains("pypy")
            && (options.is_for_package || matches!(limits.cpu_time, Limit::WithAllowance(_)))
        {
            let second_try = |path| Pypy::SecondTry { path, was_needed: false.into() };
            program.pypy = which::which("pypy3").map_or(Pypy::NotInstalled, second_try);
        }
        Ok(Program {
            name,
            files,
            role,
            time_limit: cpu_time,
            megabytes: memory_megabytes,
            stated_output_limit: limits.output_megabytes.map(|megabytes| megabytes << 20),
            secrets: options.secrets.clone(),
            data_files: options.data_files.clone(),
            has_known_inputs: !matches!(language.recipe, Recipe::None | Recipe::Commands { .. }),
            needs_device_link: language.needs_device_link,
            out_of_memory_message: language.out_of_memory_message,
            ..program
        })
    }

    /// Prepares a private copy of a submission, and names the original in all messages.
    fn submission(self, submission: &Submission) -> Result<Program> {
        let Preparation { options, runner, .. } = self;
        // `--watch` must hear of the user's files, but of no temporary one.
        let builder = &runner.child_with_own_log();
        let log = if submission.archive.is_some() { builder } else { runner }.input_log();
        let (copy, source, renaming) = submission.copy(&options.data_files, log)?;
        let restore = |text: &str| renaming.apply(text.as_bytes()).to_str_lossy().into_owned();
        let describe = |error: anyhow::Error| restore(&format!("{error:#}"));

        let secrets = options.secrets_of_class.clone();
        let options = BuildOptions { secrets, is_submission: true, ..options.clone() };
        let has_entry_point = classify_sources(slice::from_ref(&source)) != [SourceUse::Unused];
        let name = escape::path(&submission.name);
        let mut program = match options.prepare(&Source::Path(source), self.limits, builder) {
            Err(error) if error.is::<MissingToolchain>() => {
                bail!(MissingToolchain(describe(error)))
            }
            Err(error) if is_machine_error(&error) => bail!(MachineError(describe(error))),
            Err(error) if has_entry_point => bail!(describe(error)),
            // A compiler may find an entry point where we do not, as in a macro.
            Ok(program) if has_entry_point || program.files_read_in_place.is_empty() => program,
            _ => bail!("{name} has no entry point; put the parts of a program in one directory"),
        };
        program.build_notes = program.build_notes.iter().map(|note| restore(note)).collect();
        Ok(Program { name, copy: Some(copy), renaming: Some(renaming), ..program })
    }

    fn directory(self, root: &Path) -> Result<Program> {
        let Preparation { options, limits, runner } = self;
        let files = directory::list_visible_files(root)?;
        if directory::has_scripts(root) {
            let name = escape::path(root);
            let copy = observed(&name, || directory::copy_and_build(root, &files, runner))
                .with_context(|| format!("{name} does not build"))?;
            let run_script = Source::Path(copy.path.join(directory::RUN_SCRIPT));
            // The copy is not one of the user's files, so `--watch` must not hear of it.
            let program = options.prepare(&run_script, limits, &runner.child_with_own_log())?;
            return Ok(Program { name, copy: Some(copy), ..program });
        }

        // The recipe may be given some of these as flags, and would not know that they are inputs.
        let inputs = BuildInputs::new(runner.input_log());
        inputs.watch_sources_in(root);
        for file in files.iter().filter(|path| looks_like_source(path)) {
            inputs.read(file)?;
        }
        let (main, others) = directory::select_sources(root, files, options)?;
        let mut options = options.clone();
        options.compiler_flags.extend(others.iter().map(|path| path.display().to_string()));
        let program = options.prepare(&Source::Path(main), limits, runner)?;
        Ok(Program { has_known_inputs: false, ..program })
    }
}
