//! Reports to GitHub Actions, through annotations on standard output and a step summary file.

mod annotation;
mod report;
mod step_summary;

pub use report::GithubReporter;
