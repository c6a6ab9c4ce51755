//! Reports a run as JUnit XML, which CI systems such as GitLab and Jenkins display.

mod case_test;
mod report;
mod size;
mod xml;

pub use report::JunitReporter;
