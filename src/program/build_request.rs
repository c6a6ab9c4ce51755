//! A source file to build, and the build steps that several languages share.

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

pub const EXECUTABLE_NAME: &str = if cfg!(windows) { "solution.exe" } else { "solution" };

/// One source file, and all that decides how it is built.
pub struct BuildRequest<'a> {
    pub tool: Tool<'a>,
    pub source: PathBuf,
    pub build_options: &'a BuildOptions,
    pub megabytes: u64,
}

impl BuildRequest<'_> {
    pub fn stack_size(&self) -> u64 {
        self.megabytes << 20
    }

    /// As [`cache::get_or_build`], with the user's flags among the inputs.
    pub fn build_cached<K: Hash>(
        &self,
        inputs: impl Fn() -> Result<Option<K>>,
        build: impl Fn(&Path) -> Result<()>,
    ) -> Result<Artifact> {
        let flags = self.has_cacheable_flags().then_some(&self.build_options.flags);
        cache::get_or_build(|| Ok(inputs()?.zip(flags)), build)
    }

    /// Any other flag may name a file that a build's inputs do not cover.
    pub fn has_cacheable_flags(&self) -> bool {
        const PLAIN: [&str; 8] = ["-D", "-U", "-I", "-O", "-g", "-std=", "-W", "-march="];
        let is_plain =
            |flag: &String| !flag.contains(',') && PLAIN.iter().any(|it| flag.starts_with(it));
        self.build_options.flags.iter().all(is_plain)
    }

    /// An executable, which the compiler writes when it is given these `flags`, those for
    /// `linking`, and `-o`.
    pub fn build_native<K: Hash>(
        &self,
        flags: &[OsString],
        inputs: impl Fn() -> Result<Option<K>>,
        linking: impl Fn() -> Vec<OsString>,
    ) -> Result<Runnable> {
        let artifact = self.build_cached(
            || {
                Ok(inputs()?.map(|inputs| {
                    (inputs, flags, stack::IS_SET_AT_BUILD_TIME.then(|| self.stack_size()))
                }))
            },
            |directory| {
                let executable = directory.join(EXECUTABLE_NAME);
                self.tool
                    .build_in(directory, os_strings![..flags, ..linking(), "-o", &executable])?;
                Ok(stack::enlarge(&executable, self.stack_size())?)
            },
        )?;
        Ok(Runnable::new(os_strings![artifact.path.join(EXECUTABLE_NAME)], artifact))
    }

    /// Builds a copy of the source under a `name` that suits the compiler, which gets `arguments`
    /// for the folder and the copy. It can reach no other file of the user's.
    pub fn build_copy(
        &self,
        name: &str,
        version: Option<&str>,
        arguments: impl Fn(&Path, &Path) -> Result<Vec<OsString>>,
    ) -> Result<Artifact> {
        let text = decode(&fs::read(&self.source)?).0.into_owned();
        let inputs = || Ok(Some((self.tool.fingerprint(os_strings![..version])?, name, &text)));
        self.build_cached(inputs, |directory| {
            let copy = directory.join(name);
            fs::write(&copy, &text)?;
            let artifact = self.tool.build_in(directory, arguments(directory, &copy)?);
            artifact.map_err(|error| replace_copy_path(&error, &copy, &self.source))
        })
    }
}

/// A compiler's complaint, with the user's file in place of any path that leads to its `copy`.
pub fn replace_copy_path(error: &anyhow::Error, copy: &Path, source: &Path) -> anyhow::Error {
    let directory = copy.parent().and_then(Path::file_name).unwrap_or_default();
    let end = Path::new(directory).join(copy.file_name().unwrap_or_default());
    let end = escape::text(end.as_os_str().as_encoded_bytes());
    let line = |line: &str| match line.split_once(&end) {
        Some((_, rest)) => escape::path(source) + rest,
        None => line.to_owned(),
    };
    anyhow!(format!("{error:#}").lines().map(line).collect::<Vec<_>>().join("\n"))
}
