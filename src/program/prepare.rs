//! Turns a [`Source`] that the user named into a [`Program`] that is ready to run.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::build_options::BuildOptions;
use super::directory::list_visible_files;
use super::encoding_note::lost_text_note;
use super::errors::MissingToolchain;
use super::errors::{MachineError, is_machine_error};
use super::executable::{find_executable, parse_command};
use super::inputs::BuildInputs;
use super::language::{Language, NATIVE_LIMITS, PYPY_OR_PYTHON, PYTHON_2, Recipe};
use super::limits::{Allowance, LanguageLimits, Limit, RequestedLimits};
use super::prepared::{Program, Pypy, Role};
use super::recipes::{ProgramFiles, SourceUse};
use super::runner::Runner;
use super::source::Source;
use super::submission::Submission;
use super::{active_builds, bundle, recipes};
use crate::suite::{is_compiled_program, looks_like_source};
use crate::text::escape;

/// Sanitizers make a program slower and larger, so both of its limits are multiplied by this.
const SANITIZER_LIMIT_FACTOR: u32 = 3;

/// The sanitizers' own memory, which is added to the memory limit after it has been multiplied.
const SANITIZER_EXTRA_MEGABYTES: u64 = 256;

impl BuildOptions {
    /// Builds a program if it needs building, and returns it ready to run under `limits`.
    ///
    /// The compiler is run by `runner`. If a tool or a language is not available, the error is a
    /// [`MissingToolchain`].
    pub fn prepare(
        &self,
        source: &Source,
        limits: RequestedLimits,
        runner: &Runner,
    ) -> Result<Program> {
        if let Some(extension) = source.path().and_then(|path| self.declared_extension(path))
            && self.language_with_extension(extension).is_none()
        {
            bail!(MissingToolchain(format!(
                "the language of {} is not known; define it as [languages.{}] in snakejudge.toml",
                escape::name(&source.name()),
                escape::text(extension)
            )));
        }
        let language = match source {
            Source::Path(path) if path.is_dir() => {
                return self.prepare_directory(path, limits, runner);
            }
            Source::Path(path) => self.detect_language(path).map(|language| {
                if self.is_for_package && language.is_python_3() {
                    PYPY_OR_PYTHON
                } else {
                    language
                }
            }),
            Source::Command(_) => None,
            Source::Submitted(submission) => {
                return self.prepare_submission(submission, limits, runner);
            }
            Source::Missing { reason, .. } => bail!("{reason}"),
        };

        let language_of_limits = match source {
            Source::Command(_) => Language::of_command(&source.candidate_files()),
            _ => language,
        };
        let LanguageLimits { cpu_time: mut time_limit, memory_megabytes: mut megabytes } =
            limits_in(language_of_limits, limits);
        if self.sanitize && supports_sanitizers(language) {
            time_limit *= SANITIZER_LIMIT_FACTOR;
            megabytes = megabytes * u64::from(SANITIZER_LIMIT_FACTOR) + SANITIZER_EXTRA_MEGABYTES;
        }

        let runnable = match (source.path(), language) {
            (Some(path), Some(language)) => {
                active_builds::track(&escape::name(&source.name()), || {
                    self.for_file(path).build_with_neighbours(path, &language, megabytes, runner)
                })?
            }
            (Some(path), None) => runnable_without_build(vec![find_executable(path)?], runner),
            (None, _) => {
                runnable_without_build(parse_command(&source.name().to_str_lossy())?, runner)
            }
        };

        let is_on_cpython = language.is_some_and(|language| language.is_python_3())
            && !runnable.argv[0].to_string_lossy().contains("pypy");
        let mut program =
            Program { time_limit, megabytes, secrets: self.secrets.clone(), ..runnable };
        if is_on_cpython
            && (self.is_for_package || matches!(limits.cpu_time, Limit::WithAllowance(_)))
        {
            program.pypy = match which::which("pypy3") {
                Ok(path) => Pypy::SecondTry { path, was_needed: false.into() },
                Err(_) => Pypy::NotInstalled,
            };
        }
        program.has_known_inputs =
            language.is_some_and(|language| !matches!(language.recipe, Recipe::Commands { .. }));
        program.role = match source {
            Source::Command(_) => Role::Command,
            _ => Role::Confined,
        };
        program.data_files = self.data_files.clone();
        program.needs_device_link = language.is_some_and(|language| language.needs_device_link);
        program.name = escape::name(&source.name());
        program.stated_output_limit = limits.output_megabytes.map(|megabytes| megabytes << 20);
        program.files = source.candidate_files();
        program.out_of_memory_message =
            language.and_then(|language| language.out_of_memory_message);
        if let (Source::Path(path), Some(language)) = (source, &language) {
            program.build_notes.extend(lost_text_note(path, language));
        }
        self.note_ignored_options(&mut program, language);
        Ok(program)
    }

