//! Finds and runs the compilers and interpreters that are installed on the user's machine.
//!
//! A *shim* is a stand-in that a version manager such as pyenv, or the system, puts on `PATH`. It
//! is there even when the tool that it should start is not installed.

use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use bstr::ByteSlice;

use super::build_options::BuildRequest;
use super::cache::{self, Artifact, Build};
use super::errors::{MachineError, MissingToolchain, error_excerpt, is_fault_of_source};
use super::execution::{Execution, RunFailure};
use super::prepared::Program;
use super::run_request::RunRequest;
use super::util::os_strings;
use crate::os::{EnvChange, Exit, stack};
use crate::suite::parent_of;
use crate::text::escape;

/// The file name of a native executable inside its build directory.
pub const EXECUTABLE_NAME: &str = if cfg!(windows) { "solution.exe" } else { "solution" };

/// Even a compiler needs limits, because `#include "/dev/zero"` makes it run for ever.
const BUILD_SECONDS: u64 = 120;
const BUILD_GIGABYTES: u64 = 4;

/// It is far below the memory limit, because each thread of a compiler reserves this much.
const STACK_BYTES: u64 = 64 << 20;

/// Preprocessed source can be very large.
const OUTPUT_LIMIT: u64 = 256 << 20;

/// The exit codes of a shell that cannot start or cannot find a command. The last is from Windows.
const COMMAND_NOT_FOUND: [Exit; 3] = [Exit::Code(126), Exit::Code(127), Exit::Code(9009)];

/// What shims that use other exit codes print when their tool is missing.
const MISSING_TOOL_SYMPTOMS: &[&str] = &[
    // pyenv, rbenv, nodenv, goenv and jenv.
    "env: version `",
    "env: no such command",
    ": command not found",
    // asdf, mise, Volta and rustup.
    "No version is set for",
    "No preset version installed",
    "is not a valid shim",
    "Volta error:",
    "rustup could not choose a version",
    "error: toolchain '",
    // macOS and the Microsoft Store.
    "Unable to locate a Java Runtime",
    "invalid active developer path",
    "No developer tools were found",
    "Python was not found",
];

/// What compilers print when the machine, and not the source, has stopped them.
const MACHINE_SYMPTOMS: &[&str] = &[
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

/// A compiler or an interpreter, set up for one build.
#[derive(Clone)]
pub struct Tool<'a> {
    pub path: PathBuf,
    pub request: &'a BuildRequest<'a>,
    pub env: Vec<EnvChange>,
    working_directory: Option<PathBuf>,
}

pub struct ToolOutput {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub failure: Option<RunFailure>,
}

impl<'a> Tool<'a> {
    pub fn find(name: &str, request: &'a BuildRequest) -> Result<Tool<'a>> {
        let hint = request.language.install_hint;
        let path = which::which(name)
            .map_err(|_| MissingToolchain(format!("`{name}` is not on PATH: install {hint}")))?;
        // `PATH` may have relative entries, and the tool may be started in another directory.
        let path = path::absolute(path)?;
        Ok(Tool { path, request, env: request.language.environment(), working_directory: None })
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.path.file_stem().is_some_and(|stem| stem == name)
    }

    /// A shim's choice of version depends on the working directory.
    pub fn is_shim(&self) -> bool {
        parent_of(&self.path).ends_with("shims")
    }

    pub fn with_env(&self, name: &str, value: impl Into<OsString>) -> Tool<'a> {
        let mut tool = self.clone();
        tool.env.push(EnvChange::set(name, value));
        tool
    }

