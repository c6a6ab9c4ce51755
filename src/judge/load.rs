//! Reading both files of a case. Every command that takes cases goes through here.

use snakejudge::Board;

use crate::snakes::Expected;
use crate::suite::{BOARD_LIMIT, Case, CaseFile, Reader};
use crate::text::{Code, Finding, Kind, Severity};

/// A worker's buffers.
#[derive(Default)]
pub struct Readers {
    pub input: Reader,
    pub output: Reader,
}

/// Which findings a command minds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// Form is ignored, and a broken rule is a warning.
    Lenient,
    /// Form is ignored, and a broken rule is an error.
    Strict,
    /// Form is a warning, and a broken rule is an error.
    Pedantic,
}

impl Policy {
    pub fn apply(self, file: Vec<u8>, finding: Finding) -> Option<Finding> {
        let severity = match (finding.code.kind(), self) {
            (Kind::Form, Policy::Lenient | Policy::Strict) => return None,
            (Kind::Form, Policy::Pedantic) | (Kind::Rule, Policy::Lenient) => Severity::Warning,
            _ if finding.code == Code::DuplicateBoard => Severity::Warning,
            _ => Severity::Error,
        };
        Some(Finding { severity, file, ..finding })
    }
}

/// The findings of one case, as they are gathered.
pub struct Notes {
    policy: Policy,
    pub findings: Vec<Finding>,
}

impl Notes {
    pub fn new(policy: Policy) -> Notes {
        Notes { policy, findings: Vec::new() }
    }

    fn add(&mut self, file: CaseFile, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(
            findings.into_iter().filter_map(|finding| self.policy.apply(file.name(), finding)),
        );
    }

    /// The bytes of the case's input.
    pub fn input<'r>(
        &mut self,
        case: Case,
        reader: &'r mut Reader,
        limit: u64,
    ) -> Result<&'r [u8], Code> {
        let Some(input) = case.input() else {
            let help = "add the input beside it, or delete this file";
            self.add(
                case.file(),
                [Finding::new(Code::MissingInput, "this expected output has no input", help)],
            );
            return Err(Code::MissingInput);
        };
        self.read(input, reader, limit)
    }

    /// The case's expected output and its bytes.
    pub fn output<'c, 'r>(
        &mut self,
        case: Case<'c>,
        reader: &'r mut Reader,
        limit: u64,
    ) -> Result<(CaseFile<'c>, &'r [u8]), Code> {
        let Some(output) = case.output() else {
            if case.file().is_case_file() {
                self.add(case.file(), [missing_output("this input has no expected output")]);
            }
            return Err(Code::MissingOutput);
        };
        Ok((output, self.read(output, reader, limit)?))
    }

    fn read<'r>(
        &mut self,
        file: CaseFile,
        reader: &'r mut Reader,
        limit: u64,
    ) -> Result<&'r [u8], Code> {
        reader.read(file, limit).map_err(|finding| {
            let code = finding.code;
            self.add(file, [finding]);
            code
        })
    }
}

fn missing_output(message: &str) -> Finding {
    Finding::new(
        Code::MissingOutput,
        message,
        "write the answer yourself or, for a board, let `snakejudge bless` do it",
    )
}

pub struct Loaded {
    pub board: Result<Board, Code>,
    /// Never [`Expected::Blank`], which is a missing output.
    pub expected: Result<Expected, Code>,
    /// Whether both are there, and the expected output is the board's answer.
    pub agrees: bool,
    pub findings: Vec<Finding>,
}

impl Loaded {
    pub fn breaks_a_rule(&self) -> bool {
        self.findings.iter().any(|finding| finding.code.kind() == Kind::Rule)
    }
}

pub fn load(case: Case, readers: &mut Readers, policy: Policy) -> Loaded {
    let mut notes = Notes::new(policy);
    let board = notes.input(case, &mut readers.input, BOARD_LIMIT).and_then(|bytes| {
        let reading = crate::snakes::read_board(bytes);
        notes.add(case.file(), reading.findings);
        reading.value.ok_or(Code::NotANumber)
    });

    let mut agrees = false;
    let expected =
        notes.output(case, &mut readers.output, BOARD_LIMIT).and_then(|(output, bytes)| {
            let reading = crate::snakes::read_answer(bytes);
            notes.add(output, reading.findings);
            if reading.value == Expected::Blank {
                notes.add(output, [missing_output("the expected output is blank")]);
                return Err(Code::MissingOutput);
            }
            if let Ok(board) = &board {
                agrees = reading.value == Expected::Number(crate::snakes::answer_of(board));
                notes.add(output, (!agrees).then(|| crate::snakes::wrong_output(bytes, board)));
            }
            Ok(reading.value)
        });
    Loaded { board, expected, agrees, findings: notes.findings }
}
