//! Works out which known mistake a failing solution makes.
//!
//! The probes alone decide which mistake the solution has. Its cases decide only whether that
//! mistake is worth naming, which it is if it could have caused one of their failures. So a further
//! case can neither change a name nor take one away.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::known_mistakes::{EQUIVALENT_MISTAKES, MISTAKES, Mistake};
use super::probes::{Expected, Fit, Investigation, Observation};
use super::slow_boards::SLOW_BOARDS;
use crate::problem::diagnosis::{Behaviour, Diagnosis, LikelyMistake, RunSolution};
use crate::snakes::board_file::clean_text;
use crate::snakes::parse::parse_board;

/// A small board is worth trying as a slow input only if it needs more queue entries than this.
const MIN_SLOW_ENTRIES: u64 = 20_000;

/// The results of one solution on valid boards, and the mistakes that would explain them.
#[derive(Default)]
pub struct Evidence {
    /// What the solution did on each input. A probe that is among them is not run again.
    results: HashMap<Vec<u8>, Observation>,
    /// The ids of the mistakes that could have caused at least one recorded failure.
    possible_causes: HashSet<&'static str>,
    investigation: Investigation,
}

impl Diagnosis for Evidence {
    fn record(&mut self, input: &[u8], behaviour: &Behaviour) {
        let valid_board = parse_board(input).filter(|board| board.violations().is_empty());
        let Some(board) = valid_board else { return };
        let observation = Observation::new(behaviour, &board);
        self.results.entry(input.to_vec()).or_insert(observation);
        if observation == Observation::Correct {
            return;
        }
        for mistake in MISTAKES {
            if !self.possible_causes.contains(mistake.id)
                && Expected::new(mistake, &board).fit(observation) != Fit::Contradicts
            {
                self.possible_causes.insert(mistake.id);
            }
        }
    }

    fn find_mistake(&mut self, run: &mut RunSolution) -> Result<Option<LikelyMistake>> {
        while self.relevant_suspects().next().is_some() {
            let Some(probe) = self.investigation.next_probe() else {
                return Ok(self.investigation.conclusion().map(describe));
            };
            let input = clean_text(&probe.board);
            let observation = match self.results.get(&input) {
                Some(&observation) => observation,
                None => {
                    let Some(behaviour) = run(&input)? else { break };
                    Observation::new(&behaviour, &probe.board)
                }
            };
            self.investigation.record(probe, observation);
        }
        Ok(None)
    }

    fn smaller_slow_inputs(&self, failed_input: &[u8]) -> Option<Vec<Vec<u8>>> {
        let failed_size = parse_board(failed_input)?.jumps().len();

        let mut inputs = Vec::new();
        let mut most_entries = MIN_SLOW_ENTRIES;
        for board in SLOW_BOARDS.iter() {
            let counts =
                self.relevant_suspects().filter_map(|mistake| mistake.queue_entries(board));
            let entries = counts.max()?;
            // A board is worth a run only if it is slower than every board before it.
            if entries <= most_entries {
                continue;
            }
            most_entries = entries;
            let input = clean_text(board);
            if board.jumps().len() < failed_size && !self.results.contains_key(&input) {
                inputs.push(input);
            }
        }
        Some(inputs)
    }
}

impl Evidence {
    fn relevant_suspects(&self) -> impl Iterator<Item = &'static Mistake> {
        self.investigation.suspects().filter(|mistake| self.possible_causes.contains(mistake.id))
    }
}

fn describe(mistake: &Mistake) -> LikelyMistake {
    let Mistake { id, description, advice, .. } = *mistake;
    let shared = EQUIVALENT_MISTAKES.iter().find(|both| both.id == id);
    shared.copied().unwrap_or(LikelyMistake { id, equivalent_id: None, description, advice })
}

#[cfg(test)]
mod tests;
