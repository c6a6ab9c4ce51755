//! The operations that Linux and macOS implement differently.
//!
//! Both implementations export the same items. The Linux one documents what each item is for.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(target_os = "macos")]
pub use macos::*;