    /// Returns the limits that the program at `path` would have as a solution.
    pub fn limits_of(&self, path: &Path, limits: RequestedLimits) -> LanguageLimits {
        limits_in(self.detect_language(path), limits)
    }

    /// Builds a source file, and links C and C++ with the other files of its program.
    fn build_with_neighbours(
        &self,
        path: &Path,
        language: &Language,
        megabytes: u64,
        runner: &Runner,
    ) -> Result<Program> {
        let build = |options| recipes::build(options, path, language, megabytes, runner);
        let flags_name_sources =
            self.compiler_flags.iter().any(|flag| looks_like_source(flag.as_ref()));
        if flags_name_sources || !matches!(language.recipe, Recipe::C(_)) {
            return build(self);
        }
        let files = ProgramFiles::find(path, self.is_submission);
        if files.linked.is_empty() {
            return build(self);
        }

        let mut options = self.clone();
        options.compiler_flags.splice(..0, files.compiler_arguments());
        match build(&options) {
            Ok(mut runnable) => {
                let names: Vec<_> = files.linked.iter().map(|path| escape::path(path)).collect();
                let note = format!("{} is linked with {}", escape::path(path), names.join(", "));
                runnable.build_notes.push(note);
                Ok(runnable)
            }
            Err(error) if is_machine_error(&error) => Err(error),
            // The program may not need the other files.
            Err(error) => build(self).map_err(|_| error),
        }
    }

    /// Prepares a private copy of a submission, and names the original in all messages.
    fn prepare_submission(
        &self,
        submission: &Submission,
        limits: RequestedLimits,
        runner: &Runner,
    ) -> Result<Program> {
        // `--watch` must hear of the user's files, but of no temporary one.
        let builder = &runner.child_with_own_log();
        let log = if submission.archive.is_some() { builder } else { runner }.input_log();
        let (copy, source, renaming) = submission.copy(&self.data_files, &BuildInputs::new(log))?;
        let restore = |text: &str| renaming.apply(text.as_bytes()).to_str_lossy().into_owned();

        let options = BuildOptions {
            secrets: self.secrets_of_class.clone(),
            is_submission: true,
            ..self.clone()
        };
        let has_no_entry_point =
            recipes::classify_sources(std::slice::from_ref(&source)) == [SourceUse::Unused];
        let name = escape::path(&submission.name);
        let mut program = match options.prepare(&Source::Path(source), limits, builder) {
            Err(error) if error.is::<MissingToolchain>() => {
                bail!(MissingToolchain(restore(&format!("{error:#}"))))
            }
            Err(error) if is_machine_error(&error) => {
                bail!(MachineError(restore(&format!("{error:#}"))))
            }
            // A compiler may find an entry point where we do not, as in a macro.
            Ok(program) if !has_no_entry_point || program.files_read_in_place.is_empty() => program,
            Err(error) if !has_no_entry_point => bail!(restore(&format!("{error:#}"))),
            _ => bail!("{name} has no entry point; put the parts of a program in one directory"),
        };
        program.build_notes = program.build_notes.iter().map(|note| restore(note)).collect();
        Ok(Program { name, copy: Some(copy), renaming: Some(renaming), ..program })
    }

    /// Prepares a program that consists of all the files in a directory.
    fn prepare_directory(
        &self,
        directory: &Path,
        limits: RequestedLimits,
        runner: &Runner,
    ) -> Result<Program> {
        let mut files = list_visible_files(directory)?;
        files.sort();

        if bundle::has_scripts(directory) {
            let name = escape::path(directory);
            let copy =
                active_builds::track(&name, || bundle::copy_and_build(directory, &files, runner))
                    .with_context(|| format!("{name} does not build"))?;
            let run_script = Source::Path(copy.path.join(bundle::RUN_SCRIPT));
            // The copy is not one of the user's files, so `--watch` must not hear of it.
            let program = self.prepare(&run_script, limits, &runner.child_with_own_log())?;
            return Ok(Program { name, copy: Some(copy), ..program });
        }

        // The recipe may be given some of these as flags, and would then not know that they are
        // inputs.
        let source_files: Vec<_> =
            files.iter().filter(|path| looks_like_source(path)).cloned().collect();
        bundle::read_files(directory, &source_files, runner)?;

        let declared_language = self
            .declared_extension(directory)
            .and_then(|extension| self.language_with_extension(extension));
        if let Some(declared) = declared_language {
            bundle::keep_files_in(declared, &mut files, &self.custom_languages);
        }
        let entry_point =
            self.declaration_of(directory).and_then(|declared| declared.entry_point.as_deref());
        let sources =
            bundle::select_sources(directory, files, entry_point, &self.custom_languages)?;
        let mut options = self.clone();
        for path in &sources.other_translation_units {
            options.compiler_flags.push(path.to_string_lossy().into_owned());
        }
        let program = options.prepare(&Source::Path(sources.main_file), limits, runner)?;
        Ok(Program { has_known_inputs: false, ..program })
    }

