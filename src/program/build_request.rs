//! Defines [`BuildRequest`], the input to every language's recipe, and the build steps that several
//! recipes share.

use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::build_options::BuildOptions;
use super::cache::{self, Artifact};
use super::os_strings::os_strings;
use super::runnable::Runnable;
use super::tool::Tool;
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

    /// Calls [`cache::get_or_build`] with the user's flags added to the inputs. The cache is not
    /// used unless those flags are [cacheable](Self::has_cacheable_flags).
    pub fn build_cached<K: Hash>(
        &self,
        read_inputs: impl Fn() -> Result<Option<K>>,
        build: impl Fn(&Path) -> Result<()>,
    ) -> Result<Artifact> {
        let cacheable_flags = self.has_cacheable_flags().then_some(self.user_flags());
        cache::get_or_build(|| Ok(read_inputs()?.zip(cacheable_flags)), build)
    }

    /// Builds a native executable by running `<compiler> <arguments> <linker flags> -o <path>`.
    ///
    /// `read_inputs` is described at [`cache::get_or_build`]. `linker_flags` is called only on a
    /// cache miss, because it may have to run the compiler.
    pub fn build_native<K: Hash>(
        &self,
        arguments: &[OsString],
        read_inputs: impl Fn() -> Result<Option<K>>,
        linker_flags: impl Fn() -> Vec<OsString>,
    ) -> Result<Runnable> {
        // On some systems the stack size is stored in the executable, so it is an input too.
        let stored_stack_size = stack::IS_SET_AT_BUILD_TIME.then_some(self.stack_size());
        let read_all_inputs =
            || Ok(read_inputs()?.map(|inputs| (inputs, arguments, stored_stack_size)));

        let artifact = self.build_cached(read_all_inputs, |directory| {
            let executable = directory.join(EXECUTABLE_NAME);
            let all_arguments = os_strings![..arguments, ..linker_flags(), "-o", &executable];
            self.tool.build_in(directory, all_arguments)?;
            stack::enlarge_in_windows_executable(&executable, self.stack_size())?;
            Ok(())
        })?;
        Ok(Runnable::new(os_strings![artifact.path.join(EXECUTABLE_NAME)], artifact))
    }

    /// Copies the source into the build directory as `file_name`, in UTF-8, and builds the copy.
    ///
    /// This suits compilers that are strict about file names. The compiler sees none of the user's
    /// other files, so the source text is the only file in the cache key.
    ///
    /// `version_argument` makes the compiler print its version, for [`Tool::fingerprint`].
    /// `make_arguments` receives the build directory and the path of the copy, and returns the
    /// compiler's arguments.
    pub fn build_copy(
        &self,
        file_name: &str,
        version_argument: Option<&str>,
        make_arguments: impl Fn(&Path, &Path) -> Result<Vec<OsString>>,
    ) -> Result<Artifact> {
        let text = self.read_source()?;
        let read_inputs = || {
            let fingerprint = self.tool.fingerprint(os_strings![..version_argument])?;
            Ok(Some((fingerprint, file_name, &text)))
        };

        self.build_cached(read_inputs, |directory| {
            let copy = directory.join(file_name);
            fs::write(&copy, &text)?;
            let result = self.tool.build_in(directory, make_arguments(directory, &copy)?);
            result.map_err(|error| replace_copy_path(&error, &copy, &self.source))
        })
    }

    /// Reads the source file and decodes it, in whichever encoding it was saved.
    pub fn read_source(&self) -> Result<String> {
        let bytes = fs::read(&self.source)?;
        let (text, _encoding) = decode(&bytes);
        Ok(text.into_owned())
    }
}

/// Rewrites a compiler error so that it names the user's file, `source`, instead of its `copy`.
pub fn replace_copy_path(error: &anyhow::Error, copy: &Path, source: &Path) -> anyhow::Error {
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
