//! Helpers that the integration tests share.
//!
//! A typical test makes a [`Sandbox`], writes cases and solutions into it, runs snakejudge there
//! with the exit code that it expects, and then looks at the output or at the files.

mod actor;
mod assertions;
mod commands;
mod fixtures;
mod json;
mod output;
mod platform;
mod sandbox;
pub mod second_solver;
mod snapshot;
mod toolchains;
mod wait;
mod zip;

pub use assertions::{assert_contains, assert_not_contains};
pub use commands::{ERROR, FAILURE, INTERRUPTED, SUCCESS};
pub use fixtures::{
    ACT_LANGUAGE_SETTINGS, BOARD, Bug, ELF_HEADER, HACKERRANK_BOARDS, TWO_ROLL_BOARD,
    exit_code_for, lines, solution_source, wait_until_lock_holder_ends,
};
pub use json::{diagnostic_positions, field_of_each, json_array, json_str, json_u64};
pub use output::{run_to_exit, wait_for_exit};
#[cfg(windows)]
pub use platform::SNAKEJUDGE;
pub use platform::{PYTHON, executable_name, with_native_quotes};
pub use sandbox::{Sandbox, project_path};
pub use snapshot::assert_snapshot;
#[cfg(unix)]
pub use snapshot::without_measurements;
pub use toolchains::{has_tool, report_skipped_test};
#[cfg(target_os = "linux")]
pub use wait::RUNAWAY_SECONDS;
pub use wait::{UNREACHABLE_LIMIT_SECONDS, wait_until};
pub use zip::{ZipMember, zip_archive};
