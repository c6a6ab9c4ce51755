//! Reports a run as JUnit XML, which CI systems such as GitLab and Jenkins display.

mod report;
mod xml;

pub use report::JunitReporter;
