//! Looks at the inputs of some cases to see whether they are Snakes and Ladders boards.

use std::path::PathBuf;

use crate::cli::open;
use crate::problem::Problem;
use crate::suite::{Case, CaseFile, CaseReader, Suite};
use crate::text::Category;

/// The result of parsing an input as a board.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Valid,
    /// The input has the form of a board, but breaks a rule.
    BreaksARule,
    NotABoard,
}

/// The stored inputs of a suite, divided by whether they have the form of a board.
pub(super) struct SortedInputs {
    pub boards: Vec<PathBuf>,
    /// The other inputs, and the expected outputs that have no input.
    pub others: Vec<PathBuf>,
}

/// Returns true if any input is a valid board, or if every input has the form of a board.
pub(super) fn are_boards(suite: &Suite) -> bool {
    let mut all_have_the_form = None;
    for (_, reading) in readings(suite) {
        match reading {
            Reading::Valid => return true,
            Reading::BreaksARule => all_have_the_form = all_have_the_form.or(Some(true)),
            Reading::NotABoard => all_have_the_form = Some(false),
        }
    }
    all_have_the_form == Some(true)
}

pub(super) fn has_valid_board(suite: &Suite) -> bool {
    readings(suite).any(|(_, reading)| reading == Reading::Valid)
}

pub(super) fn sort_inputs(suite: &Suite) -> SortedInputs {
    let mut inputs = SortedInputs { boards: Vec::new(), others: Vec::new() };
    let outputs = suite.cases().filter(|case| case.input().is_none());
    inputs.others.extend(outputs.map(|case| case.file().path()));
    for (file, reading) in readings(suite) {
        match reading {
            Reading::Valid | Reading::BreaksARule => inputs.boards.push(file.path()),
            Reading::NotABoard => inputs.others.push(file.path()),
        }
    }
    inputs
}

fn readings(suite: &Suite) -> impl Iterator<Item = (CaseFile<'_>, Reading)> {
    let game = open::game();
    let mut reader = CaseReader::default();
    let inputs = suite.cases().filter_map(Case::input);
    let stored_inputs = inputs.filter(|file| file.generator_call().is_none());
    stored_inputs.map(move |file| (file, read(&*game, file, &mut reader)))
}

fn read(game: &dyn Problem, file: CaseFile, reader: &mut CaseReader) -> Reading {
    let bytes = reader.read(file, game.properties().size_limit).ok();
    let parsed = bytes.and_then(|bytes| game.parse_input(bytes).ok());
    let Some(parsed) = parsed.filter(|parsed| parsed.value.is_some()) else {
        return Reading::NotABoard;
    };
    let mut categories = parsed.diagnostics.iter().map(|diagnostic| diagnostic.code.category());
    if categories.any(|category| category == Category::RuleViolation) {
        Reading::BreaksARule
    } else {
        Reading::Valid
    }
}
