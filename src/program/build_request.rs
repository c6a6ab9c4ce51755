//! Defines [`BuildRequest`], the input to every language's recipe, and the build steps that several
//! recipes share.

use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::build_options::BuildOptions;
use super::cache::{self, Artifact};
use super::compiler_warnings;
use super::errors::MissingToolchain;
use super::errors::is_machine_error;
use super::inputs::BuildInputs;
use super::prepared::Program;
use super::shim::is_shim;
use super::tool::Tool;
use super::util::os_strings;
use crate::os::stack;
use crate::text::{decode, escape};

/// The file name of a native executable inside its build directory.
pub const EXECUTABLE_NAME: &str = if cfg!(windows) { "solution.exe" } else { "solution" };

/// The prefixes of the compiler flags that are known not to read files that the cache key misses.
const CACHEABLE_FLAG_PREFIXES: [&str; 8] = ["-D", "-U", "-I", "-O", "-g", "-std=", "-W", "-march="];

/// One source file, and everything that decides how it is built.
pub struct BuildRequest<'a> {
    /// The compiler, or the interpreter if the language has no compiler.
    pub tool: Tool<'a>,
    /// The path of the source file. It is safe to pass to a tool as an argument.
    pub source: PathBuf,
    /// The files that the build uses. The source file has already been read.
    pub inputs: &'a BuildInputs<'a>,
    /// The user's build settings.
    pub build_options: &'a BuildOptions,
    /// The memory limit that the program will run under. Stack and heap sizes are derived from it.
    pub megabytes: u64,
}

impl BuildRequest<'_> {
    /// Returns the extra compiler flags that the user gave.
    pub fn user_flags(&self) -> &[String] {
        &self.build_options.compiler_flags
    }

    /// Returns the flags that define Baekjoon's macros, unless the program is for a package. Many
    /// solutions redirect their input to a file unless one of them is defined.
    pub fn judge_macros(&self, flags: &'static [&'static str]) -> &'static [&'static str] {
        if self.build_options.is_for_package { &[] } else { flags }
    }

    /// Returns the program's stack size in bytes. The stack may grow as large as the memory limit.
    pub fn stack_size(&self) -> u64 {
        self.megabytes << 20
    }

    /// Returns true if a build with the user's flags can be cached.
    ///
    /// An unknown flag may name a file, and the cache would not notice when that file changed.
    pub fn has_cacheable_flags(&self) -> bool {
        self.user_flags().iter().all(|flag| {
            // A comma, as in `-Wl,...`, passes arbitrary options on to another tool.
            !flag.contains(',')
                && CACHEABLE_FLAG_PREFIXES.iter().any(|prefix| flag.starts_with(prefix))
        })
    }

    /// Returns the cached build for the inputs that have been read, the user's flags and
    /// `settings`. On a cache miss, calls `build` with an empty directory to fill.
    ///
    /// `settings` must hold everything else that affects the build, such as the compiler's version.
    /// `build` must compile the bytes of the inputs, and never read the user's files again. The
    /// cache is not used if the inputs are incomplete or a flag is not
    /// [cacheable](Self::has_cacheable_flags).
    pub fn build_cached(
        &self,
        settings: &impl Hash,
        build: &dyn Fn(&Path) -> Result<()>,
    ) -> Result<Artifact> {
        if !self.has_cacheable_flags() || !self.inputs.is_complete() {
            return cache::build_uncached(build);
        }
        let key = (
            settings,
            self.build_options.is_for_package,
            self.user_flags(),
            self.inputs.contents(),
        );
        // The build itself may find that it used a file which is not among the inputs.
        cache::get_or_build_if(&key, build, &|| self.inputs.is_complete())
    }

    /// Builds a native executable with [`BuildRequest::build_cached`]. `build` receives the build
    /// directory and the path that the executable must have.
    pub fn build_native(
        &self,
        settings: &impl Hash,
        build: &dyn Fn(&Path, &Path) -> Result<()>,
    ) -> Result<Program> {
        // On some systems the stack size is stored in the executable, so it is a setting too.
        let stored_stack_size = stack::IS_SET_AT_BUILD_TIME.then_some(self.stack_size());
        let artifact = self.build_cached(&(settings, stored_stack_size), &|directory| {
            let executable = directory.join(EXECUTABLE_NAME);
            build(directory, &executable)?;
            stack::enlarge_in_windows_executable(&executable, self.stack_size())?;
            Ok(())
        })?;
        let build_notes = Vec::from_iter(compiler_warnings::to_note(&artifact.path, &self.source));
        let argv = os_strings![artifact.path.join(EXECUTABLE_NAME)];
        Ok(Program { build_notes, ..Program::built(argv, artifact) })
    }

    /// Runs the compiler for [`BuildRequest::build_native`], and keeps its warnings with the build
    /// if the user's flags ask for them.
    pub fn compile_in(&self, directory: &Path, arguments: Vec<OsString>) -> Result<()> {
        let warnings = self.tool.build_with_warnings(directory, arguments)?;
        compiler_warnings::save(directory, self.user_flags(), &warnings)
    }

    /// Copies the source into the build directory as `file_name`, in UTF-8, and builds the copy.
    ///
    /// This suits compilers that are strict about file names.
    ///
    /// `make_arguments` receives the build directory and the path of the copy, and returns the
    /// compiler's arguments.
    pub fn build_copy(
        &self,
        file_name: &str,
        make_arguments: impl Fn(&Path, &Path) -> Result<Vec<OsString>>,
    ) -> Result<Artifact> {
        let text = self.read_source()?;
        let fingerprint = self.tool.fingerprint(Vec::new())?;
        self.build_cached(&(fingerprint, file_name), &|directory| {
            let copy = directory.join(file_name);
            fs::write(&copy, &text)?;

            // Mono's compiler looks for libraries in its working directory first. Only the user's
            // flags, and a shim's choice of version, need that to be the current one.
            let mut tool = self.tool.clone();
            if self.user_flags().is_empty() && !is_shim(&tool.path) {
                let empty_directory = directory.join("empty");
                fs::create_dir(&empty_directory)?;
                tool = tool.in_directory(&empty_directory);
            }
            let result = tool.build_in(directory, make_arguments(directory, &copy)?);
            result.map_err(|error| replace_copy_path(error, &copy, &self.source))
        })
    }

    /// Returns the text of the source file.
    pub fn read_source(&self) -> Result<String> {
        let bytes = self.inputs.read(&self.source)?;
        let (text, _encoding) = decode(&bytes);
        Ok(text.into_owned())
    }
}

/// Rewrites a compiler error so that it names the user's file, `source`, instead of its `copy`.
pub fn replace_copy_path(error: anyhow::Error, copy: &Path, source: &Path) -> anyhow::Error {
    if is_machine_error(&error) || error.is::<MissingToolchain>() {
        return error;
    }
    // The compiler may print an absolute or a relative path, so match only its last two components.
    let directory_name = copy.parent().and_then(Path::file_name).unwrap_or_default();
    let suffix = Path::new(directory_name).join(copy.file_name().unwrap_or_default());
    let suffix = escape::text(suffix.as_os_str().as_encoded_bytes());

    let mut lines = Vec::new();
    for line in format!("{error:#}").lines() {
        match line.split_once(&suffix) {
            Some((_, after_path)) => lines.push(escape::path(source) + after_path),
            None => lines.push(line.to_owned()),
        }
    }
    anyhow!(lines.join("\n"))
}
