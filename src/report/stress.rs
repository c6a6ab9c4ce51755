//! Reports the result of the `stress` command: a counterexample, or how many inputs were tried
//! without finding one.

use bstr::ByteSlice;
use serde_json::{Value, json};

use super::console::{self, Console};
use super::quote::QuoteLimits;
use super::{failure, json, solution};
use crate::judge::Ending;
use crate::judge::stress::{Counterexample, Progress, Reduction, StressResult, Trial};
use crate::os;
use crate::problem::Problem;
use crate::text::escape;
use crate::text::excerpt::preview;
use crate::text::style::{DIM, ERROR, SUCCESS, WARNING, indent, paint};
use crate::text::words::pluralize;

const MAX_INPUT_LINES: usize = 50;

const MAX_INPUT_WIDTH: usize = 200;

pub fn show_progress(out: &mut Console, progress: Progress) {
    match progress {
        Progress::InputTried => out.advance_progress(1),
        Progress::Shrinking { bytes, candidates } => {
            out.show_status(format!("shrinking: {bytes} bytes, {candidates} tried,"));
        }
    }
}

/// `saved_as` is the name of the file that the counterexample was saved to, if any.
pub fn print_text(
    out: &mut Console,
    problem: &dyn Problem,
    seed: u64,
    result: &StressResult,
    saved_as: Option<&[u8]>,
) {
    let input_noun = problem.properties().input_noun;
    let Some(counterexample) = &result.counterexample else {
        let inputs = pluralize(result.tried, input_noun);
        let summary = match result.tried {
            0 => paint(WARNING, format!("stopped before any {input_noun} was tried")),
            _ => paint(SUCCESS, format!("no counterexample in {inputs}")),
        };
        out.line(format_args!("{summary} (seed {seed})"));
        if result.tried > 2 * result.distinct {
            let inputs = pluralize(result.distinct, &format!("different {input_noun}"));
            out.line(paint(WARNING, format!("most were repeats: the search had only {inputs}")));
        }
        return;
    };

    let size_introduction = match counterexample.reduction {
        Reduction::Shrunk => "shrunk to",
        Reduction::PartlyShrunk if os::interrupted() => "shrunk until it was interrupted, to",
        Reduction::PartlyShrunk => "shrunk until time ran out, to",
        Reduction::NeedsValidator | Reduction::NeedsReference => "and the shortest one found has",
    };
    out.line(format_args!(
        "counterexample on {input_noun} {} (seed {seed}), {size_introduction} {}:\n",
        result.tried, counterexample.trial.size
    ));
    print_counterexample(out, counterexample);

    if let Some((bytes, candidates)) = counterexample.effort {
        let (original, tried) = (pluralize(bytes, "byte"), pluralize(candidates, "candidate"));
        out.line(paint(DIM, format!("the original input had {original}; shrinking tried {tried}")));
    }
    if let Some(advice) = advice_on_shrinking(counterexample) {
        out.line(advice);
    }
    match saved_as {
        Some(name) => out.line(format_args!("saved as {}", escape::name(name))),
        None => out.line(paint(DIM, "use `--save DIR` to save this counterexample as a case")),
    }
}

fn advice_on_shrinking(counterexample: &Counterexample) -> Option<&'static str> {
    match counterexample.reduction {
        Reduction::Shrunk | Reduction::PartlyShrunk => None,
        Reduction::NeedsValidator => {
            Some("a validator would allow shrinking this input: give `--validator FILE`")
        }
        Reduction::NeedsReference => {
            Some("a reference solution would allow shrinking this input: give `--reference FILE`")
        }
    }
}

fn print_counterexample(out: &mut Console, counterexample: &Counterexample) {
    let Trial { input, outcome, .. } = &counterexample.trial;
    out.line(indent(&format_input(input)));
    let verdict = paint(ERROR.bold(), failure::verdict_label(outcome.verdict.kind()));
    out.line(format_args!("{verdict}: {}", failure::message(outcome)));

    let evidence = failure::format_evidence(None, outcome, QuoteLimits::DEFAULT);
    let explanation = outcome.explanation.as_deref().unwrap_or_default();
    out.line(indent(&(evidence + explanation)));

    if let Some(mistake) = counterexample.likely_mistake {
        out.line(format_args!("{}\n", solution::format_mistake(mistake)));
    }
}

fn format_input(input: &[u8]) -> String {
    let mut lines = input.lines();
    let shown = lines.by_ref().take(MAX_INPUT_LINES);
    let text: String = shown.map(|line| escape::truncate(line, MAX_INPUT_WIDTH) + "\n").collect();
    if lines.next().is_some() { text + "…" } else { text }
}

pub fn print_json(
    out: &mut Console,
    seed: u64,
    result: &StressResult,
    saved_as: Option<&[u8]>,
    ending: &Ending,
) {
    if let Some(advice) = result.counterexample.as_ref().and_then(advice_on_shrinking) {
        console::note(advice);
    }
    let body = json!({
        "seed": seed,
        "tried": result.tried,
        "distinct": result.distinct,
        "counterexample": result.counterexample.as_ref().map(counterexample_to_json),
        "saved": saved_as.map(escape::json_name),
    });
    json::write_document(out, body, ending);
}

fn counterexample_to_json(counterexample: &Counterexample) -> Value {
    let Trial { input, answer, outcome, generator_seed, .. } = &counterexample.trial;
    json!({
        "input": String::from_utf8_lossy(input),
        "expected": String::from_utf8_lossy(answer.trim_ascii()),
        "actual": outcome.run.as_ref().map(|run| preview(&run.stdout.bytes)),
        "verdict": outcome.verdict.name(),
        "message": failure::message(outcome),
        "generator_seed": generator_seed,
        "resembles": solution::mistake_ids(counterexample.likely_mistake),
    })
}
