//! The operations that Linux and macOS implement differently.
//!
//! `landlock`, `linux` and `procfs` together export the same items as `macos`. The Linux versions document what
//! each item is for.

#[cfg(target_os = "linux")]
mod landlock;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod procfs;

#[cfg(target_os = "macos")]
pub use macos::*;
#[cfg(target_os = "linux")]
pub use {self::landlock::*, linux::*, procfs::*};
