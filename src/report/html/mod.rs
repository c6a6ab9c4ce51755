//! Reports a run as a single HTML page that needs no other file, no script and no network access.

mod budget;
mod failure_details;
mod failures;
mod grid;
mod overview;
mod page;
mod report;
mod row;
mod solution_data;
mod status;
mod table;
mod times;

pub use report::HtmlReporter;
