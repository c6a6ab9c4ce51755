//! Measures which known mistakes a suite catches and which bounds it reaches, and adds cases for
//! the ones that it misses. This is the work of `snakejudge grade`.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use serde_json::json;
use snakejudge::Board;

use super::builtin_boards::builtin_boards;
use super::generate::{longest_wall, rolls_needed};
use super::known_mistakes::MISTAKES;
use super::shrink::shrink_while;
use crate::judge::Ending;
use crate::judge::load::{Readers, load};
use crate::os;
use crate::problem::Problem;
use crate::report::{Console, json, print_left_out};
use crate::snakes::board_file::{BoardFile, clean_text, fingerprint};
use crate::spec::Strictness;
use crate::suite::{CaseWriter, Suite};
use crate::text::escape;
use crate::text::style::{ERROR, SUCCESS, paint};
use crate::text::words::{pluralize, skipped_suffix};
use crate::workers::{ItemCost, Workers};

/// An extreme of the problem's constraints or answers: its id, which must not change, its
/// description, and whether a valid board reaches it.
type Bound = (&'static str, &'static str, fn(&Board) -> bool);

const BOUNDS: &[Bound] = &[
    ("n-1", "the board has only one ladder", |board| board.ladders().len() == 1),
    ("n-15", "the board has 15 ladders", |board| board.ladders().len() == 15),
    ("m-1", "the board has only one snake", |board| board.snakes().len() == 1),
    ("m-15", "the board has 15 snakes", |board| board.snakes().len() == 15),
    ("full-board", "the board has 15 ladders and 15 snakes", |board| board.jumps().len() == 30),
    ("ladder-from-2", "a ladder starts on square 2", |board| {
        has_jump(board, |start, _| start == 2)
    }),
    ("ladder-to-99", "a ladder ends on square 99", |board| has_jump(board, |_, end| end == 99)),
    ("snake-from-99", "a snake starts on square 99", |board| {
        has_jump(board, |start, _| start == 99)
    }),
    ("snake-to-2", "a snake ends on square 2", |board| has_jump(board, |_, end| end == 2)),
    ("shortest-ladder", "a ladder climbs one square", |board| {
        has_jump(board, |start, end| start + 1 == end)
    }),
    ("shortest-snake", "a snake drops one square", |board| {
        has_jump(board, |start, end| start == end + 1)
    }),
    ("wall", "six consecutive squares each start a ladder or snake", |board| {
        longest_wall(board) >= 6
    }),
    ("lowest-answer", "the answer is 2, the lowest possible", |board| rolls_needed(board) == 2),
    ("highest-answer", "the answer is at least 23, the highest known", |board| {
        rolls_needed(board) >= 23
    }),
];

fn has_jump(board: &Board, predicate: fn(u8, u8) -> bool) -> bool {
    board.jumps().iter().any(|jump| predicate(jump.start().get(), jump.end().get()))
}

/// A mistake that some case of a good suite catches, or a bound that one reaches.
pub struct Requirement {
    pub id: &'static str,
    pub description: &'static str,
    /// The name of the first case that meets it.
    pub met_by: Option<Vec<u8>>,
    is_met_by: Box<dyn Fn(&Board) -> bool + Sync>,
}

fn all_requirements() -> Vec<Requirement> {
    let new = |id, description, is_met_by| Requirement { id, description, met_by: None, is_met_by };
    let mut requirements = Vec::new();
    for mistake in MISTAKES {
        let catches = Box::new(|board: &Board| mistake.is_caught_by(board));
        requirements.push(new(mistake.id, mistake.description, catches));
    }
    for &(id, description, reaches) in BOUNDS {
        requirements.push(new(id, description, Box::new(reaches)));
    }
    requirements
}

#[derive(Default)]
pub struct Grade {
    requirements: Vec<Requirement>,
    /// Only these count. They have a valid board and the correct expected output.
    pub valid_cases: usize,
    pub invalid_cases: usize,
    /// These were not read, because the command was interrupted.
    pub skipped_cases: usize,
    pub added_files: Vec<Vec<u8>>,
    /// Added cases avoid repeating these inputs of the suite.
    fingerprints: HashSet<Box<[u8]>>,
}

impl Grade {
    pub fn measure(game: &dyn Problem, suite: &Suite, workers: &Workers) -> Result<Grade> {
        let mut requirements = all_requirements();
        // For each requirement, this is the lowest index of a case that is known to meet it, so that
        // later cases can skip it.
        let first_cases: Vec<_> =
            requirements.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();

        let grade_case = |readers: &mut Readers, index| {
            let loaded = load(game, suite.case(index), readers, Strictness::Lenient)?;
            let is_valid = loaded.is_confirmed() && !loaded.breaks_a_rule();
            let Some(input) = loaded.input else { return Ok((false, None)) };
            if is_valid && let Some(file) = BoardFile::parse(&input.text().to_bytes()?).value {
                // HackerRank's layout allows boards that cannot be won, and those do not count.
                for board in file.boards().iter().filter(|board| board.fewest_rolls().is_some()) {
                    for (requirement, first_case) in requirements.iter().zip(&first_cases) {
                        if index < first_case.load(Relaxed) && (requirement.is_met_by)(board) {
                            first_case.fetch_min(index, Relaxed);
                        }
                    }
                }
            }
            Ok((is_valid, Some(input.fingerprint()?)))
        };
        let mut grade = Grade::default();
        let count_case = |_, (is_valid, fingerprint): (bool, Option<Box<[u8]>>)| {
            grade.valid_cases += usize::from(is_valid);
            grade.invalid_cases += usize::from(!is_valid);
            grade.fingerprints.extend(fingerprint);
            Ok(())
        };
        let cost = ItemCost::SmallReads(suite);
        workers.run_until_interrupted(suite.len(), cost, grade_case, count_case)?;
        grade.skipped_cases = suite.len() - grade.valid_cases - grade.invalid_cases;

        for (requirement, first_case) in requirements.iter_mut().zip(first_cases) {
            let index = first_case.into_inner();
            requirement.met_by = (index < suite.len()).then(|| suite.case(index).file().name());
        }
        Ok(Grade { requirements, ..grade })
    }

