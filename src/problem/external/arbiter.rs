//! Runs checkers and interactors. Both get the same files, and answer with the same exit codes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::helper::{ExitCodes, Helper, end_as_one_line, printed_message};
use super::own_error::lacked_third_argument;
use crate::os::{Content, ContentWriter, MAX_BYTES_IN_MEMORY, lock, private_temp_directory};
use crate::problem::input::{
    FinishedRun, HelperError, Review, RunResult, SolutionRun, rejection_by_program,
};
use crate::program::{Channel, Execution, Interactor, RunRequest};
use crate::spec::{Convention, KATTIS_SCORE_FILES};
use crate::suite::read_prefix;

/// Below this total size, a call's directory is kept for the next one, since creating files takes a
/// large part of the time of a run.
const SMALL_FILES_BYTES: u64 = 1 << 16;

/// The file that holds the solution's output, or that an interactor writes.
const OUTPUT_FILE: &str = "output";

/// The directory in which a Kattis checker leaves its message. The format requires the final `/`.
const FEEDBACK_DIRECTORY: &str = "feedback/";
const FEEDBACK_BYTES: u64 = 4096;

/// What testlib prints for `_pc(0)`, with which it exits as if it accepted the output.
const TESTLIB_PARTIAL_SCORE: &[u8] = b"partially correct";

/// Either of these could be a correct answer, but not both.
const WRONG_OUTPUTS: [&[u8]; 2] = [b"", b"qzxjvkwqzxjvkw\n"];

/// The checkers of a problem, all of which must accept an output, or its one interactor.
pub struct Arbiter {
    pub helpers: Vec<Helper>,
    pub convention: Convention,
    codes: ExitCodes,
    /// It holds the directories of all calls, and the programs may change it.
    root: OnceLock<io::Result<TempDir>>,
    idle_directories: Mutex<Vec<PathBuf>>,
    has_been_probed: AtomicBool,
}

/// The texts that a checker looks at.
#[derive(Clone, Copy)]
struct Texts<'a> {
    input: &'a Content<'a>,
    /// Only an interactor can do without it.
    expected: Option<&'a Content<'a>>,
    output: &'a Content<'a>,
}

/// The files of one call, which exist until it is dropped.
struct Call<'a> {
    arguments: Vec<OsString>,
    stdin: &'a Content<'a>,
    directory: PathBuf,
    /// Where the directory goes afterwards, unless it is too large to keep.
    idle_directories: Option<&'a Mutex<Vec<PathBuf>>>,
}

/// What one program has said, with its message, which is safe to print.
enum Answer {
    Accepted(String),
    Rejected(String),
}

impl Arbiter {
    pub fn new(helpers: Vec<Helper>, convention: Convention) -> Arbiter {
        let codes = match convention {
            _ if convention.is_kattis() => ExitCodes { accept: &[42], reject: Some(&[43]) },
            Convention::Cph => ExitCodes { accept: &[0], reject: None },
            _ => ExitCodes { accept: &[0], reject: Some(&[1, 2, 4, 8]) },
        };
        Arbiter {
            helpers,
            convention,
            codes,
            root: OnceLock::new(),
            idle_directories: Mutex::default(),
            has_been_probed: AtomicBool::new(false),
        }
    }

    pub fn check(
        &self,
        input: &Content,
        expected: &Content,
        output: &Content,
    ) -> Result<Review, HelperError> {
        // In a package, the answer file may hold anything that the checker wants to know.
        let has_correct_output = !self.convention.is_kattis()
            && !expected.prefix(MAX_BYTES_IN_MEMORY).trim_ascii().is_empty();
        let texts = Texts { input, expected: Some(expected), output };
        let mut checker_message = String::new();
        for helper in &self.helpers {
            let ask = |output| {
                let call = self.prepare(Texts { output, ..texts })?;
                let judged_text = (!has_correct_output).then_some(output);
                self.answer(helper, &call, &helper.run(call.request())?, judged_text)
            };
            match ask(output)? {
                Answer::Accepted(message) => checker_message = message,
                Answer::Rejected(rejection) => {
                    if has_correct_output && let Answer::Rejected(message) = ask(expected)? {
                        return Err(rejects_even("the expected output", helper, &message));
                    }
                    let difference = rejection_by_program(rejection, expected, output)?;
                    return Ok(Review::Rejected(Box::new(difference)));
                }
            }
        }
        self.ensure_it_can_reject(texts, false)?;
        Ok(Review::Accepted { checker_message })
    }

