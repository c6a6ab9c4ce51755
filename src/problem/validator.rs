//! What says whether an input is valid, and what form a problem's files should have.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::Input;
use super::helper::Helper;
use crate::program::Runner;
use crate::snakes;
use crate::text::{Code, Diagnostic, Encoding, Parsed, clean_text, decode, normalize};

pub enum Validator {
    /// It also reads outputs, in any of the forms that people write.
    Snakes,
    /// Programs that must all accept, if there are any.
    Programs {
        helpers: Vec<Helper>,
        /// The exit codes that mean so.
        valid: &'static [i32],
        /// What they said of each input, which many solutions may meet.
        known: Mutex<HashMap<Box<[u8]>, Option<Diagnostic>>>,
    },
}

impl Validator {
    pub fn programs(helpers: Vec<Helper>, valid: &'static [i32]) -> Validator {
        Validator::Programs { helpers, valid, known: Mutex::default() }
    }

    /// The value is `None` for an input that no program can be judged on.
    pub fn validate<'a>(
        &self,
        file: &'a [u8],
        runner: &Runner,
    ) -> Result<Parsed<Option<Input<'a>>>> {
        let Validator::Programs { helpers, valid, known } = self else {
            return Ok(snakes::BoardFile::read(file).map(|input| input.map(Input::Snakes)));
        };
        let (input, mut diagnostics) = (Input::Bytes(normalize(file)), form(file));
        if helpers.is_empty() {
            return Ok(Parsed { value: Some(input), diagnostics });
        }
        let (known, fingerprint) =
            (|| known.lock().unwrap_or_else(PoisonError::into_inner), input.fingerprint());
        let earlier = known().get(&fingerprint).cloned();
        let mut objection = earlier.clone().flatten();
        for helper in helpers.iter().filter(|_| earlier.is_none()) {
            objection = match helper.run(("validator", runner), (&[], &input.text()), |_| true)? {
                Ok(said) if valid.contains(&said.code) => continue,
                Ok(said) => {
                    let words = Some(said.words()).filter(|it| !it.is_empty());
                    let words = words.unwrap_or_else(|| format!("exit code {}", said.code));
                    let message = format!("{} rejects it: {words}", helper.program.name);
                    Some(Diagnostic::new(
                        Code::Rejected,
                        message,
                        "mend the input, or the validator",
                    ))
                }
                Err(diagnostic) => Some(diagnostic),
            };
            break;
        }
        known().insert(fingerprint, objection.clone());
        let value = objection.is_none().then_some(input);
        diagnostics.extend(objection);
        Ok(Parsed { value, diagnostics })
    }

    /// The output that an expected file stands for, or `None` if it counts as missing.
    pub fn read_output<'a>(
        &self,
        input: Option<&Input>,
        file: &'a [u8],
    ) -> Parsed<Option<Cow<'a, [u8]>>> {
        match self {
            Validator::Snakes => snakes::read_answer(file, input.map_or(1, Input::parts)),
            Validator::Programs { .. } => {
                Parsed { value: Some(normalize(file)), diagnostics: form(file) }
            }
        }
    }

    /// An input and an output in clean form, each unless it is clean already.
    pub fn mend(&self, files: [Option<&[u8]>; 2]) -> [Option<Vec<u8>>; 2] {
        let (Validator::Snakes, [input, output]) = (self, files) else {
            return files.map(|file| {
                Some(clean_text(file?)).filter(|it| Some(&**it) != file).map(Cow::into_owned)
            });
        };
        let boards = input
            .and_then(|file| snakes::BoardFile::read(file).value)
            .map_or(1, |it| it.boards().len());
        let output = output.and_then(|file| snakes::fix_answer(file, boards));
        [input.and_then(snakes::fix_board), output].map(|text| text.map(String::into_bytes))
    }
}

/// What is wrong with the encoding and the line ends of a text whose format is not known.
fn form(file: &[u8]) -> Vec<Diagnostic> {
    const HELP: &str = "`snakejudge check --any-problem --fix` mends this";
    if let Cow::Borrowed(_) = clean_text(file) {
        return Vec::new();
    }
    let (text, encoding) = decode(file);
    let encoding = (encoding != Encoding::Utf8)
        .then(|| Diagnostic::new(Code::Encoding, encoding.complaint(), HELP));
    let line = text.find('\r').map(|at| text[..at].matches('\n').count() + 1);
    let line = line.map(|line| {
        Diagnostic::new(Code::LineEnding, format!("line {line} ends in CRLF or CR"), HELP)
    });
    encoding.into_iter().chain(line).collect()
}
