//! Measures which known mistakes a suite catches and which bounds it reaches, and adds cases for
//! the ones that it misses. This is the work of `snakejudge grade`.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use snakejudge::Board;

use super::bounds::{BOUNDS, Bound};
use super::builtin_boards::builtin_boards;
use super::known_mistakes::MISTAKES;
use super::mistake::Mistake;
use super::shrink::shrink_while;
use crate::judge::load::{Readers, load};
use crate::os;
use crate::problem::Problem;
use crate::snakes::board_file::{BoardFile, fingerprint};
use crate::spec::Strictness;
use crate::suite::{CaseWriter, Suite};
use crate::workers::{ItemCost, Workers};

/// A requirement that at least one case of a good suite meets.
#[derive(Clone, Copy)]
pub enum Requirement {
    /// A solution with this mistake fails on the case.
    CatchMistake(&'static Mistake),
    /// The case reaches this bound.
    ReachBound(&'static Bound),
}

impl Requirement {
    /// Returns the id of the mistake or the bound.
    pub fn id(self) -> &'static str {
        match self {
            Requirement::CatchMistake(mistake) => mistake.id,
            Requirement::ReachBound(bound) => bound.id,
        }
    }

    /// Returns the description of the mistake or the bound.
    pub fn description(self) -> &'static str {
        match self {
            Requirement::CatchMistake(mistake) => mistake.description,
            Requirement::ReachBound(bound) => bound.description,
        }
    }

    fn is_met_by(self, board: &Board) -> bool {
        match self {
            Requirement::CatchMistake(mistake) => mistake.is_caught_by(board),
            Requirement::ReachBound(bound) => (bound.is_reached_by)(board),
        }
    }

    /// Returns true if one of the file's boards meets the requirement. HackerRank's layout allows
    /// boards that cannot be won, and those do not count.
    fn is_met_by_file(self, file: &BoardFile) -> bool {
        file.boards().iter().any(|board| board.fewest_rolls().is_some() && self.is_met_by(board))
    }
}

/// A requirement, and whether the suite meets it.
pub struct RequirementResult {
    pub requirement: Requirement,
    /// The name of the first case that meets the requirement, if any does.
    pub met_by: Option<Vec<u8>>,
}

/// The result of grading a suite.
#[derive(Default)]
pub struct Grade {
    /// One result for each known mistake, followed by one for each bound.
    pub results: Vec<RequirementResult>,
    /// The number of cases that have a valid board and the correct expected output.
    pub valid_cases: usize,
    /// The number of other cases that were read. They do not count towards any requirement.
    pub invalid_cases: usize,
    /// The number of cases that were not read because the command was interrupted.
    pub skipped_cases: usize,
    /// The names of the input files that [`Grade::close_gaps`] wrote.
    pub added_files: Vec<Vec<u8>>,
    /// The fingerprints of the suite's inputs, so that added cases can avoid repeating them.
    fingerprints: HashSet<Box<[u8]>>,
}

/// What a worker thread reports about a case whose input could be parsed.
struct GradedCase {
    is_valid: bool,
    fingerprint: Box<[u8]>,
}

impl Grade {
    /// Grades `suite`, whose cases are loaded as cases of `game`.
    pub fn measure(game: &dyn Problem, suite: &Suite, workers: &Workers) -> Result<Grade> {
        // Each requirement is paired with the lowest index of a case that is known to meet it, so
        // that later cases can skip it.
        let first_cases: Vec<(Requirement, AtomicUsize)> = MISTAKES
            .iter()
            .map(Requirement::CatchMistake)
            .chain(BOUNDS.iter().map(Requirement::ReachBound))
            .map(|requirement| (requirement, AtomicUsize::new(usize::MAX)))
            .collect();

        let grade_case = |readers: &mut Readers, index| {
            let loaded = load(game, suite.case(index), readers, Strictness::Lenient)?;
            let is_valid = loaded.is_confirmed() && !loaded.breaks_a_rule();
            let Some(input) = loaded.input else { return Ok(None) };
            if is_valid && let Some(boards) = BoardFile::parse(&input.text().to_bytes()?).value {
                for (requirement, first_case) in &first_cases {
                    if index < first_case.load(Relaxed) && requirement.is_met_by_file(&boards) {
                        first_case.fetch_min(index, Relaxed);
                    }
                }
            }
            Ok(Some(GradedCase { is_valid, fingerprint: input.fingerprint()? }))
        };
        let mut grade = Grade::default();
        workers.run_until_interrupted(
            suite.len(),
            ItemCost::SmallReads(suite),
            grade_case,
            |_, case| {
                grade.count_case(case);
                Ok(())
            },
        )?;
        grade.skipped_cases = suite.len() - grade.valid_cases - grade.invalid_cases;

        for (requirement, first_case) in first_cases {
            let index = first_case.into_inner();
            let met_by = (index < suite.len()).then(|| suite.case(index).file().name());
            grade.results.push(RequirementResult { requirement, met_by });
        }
        Ok(grade)
    }

    fn count_case(&mut self, case: Option<GradedCase>) {
        if case.as_ref().is_some_and(|case| case.is_valid) {
            self.valid_cases += 1;
        } else {
            self.invalid_cases += 1;
        }
        if let Some(case) = case {
            self.fingerprints.insert(case.fingerprint);
        }
    }

    /// Returns the requirements that no case meets.
    pub fn gaps(&self) -> impl Iterator<Item = Requirement> {
        self.results
            .iter()
            .filter(|result| result.met_by.is_none())
            .map(|result| result.requirement)
    }

    /// Adds cases until there are no gaps left. Each new case is the built-in board that closes the
    /// most gaps, without the jumps that those gaps do not need.
    pub fn close_gaps(&mut self, writer: &mut CaseWriter) -> Result<()> {
        while !os::interrupted()
            && let Some((builtin, closed_gaps)) = self.best_board_to_add()
        {
            let board = shrink_while(builtin.clone(), |smaller| {
                self.is_new(smaller) && closed_gaps.iter().all(|gap| gap.is_met_by(smaller))
            });
            let input = BoardFile::Standard(board.clone());
            let name = writer.add_case(
                closed_gaps[0].id(),
                &input.to_clean_text(),
                &input.expected_output(),
            )?;

            for result in &mut self.results {
                if result.met_by.is_none() && result.requirement.is_met_by(&board) {
                    result.met_by = Some(name.clone());
                }
            }
            self.fingerprints.insert(fingerprint(&board));
            self.valid_cases += 1;
            self.added_files.push(name);
        }
        Ok(())
    }

    /// Returns a built-in board and the gaps that it closes, or `None` if no board closes any.
    ///
    /// It prefers a board that the suite does not have, then more closed gaps, then fewer jumps.
    fn best_board_to_add(&self) -> Option<(&'static Board, Vec<Requirement>)> {
        let gaps_closed_by =
            |board: &Board| self.gaps().filter(|gap| gap.is_met_by(board)).collect::<Vec<_>>();
        builtin_boards()
            .map(|board| (board, gaps_closed_by(board)))
            .filter(|(_, gaps)| !gaps.is_empty())
            .min_by_key(|(board, gaps)| {
                (!self.is_new(board), Reverse(gaps.len()), board.jumps().len())
            })
    }

    /// Returns true if no input of the suite has the same jumps as `board`.
    fn is_new(&self, board: &Board) -> bool {
        !self.fingerprints.contains(&fingerprint(board))
    }
}