    /// Runs a solution against the interactor. Returns `None` if the run was cancelled.
    pub fn interact(
        &self,
        input: &Content,
        run: SolutionRun,
        has_checker: bool,
    ) -> Result<Option<FinishedRun>> {
        let helper = &self.helpers[0];
        let texts = Texts { input, expected: run.expected, output: &Content::EMPTY };
        let call = self.prepare(texts)?;
        let channel = Channel::Interactive(&Interactor {
            program: helper.program()?,
            arguments: &helper.all_arguments(&call.arguments),
            writable: self.root()?,
            accept_code: self.codes.accept[0],
            records_dialogue: run.records_dialogue,
        });
        let request = RunRequest { channel, ..RunRequest::default() };
        let Some(mut execution) = (run.start)(request)? else { return Ok(None) };
        // There is no such run if the interactor was stopped because the solution had failed.
        let Some(own_run) = execution.interactor.take() else { return Ok(Some(execution.into())) };

        let decide = || {
            let answer = self.answer(helper, &call, &own_run, Some(texts.output))?;
            if call.arguments.len() < 3 && lacked_third_argument(&own_run.stderr) {
                let cause = "it reads its EXPECTED argument, but the case has no expected output";
                return Err(helper.failure(cause, b""));
            }
            // A rejection overrides a failure of the solution. The interactor sees the end of its
            // input only if the solution has succeeded, so a crash cannot cause one.
            Ok(match (answer, &execution.failure) {
                (Answer::Rejected(message), _) => RunResult::Rejected(message),
                (_, Some(failure)) => RunResult::Failed(failure.clone()),
                _ if has_checker => RunResult::Output(call.read_output()?),
                (Answer::Accepted(message), None) => {
                    self.ensure_it_can_reject(texts, true)?;
                    RunResult::Accepted(message)
                }
            })
        };
        let result = decide().or_else(interactor_failure)?;
        Ok(Some(FinishedRun { execution, result }))
    }

    fn answer(
        &self,
        helper: &Helper,
        call: &Call,
        execution: &Execution,
        judged_text: Option<&Content>,
    ) -> Result<Answer, HelperError> {
        let code = helper.answer_code(execution, self.codes, judged_text)?;
        let feedback = call.directory.join(FEEDBACK_DIRECTORY);
        let mut message =
            end_as_one_line(&read_prefix(&feedback.join("judgemessage.txt"), FEEDBACK_BYTES));
        if message.is_empty() {
            message = printed_message(execution);
        }
        if !self.codes.accept.contains(&code) {
            let default = format!("the {} rejects it", helper.role);
            return Ok(Answer::Rejected(if message.is_empty() { default } else { message }));
        }

        // An output with no points would otherwise pass.
        if execution.stderr.starts_with(TESTLIB_PARTIAL_SCORE) {
            let cause = "it gave a partial score, which is not supported";
            return Err(helper.failure(cause, &execution.stderr));
        }
        if self.convention == Convention::KattisScoring
            && let Some(name) = KATTIS_SCORE_FILES.iter().find(|name| feedback.join(name).exists())
        {
            let cause = format!(
                "it wrote {name}, and scoring is supported only if each case is right or wrong"
            );
            return Err(helper.failure(&cause, b""));
        }
        Ok(Answer::Accepted(message))
    }

