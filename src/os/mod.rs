//! All that depends on the operating system: signals, files' identities, and running a process
//! under limits.

mod cancel;
mod interrupt;
mod job;
mod meter;
pub mod spelling;
pub mod stack;

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

pub use cancel::Cancel;
pub use interrupt::{abortable, interrupted, interruption, may_stall};
pub use job::{Exit, Finished, Hindrance, Job, Limits, Usage, Variable};
pub use system::{Supervisor, catch_interrupts, files, open_file_limit, supervise_if_asked};
