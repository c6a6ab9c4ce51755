//! Keeps track of the builds that are under way, so that a terminal can show them.
//!
//! Like the terminal, this list belongs to the whole process.

use std::sync::{Mutex, OnceLock, PoisonError};

/// The names of the programs that are being built, oldest first. They are safe to print.
static NAMES: Mutex<Vec<String>> = Mutex::new(Vec::new());

static OBSERVER: OnceLock<fn(&[String])> = OnceLock::new();

/// Has `observer` called whenever a build starts or ends, with the names of those under way.
pub fn observe_builds(observer: fn(&[String])) {
    OBSERVER.get_or_init(|| observer);
}

/// Calls `build`, and lists `name` as being built until it returns.
pub fn track<T>(name: &str, build: impl FnOnce() -> T) -> T {
    update(|names| names.push(name.to_owned()));
    let result = build();
    update(|names| {
        if let Some(position) = names.iter().position(|other| other == name) {
            names.remove(position);
        }
    });
    result
}

fn update(change: impl FnOnce(&mut Vec<String>)) {
    let Some(observer) = OBSERVER.get() else { return };
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    change(&mut names);
    observer(&names);
}
