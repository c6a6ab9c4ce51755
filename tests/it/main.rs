//! Tests of the real binary on real files and processes, and of the library from outside.
//!
//! `SNAPSHOTS=overwrite cargo test` rewrites the snapshots.

mod bless;
mod cache;
mod check;
mod ci;
mod explain;
mod export;
mod files;
mod find;
mod game;
mod hackerrank;
mod hunt;
mod languages;
mod layouts;
mod packages;
mod packs;
mod page;
mod problems;
mod programs;
mod reference;
mod regressions;
mod run;
mod settings;
mod soak;
mod solve;
mod support;
mod table;
mod trust;
mod watch;
mod windows;