    pub fn in_directory(&self, directory: &Path) -> Tool<'a> {
        Tool { working_directory: Some(directory.to_owned()), ..self.clone() }
    }

    /// Nothing changes if there is no such executable.
    pub fn redirected_to(&self, executable: &Path) -> Tool<'a> {
        let found = which::which(executable).ok().filter(|_| executable.is_absolute());
        Tool { path: found.unwrap_or_else(|| self.path.clone()), ..self.clone() }
    }

    /// The `arguments` must make the real tool print its own path.
    pub fn behind_shim(&self, arguments: Vec<OsString>) -> Result<Tool<'a>> {
        if !self.is_shim() {
            return Ok(self.clone());
        }
        Ok(self.redirected_to(&self.run(arguments)?.stdout.trim_ascii().to_path_lossy()))
    }

    /// It changes when the tool is replaced. A wrapper such as rustup's stays the same, so a cache
    /// key needs the tool's own account of its version too.
    pub fn fingerprint(&self) -> Result<u64> {
        let path = self.path.canonicalize()?;
        let metadata = path.metadata()?;
        Ok(cache::hash_of(&(path, metadata.len(), metadata.modified().ok())))
    }

    pub fn run(&self, arguments: Vec<OsString>) -> Result<ToolOutput> {
        self.check(self.run_unchecked(arguments)?)
    }

    pub fn run_unchecked(&self, arguments: Vec<OsString>) -> Result<ToolOutput> {
        let BuildRequest { options, runner, .. } = self.request;
        let program = Program {
            env: self.env.clone(),
            stack_bytes: Some(STACK_BYTES),
            stated_output_limit: Some(OUTPUT_LIMIT),
            secrets: options.secrets.clone().filter(|_| options.is_submission),
            ..build_step(os_strings![&self.path, ..arguments])
        };
        let working_directory = self.working_directory.as_deref();
        let execution =
            runner.run(&program, RunRequest { working_directory, ..Default::default() });
        let Execution { stdout, stderr, failure, .. } = execution?.context("interrupted")?;
        Ok(ToolOutput { stdout: stdout.into_bytes()?.into_owned(), stderr, failure })
    }

    /// Turns a failed run into an error that quotes what the tool printed.
    pub fn check(&self, output: ToolOutput) -> Result<ToolOutput> {
        let name = escape::path(self.path.file_name().unwrap_or_default().as_ref());
        let exit = match &output.failure {
            None => return Ok(output),
            Some(RunFailure::Crash(exit)) => exit,
            Some(_) => bail!(
                "{name} was stopped because it exceeded the limits for a build \
                 ({BUILD_SECONDS} s of CPU time, {BUILD_GIGABYTES} GB of memory)"
            ),
        };
        // A compiler also quotes the source, so words that are in the source do not count.
        let shows = |symptom: &&str| {
            (output.stderr.contains_str(symptom) || output.stdout.contains_str(symptom))
                && !self.request.inputs.contains_text(symptom)
        };
        let excerpt = error_excerpt(&output.stdout, &output.stderr);
        if COMMAND_NOT_FOUND.contains(exit) || MISSING_TOOL_SYMPTOMS.iter().any(shows) {
            bail!(MissingToolchain(format!(
                "`{name}` is on PATH, but the program that it starts is missing: install {}\n{excerpt}",
                self.request.language.install_hint
            )));
        }
        // The report searches for "says:\n" to find where the compiler's output starts.
        let message = format!("{name} says:\n{excerpt}");
        if MACHINE_SYMPTOMS.iter().any(shows) {
            bail!(MachineError(message));
        }
        bail!(message)
    }

    /// Temporary files go to the build `directory`, because that is known to have free space.
    pub fn build_in(&self, directory: &Path, arguments: Vec<OsString>) -> Result<ToolOutput> {
        let mut tool = self.with_env("TMPDIR", directory);
        // Wrapper scripts from conda find their files through this variable, and fail without it.
        let prefix = parent_of(parent_of(&self.path));
        if prefix.join("conda-meta").is_dir() {
            tool = tool.with_env("CONDA_PREFIX", prefix);
        }
        tool.run(arguments)
    }

    /// Keeps the warnings of a compiler with its build, if the user's flags ask for them.
    pub fn note_warnings(&self, directory: &Path, output: &ToolOutput) -> Result<()> {
        let warnings = error_excerpt(b"", &output.stderr);
        if warnings.is_empty() || !self.request.wants_warnings() {
            return Ok(());
        }
        let source = escape::path(self.request.source);
        let note = format!("the compiler has warnings about {source}:\n{warnings}");
        cache::add_note(directory, &note)
    }

    /// Writes the source to `copy` in UTF-8, for a compiler that is strict about file names.
    pub fn build_copy(
        &self,
        directory: &Path,
        copy: &Path,
        arguments: Vec<OsString>,
    ) -> Result<()> {
        fs::create_dir_all(parent_of(copy))?;
        fs::write(copy, self.request.read_source()?)?;
        let result = self.build_in(directory, arguments);
        result.map(drop).map_err(|error| name_original(error, copy, self.request.source))
    }

    /// The cache key is this tool, the request, the inputs that have been read and `settings`.
    /// `build` must compile the bytes of the inputs, and never read the user's files again.
    pub fn build_cached(&self, settings: &impl Hash, build: Build) -> Result<Artifact> {
        let BuildRequest { source, options, flags, inputs, .. } = self.request;
        if !self.request.has_cacheable_flags() || !inputs.is_complete.get() {
            return cache::build_uncached(build);
        }
        let request = (source, flags, options.is_for_package, inputs.contents());
        // The build itself may find that it used a file which is not among the inputs.
        let is_complete = || inputs.is_complete.get();
        cache::get_or_build_if(&(self.fingerprint()?, request, settings), build, &is_complete)
    }

    /// Does a cached build of a copy called `file_name`. `arguments` gets the path of the copy.
    pub fn build_alone(
        &self,
        file_name: &str,
        arguments: impl Fn(&Path) -> Vec<OsString>,
    ) -> Result<Artifact> {
        self.build_cached(&file_name, &|directory| {
            // Mono's compiler looks for libraries in its working directory first. Only the user's
            // flags, and a shim's choice of version, need that to be the current one.
            let stays = !self.request.flags.is_empty() || self.is_shim();
            let empty_directory = directory.join("empty");
            fs::create_dir(&empty_directory)?;
            let tool = if stays { self } else { &self.in_directory(&empty_directory) };
            let copy = directory.join(file_name);
            tool.build_copy(directory, &copy, arguments(&copy))
        })
    }

    /// Does a cached build that must create [`EXECUTABLE_NAME`].
    pub fn build_native(&self, settings: &impl Hash, build: Build) -> Result<Program> {
        let stack_bytes = self.request.stack_bytes();
        let stored_stack_size = stack::IS_SET_AT_BUILD_TIME.then_some(stack_bytes);
        let artifact = self.build_cached(&(settings, stored_stack_size), &|directory| {
            build(directory)?;
            Ok(stack::enlarge_in_windows_executable(&directory.join(EXECUTABLE_NAME), stack_bytes)?)
        })?;
        Ok(Program::built(os_strings![artifact.path.join(EXECUTABLE_NAME)], artifact))
    }
}

/// A command with the limits of a build.
pub fn build_step(argv: Vec<OsString>) -> Program {
    Program {
        name: escape::path(argv[0].as_ref()),
        argv,
        time_limit: Duration::from_secs(BUILD_SECONDS),
        megabytes: BUILD_GIGABYTES << 10,
        ..Program::default()
    }
}

/// Rewrites a compiler error so that it names the user's file instead of its `copy`.
pub fn name_original(error: anyhow::Error, copy: &Path, original: &Path) -> anyhow::Error {
    if !is_fault_of_source(&error) {
        return error;
    }
    // The compiler may print an absolute or a relative path, so match only its last two components.
    let suffix = copy.strip_prefix(parent_of(parent_of(copy))).unwrap_or(copy);
    let suffix = escape::text(suffix.iter().collect::<PathBuf>().as_os_str().as_encoded_bytes());
    let rename = |line: &str| match line.split_once(&suffix) {
        Some((_, after_path)) => escape::path(original) + after_path,
        None => line.to_owned(),
    };
    anyhow!(format!("{error:#}").lines().map(rename).collect::<Vec<_>>().join("\n"))
}
