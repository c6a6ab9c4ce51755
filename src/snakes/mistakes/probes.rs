//! Works out which known mistake a failing solution makes, from boards that tell them apart.
//!
//! Such a board is called a probe. Each result rules out the mistakes that would have given another
//! result, and those that are left are called suspects. The next probe depends only on the results
//! of the earlier ones, so a solution gets the same probes whichever cases it was judged on.
//!
//! No measured time is used here, only verdicts and outputs, so a busy machine changes nothing.
//!
//! The probes alone decide which mistake the solution has. Its cases decide only whether that
//! mistake is worth naming, which it is if it could have caused one of their failures. So a further
//! case can neither change a name nor take one away.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use anyhow::Result;
use rand::SeedableRng;
use snakejudge::Board;

use super::anneal::BoardRng;
use super::builtin_boards::builtin_boards;
use super::generate::find_board_catching;
use super::known_mistakes::{EQUIVALENT_MISTAKES, MISTAKES, Mistake, Model};
use super::slow_boards::{SEPARATING_BOARDS, SLOW_BOARDS};
use crate::problem::diagnosis::{Behaviour, Diagnosis, LikelyMistake, RunSolution};
use crate::snakes::board_file::clean_text;
use crate::snakes::parse::parse_board;
use crate::snakes::route::correct_answer;

/// The last suspect is tested until the solution has run on this many probes.
const TARGET_PROBES: usize = 24;
/// No solution runs on more probes than this.
const MAX_PROBES: usize = 40;

/// A mistake that gives wrong answers is named only if this many failures confirm it.
const MIN_FAILURES: usize = 2;
/// Such a mistake is tested until this many failures have confirmed it.
const TARGET_FAILURES: usize = 4;

/// The step through the prepared boards when testing the last suspect. Neighbouring boards are
/// much alike, so this spreads the tests over all of them.
const BOARD_STRIDE: usize = 37;

/// No solution, in any language, runs out of time or memory on this many queue entries. The count
/// is a lower bound, and a real queue can get some 40 times as many.
const ALWAYS_FAST_ENTRIES: u64 = 5_000;
/// Every solution runs out of time or memory on this many queue entries, even under limits that
/// are several times those of the problem.
const ALWAYS_SLOW_ENTRIES: u64 = 1_000_000_000;

/// A number outside this range cannot be the length of a route.
const PLAUSIBLE_ANSWERS: Range<i64> = 1..100;
/// What solutions often print on purpose when they find no route.
const NO_ROUTE_ANSWER: i64 = -1;

/// What a solution did on one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observation {
    Correct,
    Wrong(i64),
    OutOfResources,
    /// It crashed, hung, or printed something other than a number.
    NoAnswer,
}

impl Observation {
    pub fn new(behaviour: &Behaviour, board: &Board) -> Observation {
        match behaviour {
            Behaviour::Printed(output) => {
                let number = str::from_utf8(output).ok().and_then(|text| text.trim().parse().ok());
                match number {
                    Some(number) if number == correct_answer(board) => Observation::Correct,
                    Some(number) => Observation::Wrong(number),
                    None => Observation::NoAnswer,
                }
            }
            Behaviour::OutOfResources => Observation::OutOfResources,
            Behaviour::OtherFailure => Observation::NoAnswer,
        }
    }
}

/// What a solution with a certain mistake can be seen to do on one board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Correct,
    Wrong(i64),
    /// It finds no route, and may fail in any way.
    NoRoute,
    /// It prints a negative number that comes from an overflow.
    Overflow,
    OutOfResources,
    /// Whether it finishes depends on its language, its limits and the machine.
    DependsOnSpeed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    /// A solution with the mistake would not have done that.
    Contradicts,
    /// A solution with the mistake could have done that, but so could many others.
    Compatible,
    /// The solution failed in the very way that the mistake predicts.
    Confirms,
}

