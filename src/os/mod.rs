//! All that depends on the operating system: signals, files' identities, and running a process
//! under limits.

mod cancel;
mod interrupt;
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), allow(dead_code))]
mod job;
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), allow(dead_code))]
mod meter;

#[cfg_attr(any(target_os = "linux", target_os = "macos"), path = "unix/mod.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos")), path = "elsewhere.rs")]
mod system;

pub use cancel::Cancel;
pub use interrupt::{abortable, catch_interrupts, interrupted, interruption, may_stall};
pub use job::{Exit, Finished, Hindrance, Job, Limits, Usage, Variable};
pub use system::{Supervisor, files, open_file_limit, refuse_if_unsupported, supervise_if_asked};
