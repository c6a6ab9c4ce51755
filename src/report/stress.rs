//! What `stress` found.

use bstr::ByteSlice;
use serde_json::json;

use super::console::Console;
use super::failure;
use super::failure::QuoteLimits;
use super::json;
use crate::judge::stress::{Counterexample, Stressed, Trial};
use crate::problem::Problem;
use crate::text::compare::sample;
use crate::text::escape;
use crate::text::style::{DIM, ERROR, SUCCESS, WARNING, indent, paint};
use crate::text::words::count;

pub fn human(
    out: &mut Console,
    (problem, seed): (&Problem, u64),
    stressed: &Stressed,
    saved: Option<&[u8]>,
) {
    let noun = if problem.is_the_game() { "board" } else { "input" };
    let Some(Counterexample { trial, minimal, likely_mistake }) = &stressed.counterexample else {
        let verdict = match stressed.tried {
            0 => paint(WARNING, format!("stopped before the first {noun}")),
            tried => paint(SUCCESS, format!("no counterexample in {}", count(tried, noun))),
        };
        out.line(format_args!("{verdict} (seed {seed})"));
        return;
    };
    let Trial { input, size, outcome, .. } = trial;
    let shrunk = match (problem.is_the_game(), minimal) {
        (true, true) => "shrunk to",
        (true, false) => "shrunk as far as time allowed, to",
        (false, _) => "and the shortest found has",
    };
    out.line(format_args!(
        "counterexample on {noun} {} (seed {seed}), {shrunk} {}:\n",
        stressed.tried, size
    ));
    let mut lines = input.lines().map(|line| escape::truncate(line, 200) + "\n");
    let shown: String = lines.by_ref().take(50).collect();
    out.line(indent(&(shown + lines.next().map_or("", |_| "…"))));
    out.line(format_args!(
        "{}: {}",
        paint(ERROR.bold(), failure::verdict_label(outcome)),
        failure::message(outcome)
    ));
    out.line(indent(
        &(failure::format_evidence(None, outcome, QuoteLimits::DEFAULT)
            + outcome.proof.as_deref().unwrap_or_default()),
    ));
    if let Some(resemblance) = likely_mistake.map(failure::format_mistake) {
        out.line(format_args!("{resemblance}\n"));
    }
    match saved {
        Some(name) => out.line(format_args!("saved as {}", escape::name(name))),
        None => out.line(paint(DIM, "`--save DIR` keeps it as a case")),
    }
}

pub fn json(out: &mut Console, seed: u64, stressed: &Stressed, saved: Option<&[u8]>) {
    let counterexample =
        stressed.counterexample.as_ref().map(|Counterexample { trial, likely_mistake, .. }| {
            let Trial { input, answer, outcome, .. } = trial;
            json!({
                "input": String::from_utf8_lossy(input),
                "expected": String::from_utf8_lossy(answer.trim_ascii()),
                "actual": outcome.run.as_ref().map(|run| sample(&run.stdout.bytes)),
                "verdict": outcome.verdict.name(),
                "message": failure::message(outcome),
                "resembles": json::mistake_ids(*likely_mistake),
            })
        });
    json::document(
        out,
        json!({
            "seed": seed,
            "tried": stressed.tried,
            "counterexample": counterexample,
            "saved": saved.map(escape::json_name),
        }),
    );
}
