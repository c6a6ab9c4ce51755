//! Compares two outputs, and describes how they differ from the bytes around the first mismatch.

use std::io::{self, Cursor, Read, Seek};
use std::ops::Range;

use bstr::ByteSlice;

use super::chars;
use super::excerpt::{BYTES_BEFORE, Excerpt, preview, truncate_around};
pub use super::mismatch::{Comparison, ComparisonMode, Outputs};
use super::mismatch::{Mismatch, common_prefix_length, separates_tokens};
use super::stream::Stream;
use super::tolerance::{MAX_NUMBER_BYTES, numeric_error, smallest_suggested_bound};

/// A message depends only on this many bytes of a unit on each side of the first difference. That
/// is enough to tell whether the unit is a number.
const EXAMINED_BYTES: usize = MAX_NUMBER_BYTES + 1;

/// A program may prompt once for each line of its input before it prints anything else.
const MAX_PROMPT_BYTES: usize = 4096;

const PROMPT_ENDS: [char; 6] = [':', '?', '>', '=', '\u{ff1a}', '\u{ff1f}'];

/// Text, in lower case, that asks the user to type something.
const REQUESTS: [&str; 7] = ["enter ", "please ", "press ", "input ", "입력", "输入", "入力"];

/// Describes where two outputs first differ. It stays small however large the outputs are.
#[derive(Clone, Debug)]
pub struct Difference {
    pub message: String,
    /// The number of tokens or lines that match before the first difference.
    pub matched_units: usize,
    pub expected: Excerpt,
    pub actual: Excerpt,
}

impl Difference {
    /// Describes how an expected output that is known to be wrong differs from the correct
    /// `answer`. Both must be in clean form, with one number on each line.
    pub fn from_correct_answer(expected: &[u8], answer: &[u8]) -> io::Result<Option<Difference>> {
        let found = Outputs::new(Cursor::new(expected), Cursor::new(answer))?
            .compare(&Comparison::default())?;
        let message = || format!("the answer is {}", preview(answer));
        Ok(found.map(|difference| Difference { message: message(), ..difference }))
    }

    /// Describes an output that a checker rejected with `message`. A checker does not report a
    /// position, so the excerpts show the start of each output.
    pub fn from_checker_message(
        message: String,
        expected: impl Read + Seek,
        actual: impl Read + Seek,
    ) -> io::Result<Difference> {
        Ok(Difference {
            message,
            matched_units: 0,
            expected: Excerpt::around(&mut Stream::new(expected)?, 0, false)?,
            actual: Excerpt::around(&mut Stream::new(actual)?, 0, false)?,
        })
    }
}

