//! Comparing a program's output with the expected one.

use bstr::ByteSlice;

use super::tolerance::{Tolerance, errors};
use super::{chars, escape};

/// How much of two outputs is kept around their first difference.
const LINES_BEFORE: usize = 2;
const LINES_KEPT: usize = 12;
const BYTES_BEFORE: usize = 30;
const LINE_LENGTH: usize = 100;
/// The characters of a whole output that a report keeps.
const SAMPLE_LENGTH: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ComparisonMode {
    #[default]
    Tokens,
    Lines,
    Exact,
}

/// What may differ between an output and the expected one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: ComparisonMode,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
}

impl Comparison {
    fn matches(&self, wanted: &[u8], got: &[u8]) -> bool {
        let token = |wanted: &[u8], got: &[u8]| {
            wanted == got
                || (self.ignore_case && wanted.eq_ignore_ascii_case(got))
                || self.tolerance.is_some_and(|tolerance| tolerance.allows(wanted, got))
        };
        if self.mode == ComparisonMode::Tokens || wanted == got {
            return token(wanted, got);
        }
        // The tokens of a line and the gaps between them, in turn.
        let runs = |line| {
            <[u8]>::chunk_by(line, |a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace())
        };
        runs(wanted).count() == runs(got).count()
            && runs(wanted).zip(runs(got)).all(|(a, b)| token(a, b))
    }

    /// For two numbers under a tolerance, how far off they are.
    fn error(&self, wanted: &[u8], got: &[u8]) -> String {
        match self.tolerance.and(errors(wanted, got)) {
            Some((absolute, relative)) if relative.is_finite() => {
                format!(": off by {absolute:.2e}, or {relative:.2e} of the expected")
            }
            Some((absolute, _)) => format!(": off by {absolute:.2e}"),
            None => String::new(),
        }
    }
}

/// How two outputs differ. It is small however large they are.
#[derive(Debug)]
pub struct Difference {
    pub message: String,
    /// How many tokens or lines agree before it.
    pub index: usize,
    pub expected: Excerpt,
    pub actual: Excerpt,
}

#[derive(Debug)]
pub struct Excerpt {
    /// The number of the first of `lines`, from 1.
    pub first_line: usize,
    /// The lines around the difference, escaped and cut.
    pub lines: Vec<String>,
    pub more_follows: bool,
    /// See [`sample`].
    pub sample: String,
}

/// The start of an output, trimmed but not escaped.
pub fn sample(output: &[u8]) -> String {
    let (head, ellipsis) = escape::head(output.trim_ascii(), SAMPLE_LENGTH);
    String::from_utf8_lossy(head).into_owned() + ellipsis
}