    /// Returns these options with any flag that only the file at `path` needs.
    fn for_file(&self, path: &Path) -> BuildOptions {
        let mut options = self.clone();
        if let Some((_, flag)) = self.standard_flags.iter().find(|(file, _)| file == path) {
            options.compiler_flags.insert(0, flag.clone());
        }
        options
    }

    /// Returns the language of a source file, or `None` if its extension is not known.
    fn detect_language(&self, path: &Path) -> Option<Language> {
        if let Some(extension) = self.declared_extension(path) {
            return self.language_with_extension(extension);
        }
        let Some(language) = Language::for_path(path, &self.custom_languages) else {
            let fallback = Language::for_path(path, &self.fallback_languages);
            return fallback.filter(|_| find_executable(path).is_err());
        };
        let is_python_2 = self.detect_python_2
            && matches!(language.recipe, Recipe::Python)
            && path.extension().is_some_and(|extension| extension != "py3")
            && recipes::looks_like_python_2(path);
        Some(if is_python_2 { PYTHON_2 } else { language })
    }

    fn declared_extension(&self, path: &Path) -> Option<&str> {
        self.declaration_of(path)?.extension.as_deref()
    }

    fn language_with_extension(&self, extension: &str) -> Option<Language> {
        let example_file = Path::new("main").with_extension(extension);
        Language::for_path(&example_file, &self.custom_languages)
            .or_else(|| Language::for_path(&example_file, &self.fallback_languages))
    }

    /// Adds a note to the program for each option that has no effect in its language.
    fn note_ignored_options(&self, program: &mut Program, language: Option<Language>) {
        let Program { name, build_notes, .. } = program;
        if self.sanitize && !supports_sanitizers(language) {
            build_notes.push(format!(
                "--sanitize is ignored for {name}: it works only for C and C++ source"
            ));
        }

        let has_compiler = language.is_some_and(|language| language.recipe.has_compiler());
        if !self.compiler_flags.is_empty() && !has_compiler {
            build_notes
                .push(format!("--build-flags is ignored for {name}: no compiler is run for it"));
        }
    }
}

fn limits_in(language: Option<Language>, limits: RequestedLimits) -> LanguageLimits {
    let defaults = language.map_or(NATIVE_LIMITS, |language| language.default_limits);
    let allowance = language.map_or(Allowance::NONE, |language| language.allowance);
    limits.resolve(defaults, allowance)
}

fn supports_sanitizers(language: Option<Language>) -> bool {
    language.is_some_and(|language| matches!(language.recipe, Recipe::C(_)))
}

/// Wraps a command whose language is not known.
fn runnable_without_build(argv: Vec<OsString>, runner: &Runner) -> Program {
    // The program is the executable and any source file among its arguments. Another argument may
    // name a file that the program writes.
    let inputs = BuildInputs::new(runner.input_log());
    let sources =
        argv[1..].iter().map(Path::new).filter(|path| looks_like_source(path) && path.is_file());
    let files = [Path::new(&argv[0])].into_iter().chain(sources);
    let files_read_in_place = files.map(|path| inputs.watch(path)).collect();

    // Anything other than a single compiled executable might start Node.js, so it gets the
    // environment in which Node.js loses no output. If that cannot be set up, it runs without it.
    let may_start_node = argv.len() > 1 || !is_compiled_program(argv[0].as_ref());
    let node_options = || std::env::var_os("NODE_OPTIONS").unwrap_or_default();
    let environment = if may_start_node {
        recipes::node_environment(node_options()).unwrap_or_default()
    } else {
        Program::default()
    };
    Program { argv, files_read_in_place, ..environment }
}
