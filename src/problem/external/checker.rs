//! Decides whether an output is correct, by comparing it or by running checker programs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::helper::{Helper, HelperContext, Question, last_words};
use crate::problem::input::HelperError;
use crate::spec::{CheckerSpec, Convention};
use crate::suite::read_prefix;
use crate::text::compare::{self, Comparison, Difference};

/// Below this total size, a checker's files go to a RAM disk if the system has one. On a real
/// disk, writing three small files takes a large part of the time of a run.
const SMALL_FILES_BYTES: usize = 1 << 16;
const RAM_DISK: &str = "/dev/shm";

/// The directory in which a Kattis checker leaves its message. The format requires the final `/`.
const FEEDBACK_DIRECTORY: &str = "feedback/";
const FEEDBACK_FILE: &str = "judgemessage.txt";
const FEEDBACK_BYTES: u64 = 4096;

const WRITE_FAILED: &str = "cannot write the checker's files";

/// The way in which a problem checks outputs.
pub enum Checker {
    Compare(Comparison),
    Programs(CheckerPrograms),
}

/// Checker programs. An output is correct if all of them accept it.
pub struct CheckerPrograms {
    helpers: Vec<Helper>,
    convention: Convention,
    /// Scratch directories for small files that no call is using at the moment.
    idle_directories: Mutex<Vec<TempDir>>,
}

/// The three texts that a checker looks at.
#[derive(Clone, Copy)]
pub struct CheckRequest<'a> {
    pub input: &'a [u8],
    pub expected: &'a [u8],
    pub output: &'a [u8],
}

/// One call of a checker program, as its convention prescribes it.
struct Invocation<'a> {
    arguments: Vec<OsString>,
    stdin: &'a [u8],
    accept_code: i32,
    is_reject_code: fn(i32) -> bool,
}

impl Checker {
    pub fn new(spec: &CheckerSpec, context: &Arc<HelperContext>) -> Checker {
        match spec {
            CheckerSpec::Compare(comparison) => Checker::Compare(*comparison),
            CheckerSpec::Programs { programs, convention } => {
                let helpers = programs.iter().map(|spec| Helper::new("checker", spec, context));
                Checker::Programs(CheckerPrograms {
                    helpers: helpers.collect(),
                    convention: *convention,
                    idle_directories: Mutex::default(),
                })
            }
        }
    }

    pub fn helpers(&self) -> &[Helper] {
        match self {
            Checker::Compare(_) => &[],
            Checker::Programs(programs) => &programs.helpers,
        }
    }

    /// Returns the difference if the output is wrong.
    pub fn check(&self, request: CheckRequest) -> Result<Option<Difference>, HelperError> {
        match self {
            Checker::Compare(comparison) => {
                Ok(compare::compare(comparison, request.expected, request.output))
            }
            Checker::Programs(programs) => programs.check(request),
        }
    }
}

impl CheckerPrograms {
    fn check(&self, request: CheckRequest) -> Result<Option<Difference>, HelperError> {
        let total_bytes = request.input.len() + request.expected.len() + request.output.len();
        let is_small = total_bytes < SMALL_FILES_BYTES;
        let directory = self.scratch_directory(is_small).context(WRITE_FAILED)?;

        for helper in &self.helpers {
            let Invocation { arguments, stdin, accept_code, is_reject_code } =
                self.prepare_invocation(directory.path(), request).context(WRITE_FAILED)?;
            let question = Question {
                arguments: &arguments,
                stdin,
                judged_text: request.output,
                accept_codes: &[accept_code],
                is_reject_code: &is_reject_code,
            };
            if let Some(result) = helper.judge(question)? {
                let feedback = directory.path().join(FEEDBACK_DIRECTORY).join(FEEDBACK_FILE);
                let message =
                    [last_words(&read_prefix(&feedback, FEEDBACK_BYTES)), result.message()]
                        .into_iter()
                        .find(|message| !message.is_empty())
                        .unwrap_or_else(|| "the checker rejects it".to_owned());
                return Ok(Some(Difference::from_checker_message(
                    message,
                    request.expected,
                    request.output,
                )));
            }
        }

        if is_small {
            self.lock_idle_directories().push(directory);
        }
        Ok(None)
    }

    fn scratch_directory(&self, is_small: bool) -> io::Result<TempDir> {
        if !is_small {
            return TempDir::new();
        }
        let idle = self.lock_idle_directories().pop();
        match idle {
            Some(directory) => Ok(directory),
            None => TempDir::new_in(RAM_DISK).or_else(|_| TempDir::new()),
        }
    }

    /// Writes the files that a checker reads into `directory`.
    fn prepare_invocation<'a>(
        &self,
        directory: &Path,
        request: CheckRequest<'a>,
    ) -> io::Result<Invocation<'a>> {
        let input = overwrite(&directory.join("input"), request.input)?;
        let expected = overwrite(&directory.join("expected"), request.expected)?;
        let output = || overwrite(&directory.join("output"), request.output);
        Ok(match self.convention {
            Convention::Testlib => Invocation {
                arguments: vec![input, output()?, expected],
                stdin: b"",
                accept_code: 0,
                is_reject_code: |code| [1, 2, 4, 8].contains(&code),
            },
            Convention::Cph => Invocation {
                arguments: vec![input, output()?],
                stdin: b"",
                accept_code: 0,
                is_reject_code: |_| true,
            },
            Convention::Kattis => {
                let feedback = directory.join(FEEDBACK_DIRECTORY);
                // The directory exists only if an earlier call used it.
                let _ = fs::remove_dir_all(&feedback);
                fs::create_dir(&feedback)?;
                Invocation {
                    arguments: vec![input, expected, feedback.into()],
                    stdin: request.output,
                    accept_code: 42,
                    is_reject_code: |code| code == 43,
                }
            }
        })
    }

    fn lock_idle_directories(&self) -> MutexGuard<'_, Vec<TempDir>> {
        self.idle_directories.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Replaces the contents of a file, and returns its path as an argument.
///
/// The file is not truncated first, because some file systems would then flush it to disk.
fn overwrite(path: &Path, contents: &[u8]) -> io::Result<OsString> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.write_all(contents)?;
    if file.metadata()?.len() > contents.len() as u64 {
        file.set_len(contents.len() as u64)?;
    }
    Ok(path.into())
}
