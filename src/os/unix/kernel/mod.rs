//! The operations that Linux and macOS implement differently.
//!
//! `linux`, `procfs` and `spawn` export the same items as `macos`, and document what each is for.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(target_os = "linux")]
mod spawn;

#[cfg(target_os = "macos")]
pub use macos::*;
#[cfg(target_os = "linux")]
pub use {linux::*, procfs::*, spawn::spawn};
