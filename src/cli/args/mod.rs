//! The flags of every command, as clap parses them.
//!
//! These structs hold only what was typed. They have no defaults, because `resolve` must be able to
//! tell whether a flag was given before it falls back on the settings file. A doc comment on a
//! field here is that flag's help text.

mod case_commands;
mod commands;
mod footer;
mod help;
mod parse;
mod shared;
mod solution_commands;
mod values;

pub use case_commands::{AddArgs, BlessArgs, CheckArgs, ExportArgs, GenArgs, GradeArgs, SolveArgs};
pub use commands::{Cli, Command};
pub use help::parser;
pub use parse::{parse, set_color};
pub use shared::{
    CaseArgs, JobArgs, LayoutArgs, LibraryArgs, LimitArgs, ProblemArgs, ProblemFlag,
    RepeatAndStopArgs, ReportArgs, SolutionArgs, UnusedFlags,
};
pub use solution_commands::{RunArgs, StressArgs, VerifyArgs};
pub use values::{CHECK_FORMATS, Epsilon, HUMAN_OR_JSON, Megabytes, Seconds, parse_count};
