//! Finds and runs the compilers and interpreters that are installed on the user's machine.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use super::errors::error_excerpt;
use super::errors::{MachineError, MissingToolchain};
use super::execution::Execution;
use super::execution::RunFailure;
use super::inputs::BuildInputs;
use super::language::Language;
use super::prepared::Program;
use super::run_request::RunRequest;
use super::runner::Runner;
use super::shim::{is_shim, reports_missing_tool};
use super::util::os_strings;
use crate::os::EnvChange;
use crate::suite::Secrets;
use crate::text::escape;

/// The CPU time limit for a compiler or a build script. Even a compiler needs limits, because
/// source such as `#include "/dev/zero"` makes it run for ever.
pub const BUILD_TIME_LIMIT: Duration = Duration::from_secs(120);

/// The memory limit for a compiler or a build script.
pub const BUILD_MEGABYTES: u64 = 4096;

/// The stack size of a tool in bytes. It is far below the memory limit, because compilers do not
/// need a large stack and each of their threads reserves this much.
const TOOL_STACK_SIZE: u64 = 64 << 20;

/// The output limit for tools is high, since preprocessed source can be very large.
const TOOL_OUTPUT_LIMIT: u64 = 256 << 20;

pub struct ToolExecution {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub failure: Option<RunFailure>,
}

const SYMPTOMS: [&str; 10] = [
    "o space left on device",
    "There is not enough space on the disk",
    "Disk quota exceeded",
    "File size limit exceeded",
    "Read-only file system",
    "Input/output error",
    "Too many open files",
    "Cannot allocate memory",
    "Killed signal terminated program",
    "Resource temporarily unavailable",
];

/// Identifies one installed version of a tool. It is part of the cache key, so that upgrading a
/// compiler causes a rebuild.
#[derive(Hash)]
pub struct ToolFingerprint {
    version_output: Option<Vec<u8>>,
    canonical_path: PathBuf,
    file_size: u64,
    modified: Option<SystemTime>,
}

impl ToolFingerprint {
    /// Returns what the tool printed when it was asked for its version.
    pub fn version_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.version_output.as_deref().unwrap_or_default())
    }
}

/// A compiler or an interpreter that has been found on `PATH`.
#[derive(Clone)]
pub struct Tool<'a> {
    /// The path of the executable.
    pub path: PathBuf,
    /// The changes to the environment that apply after the language's own.
    extra_env: Vec<EnvChange>,
    /// The directory that the tool starts in, if that is not the current one.
    working_directory: Option<PathBuf>,
    language: &'a Language,
    inputs: &'a BuildInputs<'a>,
    runner: &'a Runner,
    secrets: Option<Arc<Secrets>>,
}

