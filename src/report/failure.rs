//! Why a case failed, in the words that every report shares.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use similar::algorithms::{Capture, lcs};
use similar::{ChangeTag, DiffTag};

use super::snippet;
use super::stderr;
use crate::judge::{Outcome, Solution, Summary, TextPrefix, Verdict};
use crate::program::Source;
use crate::snakes::hunt::Mistake;
use crate::suite::{Case, name_to_path};
use crate::text::compare::Difference;
use crate::text::style::{BOLD, DIM, ERROR, SUCCESS, paint};
use crate::text::{Severity, escape, path_to_name, shell};

const DIFF_DEADLINE: Duration = Duration::from_millis(100);
const INPUT_LINES: usize = 31;

/// The flags that repeat a run's way of judging.
#[derive(Clone)]
pub struct Rerun(pub Vec<OsString>);

impl Rerun {
    /// The same, with an entrant's solution first.
    pub fn of(&self, solution: &Solution) -> Rerun {
        let solution: Option<[OsString; 2]> = solution.source.as_ref().map(|source| match source {
            Source::File(path) => {
                ["-s".into(), name_to_path(&path_to_name(path)).as_os_str().into()]
            }
            Source::Command(line) => ["-c".into(), line.into()],
        });
        Rerun(solution.into_iter().flatten().chain(self.0.clone()).collect())
    }

    fn command(&self, case: Case) -> String {
        let name = case.file().name();
        let name = if name.starts_with(b"-") && name.len() > 1 {
            [b"./", &name[..]].concat()
        } else {
            name
        };
        let words =
            [&name[..]].into_iter().chain(self.0.iter().map(|word| word.as_encoded_bytes()));
        format!("snakejudge run {}", words.map(shell::quote).collect::<Vec<_>>().join(" "))
    }
}

/// Such as "wrong answer".
pub fn verdict(outcome: &Outcome) -> String {
    in_words(outcome.verdict.name())
}

pub fn in_words(verdict: &str) -> String {
    verdict.replace("io-", "I/O ").replace('-', " ")
}

/// One line that says what went wrong, and whose fault it is.
pub fn message(outcome: &Outcome) -> String {
    match (&outcome.verdict, outcome.cause()) {
        (Verdict::Unchecked(cause) | Verdict::Trouble(cause), _) => cause.replace('\n', " "),
        (Verdict::Failed(fault), _) => fault.to_string(),
        (Verdict::BadExpected(_), Some(cause)) => {
            format!("{}; the file is at fault, not the program", cause.message)
        }
        (_, Some(cause)) => cause.message.clone(),
        (verdict, None) => {
            verdict.difference().map(|difference| difference.message.clone()).unwrap_or_default()
        }
    }
}

/// How much of a program's input and outputs is shown.
#[derive(Clone, Copy)]
pub struct Room {
    lines: usize,
    width: usize,
}

impl Room {
    pub const USUAL: Room = Room { lines: 10, width: 200 };
    pub const AMPLE: Room = Room { lines: 500, width: 2000 };
}

/// The lines of a text under a title, each after a bar. `None` stands for some that are left out.
fn quote<'a>(title: &str, lines: impl IntoIterator<Item = Option<&'a [u8]>>, room: Room) -> String {
    let line = |line: Option<&[u8]>| match line {
        Some(line) => format!("{} {}\n", paint(DIM, '|'), escape::error_line(line, room.width)),
        None => paint(DIM, '…') + "\n",
    };
    let lines: String = lines.into_iter().map(line).collect();
    if lines.is_empty() { lines } else { format!("{title}:\n{lines}") }
}

fn quote_start(title: &str, text: &TextPrefix, room: Room) -> String {
    let mut lines = text.bytes.lines();
    let shown: Vec<_> = lines.by_ref().take(room.lines).map(Some).collect();
    let is_cut = lines.next().is_some() || text.whole().is_none();
    quote(title, shown.into_iter().chain(is_cut.then_some(None)), room)
}

/// Whole, if it is no longer than a board.
pub fn input(outcome: &Outcome, room: Room) -> String {
    let room = Room { lines: room.lines.max(INPUT_LINES), ..room };
    outcome.input.as_ref().map(|input| quote_start("input", input, room)).unwrap_or_default()
}

pub fn standard_error(outcome: &Outcome, room: Room) -> String {
    let lines = outcome.run.iter().flat_map(|run| stderr::gist(&run.stderr, room.lines));
    quote("standard error", lines, room)
}

