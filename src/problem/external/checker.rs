//! Decides whether an output is correct, by comparing it or by running checker programs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::helper::{Helper, HelperContext, HelperOutput, Question, last_words};
use crate::os::Content;
use crate::problem::comparison::{compare_with_hint, rejection_by_program};
use crate::problem::input::{HelperError, Review};
use crate::spec::{CheckerSpec, Convention};
use crate::suite::read_prefix;
use crate::text::compare::Comparison;

/// Below this total size, a checker's files go to a RAM disk if the system has one. On a real
/// disk, writing three small files takes a large part of the time of a run.
const SMALL_FILES_BYTES: u64 = 1 << 16;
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
    /// Whether the programs have been given a wrong output, to see if they reject it.
    is_probed: AtomicBool,
    warn: fn(String),
}

/// The three texts that a checker looks at.
#[derive(Clone, Copy)]
pub struct CheckRequest<'a> {
    pub input: &'a Content<'a>,
    pub expected: &'a Content<'a>,
    pub output: &'a Content<'a>,
}

/// One call of a checker program, as its convention prescribes it.
struct Invocation<'a> {
    arguments: Vec<OsString>,
    stdin: &'a Content<'a>,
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
                    is_probed: AtomicBool::new(false),
                    warn: context.warn,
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

    /// Decides whether the output is correct.
    pub fn check(&self, request: CheckRequest) -> Result<Review, HelperError> {
        match self {
            Checker::Compare(comparison) => {
                let difference = compare_with_hint(comparison, request.expected, request.output)?;
                Ok(difference.map_or(Review::ACCEPTED, |found| Review::Rejected(Box::new(found))))
            }
            Checker::Programs(programs) => programs.check(request),
        }
    }
}

impl CheckerPrograms {
    fn check(&self, request: CheckRequest) -> Result<Review, HelperError> {
        let total_bytes = request.input.size() + request.expected.size() + request.output.size();
        let is_small = total_bytes < SMALL_FILES_BYTES;
        let directory = self.scratch_directory(is_small).context(WRITE_FAILED)?;

        let mut checker_message = String::new();
        for helper in &self.helpers {
            let Invocation { arguments, stdin, accept_code, is_reject_code } =
                self.prepare_invocation(directory.path(), request).context(WRITE_FAILED)?;
            let result = helper.ask(Question {
                arguments: &arguments,
                stdin,
                judged_text: request.output,
                accept_codes: &[accept_code],
                is_reject_code: &is_reject_code,
            })?;
            checker_message = self.read_message(directory.path(), &result);
            if result.exit_code != accept_code {
                if checker_message.is_empty() {
                    checker_message = "the checker rejects it".to_owned();
                }
                let difference =
                    rejection_by_program(checker_message, request.expected, request.output)?;
                return Ok(Review::Rejected(Box::new(difference)));
            }
        }

        if !request.expected.prefix(SMALL_FILES_BYTES as usize).trim_ascii().is_empty()
            && !self.is_probed.swap(true, Relaxed)
            && let Some(warning) = self.probe(directory.path(), request)
        {
            (self.warn)(warning);
        }
        if is_small {
            self.lock_idle_directories().push(directory);
        }
        Ok(Review::Accepted { checker_message })
    }

    /// Returns a warning if the programs also accept an empty output for this case, as one does
    /// that prints a score and always exits normally. Any other wrong output could be a second
    /// correct answer.
    fn probe(&self, directory: &Path, accepted: CheckRequest) -> Option<String> {
        let request = CheckRequest { output: &Content::EMPTY, ..accepted };
        let mut warning = None;
        for helper in &self.helpers {
            let Invocation { arguments, stdin, accept_code, .. } =
                self.prepare_invocation(directory, request).ok()?;
            let result =
                helper.probe(&arguments, stdin).filter(|result| result.exit_code == accept_code)?;

            let message = self.read_message(directory, &result);
            let printed =
                if message.is_empty() { message } else { format!(" (it printed `{message}`)") };
            let reject_code = if self.convention == Convention::Kattis { 43 } else { 1 };
            warning = Some(format!(
                "the checker {} accepts an empty output where an answer is expected{printed}, so \
                 it may pass wrong solutions; to reject an output, it must exit with code \
                 {reject_code}",
                helper.name()
            ));
        }
        warning
    }

    /// Returns what a checker said about an output, as one line that is safe to print.
    fn read_message(&self, directory: &Path, result: &HelperOutput) -> String {
        if self.convention == Convention::Kattis {
            let file = directory.join(FEEDBACK_DIRECTORY).join(FEEDBACK_FILE);
            let feedback = last_words(&read_prefix(&file, FEEDBACK_BYTES));
            if !feedback.is_empty() {
                return feedback;
            }
        }
        result.message()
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
                stdin: &Content::EMPTY,
                accept_code: 0,
                is_reject_code: |code| [1, 2, 4, 8].contains(&code),
            },
            Convention::Cph => Invocation {
                arguments: vec![input, output()?],
                stdin: &Content::EMPTY,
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
fn overwrite(path: &Path, contents: &Content) -> io::Result<OsString> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    contents.write_to(&mut file)?;
    if file.metadata()?.len() > contents.size() {
        file.set_len(contents.size())?;
    }
    Ok(path.into())
}
