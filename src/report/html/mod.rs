//! Reports a run as a single HTML page that needs no other file, no script and no network access.

mod budget;
mod charts;
mod failures;
mod page;
mod report;
mod solution_data;
mod status;

pub use report::HtmlReporter;
