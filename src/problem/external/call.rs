//! Prepares the files and arguments with which a checker or an interactor is called.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::helper::{Helper, HelperOutput, end_as_one_line};
use crate::os::{Content, ContentWriter, private_temp_directory};
use crate::problem::input::HelperError;
use crate::program::RunRequest;
use crate::spec::{Convention, KATTIS_SCORE_FILES};
use crate::suite::read_prefix;

/// Below this total size, a call's directory is kept for the next one, since creating files takes a
/// large part of the time of a run.
const SMALL_FILES_BYTES: u64 = 1 << 16;

/// The file that holds the solution's output, or that an interactor writes.
const OUTPUT_FILE: &str = "output";

/// The directory in which a Kattis checker leaves its message. The format requires the final `/`.
const FEEDBACK_DIRECTORY: &str = "feedback/";
const FEEDBACK_FILE: &str = "judgemessage.txt";
const FEEDBACK_BYTES: u64 = 4096;

pub const KATTIS_ACCEPT_CODE: i32 = 42;
const KATTIS_REJECT_CODE: i32 = 43;

/// What testlib prints for `_pc(0)`, with which it exits as if it accepted the output.
const TESTLIB_PARTIAL_SCORE: &[u8] = b"partially correct";

const WRITE_FAILED: &str = "cannot write the files for a checker or an interactor";

/// The three texts that a checker looks at.
#[derive(Clone, Copy)]
pub struct CheckRequest<'a> {
    pub input: &'a Content<'a>,
    pub expected: &'a Content<'a>,
    pub output: &'a Content<'a>,
}

/// Prepares calls that follow one convention.
pub struct Caller {
    pub convention: Convention,
    /// Scratch directories for small files that no call is using at the moment.
    idle_directories: Mutex<Vec<TempDir>>,
    root: OnceLock<io::Result<TempDir>>,
}

/// One call of a program, as its convention prescribes it. Its files exist until it is dropped.
pub struct Call<'a> {
    pub arguments: Vec<OsString>,
    stdin: &'a Content<'a>,
    caller: &'a Caller,
    /// It is `None` only while the call is being dropped.
    directory: Option<TempDir>,
    path: PathBuf,
    is_small: bool,
}

impl Caller {
    pub fn new(convention: Convention) -> Caller {
        Caller { convention, idle_directories: Mutex::default(), root: OnceLock::new() }
    }

    /// Returns the exit code with which a program accepts.
    pub fn accept_code(&self) -> i32 {
        if self.convention.is_kattis() { KATTIS_ACCEPT_CODE } else { 0 }
    }

    /// Returns the exit code with which a program usually rejects.
    pub fn usual_reject_code(&self) -> i32 {
        if self.convention.is_kattis() { KATTIS_REJECT_CODE } else { 1 }
    }

    /// Returns true if a program rejects with this exit code.
    pub fn is_reject_code(&self, code: i32) -> bool {
        match self.convention {
            Convention::Testlib | Convention::TrimmedTestlib => [1, 2, 4, 8].contains(&code),
            Convention::Kattis | Convention::KattisScoring => code == KATTIS_REJECT_CODE,
            Convention::Cph => true,
        }
    }

    /// Writes the files for one call. They are copies, so the program cannot damage a case.
    pub fn prepare<'a>(&'a self, request: CheckRequest<'a>) -> Result<Call<'a>> {
        let total_bytes = request.input.size() + request.expected.size() + request.output.size();
        let is_small = total_bytes < SMALL_FILES_BYTES;
        let directory = self.scratch_directory(is_small).context(WRITE_FAILED)?;
        let path = directory.path().to_owned();
        let arguments = self.write_files(&path, request).context(WRITE_FAILED)?;
        let is_kattis = self.convention.is_kattis();
        let stdin = if is_kattis { request.output } else { &Content::EMPTY };
        Ok(Call { arguments, stdin, caller: self, directory: Some(directory), path, is_small })
    }

    /// Returns the arguments that name the files.
    fn write_files(&self, directory: &Path, request: CheckRequest) -> io::Result<Vec<OsString>> {
        let write = |name, content: &Content| overwrite(&directory.join(name), content);
        let input = write("input", request.input)?;
        Ok(match self.convention {
            Convention::Testlib => {
                vec![
                    input,
                    write(OUTPUT_FILE, request.output)?,
                    write("expected", request.expected)?,
                ]
            }
            Convention::TrimmedTestlib => {
                let output = write(OUTPUT_FILE, &trim_line_ends(request.output)?)?;
                vec![input, output, write("expected", &trim_line_ends(request.expected)?)?]
            }
            Convention::Cph => vec![input, write(OUTPUT_FILE, request.output)?],
            Convention::Kattis | Convention::KattisScoring => {
                let feedback = directory.join(FEEDBACK_DIRECTORY);
                // The directory exists only if an earlier call used it.
                let _ = fs::remove_dir_all(&feedback);
                fs::create_dir(&feedback)?;
                vec![input, write("expected", request.expected)?, feedback.into()]
            }
        })
    }

