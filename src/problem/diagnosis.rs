//! The interface for working out which known mistake a wrong solution contains.

use anyhow::Result;

/// Collects what one solution did on many inputs, and matches that against known mistakes.
pub trait Diagnosis: Send {
    fn record(&mut self, input: &[u8], behaviour: &Behaviour);

    /// Runs the solution on a limited number of further inputs, and returns its mistake if that is
    /// known and could have caused a recorded failure.
    ///
    /// Recording more cases never changes or removes the mistake that is returned.
    fn find_mistake(&mut self, run: &mut RunSolution) -> Result<Option<LikelyMistake>>;

    /// For a solution that ran out of time or memory on `failed_input`, returns smaller inputs
    /// that are likely to have the same effect, the smallest first. Returns `None` if no known
    /// mistake explains the failure.
    fn smaller_slow_inputs(&self, failed_input: &[u8]) -> Option<Vec<Vec<u8>>>;
}

/// Runs the solution on one input under its usual limits. Returns `None` if the run is cancelled.
pub type RunSolution<'a> = dyn FnMut(&[u8]) -> Result<Option<Behaviour>> + 'a;

/// What a solution did in one run. It holds no measurements, because they vary with the load.
pub enum Behaviour {
    /// It exited normally with this output.
    Printed(Vec<u8>),
    /// It ran out of CPU time or memory.
    OutOfResources,
    /// It crashed, waited until the wall-clock limit, or printed too much to keep.
    OtherFailure,
}

#[derive(Clone, Copy)]
pub struct LikelyMistake {
    /// The stable name that JSON reports use.
    pub id: &'static str,
    /// The id of another mistake that no input can tell apart from this one.
    pub equivalent_id: Option<&'static str>,
    pub description: &'static str,
    pub advice: &'static str,
}