    pub fn mistakes_and_bounds(&self) -> (&[Requirement], &[Requirement]) {
        self.requirements.split_at(MISTAKES.len())
    }

    pub fn gaps(&self) -> impl Iterator<Item = &Requirement> {
        self.requirements.iter().filter(|requirement| requirement.met_by.is_none())
    }

    /// Each new case is the built-in board that closes the most gaps, without the jumps that those
    /// gaps do not need.
    pub fn close_gaps(&mut self, writer: &mut CaseWriter) -> Result<()> {
        while !os::interrupted()
            && let Some((builtin, closed_gaps)) = self.best_board_to_add()
        {
            let board = shrink_while(builtin.clone(), |smaller| {
                self.is_new(smaller) && closed_gaps.iter().all(|gap| (gap.is_met_by)(smaller))
            });
            let expected = BoardFile::Standard(board.clone()).expected_output();
            let name = writer.add_case(closed_gaps[0].id, &clean_text(&board), &expected)?;

            for requirement in &mut self.requirements {
                if requirement.met_by.is_none() && (requirement.is_met_by)(&board) {
                    requirement.met_by = Some(name.clone());
                }
            }
            self.fingerprints.insert(fingerprint(&board));
            self.valid_cases += 1;
            self.added_files.push(name);
        }
        Ok(())
    }

    fn best_board_to_add(&self) -> Option<(&'static Board, Vec<&Requirement>)> {
        let gaps_closed_by =
            |board: &Board| self.gaps().filter(|gap| (gap.is_met_by)(board)).collect::<Vec<_>>();
        builtin_boards()
            .map(|board| (board, gaps_closed_by(board)))
            .filter(|(_, gaps)| !gaps.is_empty())
            .min_by_key(|(board, gaps)| {
                (!self.is_new(board), Reverse(gaps.len()), board.jumps().len())
            })
    }

    fn is_new(&self, board: &Board) -> bool {
        !self.fingerprints.contains(&fingerprint(board))
    }
}

pub fn print_text(out: &mut Console, grade: &Grade, suite: &Suite) {
    let (mistakes, bounds) = grade.mistakes_and_bounds();
    let id_width = mistakes.iter().chain(bounds).map(|row| row.id.len()).max().unwrap_or(0);
    for (requirements, status_if_met) in [(mistakes, "caught "), (bounds, "reached")] {
        for Requirement { id, description, met_by, .. } in requirements {
            let (status, detail) = match met_by {
                Some(case) => (paint(SUCCESS, status_if_met), escape::name(case)),
                None => (paint(ERROR.bold(), "MISSED "), description.to_string()),
            };
            out.line(format_args!("{status} {id:id_width$}  {detail}"));
        }
        out.line("");
    }

    for name in &grade.added_files {
        out.line(format_args!("{} {}", paint(SUCCESS, "added"), escape::name(name)));
    }
    if grade.invalid_cases > 0 {
        out.line(format_args!(
            "ignored {} with errors; run `snakejudge check` to see the errors",
            pluralize(grade.invalid_cases, "case")
        ));
    }
    if grade.skipped_cases == 0 && grade.gaps().next().is_some() {
        out.line("use `--add DIR` to write cases for the mistakes and bounds that were missed");
    }

    print_left_out(out, &suite.left_out);
    out.line(format_args!(
        "{}: {} of {} mistakes caught, {} of {} bounds reached{}",
        pluralize(grade.valid_cases, "valid case"),
        count_met(mistakes),
        mistakes.len(),
        count_met(bounds),
        bounds.len(),
        skipped_suffix(grade.skipped_cases)
    ));
}

pub fn print_json(out: &mut Console, grade: &Grade, suite: &Suite, ending: &Ending) {
    let (mistakes, bounds) = grade.mistakes_and_bounds();
    let mistake_json = |Requirement { id, description, met_by, .. }: &Requirement| {
        let caught_by = met_by.as_deref().map(escape::json_name);
        json!({"id": id, "description": description, "caught_by": caught_by})
    };
    let bound_json = |Requirement { id, description, met_by, .. }: &Requirement| json!({"id": id, "description": description, "reached": met_by.is_some()});
    let body = json!({
        "summary": {
            "caught": count_met(mistakes),
            "total": mistakes.len(),
            "skipped": grade.skipped_cases,
        },
        "mistakes": mistakes.iter().map(mistake_json).collect::<Vec<_>>(),
        "bounds": bounds.iter().map(bound_json).collect::<Vec<_>>(),
        "added": grade.added_files.iter().map(|name| escape::json_name(name)).collect::<Vec<_>>(),
        "warnings": suite.warnings,
        "left_out": json::left_out_records(&suite.left_out),
    });
    json::write_document(out, body, ending);
}

fn count_met(requirements: &[Requirement]) -> usize {
    requirements.iter().filter(|requirement| requirement.met_by.is_some()).count()
}
