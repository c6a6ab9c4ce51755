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
pub mod load;
mod outcome;
mod prepared;
mod results;
mod run;
mod schedule;
pub mod stress;
pub mod time_limit;

pub use case::{SolutionRunner, attached_files};
pub use ending::Ending;
pub use outcome::{Outcome, TextPrefix, Verdict, VerdictKind};
pub use prepared::{OpenProblem, PreparedProblem, Solution};
pub use results::{Contradiction, FailedCase, Gap, Results, SolutionResult, SolutionStatus};
pub use run::{Event, Judge};