/// The diff or the findings, and what a program printed.
pub fn evidence(expected_file: Option<String>, outcome: &Outcome, room: Room) -> String {
    let mut text = String::new();
    if let Some(difference) = outcome.verdict.difference() {
        let from = expected_file.map(|file| format!(" ({file})")).unwrap_or_default();
        let whose = match (&outcome.run, &outcome.proof) {
            (Some(_), _) => "",
            (None, Some(_)) => " (the built-in solver)",
            (None, None) => " (the reference)",
        };
        text += &format!(
            "{}\n{}\n{}",
            paint(ERROR, format!("--- expected{from}")),
            paint(SUCCESS, format!("+++ actual{whose}")),
            diff(difference)
        );
    }
    for diagnostic in &outcome.diagnostics {
        match outcome.verdict {
            Verdict::Broken(_) => text += &(snippet::in_full(diagnostic) + "\n"),
            _ if diagnostic.severity == Severity::Warning => {
                text += &(snippet::one_line(diagnostic) + "\n")
            }
            _ => {}
        }
    }
    if let Some(run) = &outcome.run {
        let is_long = run.stdout.size > 100 || run.stdout.bytes.lines().count() > 3;
        if outcome.verdict.difference().is_none() || (is_long && room.lines > Room::USUAL.lines) {
            text += &quote_start("it printed", &run.stdout, room);
        }
    }
    text + &standard_error(outcome, room)
}

/// The input, the evidence, the route that proves the answer, and the command that reruns the case.
pub fn details(case: Case, outcome: &Outcome, rerun: &Rerun, room: Room) -> String {
    let evidence = evidence(case.output().map(|file| file.display_name()), outcome, room);
    let proof = outcome.proof.as_ref().map(|proof| format!("{proof}\n")).unwrap_or_default();
    let input = if outcome.run.is_some() { input(outcome, room) } else { String::new() };
    format!("{input}{evidence}{proof}rerun: {}\n", rerun.command(case))
}

/// Such as "cases/3.in: wrong answer: expected `5`, got `4`".
pub fn heading(case: Case, outcome: &Outcome) -> String {
    format!(
        "{}: {}: {}",
        paint(BOLD, case.file().display_name()),
        paint(ERROR.bold(), verdict(outcome)),
        message(outcome)
    )
}

fn diff(Difference { expected, actual, .. }: &Difference) -> String {
    let mut text = String::new();
    if expected.first_line > 1 || actual.first_line > 1 {
        text += &(paint(
            DIM,
            format!(
                "@@ from line {} expected, line {} actual @@",
                expected.first_line, actual.first_line
            ),
        ) + "\n");
    }
    let (old, new) = (&expected.lines, &actual.lines);
    let (mut steps, deadline) = (Capture::new(), Instant::now() + DIFF_DEADLINE);
    // The excerpts are a dozen lines, so the plainest algorithm will do, and it builds far sooner.
    let Ok(()) =
        lcs::diff_deadline(&mut steps, old, 0..old.len(), new, 0..new.len(), Some(deadline));
    let mut steps = steps.into_ops();
    let is_cut = expected.more_follows || actual.more_follows;
    // Once the two are back in step, what is left over is only where each excerpt happens to end.
    let last_equal = steps.iter().rposition(|step| step.tag() == DiffTag::Equal);
    if let Some(last) = last_equal
        .filter(|&last| is_cut && steps[..last].iter().any(|step| step.tag() != DiffTag::Equal))
    {
        steps.truncate(last + 1);
    }
    for change in steps.iter().flat_map(|step| step.iter_changes(old, new)) {
        text += &match change.tag() {
            ChangeTag::Equal => format!(" {}", change.value()),
            ChangeTag::Delete => paint(ERROR, format_args!("-{}", change.value())),
            ChangeTag::Insert => paint(SUCCESS, format_args!("+{}", change.value())),
        };
        text.push('\n');
    }
    if is_cut {
        text += &(paint(DIM, "… the rest is cut") + "\n");
    }
    text
}

pub fn resemblance(Mistake { id, description, advice, .. }: &Mistake) -> String {
    let label = |text| paint(BOLD, text);
    format!("{} {description} ({id})\n{} {advice}", label("likely mistake:"), label("to mend it:"))
}

/// For a program that fails nearly everywhere, and opens a file by name.
pub fn hint(summary: &Summary) -> Option<String> {
    let file = summary
        .solution
        .program()
        .filter(|_| summary.failed > summary.passed)?
        .file_opened_by_name()?;
    let advice = "a judge gives the input on standard input, and reads standard output";
    Some(format!("{} the program opens {file}, but {advice}", paint(BOLD, "hint:")))
}