    fn scratch_directory(&self, is_small: bool) -> io::Result<TempDir> {
        let idle = if is_small { self.lock_idle_directories().pop() } else { None };
        idle.map_or_else(|| TempDir::new_in(self.root()?), Ok)
    }

    /// The directory of the files of all calls, which the program may change.
    pub fn root(&self) -> io::Result<&Path> {
        match self.root.get_or_init(private_temp_directory) {
            Ok(directory) => Ok(directory.path()),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }

    fn lock_idle_directories(&self) -> MutexGuard<'_, Vec<TempDir>> {
        self.idle_directories.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Call<'_> {
    /// The request that starts a checker or a probe.
    pub fn request(&self) -> RunRequest<'_> {
        RunRequest {
            arguments: &self.arguments,
            input: self.stdin,
            writable: self.path.parent(),
            ..RunRequest::default()
        }
    }

    /// Returns what the program said about the solution, as one line that is safe to print.
    pub fn read_message(&self, result: &HelperOutput) -> String {
        if self.caller.convention.is_kattis() {
            let file = self.path.join(FEEDBACK_DIRECTORY).join(FEEDBACK_FILE);
            let feedback = end_as_one_line(&read_prefix(&file, FEEDBACK_BYTES));
            if !feedback.is_empty() {
                return feedback;
            }
        }
        result.message()
    }

    /// Fails if `program` has given a score, since an output with no points would otherwise pass.
    pub fn ensure_no_score(
        &self,
        program: &Helper,
        result: &HelperOutput,
    ) -> Result<(), HelperError> {
        if result.stderr.starts_with(TESTLIB_PARTIAL_SCORE) {
            return Err(
                program.failure("it gave a partial score, which is not supported", &result.stderr)
            );
        }
        let is_written = |name: &&str| self.path.join(FEEDBACK_DIRECTORY).join(name).exists();
        if self.caller.convention == Convention::KattisScoring
            && let Some(name) = KATTIS_SCORE_FILES.into_iter().find(is_written)
        {
            let cause = format!(
                "it wrote {name}, and scoring is supported only if each case is right or wrong"
            );
            return Err(program.failure(&cause, b""));
        }
        Ok(())
    }

    /// Returns what an interactor has written to its `OUTPUT` argument.
    pub fn read_output(&self) -> io::Result<Content<'static>> {
        let mut writer = ContentWriter::default();
        if let Ok(mut file) = File::open(self.path.join(OUTPUT_FILE)) {
            io::copy(&mut file, &mut writer)?;
        }
        writer.finish()
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        if self.is_small {
            self.caller.lock_idle_directories().extend(self.directory.take());
        }
    }
}

/// Replaces the contents of a file, and returns its path as an argument.
///
/// The file is not truncated first, because some file systems would then flush it to disk.
fn overwrite(path: &Path, contents: &Content) -> io::Result<OsString> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    contents.write_to(&mut file)?;
    if file.metadata()?.len() > contents.size() {
        file.set_len(contents.size())?;
    }
    Ok(path.into())
}

/// Removes the whitespace at the end of each line, and at the end of the text.
fn trim_line_ends(text: &Content) -> io::Result<Content<'static>> {
    let mut trimmed = ContentWriter::default();
    let mut writer = BufWriter::new(&mut trimmed);
    let mut reader = BufReader::new(text.open()?);
    // The whitespace since the last visible byte, without what a newline has already removed.
    let mut pending = Vec::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        for &byte in chunk {
            match byte {
                b' ' | b'\t' | b'\r' => pending.push(byte),
                b'\n' => {
                    while pending.pop_if(|last| *last != b'\n').is_some() {}
                    pending.push(byte);
                }
                _ => {
                    pending.push(byte);
                    writer.write_all(&pending)?;
                    pending.clear();
                }
            }
        }
        let length = chunk.len();
        reader.consume(length);
    }
    writer.into_inner()?;
    trimmed.finish()
}

#[cfg(test)]
mod tests {
    use super::trim_line_ends;

    #[test]
    fn trimming_keeps_indentation_and_inner_blank_lines() {
        for (text, trimmed) in [(" 1  2 \t\r\n \n  3\n\n", " 1  2\n\n  3"), (" \n", ""), ("4", "4")]
        {
            let result = trim_line_ends(&text.as_bytes().into()).unwrap();
            assert_eq!(result.as_bytes(), Some(trimmed.as_bytes()));
        }
    }
}
