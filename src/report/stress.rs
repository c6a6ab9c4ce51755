//! Reports the result of the `stress` command: a counterexample, or how many inputs were tried
//! without finding one.

use bstr::ByteSlice;
use serde_json::{Value, json};

use super::console::{self, Console};
use super::failure::{self, QuoteLimits};
use super::json;
use crate::judge::Ending;
use crate::judge::stress::{
    Counterexample, MissingHelper, Progress, Reduction, StressResult, Trial,
};
use crate::os;
use crate::problem::Problem;
use crate::text::escape;
use crate::text::excerpt::preview;
use crate::text::style::{DIM, ERROR, SUCCESS, WARNING, indent, paint};
use crate::text::words::pluralize;

/// The most lines of a counterexample's input that are printed.
const MAX_INPUT_LINES: usize = 50;

/// The number of characters after which a line of that input is truncated.
const MAX_INPUT_WIDTH: usize = 200;

/// Shows one step of the search or of shrinking, if standard error is a terminal.
pub fn show_progress(out: &mut Console, progress: Progress) {
    match progress {
        Progress::InputTried => out.advance_progress(1),
        Progress::Shrinking { bytes, candidates } => {
            out.show_status(format_args!("shrinking: {bytes} bytes, {candidates} tried,"));
        }
    }
}

/// Prints the result as terminal text. `saved_as` is the name of the file that the counterexample
/// was saved to, if any.
pub fn print_text(
    out: &mut Console,
    problem: &dyn Problem,
    seed: u64,
    result: &StressResult,
    saved_as: Option<&[u8]>,
) {
    let input_noun = problem.properties().input_noun;
    let Some(counterexample) = &result.counterexample else {
        let summary = match result.tried {
            0 => paint(WARNING, format!("stopped before any {input_noun} was tried")),
            tried => {
                paint(SUCCESS, format!("no counterexample in {}", pluralize(tried, input_noun)))
            }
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
        Reduction::ShortestGenerated(_) => "and the shortest one found has",
    };
    out.line(format_args!(
        "counterexample on {input_noun} {} (seed {seed}), {size_introduction} {}:\n",
        result.tried, counterexample.trial.size
    ));
    print_counterexample(out, counterexample);

    if let Some(effort) = counterexample.effort {
        let original = pluralize(effort.original_bytes, "byte");
        let candidates = pluralize(effort.candidates, "candidate");
        out.line(paint(
            DIM,
            format!("the original input had {original}; shrinking tried {candidates}"),
        ));
    }
    if let Some(advice) = advice_on_shrinking(counterexample) {
        out.line(advice);
    }
    match saved_as {
        Some(name) => out.line(format_args!("saved as {}", escape::name(name))),
        None => out.line(paint(DIM, "use `--save DIR` to save this counterexample as a case")),
    }
}

/// Says which helper program would allow shrinking, if one is missing.
fn advice_on_shrinking(counterexample: &Counterexample) -> Option<&'static str> {
    match counterexample.reduction {
        Reduction::Shrunk | Reduction::PartlyShrunk => None,
        Reduction::ShortestGenerated(MissingHelper::Validator) => {
            Some("a validator would allow shrinking this input: give `--validator FILE`")
        }
        Reduction::ShortestGenerated(MissingHelper::Reference) => {
            Some("a reference solution would allow shrinking this input: give `--reference FILE`")
        }
    }
}

/// Prints the input, how the program failed on it, and the likely mistake.
fn print_counterexample(out: &mut Console, counterexample: &Counterexample) {
    let Trial { input, outcome, .. } = &counterexample.trial;
    out.line(indent(&format_input(input)));
    out.line(format_args!(
        "{}: {}",
        paint(ERROR.bold(), failure::verdict_label(outcome)),
        failure::message(outcome)
    ));

    let evidence = failure::format_evidence(None, outcome, QuoteLimits::DEFAULT);
    let explanation = outcome.explanation.as_deref().unwrap_or_default();
    out.line(indent(&(evidence + explanation)));

    if let Some(mistake) = counterexample.likely_mistake {
        out.line(format_args!("{}\n", failure::format_mistake(mistake)));
    }
}

/// Escapes the first lines of `input`, and adds an ellipsis if it has more.
fn format_input(input: &[u8]) -> String {
    let mut lines = input.lines();
    let mut text = String::new();
    for line in lines.by_ref().take(MAX_INPUT_LINES) {
        text += &escape::truncate(line, MAX_INPUT_WIDTH);
        text.push('\n');
    }
    if lines.next().is_some() {
        text.push('…');
    }
    text
}

/// Prints the result as a JSON document. `saved_as` is as for [`print_text`].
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
    let Trial { input, answer, outcome, .. } = &counterexample.trial;
    json!({
        "input": String::from_utf8_lossy(input),
        "expected": String::from_utf8_lossy(answer.trim_ascii()),
        "actual": outcome.run.as_ref().map(|run| preview(&run.stdout.bytes)),
        "verdict": outcome.verdict.name(),
        "message": failure::message(outcome),
        "generator_seed": counterexample.generator_seed,
        "resembles": json::mistake_ids(counterexample.likely_mistake),
    })
}