impl<'a> Tool<'a> {
    /// Finds the first of `names` that is on `PATH`, or fails with [`MissingToolchain`].
    pub fn find(
        names: &[&str],
        language: &'a Language,
        inputs: &'a BuildInputs<'a>,
        runner: &'a Runner,
    ) -> Result<Tool<'a>> {
        let Some(path) = names.iter().find_map(|name| which::which(name).ok()) else {
            let message =
                format!("`{}` is not on PATH: install {}", names[0], language.install_hint);
            bail!(MissingToolchain(message));
        };
        // `PATH` may have relative entries, and the tool may be started in another directory.
        let path = std::path::absolute(path)?;
        Ok(Tool {
            path,
            extra_env: Vec::new(),
            working_directory: None,
            language,
            inputs,
            runner,
            secrets: None,
        })
    }

    pub fn unable_to_read(self, secrets: Option<Arc<Secrets>>) -> Tool<'a> {
        Tool { secrets, ..self }
    }

    /// Finds another tool for the same language, such as the runtime that goes with a compiler.
    pub fn find_related(&self, name: &str) -> Result<Tool<'a>> {
        Ok(Tool::find(&[name], self.language, self.inputs, self.runner)?
            .unable_to_read(self.secrets.clone()))
    }

    /// Returns this tool with further changes to its environment.
    pub fn with_env(&self, changes: impl IntoIterator<Item = EnvChange>) -> Tool<'a> {
        let mut tool = self.clone();
        tool.extra_env.extend(changes);
        tool
    }

    /// Returns this tool, set to start in `directory`.
    pub fn in_directory(&self, directory: &Path) -> Tool<'a> {
        Tool { working_directory: Some(directory.to_owned()), ..self.clone() }
    }

    /// Returns this tool with another executable, or unchanged if there is no such executable.
    pub fn redirected_to(&self, executable: &Path) -> Tool<'a> {
        let found = which::which(executable).ok().filter(|_| executable.is_absolute());
        Tool { path: found.unwrap_or_else(|| self.path.clone()), ..self.clone() }
    }

    /// Returns the real tool if this is a version manager's shim, whose choice of version depends
    /// on the working directory. The `arguments` must make the tool print its own path.
    pub fn behind_shim(&self, arguments: Vec<OsString>) -> Result<Tool<'a>> {
        if !is_shim(&self.path) {
            return Ok(self.clone());
        }
        Ok(self.redirected_to(&self.run(arguments)?.trim_ascii().to_path_lossy()))
    }

    /// Runs the tool and returns its standard output. If it fails, the error quotes what it
    /// printed.
    pub fn run(&self, arguments: Vec<OsString>) -> Result<Vec<u8>> {
        Ok(self.run_with_env(self.language.environment(), arguments)?.stdout)
    }

    /// Runs the tool, and returns what it did even if it failed. Pass that to [`Tool::check`].
    pub fn run_unchecked(&self, arguments: Vec<OsString>) -> Result<ToolExecution> {
        self.launch(self.language.environment(), arguments)
    }

    /// Runs the tool in the C locale, so that its messages are in English and can be parsed.
    pub fn run_in_c_locale(&self, arguments: Vec<OsString>) -> Result<ToolExecution> {
        let env = vec![EnvChange::set("LC_ALL", "C")];
        self.run_with_env(env, arguments)
    }

    /// Runs the tool for a build whose output goes to `directory`.
    ///
    /// The tool's temporary files go there too, because that directory is known to have free space.
    pub fn build_in(&self, directory: &Path, arguments: Vec<OsString>) -> Result<()> {
        self.build_with_warnings(directory, arguments)?;
        Ok(())
    }

    /// Does the same as [`Tool::build_in`], and returns the start of what the tool printed on
    /// standard error, in a form that is safe to print.
    pub fn build_with_warnings(
        &self,
        directory: &Path,
        arguments: Vec<OsString>,
    ) -> Result<String> {
        let mut env = self.language.environment();
        env.push(EnvChange::set("TMPDIR", directory));

        // Wrapper scripts from conda find their files through this variable, and fail without it.
        if let Some(prefix) = self.path.parent().and_then(Path::parent)
            && prefix.join("conda-meta").is_dir()
        {
            env.push(EnvChange::set("CONDA_PREFIX", prefix));
        }

        Ok(error_excerpt(b"", &self.run_with_env(env, arguments)?.stderr))
    }

    /// Returns a value that changes whenever the tool is replaced or upgraded.
    ///
    /// Unless `version_arguments` is empty, the tool is run with them and its output is included.
    /// That detects an upgrade behind a wrapper such as rustup's, whose own file does not change.
    pub fn fingerprint(&self, version_arguments: Vec<OsString>) -> Result<ToolFingerprint> {
        let canonical_path = self.path.canonicalize()?;
        let metadata = canonical_path.metadata()?;
        let version_output =
            if version_arguments.is_empty() { None } else { Some(self.run(version_arguments)?) };

        Ok(ToolFingerprint {
            version_output,
            canonical_path,
            file_size: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }

    /// Runs the tool under the build limits. Any failure becomes an error.
    fn run_with_env(&self, env: Vec<EnvChange>, arguments: Vec<OsString>) -> Result<ToolExecution> {
        self.check(self.launch(env, arguments)?)
    }

    fn launch(&self, env: Vec<EnvChange>, arguments: Vec<OsString>) -> Result<ToolExecution> {
        let program = Program {
            name: escape::path(&self.path),
            argv: os_strings![&self.path],
            env: [env, self.extra_env.clone()].concat(),
            time_limit: BUILD_TIME_LIMIT,
            megabytes: BUILD_MEGABYTES,
            stack_bytes: Some(TOOL_STACK_SIZE),
            secrets: self.secrets.clone(),
            ..Program::default()
        };
        let request = RunRequest {
            arguments: &arguments,
            working_directory: self.working_directory.as_deref(),
            output_limit_override: Some(TOOL_OUTPUT_LIMIT),
            ..RunRequest::default()
        };
        let Execution { stdout, stderr, failure, .. } =
            self.runner.run(&program, request)?.context("interrupted")?;
        Ok(ToolExecution { stdout: stdout.into_bytes()?.into_owned(), stderr, failure })
    }

    /// Turns a failed run of the tool into an error that quotes what it printed.
    pub fn check(&self, execution: ToolExecution) -> Result<ToolExecution> {
        let name = escape::path(self.path.file_name().unwrap_or_default().as_ref());
        match &execution.failure {
            None => Ok(execution),
            Some(RunFailure::Crash(exit)) => {
                // The report searches for "says:\n" to find where the compiler's output starts.
                let excerpt = error_excerpt(&execution.stdout, &execution.stderr);
                let message = format!("{name} says:\n{excerpt}");
                if reports_missing_tool(exit, &excerpt, self.inputs) {
                    let hint = self.language.install_hint;
                    bail!(MissingToolchain(format!(
                        "`{name}` is on PATH, but the program that it starts is missing: install \
                         {hint}\n{excerpt}"
                    )));
                }
                if self.was_stopped_by_the_machine(&execution) {
                    bail!(MachineError(message));
                }
                bail!(message)
            }
            Some(_) => {
                let seconds = BUILD_TIME_LIMIT.as_secs();
                let gigabytes = BUILD_MEGABYTES / 1024;
                bail!(
                    "{name} was stopped because it exceeded the limits for a build \
                     ({seconds} s of CPU time, {gigabytes} GB of memory)"
                )
            }
        }
    }

    /// Returns true if the tool complains of something like a full disk. A compiler also quotes the
    /// source, so words that are in the source do not count.
    fn was_stopped_by_the_machine(&self, execution: &ToolExecution) -> bool {
        let was_printed = |symptom: &str| {
            execution.stderr.contains_str(symptom) || execution.stdout.contains_str(symptom)
        };
        SYMPTOMS.iter().any(|symptom| was_printed(symptom) && !self.inputs.contains_text(symptom))
    }
}
