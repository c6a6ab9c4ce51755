//! Finds the executable for a program that needs no build.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::language::Language;
use super::tool::MissingToolchain;
use crate::suite::read_prefix;
use crate::text::{escape, shell};

pub fn find_executable(path: &Path) -> Result<OsString> {
    let shown = escape::path(path);
    path.metadata().with_context(|| format!("cannot find {shown}"))?;
    // With a folder in front, it is not looked for on PATH.
    let local = Path::new(".").join(path);
    let found = which::which(&local).ok().filter(|found| {
        // There, any file with an ending passes for an executable.
        let starts = |extension| {
            ["exe", "com", "bat", "cmd"].iter().any(|it| OsStr::eq_ignore_ascii_case(extension, it))
        };
        !cfg!(windows) || found.extension().is_none_or(starts)
    });
    let found = found.ok_or_else(|| {
        let extension = escape::path(path.extension().unwrap_or("ENDING".as_ref()).as_ref());
        MissingToolchain(format!(
            "{shown} is not executable, and is not source in {}\n\
             To add its language, put lines like these in snakejudge.toml:\n\n\
             [languages.{extension}]\n\
             build = \"COMPILER {{source}} -o {{out}}\"\n\
             run = \"{{out}}\"\n\n\
             or, for an interpreter, only run = \"INTERPRETER {{source}}\"",
            Language::extensions()
        ))
    })?;
    let start = read_prefix(path, 256);
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    // The system would only say that there is no such file.
    ensure!(
        !(first_line.starts_with(b"#!") && first_line.ends_with(b"\r")),
        "{shown} cannot start: its `#!` line ends in CRLF; save it with LF line ends"
    );
    Ok(if cfg!(windows) { found } else { local }.into())
}

pub fn parse_command(line: &str) -> Result<Vec<OsString>> {
    let words = shell::split(line)
        .with_context(|| format!("cannot split the command `{}`", escape::text(line)))?;
    let Some((first, rest)) = words.split_first() else { bail!("the command is empty") };
    // `cmd` looks in the current folder too.
    let here = || cfg!(windows).then(|| which::which(Path::new(".").join(first)).ok())?;
    let found = which::which(first).ok().or_else(here).ok_or_else(|| {
        anyhow!("cannot run {}: there is no such executable", escape::text(first))
    })?;
    Ok([found.into()].into_iter().chain(rest.iter().map(OsString::from)).collect())
}
