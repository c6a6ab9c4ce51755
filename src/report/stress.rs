//! What `stress` found.

use serde_json::json;

use super::failure::Room;
use super::{Console, failure, json};
use crate::judge::stress::{Counterexample, Stressed, Trial};
use crate::text::compare::sample;
use crate::text::escape;
use crate::text::style::{BAD, DOUBT, FAINT, GOOD, indent, paint};
use crate::text::words::count;

pub fn human(out: &mut Console, seed: u64, stressed: &Stressed, saved: Option<&[u8]>) {
    let Some(Counterexample { trial, minimal, resembles }) = &stressed.counterexample else {
        let verdict = match stressed.tried {
            0 => paint(DOUBT, "stopped before the first board"),
            tried => paint(GOOD, format!("no counterexample in {}", count(tried, "board"))),
        };
        out.line(format_args!("{verdict} (seed {seed})"));
        return;
    };
    let Trial { input, size, outcome, .. } = trial;
    let shrunk = if *minimal { "shrunk" } else { "shrunk as far as time allowed," };
    out.line(format_args!(
        "counterexample on board {} (seed {seed}), {shrunk} to {}:\n",
        stressed.tried, size
    ));
    out.line(indent(&String::from_utf8_lossy(input)));
    out.line(format_args!(
        "{}: {}",
        paint(BAD.bold(), failure::verdict(outcome)),
        failure::message(outcome)
    ));
    out.line(indent(
        &(failure::evidence(None, outcome, Room::USUAL)
            + outcome.proof.as_deref().unwrap_or_default()),
    ));
    if let Some(resemblance) = resembles.map(failure::resemblance) {
        out.line(format_args!("{resemblance}\n"));
    }
    match saved {
        Some(name) => out.line(format_args!("saved as {}", escape::name(name))),
        None => out.line(paint(FAINT, "`--save DIR` keeps it as a case")),
    }
}

pub fn json(out: &mut Console, seed: u64, stressed: &Stressed, saved: Option<&[u8]>) {
    let counterexample =
        stressed.counterexample.as_ref().map(|Counterexample { trial, resembles, .. }| {
            let Trial { input, answer, outcome, .. } = trial;
            json!({
                "input": String::from_utf8_lossy(input),
                "expected": String::from_utf8_lossy(answer.trim_ascii()),
                "actual": outcome.run.as_ref().map(|run| sample(&run.stdout.bytes)),
                "verdict": outcome.verdict.name(),
                "message": failure::message(outcome),
                "resembles": json::ids(*resembles),
            })
        });
    json::document(
        out,
        json!({
            "seed": seed,
            "tried": stressed.tried,
            "counterexample": counterexample,
            "saved": saved.map(escape::stored),
        }),
    );
}
