//! The time and memory limits that a user or a problem asks for, and the allowance that slower
//! languages get on top of them.

use std::time::Duration;

/// A megabyte is 2^20 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RequestedLimits {
    pub cpu_time: Limit<Duration>,
    pub memory_megabytes: Limit<u64>,
    /// Without it, the limit depends on the size of the expected output.
    pub output_megabytes: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Limit<T> {
    #[default]
    LanguageDefault,
    /// The same limit applies to all languages.
    Exact(T),
    /// The limit is meant for C and C++, and other languages get their [`Allowance`].
    WithAllowance(T),
}

/// The limits that a program runs under.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LanguageLimits {
    pub cpu_time: Duration,
    pub memory_megabytes: u64,
}

/// How the Baekjoon Online Judge raises a problem's limits for one language. Each limit is
/// multiplied by its factor, and then the extra amount is added.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub time_factor: u32,
    pub extra_seconds: u64,
    pub memory_factor: u64,
    pub extra_megabytes: u64,
    pub min_megabytes: u64,
}

impl<T> Limit<T> {
    pub(super) fn resolve(self, default: T, add_allowance: impl Fn(T) -> T) -> T {
        match self {
            Limit::LanguageDefault => default,
            Limit::Exact(limit) => limit,
            Limit::WithAllowance(limit) => add_allowance(limit),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::program::Language;

    #[test]
    fn each_language_gets_the_allowance_of_the_baekjoon_online_judge() {
        let stated = RequestedLimits {
            cpu_time: Limit::WithAllowance(Duration::from_secs(2)),
            memory_megabytes: Limit::WithAllowance(128),
            output_megabytes: None,
        };
        for (file, seconds, memory_megabytes) in [
            ("a.c", 2, 128),
            ("a.cpp", 2, 128),
            ("a.rs", 2, 144),
            ("a.go", 4, 640),
            ("a.java", 5, 272),
            ("a.kt", 5, 272),
            ("a.cs", 5, 272),
            ("a.js", 8, 256),
            ("a.py", 8, 288),
            ("a.rb", 8, 288),
        ] {
            let language = Language::for_path(Path::new(file), &[]).unwrap();
            let expected =
                LanguageLimits { cpu_time: Duration::from_secs(seconds), memory_megabytes };
            assert_eq!(language.limits(stated), expected);
        }
    }
}
