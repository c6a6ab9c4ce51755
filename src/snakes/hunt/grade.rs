//! Which mistakes a suite catches and which bounds it reaches, and cases that close the gaps.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use snakejudge::Board;

use super::bounds::{BOUNDS, Bound};
use super::builtin_boards::STRONG;
use super::known_mistakes::{MISTAKES, Mistake};
use super::shrink::shrink_while;
use crate::os;
use crate::snakes::board_file::BoardFile;
use crate::snakes::board_file::fingerprint;
use crate::suite::{Case, CaseWriter, Suite};
use crate::workers::{Cost, Workers};

/// Something that one case of a suite should do.
#[derive(Clone, Copy)]
pub enum Task {
    Catch(&'static Mistake),
    Reach(&'static Bound),
}

impl Task {
    pub fn id(self) -> &'static str {
        match self {
            Task::Catch(mistake) => mistake.id,
            Task::Reach(bound) => bound.id,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Task::Catch(mistake) => mistake.description,
            Task::Reach(bound) => bound.description,
        }
    }

    fn is_done_by(self, board: &Board) -> bool {
        match self {
            Task::Catch(mistake) => mistake.is_caught_by(board),
            Task::Reach(bound) => (bound.is_reached_by)(board),
        }
    }
}

pub struct Row {
    pub task: Task,
    /// The name of the first case that does it.
    pub done_by: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Grade {
    /// The mistakes, then the bounds.
    pub rows: Vec<Row>,
    /// The cases that count: a valid board with the right expected output.
    pub valid: usize,
    pub invalid: usize,
    /// The cases that an interrupt left unread.
    pub skipped: usize,
    /// The inputs written by [`Grade::close_gaps`].
    pub added: Vec<Vec<u8>>,
    boards: HashSet<Box<[u8]>>,
}

impl Grade {
    /// `load` gives a case's input, and whether it is valid and has the right expected output.
    pub fn of<S: Default>(
        suite: &Suite,
        workers: &Workers,
        load: impl Fn(&mut S, Case) -> Result<Option<(BoardFile, bool)>> + Sync,
    ) -> Result<Grade> {
        let tasks: Vec<Task> =
            MISTAKES.iter().map(Task::Catch).chain(BOUNDS.iter().map(Task::Reach)).collect();
        // For each task the lowest index known to do it. Later cases need not try.
        let first: Vec<AtomicUsize> = tasks.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
        let work = |state: &mut S, index| {
            let Some((input, valid)) = load(state, suite.case(index))? else { return Ok(None) };
            for (task, first) in tasks.iter().zip(&first) {
                if valid
                    && index < first.load(Relaxed)
                    && input
                        .boards()
                        .iter()
                        .any(|board| board.fewest_rolls().is_some() && task.is_done_by(board))
                {
                    first.fetch_min(index, Relaxed);
                }
            }
            Ok(Some((valid, input.fingerprint())))
        };
        let mut grade = Grade::default();
        workers.run_until_interrupted(suite.len(), Cost::Reads(suite), work, |_, result| {
            match result {
                Some((true, _)) => grade.valid += 1,
                _ => grade.invalid += 1,
            }
            grade.boards.extend(result.map(|(_, jumps)| jumps));
            Ok(())
        })?;
        grade.skipped = suite.len() - grade.valid - grade.invalid;
        let name = |index| (index < suite.len()).then(|| suite.case(index).file().name());
        grade.rows = tasks
            .into_iter()
            .zip(first)
            .map(|(task, first)| Row { task, done_by: name(first.into_inner()) })
            .collect();
        Ok(grade)
    }

    pub fn gaps(&self) -> impl Iterator<Item = Task> {
        self.rows.iter().filter(|row| row.done_by.is_none()).map(|row| row.task)
    }

    /// While there are gaps, adds the shipped board that closes the most, shrunk to what they need.
    pub fn close_gaps(&mut self, directory: &mut CaseWriter) -> Result<()> {
        while !os::interrupted() {
            let is_new = |board: &Board| !self.boards.contains(&fingerprint(board));
            let closed_by = |board: &Board| {
                self.gaps().filter(|task| task.is_done_by(board)).collect::<Vec<_>>()
            };
            let candidates = STRONG.iter().map(|(_, board)| (closed_by(board), board));
            let best = candidates.filter(|(closed, _)| !closed.is_empty()).min_by_key(
                |(closed, board)| (!is_new(board), usize::MAX - closed.len(), board.jumps().len()),
            );
            let Some((closed, board)) = best else { break };

            let board = shrink_while(board.clone(), |smaller| {
                is_new(smaller) && closed.iter().all(|task| task.is_done_by(smaller))
            });
            let input = BoardFile::One(board.clone());
            let name = directory.add(closed[0].id(), &input.text(), &input.answer())?;
            for row in self
                .rows
                .iter_mut()
                .filter(|row| row.done_by.is_none() && row.task.is_done_by(&board))
            {
                row.done_by = Some(name.clone());
            }
            self.boards.insert(fingerprint(&board));
            self.valid += 1;
            self.added.push(name);
        }
        Ok(())
    }
}
