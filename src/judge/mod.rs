//! The work of the commands, from case files to results. Nothing here prints.
//!
//! Every command reads a case through [`load`], so they all understand a file in the same way.
//!
//! `run` lists a problem's cases as a [`PreparedProblem`], and opens it as an [`OpenProblem`]. A
//! [`Judge`] then gives each case an [`Outcome`], which add up to a [`SolutionResult`].

pub mod add;
pub mod baseline;
pub mod bless;
mod case;
pub mod check;
mod diagnose;
mod ending;
pub mod export;
pub mod generate;
mod input_counts;
mod known_failures;
pub mod load;
mod open;
mod outcome;
mod prepared;
mod results;
mod run;
mod schedule;
mod solution;
mod solution_runner;
pub mod stress;
pub mod time_limit;
mod validator_tests;
mod verdict;

pub use case::attached_files;
pub use ending::Ending;
pub use open::OpenProblem;
pub use outcome::{Outcome, TextPrefix};
pub use prepared::PreparedProblem;
pub use results::{
    Contradiction, FailedCase, Gap, Highest, Results, SolutionResult, SolutionStatus,
};
pub use run::{Event, Judge};
pub use solution::Solution;
pub use solution_runner::SolutionRunner;
pub use verdict::{Verdict, VerdictKind};
