//! The last lines of a run's report.

use crate::judge::Summary;
use crate::text::style::{self, BAD, DOUBT, GOOD};

/// Such as "41 passed, 1 failed in 1.9 ms".
pub fn headline(summary: &Summary) -> String {
    let part = |count, word, color| style::tally(count, color, format!("{count} {word}"));
    let skipped = if summary.skipped > 0 {
        format!(", {}", part(summary.skipped, "skipped", DOUBT))
    } else {
        String::new()
    };
    let (passed, failed) =
        (part(summary.passed, "passed", GOOD), part(summary.failed, "failed", BAD.bold()));
    let whose = summary.program.map_or("the built-in solver", |program| &program.name);
    format!("{passed}, {failed}{skipped} in {} for {whose}", style::time(summary.time))
}

/// The headline with the slowest case and, for a program, the most memory.
pub fn in_full(summary: &Summary) -> String {
    let headline = headline(summary);
    match (summary.slowest, summary.program.zip(summary.hungriest)) {
        (Some((time, slowest)), Some((program, (peak, hungriest)))) => format!(
            "slowest:     {} of {} CPU, {}\nmost memory: {} of {}, {}\n{headline}",
            style::time(time),
            style::seconds(program.time_limit),
            slowest.shown(),
            style::megabytes(peak),
            style::megabytes(program.memory_limit()),
            hungriest.shown()
        ),
        (Some((time, slowest)), None) => {
            format!("{headline} (slowest: {}, {})", slowest.shown(), style::time(time))
        }
        (None, _) => headline,
    }
}