impl Outputs<'_> {
    /// Finds the first difference. A number of over 64 KiB is compared as text, even with a tolerance.
    pub fn compare(&mut self, comparison: &Comparison) -> io::Result<Option<Difference>> {
        let tokens_match = &mut |left: &[u8], right: &[u8]| comparison.tokens_match(left, right);
        let mut find = |mode| self.find_mismatch(mode, comparison.ignore_case, tokens_match);
        let mut mode = comparison.mode;
        let Some(mut mismatch) = find(mode)? else { return Ok(None) };
        // A wrong token matters more than any whitespace before it.
        if mode != ComparisonMode::Tokens
            && let Some(tokens) = find(ComparisonMode::Tokens)?
        {
            (mode, mismatch) = (ComparisonMode::Tokens, tokens);
        }

        let common_length = self.common_length(&mismatch)?;
        let offset_in = |output: &Stream, unit: &Option<Range<usize>>| {
            unit.as_ref().map_or(output.len(), |unit| unit.start + common_length)
        };
        let expected_offset = offset_in(&self.expected, &mismatch.expected);
        let actual_offset = offset_in(&self.actual, &mismatch.actual);

        let line = self.actual.line_number_at(actual_offset)?;
        let mut message = self.describe(&mismatch, common_length, line)?;
        if mode != ComparisonMode::Tokens {
            message += "; only whitespace differs, which `--compare tokens` ignores";
        } else if self.is_at_prompt(&mismatch)? {
            message += "; do not print prompts or labels, only the answer";
        } else if let [Some(expected), Some(actual)] = self.units(&mismatch, common_length)? {
            message.extend(lookalike_note(expected, actual));
            message.extend(comparison.tolerance.and_then(|_| numeric_error_note(expected, actual)));
        }

        let matched_units = match &mismatch.expected {
            Some(unit) => count_units(&mut self.expected, unit.start, mode)?,
            None => count_units(&mut self.actual, actual_offset, mode)?,
        };
        let shows_line_ends = matches!(mode, ComparisonMode::Baekjoon | ComparisonMode::Exact);
        let expected = Excerpt::around(&mut self.expected, expected_offset, shows_line_ends)?;
        let actual = Excerpt::around(&mut self.actual, actual_offset, shows_line_ends)?;
        Ok(Some(Difference { message, matched_units, expected, actual }))
    }

    /// There is a hint if the first difference is one that a tolerance would allow.
    pub fn tolerance_hint(&mut self, comparison: &Comparison) -> io::Result<Option<String>> {
        if comparison.tolerance.is_some() {
            return Ok(None);
        }
        let mut first = None;
        let mut largest = 0.0;
        let is_close = &mut |expected: &[u8], actual: &[u8]| {
            let Some(bound) = smallest_suggested_bound(expected, actual) else { return false };
            first.get_or_insert(bound);
            largest = bound.max(largest);
            true
        };
        let other = self.find_mismatch(ComparisonMode::Tokens, comparison.ignore_case, is_close)?;
        let Some(first) = first else { return Ok(None) };
        Ok(Some(if other.is_none() {
            format!("if the problem allows a small error, add `--tolerance {largest:e}`")
        } else {
            format!("`--tolerance {first:e}` would accept this number, but not the whole output")
        }))
    }

    fn common_length(&mut self, mismatch: &Mismatch) -> io::Result<usize> {
        let (Some(expected), Some(actual)) = (&mismatch.expected, &mismatch.actual) else {
            return Ok(0);
        };
        let mut length = 0;
        loop {
            let left = self.expected.first_block(expected.start + length..expected.end)?;
            let right = self.actual.first_block(actual.start + length..actual.end)?;
            match common_prefix_length(left, right, false) {
                0 => return Ok(length),
                equal => length += equal,
            }
        }
    }

    /// All that a message can depend on of two units that first differ after `common` bytes.
    fn units(&mut self, mismatch: &Mismatch, common: usize) -> io::Result<[Option<&[u8]>; 2]> {
        let Mismatch { expected, actual } = mismatch;
        let left = expected.clone().map(|unit| self.expected.window(unit, common, EXAMINED_BYTES));
        let right = actual.clone().map(|unit| self.actual.window(unit, common, EXAMINED_BYTES));
        Ok([left.transpose()?, right.transpose()?].map(|window| Some(window?.0)))
    }

    fn describe(&mut self, mismatch: &Mismatch, common: usize, line: usize) -> io::Result<String> {
        let is_blank = self.actual.trim_end(0..self.actual.len())?.is_empty();
        let location = if line > 1 { format!("line {line}: ") } else { String::new() };
        let quote = |unit| truncate_around(unit, common.min(EXAMINED_BYTES), 2 * BYTES_BEFORE);
        Ok(match self.units(mismatch, common)?.map(|unit| unit.map(quote)) {
            [Some(expected), None] if is_blank => format!("expected `{expected}`, got no output"),
            [Some(expected), None] => format!("the output ends early: expected `{expected}` next"),
            [None, actual] => format!("{location}extra output: `{}`", actual.unwrap_or_default()),
            [Some(expected), Some(actual)] => {
                format!("{location}expected `{expected}`, got `{actual}`")
            }
        })
    }

    /// Whether the output seems to go on with a prompt or a label, such as `Enter a number:`. It is
    /// a wrong answer after all if the expected output contains its first word.
    fn is_at_prompt(&mut self, tokens: &Mismatch) -> io::Result<bool> {
        let Outputs { expected, actual } = self;
        let Some(token) = &tokens.actual else { return Ok(false) };
        let text = actual.prefix(token.start..actual.len(), MAX_PROMPT_BYTES)?.to_str_lossy();
        let answer = tokens.expected.clone().map(|token| expected.prefix(token, EXAMINED_BYTES));
        let answer = answer.transpose()?.and_then(|token| token.to_str().ok());

        let is_prompt = text.starts_with(|c: char| c.is_alphabetic() || PROMPT_ENDS.contains(&c))
            && (asks_for_input(&text) || answer.is_some_and(|token| follows_label(token, &text)));
        let first_word = text.split_whitespace().next().unwrap_or_default();
        Ok(is_prompt && !contains_word(expected, first_word.as_bytes())?)
    }
}