impl Expected {
    /// `board` must be valid.
    pub fn new(mistake: &Mistake, board: &Board) -> Expected {
        match mistake.model {
            Model::WrongAnswer(solve) => match solve(board) {
                None => Self::NoRoute,
                rolls if rolls == board.fewest_rolls() => Self::Correct,
                Some(rolls) => Self::Wrong(rolls as i64),
            },
            Model::Overflow(overflows) if overflows(board) => Self::Overflow,
            Model::Overflow(_) => Self::Correct,
            Model::Exponential(count) => match count(board) {
                ..=ALWAYS_FAST_ENTRIES => Self::Correct,
                ALWAYS_SLOW_ENTRIES.. => Self::OutOfResources,
                _ => Self::DependsOnSpeed,
            },
        }
    }

    /// Returns true if one run is certain to contradict this expectation or `other`.
    pub fn excludes(self, other: Expected) -> bool {
        match (self, other) {
            (Self::DependsOnSpeed, _) | (_, Self::DependsOnSpeed) => false,
            (Self::NoRoute, other) | (other, Self::NoRoute) => other == Self::Correct,
            _ => self != other,
        }
    }

    /// A crash has too many possible causes to confirm any mistake.
    pub fn fit(self, observation: Observation) -> Fit {
        use Observation as Seen;
        match (self, observation) {
            (Expected::Wrong(expected), Seen::Wrong(seen)) if expected == seen => Fit::Confirms,
            (Expected::NoRoute, Seen::Wrong(seen)) if !PLAUSIBLE_ANSWERS.contains(&seen) => {
                Fit::Confirms
            }
            (Expected::Overflow, Seen::Wrong(..NO_ROUTE_ANSWER))
            | (Expected::OutOfResources, Seen::OutOfResources) => Fit::Confirms,

            (Expected::Correct, Seen::Correct)
            | (Expected::NoRoute, Seen::Wrong(_) | Seen::OutOfResources | Seen::NoAnswer)
            | (Expected::DependsOnSpeed, Seen::Correct | Seen::OutOfResources) => Fit::Compatible,

            _ => Fit::Contradicts,
        }
    }
}

/// The boards from which probes are chosen. Of two equally good boards, the earlier one is used.
static PREPARED_PROBES: LazyLock<Vec<Probe>> = LazyLock::new(|| {
    SEPARATING_BOARDS.iter().chain(builtin_boards()).cloned().map(Probe::new).collect()
});

#[derive(Clone)]
pub struct Probe {
    pub board: Board,
    /// They are in the order of [`MISTAKES`], and each is computed when it is first needed.
    expectations: Vec<OnceLock<Expected>>,
}

impl Probe {
    fn new(board: Board) -> Probe {
        Probe { board, expectations: vec![OnceLock::new(); MISTAKES.len()] }
    }

    fn expectation(&self, suspect: &Suspect) -> Expected {
        *self.expectations[suspect.index]
            .get_or_init(|| Expected::new(suspect.mistake(), &self.board))
    }
}

/// A mistake that fits the result of every probe so far.
struct Suspect {
    index: usize,
    /// The number of probes that confirm it.
    failures: usize,
}

impl Suspect {
    fn mistake(&self) -> &'static Mistake {
        &MISTAKES[self.index]
    }

    /// One failure is enough for an exponential mistake, because each can cost a whole time limit.
    fn is_confirmed(&self, count: usize) -> bool {
        self.failures >= if self.mistake().is_exponential() { 1 } else { count }
    }
}

pub struct Investigation {
    suspects: Vec<Suspect>,
    tried_boards: Vec<Board>,
}

impl Default for Investigation {
    fn default() -> Investigation {
        // No probe tells equivalent mistakes apart, so the first of them stands for both.
        let is_duplicate = |index: usize| {
            EQUIVALENT_MISTAKES.iter().any(|both| both.equivalent_id == Some(MISTAKES[index].id))
        };
        let suspects = (0..MISTAKES.len())
            .filter(|&index| !is_duplicate(index))
            .map(|index| Suspect { index, failures: 0 })
            .collect();
        Investigation { suspects, tried_boards: Vec::new() }
    }
}

