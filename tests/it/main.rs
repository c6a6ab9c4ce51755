//! Tests of the real binary on real files and processes, and of the library from outside.
//!
//! `SNAPSHOTS=overwrite cargo test` rewrites the snapshots.

mod archives;
mod baseline;
mod bless;
mod build_cache;
mod check;
mod ci_reports;
mod comparison;
mod diagnosis;
mod discovery;
mod export;
mod failure_reports;
mod file_safety;
mod fix;
mod generate;
mod grade;
mod hackerrank;
mod html_report;
mod interrupts;
mod isolation;
mod languages;
mod layouts;
mod library;
mod multiple_solutions;
#[allow(dead_code, unused_imports, reason = "the tests are moving to the new support module")]
mod old_support;
mod other_problems;
mod packages;
mod programs;
mod regressions;
mod run;
#[allow(dead_code, unused_imports, reason = "the tests are moving to the new support module")]
mod second_solver;
mod selection;
mod settings;
mod soak;
mod solve;
mod stress;
#[allow(dead_code, unused_imports, reason = "the tests are moving to the new support module")]
mod support;
mod usage;
mod watch;
mod windows;
