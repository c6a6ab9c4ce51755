//! Tries the candidates of the reducer in parallel, and never the same one twice.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::search::{Match, Trial, hash_of};
use crate::problem::shrink::{Candidates, is_simpler};
use crate::program::Runner;
use crate::workers::{ItemCost, Workers};

/// Runs the programs on a candidate. Returns the trial if the candidate is to be kept.
pub type CandidateTest<'a> = dyn Fn(&[u8]) -> Result<Option<Trial>> + Sync + 'a;

/// What is known about one candidate.
#[derive(Default)]
enum CandidateRecord {
    #[default]
    Untried,
    /// It is invalid, the solution passes it, or a simpler candidate has been kept.
    Useless,
    /// It fails, but an earlier candidate of its list may be kept instead.
    Fails(Box<Trial>),
}

/// The results of all the candidates so far.
///
/// Workers run ahead of the candidate that is kept. Their results are recorded, but a list always
/// yields its first failing candidate, so the number of workers does not change what is kept.
#[derive(Default)]
pub struct CandidateLog {
    /// The key is a hash of the text. A record is locked while its candidate runs.
    records: Mutex<HashMap<u64, Arc<Mutex<CandidateRecord>>>>,
    /// The keys of the records that hold a trial.
    failing: Mutex<Vec<u64>>,
}

impl CandidateLog {
    /// Returns the first candidate that `test` keeps. The search ends when `runner` is cancelled.
    pub fn search(
        &self,
        candidates: Candidates,
        test: &CandidateTest,
        workers: &Workers,
        runner: &Runner,
        on_tried: &mut (dyn FnMut() + Send),
    ) -> Result<Option<Match>> {
        let first_failing = AtomicUsize::new(usize::MAX);
        let attempt = |(): &mut (), index: usize| -> Result<Option<CandidateResult>> {
            if index > first_failing.load(SeqCst) || runner.is_cancelled() {
                return Ok(None);
            }
            let Some(text) = (candidates.make)(index) else { return Ok(None) };
            let attempt = self.try_once(&text, test)?;
            if attempt.trial.is_some() {
                first_failing.fetch_min(index, SeqCst);
            }
            Ok(Some(attempt))
        };
        let consume = |index, attempt: Result<Option<CandidateResult>>| {
            if matches!(attempt, Ok(Some(CandidateResult { is_new: true, .. }))) {
                on_tried();
            }
            match attempt {
                Ok(Some(CandidateResult { trial: Some(trial), .. })) => {
                    ControlFlow::Break(Ok(Some(Match { index, trial })))
                }
                // Cancelling also stops helper programs, and that is not an error to report.
                _ if runner.is_cancelled() => ControlFlow::Break(Ok(None)),
                Ok(_) => ControlFlow::Continue(()),
                Err(error) => ControlFlow::Break(Err(error)),
            }
        };
        let found = workers.run_in_order(candidates.count, ItemCost::ProgramRun, attempt, consume);
        let found = found.transpose()?.flatten();
        if let Some(found) = &found {
            self.forget_trials_from(&found.trial.input);
        }
        Ok(found)
    }

    fn try_once(&self, text: &[u8], test: &CandidateTest) -> Result<CandidateResult> {
        let key = hash_of(text);
        let record = lock(&self.records).entry(key).or_default().clone();
        let mut record = lock(&record);
        let is_new = matches!(*record, CandidateRecord::Untried);
        if is_new {
            *record = match test(text)? {
                Some(trial) => {
                    lock(&self.failing).push(key);
                    CandidateRecord::Fails(Box::new(trial))
                }
                None => CandidateRecord::Useless,
            };
        }
        let trial = match &*record {
            CandidateRecord::Fails(trial) => Some(Trial::clone(trial)),
            CandidateRecord::Untried | CandidateRecord::Useless => None,
        };
        Ok(CandidateResult { trial, is_new })
    }

    /// Frees the trials that are no simpler than `best`, because they can never be kept.
    fn forget_trials_from(&self, best: &[u8]) {
        let records = lock(&self.records);
        lock(&self.failing).retain(|key| {
            let mut record = lock(&records[key]);
            let is_useful =
                matches!(&*record, CandidateRecord::Fails(trial) if is_simpler(&trial.input, best));
            if !is_useful {
                *record = CandidateRecord::Useless;
            }
            is_useful
        });
    }
}

/// What became of one candidate of a list.
struct CandidateResult {
    trial: Option<Trial>,
    /// Whether it had not been tried before.
    is_new: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
