//! A source file to build, and the build steps that several languages share.

use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::build_options::BuildOptions;
use super::cache::{self, Built};
use super::os_strings::words;
use super::runnable::Runnable;
use super::tool::Tool;
use crate::os::stack;
use crate::text::{decode, escape};

pub const EXECUTABLE: &str = if cfg!(windows) { "solution.exe" } else { "solution" };

/// One source file, and all that decides how it is built.
pub struct BuildRequest<'a> {
    pub tool: Tool<'a>,
    pub source: PathBuf,
    pub build_options: &'a BuildOptions,
    pub megabytes: u64,
}

impl BuildRequest<'_> {
    pub fn stack(&self) -> u64 {
        self.megabytes << 20
    }

    /// As [`cache::get_or_build`], with the user's flags among the inputs.
    pub fn cached<K: Hash>(
        &self,
        inputs: impl Fn() -> Result<Option<K>>,
        build: impl Fn(&Path) -> Result<()>,
    ) -> Result<Built> {
        let flags = self.has_plain_flags().then_some(&self.build_options.flags);
        cache::get_or_build(|| Ok(inputs()?.zip(flags)), build)
    }

    /// Any other flag may name a file that a build's inputs do not cover.
    pub fn has_plain_flags(&self) -> bool {
        const PLAIN: [&str; 8] = ["-D", "-U", "-I", "-O", "-g", "-std=", "-W", "-march="];
        let is_plain =
            |flag: &String| !flag.contains(',') && PLAIN.iter().any(|it| flag.starts_with(it));
        self.build_options.flags.iter().all(is_plain)
    }

    /// An executable, which the compiler writes when it is given these `flags`, those for
    /// `linking`, and `-o`.
    pub fn native<K: Hash>(
        &self,
        flags: &[OsString],
        inputs: impl Fn() -> Result<Option<K>>,
        linking: impl Fn() -> Vec<OsString>,
    ) -> Result<Runnable> {
        let built = self.cached(
            || {
                Ok(inputs()?.map(|inputs| {
                    (inputs, flags, stack::IS_SET_AT_BUILD_TIME.then(|| self.stack()))
                }))
            },
            |directory| {
                let executable = directory.join(EXECUTABLE);
                self.tool.build_in(directory, words![..flags, ..linking(), "-o", &executable])?;
                Ok(stack::enlarge(&executable, self.stack())?)
            },
        )?;
        Ok(Runnable::of(words![built.path.join(EXECUTABLE)], built))
    }

    /// Builds a copy of the source under a `name` that suits the compiler, which gets `arguments`
    /// for the folder and the copy. It can reach no other file of the user's.
    pub fn alone(
        &self,
        name: &str,
        version: Option<&str>,
        arguments: impl Fn(&Path, &Path) -> Result<Vec<OsString>>,
    ) -> Result<Built> {
        let text = decode(&fs::read(&self.source)?).0.into_owned();
        let inputs = || Ok(Some((self.tool.identity(words![..version])?, name, &text)));
        self.cached(inputs, |directory| {
            let copy = directory.join(name);
            fs::write(&copy, &text)?;
            let built = self.tool.build_in(directory, arguments(directory, &copy)?);
            built.map_err(|error| as_the_users(&error, &copy, &self.source))
        })
    }
}

/// A compiler's complaint, with the user's file in place of any path that leads to its `copy`.
pub fn as_the_users(error: &anyhow::Error, copy: &Path, source: &Path) -> anyhow::Error {
    let directory = copy.parent().and_then(Path::file_name).unwrap_or_default();
    let end = Path::new(directory).join(copy.file_name().unwrap_or_default());
    let end = escape::text(end.as_os_str().as_encoded_bytes());
    let line = |line: &str| match line.split_once(&end) {
        Some((_, rest)) => escape::path(source) + rest,
        None => line.to_owned(),
    };
    anyhow!(format!("{error:#}").lines().map(line).collect::<Vec<_>>().join("\n"))
}
