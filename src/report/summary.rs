//! What every report says of a whole run, and of each entrant.

use anstyle::Style;

use super::failure;
use crate::judge::baseline::Changes;
use crate::judge::{Results, Summary};
use crate::text::escape;
use crate::text::style::{self, ERROR, SUCCESS, WARNING};
use crate::text::words::{abbreviated_list, count};

/// Such as "41 passed, 1 failed in 1.9 ms for main.c", or "3 solutions: 2 passed, 1 failed …".
pub fn headline(results: &Results, is_a_table: bool) -> String {
    let part = |count, word, color| style::tally(count, color, format!("{count} {word}"));
    let counts = |passed, failed, skipped| {
        let skipped = if skipped > 0 {
            format!(", {}", part(skipped, "skipped", WARNING))
        } else {
            String::new()
        };
        format!(
            "{}, {}{skipped}",
            part(passed, "passed", SUCCESS),
            part(failed, "failed", ERROR.bold())
        )
    };
    let (rows, time) = (&results.rows, style::time(results.time));
    let gone = results.changes.as_ref().map(|changes| changes.gone.len()).filter(|&gone| gone > 0);
    let gone =
        gone.map(|gone| format!(", {}", part(gone, "gone", ERROR.bold()))).unwrap_or_default();
    match &rows[..] {
        [row] if !is_a_table && row.solution.build_error().is_some() => {
            format!("{} does not build", row.solution.display_name())
        }
        [row] if !is_a_table => {
            format!(
                "{}{gone} in {time} for {}",
                counts(row.passed, row.failed, row.skipped),
                row.solution.display_name()
            )
        }
        _ => {
            let (passed, failed) = (results.passed(), results.failed());
            let (solutions, cases) =
                (count(rows.len(), "solution"), count(results.suite.len(), "case"));
            format!(
                "{solutions} on {cases}: {} in {time}",
                counts(passed, failed, rows.len() - passed - failed)
            )
        }
    }
}

/// The headline of one entrant's run, with the slowest case and, for a program, the most memory.
pub fn in_full(results: &Results, summary: &Summary) -> String {
    let headline = headline(results, false);
    let Some((time, slowest)) = summary.slowest else { return headline };
    let (time, slowest) = (style::time(time), slowest.display_name());
    let Some(program) = summary.solution.program() else {
        return format!("{headline} (slowest: {slowest}, {time})");
    };
    let memory = summary.peak_memory.map(|(peak, peak_memory)| {
        let [peak, limit] = [peak, program.memory_limit()].map(style::megabytes);
        format!("most memory: {peak} of {limit}, {}\n", peak_memory.display_name())
    });
    let (limit, memory) = (style::seconds(program.time_limit), memory.unwrap_or_default());
    let measure = if summary.lacks_cpu_time { "on the clock" } else { "CPU" };
    format!("slowest:     {time} of {limit} {measure}, {slowest}\n{memory}{headline}")
}

/// One line on why an entrant failed: the compiler's first error, or the first failed case.
pub fn why(row: &Summary) -> Option<String> {
    let first = row.first_failure.as_ref();
    let first = first.map(|(case, outcome)| {
        format!("{}: {}", case.file().display_name(), failure::message(outcome))
    });
    let why =
        row.solution.build_error().map(|error| first_error(error).trim().to_owned()).or(first);
    match &row.solution.expected_verdicts {
        Some(expected_verdicts) if row.has_failed() => Some(format!(
            "not as filed under {}: {}",
            escape::text(&expected_verdicts.directory),
            why.as_deref().unwrap_or("every case passes")
        )),
        _ => why,
    }
}

fn first_error(complaint: &str) -> &str {
    let is_it = |line: &&str| line.contains("error") || line.contains("Error");
    let (first, rest) = complaint.split_once("says:\n").unwrap_or((complaint, ""));
    rest.lines().find(is_it).or(rest.lines().next()).or(first.lines().next()).unwrap_or_default()
}

/// The line of `file` at which a compiler's complaint points.
pub fn line_at_fault(complaint: &str, file: &str) -> Option<usize> {
    let number = |line: &str| {
        let after = line.split_once(file)?.1;
        let digits = [":", "(", "\", line "].iter().find_map(|mark| after.strip_prefix(mark))?;
        digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    };
    number(first_error(complaint)).or_else(|| complaint.lines().skip(1).find_map(number))
}

/// Each kind of change that there was, with its colour and its cases.
fn changes(changes: &Changes) -> impl Iterator<Item = (&'static str, Style, &[String])> {
    let Changes { newly_failing, fixed, added, gone, slower } = changes;
    let kinds = [
        ("newly failing", ERROR, newly_failing),
        ("gone", ERROR, gone),
        ("slower", WARNING, slower),
        ("fixed", SUCCESS, fixed),
        ("added", SUCCESS, added),
    ];
    kinds
        .into_iter()
        .map(|(kind, color, names)| (kind, color, &names[..]))
        .filter(|it| !it.2.is_empty())
}

/// A line for each kind of change, which names `most` of its cases.
pub fn change_lines(results: &Results, most: usize) -> Vec<String> {
    let Some(all) = &results.changes else { return Vec::new() };
    let line = |(kind, color, names): (&str, Style, &[String])| {
        let label = style::paint(color, format!("{} {kind}:", names.len()));
        format!(
            "  {label} {}",
            abbreviated_list(names.iter().map(|name| escape::name(name.as_bytes())), most)
        )
    };
    let lines: Vec<String> = changes(all).map(line).collect();
    let heading = if lines.is_empty() {
        "nothing has changed since the baseline"
    } else {
        "since the baseline:"
    };
    [heading.to_owned()].into_iter().chain(lines).collect()
}