    /// A program that always exits normally would pass every solution. The Kattis format allows
    /// one, so a package only gets a warning.
    fn ensure_it_can_reject(&self, texts: Texts, is_interactor: bool) -> Result<(), HelperError> {
        let accepts = |helper: &Helper, text: &[u8]| {
            let output = &Content::from(text);
            self.prepare(Texts { output, ..texts }).is_ok_and(|call| {
                let input = if is_interactor { output } else { call.stdin };
                helper.probe(RunRequest { input, ..call.request() }) == Some(self.codes.accept[0])
            })
        };
        let all_accept = |text| self.helpers.iter().all(|helper| accepts(helper, text));
        if !self.has_been_probed.load(Relaxed) && WRONG_OUTPUTS.into_iter().all(all_accept) {
            let cause = format!(
                "it accepts both silence and a nonsense word; to reject, it must exit with code {}",
                self.codes.reject.map_or(1, |codes| codes[0])
            );
            if !self.convention.is_kattis() {
                return Err(self.helpers[0].failure(&cause, b""));
            }
            if !self.has_been_probed.swap(true, Relaxed) {
                self.helpers[0].warn(&cause);
            }
        }
        self.has_been_probed.store(true, Relaxed);
        Ok(())
    }

    fn prepare<'a>(&'a self, texts: Texts<'a>) -> Result<Call<'a>> {
        self.write_files(texts).context("cannot write the files for a checker or an interactor")
    }

    /// The files are copies, so the program cannot damage a case.
    fn write_files<'a>(&'a self, texts: Texts<'a>) -> io::Result<Call<'a>> {
        let (output, expected) = (texts.output, texts.expected.unwrap_or(&Content::EMPTY));
        let is_small = texts.input.size() + expected.size() + output.size() < SMALL_FILES_BYTES;
        let idle_directories = is_small.then_some(&self.idle_directories);
        let directory = match idle_directories.and_then(|idle| lock(idle).pop()) {
            Some(directory) => directory,
            None => TempDir::new_in(self.root()?)?.keep(),
        };

        let write = |name, content: &Content| overwrite(directory.join(name), content);
        let input = write("input", texts.input)?;
        let arguments = match self.convention {
            Convention::Kattis | Convention::KattisScoring => {
                let feedback = directory.join(FEEDBACK_DIRECTORY);
                // The directory exists only if an earlier call used it.
                let _ = fs::remove_dir_all(&feedback);
                fs::create_dir(&feedback)?;
                vec![input, write("expected", expected)?, feedback.into()]
            }
            Convention::TrimmedTestlib => {
                let output = write(OUTPUT_FILE, &trim_line_ends(output)?)?;
                vec![input, output, write("expected", &trim_line_ends(expected)?)?]
            }
            Convention::Testlib if texts.expected.is_some() => {
                vec![input, write(OUTPUT_FILE, output)?, write("expected", expected)?]
            }
            Convention::Testlib | Convention::Cph => vec![input, write(OUTPUT_FILE, output)?],
        };
        let stdin = if self.convention.is_kattis() { output } else { &Content::EMPTY };
        Ok(Call { arguments, stdin, directory, idle_directories })
    }

    fn root(&self) -> io::Result<&Path> {
        match self.root.get_or_init(private_temp_directory) {
            Ok(directory) => Ok(directory.path()),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }
}

impl Call<'_> {
    fn request(&self) -> RunRequest<'_> {
        let (arguments, writable) = (&self.arguments, self.directory.parent());
        RunRequest { arguments, input: self.stdin, writable, ..RunRequest::default() }
    }

    /// What an interactor has written to its `OUTPUT` argument.
    fn read_output(&self) -> io::Result<Content<'static>> {
        let mut writer = ContentWriter::default();
        if let Ok(mut file) = File::open(self.directory.join(OUTPUT_FILE)) {
            io::copy(&mut file, &mut writer)?;
        }
        writer.finish()
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        match self.idle_directories {
            Some(idle) => lock(idle).push(self.directory.clone()),
            None => drop(fs::remove_dir_all(&self.directory)),
        }
    }
}

pub fn rejects_even(what_is_correct: &str, helper: &Helper, message: &str) -> HelperError {
    let cause = format!("it rejects even {what_is_correct}, so one of the two is wrong: {message}");
    helper.failure(&cause, b"")
}

pub fn interactor_failure(error: HelperError) -> Result<RunResult> {
    Ok(RunResult::InteractorFailed(Box::new(error.into_diagnostic()?)))
}

/// The file is not truncated first, because some file systems would then flush it to disk.
fn overwrite(path: PathBuf, contents: &Content) -> io::Result<OsString> {
    let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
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
