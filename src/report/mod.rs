//! Turns results into what the user sees: terminal text, JSON, CSV, JUnit XML, GitHub Actions
//! annotations and HTML.
//!
//! This module only presents results. Verdicts and exit codes are decided elsewhere.
//!
//! Each output format of the `run` command implements [`reporter::Reporter`], and [`RunReports`]
//! drives them all. The modules [`bless`], [`check`] and [`stress`] report on the commands of the
//! same names.
//!
//! All formats share the wording of [`failure`], [`solution`] and [`summary`]. It may contain ANSI
//! colours, which a report that does not go to a terminal must strip.

pub mod bless;
mod build_error;
pub mod check;
pub mod console;
mod csv;
mod failure;
mod github;
mod html;
pub mod json;
mod junit;
mod list;
mod problem;
mod progress;
mod quote;
mod reporter;
mod run_reports;
mod screen;
pub mod snippet;
mod solution;
mod spool;
pub mod stress;
mod summary;
mod table;
mod terminal;

pub use console::{Console, print_left_out};
pub use github::GithubReporter;
pub use list::{print_case_names, print_solution_names};
pub use progress::show_builds;
pub use run_reports::{RequestedReports, RunReports};