fn asks_for_input(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default().to_lowercase();
    REQUESTS
        .iter()
        .any(|request| line.starts_with(request) || (!request.is_ascii() && line.contains(request)))
}

/// Whether `token` does come in `text`, after words that only introduce it.
fn follows_label(token: &str, text: &str) -> bool {
    let is_number = token.parse::<f64>().is_ok();
    text.match_indices(token).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + token.len()..]);
        let ends_token = after.is_empty() || after.starts_with(char::is_whitespace);
        let continues_number = before.ends_with(|c: char| c.is_ascii_digit() || c == '-');
        let words = before.lines().next().unwrap_or_default().split_whitespace();
        let is_phrase = words.filter(|word| word.contains(char::is_alphabetic)).count() > 1;
        let has_end_mark = before.trim_end().ends_with(PROMPT_ENDS);
        ends_token && (has_end_mark || (is_number && is_phrase && !continues_number))
    })
}

/// Returns the number of tokens or lines before the one that starts at `end`.
fn count_units(output: &mut Stream, end: usize, mode: ComparisonMode) -> io::Result<usize> {
    if mode != ComparisonMode::Tokens {
        return Ok(output.line_number_at(end)? - 1);
    }
    let starts_token = |previous, byte| separates_tokens(previous) & !separates_tokens(byte);
    let mut count = 0;
    let mut previous = b' ';
    output.for_each_block(0..end, |block| {
        count += usize::from(starts_token(previous, block[0]));
        count += block.iter().zip(&block[1..]).filter(|&(&a, &b)| starts_token(a, b)).count();
        previous = block[block.len() - 1];
        Ok(())
    })?;
    Ok(count)
}

/// Returns true if `word` stands between whitespace somewhere in `output`, in either case.
fn contains_word(output: &mut Stream, word: &[u8]) -> io::Result<bool> {
    let mut end = 0;
    while end < output.len() {
        let start = output.skip(end..output.len(), u8::is_ascii_whitespace)?;
        end = output.skip(start..output.len(), |byte| !byte.is_ascii_whitespace())?;
        if end - start == word.len() && output.get(start..end)?.eq_ignore_ascii_case(word) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Names the first differing characters unless both are ASCII, because they can look identical.
fn lookalike_note(expected: &[u8], actual: &[u8]) -> Option<String> {
    let (wanted, found) =
        expected.chars().zip(actual.chars()).find(|(left, right)| left != right)?;
    if (wanted.is_ascii() && found.is_ascii()) || found == char::REPLACEMENT_CHARACTER {
        return None;
    }
    let found = chars::describe(found);
    Some(format!("; the output has the {found} where U+{:04X} is expected", u32::from(wanted)))
}

fn numeric_error_note(expected: &[u8], actual: &[u8]) -> Option<String> {
    let (absolute, relative) = numeric_error(expected, actual)?;
    Some(if relative.is_finite() {
        format!(": off by {absolute:.2e}, or {relative:.2e} relative to the expected value")
    } else {
        format!(": off by {absolute:.2e}")
    })
}
