//! The time and memory limits that a user or a problem asks for, and the allowance that slower
//! languages get on top of them.

use std::time::Duration;

/// The requested limits for a program.
#[derive(Clone, Copy, Debug, Default)]
pub struct RequestedLimits {
    /// The limit on CPU time for one run.
    pub cpu_time: Limit<Duration>,
    /// The limit on peak memory, in units of 2^20 bytes.
    pub memory_megabytes: Limit<u64>,
    /// The limit on standard output, in units of 2^20 bytes. Without it, the limit depends on the
    /// size of the expected output.
    pub output_megabytes: Option<u64>,
}

/// One requested limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Limit<T> {
    /// Each language has its own default.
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
    /// The limit on CPU time for one run.
    pub cpu_time: Duration,
    /// The limit on peak memory, in units of 2^20 bytes.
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

impl Allowance {
    pub const NONE: Allowance = Allowance {
        time_factor: 1,
        extra_seconds: 0,
        memory_factor: 1,
        extra_megabytes: 0,
        min_megabytes: 0,
    };
}

impl RequestedLimits {
    /// Returns the limits for a language that has these defaults and this allowance.
    pub(super) fn resolve(self, defaults: LanguageLimits, allowance: Allowance) -> LanguageLimits {
        let Allowance { time_factor, extra_seconds, memory_factor, extra_megabytes, min_megabytes } =
            allowance;
        LanguageLimits {
            cpu_time: match self.cpu_time {
                Limit::LanguageDefault => defaults.cpu_time,
                Limit::Exact(time) => time,
                Limit::WithAllowance(time) => {
                    time * time_factor + Duration::from_secs(extra_seconds)
                }
            },
            memory_megabytes: match self.memory_megabytes {
                Limit::LanguageDefault => defaults.memory_megabytes,
                Limit::Exact(megabytes) => megabytes,
                Limit::WithAllowance(megabytes) => {
                    (megabytes * memory_factor + extra_megabytes).max(min_megabytes)
                }
            },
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
            assert_eq!(stated.resolve(language.default_limits, language.allowance), expected);
        }
    }
}
