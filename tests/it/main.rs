//! Integration tests. They run the real binary on real files and processes, and they use the
//! library as another crate would. Each file covers one topic.
//!
//! After a deliberate change to the output, `SNAPSHOTS=overwrite cargo test` rewrites the
//! snapshots.
//!
//! The tests must pass on a busy machine. So they wait for conditions instead of sleeping, and they
//! set a short time limit only for a program that is meant to exceed it or that mostly sleeps.

mod add;
mod architecture;
mod archives;
mod baseline;
mod bless;
mod build_cache;
mod build_inputs;
mod c_toolchains;
mod check;
mod choice;
mod ci_reports;
mod classes;
mod comparison;
#[cfg(target_os = "linux")]
mod confinement;
mod containment;
mod diagnosis;
mod discovery;
mod encodings;
mod endings;
mod export;
mod failure_reports;
mod file_safety;
mod fix;
mod generate;
mod grade;
mod hackerrank;
mod helper_errors;
mod html_report;
mod inherited_limits;
mod interactive;
mod interrupts;
mod isolation;
mod known_failures;
mod languages;
mod large_cases;
mod layouts;
mod library;
mod limit_cases;
mod manual;
mod messages;
mod multiple_solutions;
mod named_files;
mod neighbours;
mod other_problems;
mod package_contents;
mod package_rules;
mod package_submissions;
mod package_validators;
mod packages;
mod partial_runs;
mod problem_directories;
mod programs;
mod run;
mod selection;
mod settings;
mod shrinking;
mod soak;
mod solve;
mod stress;
mod support;
mod unfinished_writes;
mod unjudged;
mod usage;
mod verify;
mod waiting;
mod watch;
mod windows;
