//! Compares output with the files in `tests/it/snapshots`.
//!
//! `SNAPSHOTS=overwrite cargo test` rewrites those files. It does so only on Unix, because the
//! reports on Windows hold less.

use std::fs;
use std::path::Path;

use regex::Regex;

use super::sandbox::project_path;

/// A regular expression, and the text that replaces each of its matches.
struct Redaction {
    pattern: &'static str,
    replacement: &'static str,
}

/// These hide the measurements that differ from run to run.
const MEASUREMENTS: &[Redaction] = &[
    // Durations under a second. Windows shows the shortest as "<16 ms".
    Redaction {
        pattern: if cfg!(windows) { r" +<?[\d.]+ (µs|ms)\b" } else { r" +[\d.]+ (µs|ms)\b" },
        replacement: " [TIME]",
    },
    // Longer durations have two decimal places, which tells them apart from limits.
    Redaction { pattern: r" +\d+\.\d\d s\b", replacement: " [TIME]" },
    // Durations in JSON and in JUnit XML.
    Redaction { pattern: r#"(seconds":|time=")[-\d.e]+"#, replacement: "${1}0" },
    // Peak memory, in a row and in the summary.
    Redaction { pattern: r"(\[TIME\]|peak memory:) +[\d.]+ MB", replacement: "$1 [MEMORY]" },
    // The names of the cases that took the most time and the most memory.
    Redaction { pattern: r"(?m)^((slowest|peak memory): [^,]*), .*", replacement: "$1, [CASE]" },
    Redaction { pattern: r"\(slowest: [^,]*,", replacement: "(slowest: [CASE]," },
];

/// These hide what differs on Windows. They are applied there to both the output and the snapshot.
const WINDOWS_DIFFERENCES: &[Redaction] = &[
    // Wine may measure neither memory nor CPU time.
    Redaction { pattern: r"(\[TIME\])( \[MEMORY\]| {9,10})  ", replacement: "$1  " },
    Redaction { pattern: r" wall-clock\)", replacement: ")" },
    Redaction { pattern: r"(?m)^(slowest:).*(\npeak memory: .*)?", replacement: "$1" },
    Redaction {
        pattern: r"(still running after|took more than) .* of wall-clock time.*",
        replacement: "[WALL-CLOCK LIMIT]",
    },
    // Commands use double quotes, and a compiler's messages use backslashes.
    Redaction { pattern: r#"(rerun: .*)"(.*)""#, replacement: "$1'$2'" },
    Redaction { pattern: r"class\\", replacement: "class/" },
];

/// Asserts that `output`, without its measurements, equals `snapshots/NAME.txt`.
#[track_caller]
pub fn assert_snapshot(output: &str, name: &str) {
    let path = project_path(&format!("tests/it/snapshots/{name}.txt"));
    let actual = without_measurements(output);
    if cfg!(windows) {
        let expected = fs::read_to_string(path).unwrap();
        assert_eq!(redact(&actual, WINDOWS_DIFFERENCES), redact(&expected, WINDOWS_DIFFERENCES));
    } else {
        snapbox::assert_data_eq!(actual, snapbox::Data::read_from(Path::new(&path), None).raw());
    }
}

/// Replaces the timings and memory figures in `output` with placeholders.
pub fn without_measurements(output: &str) -> String {
    redact(output, MEASUREMENTS)
}

fn redact(text: &str, redactions: &[Redaction]) -> String {
    let mut text = text.to_owned();
    for Redaction { pattern, replacement } in redactions {
        text = Regex::new(pattern).unwrap().replace_all(&text, *replacement).into_owned();
    }
    text
}