pub fn compare(how: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Difference> {
    let mode = how.mode;
    if expected == actual {
        return None;
    }
    let (mut wanted, mut got) = (pieces(mode, expected), pieces(mode, actual));
    let mut index = 0;
    let (wanted, got) = loop {
        match (wanted.next(), got.next()) {
            (None, None) => return None,
            (Some(wanted), Some(got)) if how.matches(wanted, got) => index += 1,
            unlike => break unlike,
        }
    };

    let shared =
        wanted.zip(got).map_or(0, |(a, b)| a.iter().zip(b).take_while(|(a, b)| a == b).count());
    let offset = |whole: &[u8], piece: Option<&[u8]>| {
        piece.map_or(whole.len(), |piece| piece.as_ptr().addr() - whole.as_ptr().addr() + shared)
    };
    let (expected_at, actual_at) = (offset(expected, wanted), offset(actual, got));
    let show = |piece: &[u8]| format!("`{}`", window(piece, shared, 2 * BYTES_BEFORE));
    let line = line_of(actual, actual_at);
    let place = if line > 1 { format!("line {line}: ") } else { String::new() };
    let message = match (wanted, got) {
        (Some(wanted), None) if actual.trim_ascii().is_empty() => {
            format!("expected {}, got no output", show(wanted))
        }
        (Some(wanted), None) => format!("the output ends early: expected {} next", show(wanted)),
        (None, got) => format!("{place}extra output: {}", show(got.unwrap_or_default())),
        (Some(wanted), Some(got)) => {
            format!(
                "{place}expected {}, got {}{}{}",
                show(wanted),
                show(got),
                look_alike(wanted, got),
                how.error(wanted, got)
            )
        }
    };
    Some(Difference {
        message,
        index,
        expected: excerpt(mode, expected, expected_at),
        actual: excerpt(mode, actual, actual_at),
    })
}

/// How an expected output that is known to be wrong differs from the right answer.
pub fn from_answer(expected: &[u8], answer: &[u8]) -> Difference {
    let same = expected.lines_with_terminator().zip(answer.lines_with_terminator());
    let same: Vec<usize> = same.take_while(|(a, b)| a == b).map(|(line, _)| line.len()).collect();
    Difference {
        message: format!("the answer is {}", sample(answer)),
        index: same.len(),
        expected: excerpt(ComparisonMode::Lines, expected, same.iter().sum()),
        actual: excerpt(ComparisonMode::Lines, answer, same.iter().sum()),
    }
}

/// The starts of two outputs, of which a checker has said this.
pub fn rejected(message: String, expected: &[u8], actual: &[u8]) -> Difference {
    let [expected, actual] =
        [expected, actual].map(|output| excerpt(ComparisonMode::Lines, output, 0));
    Difference { message, index: 0, expected, actual }
}

/// The parts of an output that must be equal, in order.
fn pieces(mode: ComparisonMode, output: &[u8]) -> Box<dyn Iterator<Item = &[u8]> + '_> {
    match mode {
        ComparisonMode::Tokens => Box::new(
            output
                .split(|&b| b.is_ascii_whitespace() || b == 0x0b)
                .filter(|token| !token.is_empty()),
        ),
        ComparisonMode::Lines => {
            Box::new(output.trim_ascii_end().lines().map(<[u8]>::trim_ascii_end))
        }
        ComparisonMode::Exact => Box::new(output.lines_with_terminator()),
    }
}

/// Names the first differing character where the eye may not tell it from the expected one.
fn look_alike(wanted: &[u8], got: &[u8]) -> String {
    match wanted.chars().zip(got.chars()).find(|(a, b)| a != b) {
        Some((a, b)) if !(a.is_ascii() && b.is_ascii()) && b != char::REPLACEMENT_CHARACTER => {
            format!(", with the {} in place of U+{:04X}", chars::name(b), u32::from(a))
        }
        _ => String::new(),
    }
}

fn line_of(output: &[u8], offset: usize) -> usize {
    output[..offset].iter().filter(|&&b| b == b'\n').count() + 1
}

/// `length` characters of `text`, from shortly before byte `at`.
fn window(text: &[u8], at: usize, length: usize) -> String {
    if text.len() <= length || at <= BYTES_BEFORE {
        return escape::truncate(text, length);
    }
    let rest = escape::tail(text, text.len().saturating_sub(at - BYTES_BEFORE));
    format!("…{}", escape::truncate(rest, length))
}

fn excerpt(mode: ComparisonMode, output: &[u8], at: usize) -> Excerpt {
    let mut line_starts = output[..at].rfind_iter("\n").map(|newline| newline + 1);
    let column = at - line_starts.next().unwrap_or(0);
    let start = line_starts.nth(LINES_BEFORE - 1).unwrap_or(0);

    let show = |line: &[u8]| {
        let content = line.strip_suffix(b"\n").unwrap_or(line);
        if mode != ComparisonMode::Exact {
            return window(content.trim_ascii_end(), column, LINE_LENGTH);
        }
        let shown = window(content, column, LINE_LENGTH);
        let kept = shown.trim_end_matches(' ');
        let extension = if content.len() == line.len() { " (no newline)" } else { "" };
        format!("{kept}{}{extension}", "·".repeat(shown.len() - kept.len()))
    };
    let mut lines = output[start..].lines_with_terminator();
    Excerpt {
        first_line: line_of(output, start),
        lines: lines.by_ref().take(LINES_KEPT).map(show).collect(),
        more_follows: lines.next().is_some(),
        sample: sample(output),
    }
}