impl Investigation {
    pub fn suspects(&self) -> impl Iterator<Item = &'static Mistake> {
        self.suspects.iter().map(Suspect::mistake)
    }

    pub fn conclusion(&self) -> Option<&'static Mistake> {
        let [suspect] = &self.suspects[..] else { return None };
        suspect.is_confirmed(MIN_FAILURES).then(|| suspect.mistake())
    }

    pub fn record(&mut self, probe: Probe, observation: Observation) {
        self.suspects.retain_mut(|suspect| {
            let fit = probe.expectation(suspect).fit(observation);
            suspect.failures += usize::from(fit == Fit::Confirms);
            fit != Fit::Contradicts
        });
        self.tried_boards.push(probe.board);
    }

    /// Returns the probe to run next, or `None` if no further run would help.
    pub fn next_probe(&self) -> Option<Probe> {
        if self.tried_boards.len() >= MAX_PROBES {
            return None;
        }
        match &self.suspects[..] {
            [] => None,
            [suspect] if !suspect.is_confirmed(TARGET_FAILURES) => self.probe_to_fail(suspect),
            [suspect] => self.probe_for_variety(suspect),
            _ => self.probe_to_distinguish(),
        }
    }

    /// Returns the untried prepared probes on which speed decides nothing for any suspect.
    fn usable_probes(&self) -> impl Iterator<Item = &'static Probe> {
        PREPARED_PROBES.iter().filter(|probe| {
            !self.tried_boards.contains(&probe.board)
                && self.count(probe, Expected::DependsOnSpeed) == 0
        })
    }

    fn count(&self, probe: &Probe, behaviour: Expected) -> usize {
        self.expectations(probe).filter(|&expected| expected == behaviour).count()
    }

    fn expectations(&self, probe: &Probe) -> impl Iterator<Item = Expected> {
        self.suspects.iter().map(|suspect| probe.expectation(suspect))
    }

    /// Returns the probe that tells the most pairs of suspects apart.
    ///
    /// Probes on which at most one suspect is slow come first. If the solution is then too slow,
    /// that suspect is confirmed, and quick probes can rule out the rest.
    fn probe_to_distinguish(&self) -> Option<Probe> {
        let has_been_slow = (self.suspects.iter())
            .any(|suspect| suspect.mistake().is_exponential() && suspect.failures > 0);
        let slow_suspects_allowed = if has_been_slow { 0 } else { 1 };
        let count_slow = |probe| self.count(probe, Expected::OutOfResources);
        self.usable_probes()
            .map(|probe| (probe, self.count_distinguished_pairs(probe)))
            .filter(|&(_, pairs)| pairs > 0)
            .min_by_key(|&(probe, pairs)| {
                (count_slow(probe).saturating_sub(slow_suspects_allowed), Reverse(pairs))
            })
            .map(|(probe, _)| probe.clone())
    }

    fn count_distinguished_pairs(&self, probe: &Probe) -> usize {
        let all: &[Expected] = &Vec::from_iter(self.expectations(probe));
        let excluded_by =
            |index: usize| all[..index].iter().filter(move |&&other| all[index].excludes(other));
        (0..all.len()).flat_map(excluded_by).count()
    }

    /// A wrong number says more than a missing route, so such probes come first. If the prepared
    /// ones are used up, a new board is searched for.
    fn probe_to_fail(&self, suspect: &Suspect) -> Option<Probe> {
        let prepared = self
            .usable_probes()
            .filter(|probe| probe.expectation(suspect) != Expected::Correct)
            .min_by_key(|probe| probe.expectation(suspect) == Expected::NoRoute);
        if prepared.is_some() || suspect.mistake().is_exponential() {
            return prepared.cloned();
        }
        let rng = &mut BoardRng::seed_from_u64(self.tried_boards.len() as u64);
        let board = find_board_catching(suspect.mistake(), rng);
        (!self.tried_boards.contains(&board)).then(|| Probe::new(board))
    }

    /// Returns a quick probe that is unlike the last, to expose a solution that only resembles the
    /// suspected mistake.
    fn probe_for_variety(&self, suspect: &Suspect) -> Option<Probe> {
        if self.tried_boards.len() >= TARGET_PROBES {
            return None;
        }
        let is_quick = |probe: &&Probe| {
            !matches!(probe.expectation(suspect), Expected::OutOfResources | Expected::NoRoute)
        };
        let probes: Vec<&Probe> = self.usable_probes().filter(is_quick).collect();
        let index = (self.tried_boards.len() * BOARD_STRIDE).checked_rem(probes.len())?;
        Some(probes[index].clone())
    }
}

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
