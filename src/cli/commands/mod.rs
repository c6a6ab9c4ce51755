//! One file for each command. Each resolves its arguments, does the work, and prints the report.

pub mod add;
pub mod bless;
pub mod check;
pub mod export;
pub mod generate;
pub mod grade;
mod limits;
mod remarks;
pub mod run;
pub mod solve;
pub mod stress;
pub mod verify;
pub mod watch;
