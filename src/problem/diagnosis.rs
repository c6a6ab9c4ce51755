//! The interface for working out which known mistake a wrong solution contains.

use std::time::Duration;

/// Collects what one solution did on many inputs, and matches that against known mistakes.
pub trait Diagnosis: Send {
    /// Records what the solution did on one input.
    fn record(&mut self, input: &[u8], behaviour: &Behaviour);

    /// Returns the input that would tell the most about the solution, or `None` if no further run
    /// would help.
    fn next_input(&self) -> Option<Vec<u8>>;

    /// Returns the one known mistake that fits every recorded run, if there is enough evidence.
    fn likely_mistake(&self) -> Option<LikelyMistake>;

    /// For a solution that ran out of time or memory on `failed_input`, returns smaller inputs
    /// that are likely to have the same effect, the smallest first. Returns `None` if no known
    /// mistake explains the failure.
    fn smaller_slow_inputs(&self, failed_input: &[u8]) -> Option<Vec<Vec<u8>>>;
}

/// What a solution did in one run.
pub enum Behaviour {
    /// It exited normally after using this much CPU time. The output is `None` if it was too long
    /// to keep.
    Finished { output: Option<Vec<u8>>, cpu_time: Duration },
    /// It ran out of CPU time or memory.
    OutOfResources,
    /// It crashed or exited with an error code.
    Crashed,
    /// It waited until the wall-clock limit, or printed without end.
    NeverFinished,
}

/// A known mistake, as the reports describe it.
#[derive(Clone, Copy)]
pub struct LikelyMistake {
    /// The stable name that JSON reports use.
    pub id: &'static str,
    pub description: &'static str,
    /// How to fix the mistake.
    pub advice: &'static str,
}
