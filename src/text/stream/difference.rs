//! Describes how two outputs differ, reading only the bytes around the mismatch.

use std::io::{self, Cursor, Read, Seek};
use std::ops::Range;

use super::excerpt::excerpt_around;
use super::mismatch::{Mismatch, common_prefix_length};
use super::reader::Stream;
use crate::text::close_numbers::{describe_bounds, smallest_bound};
use crate::text::compare::{
    Comparison, ComparisonMode, Difference, EXAMINED_BYTES, Surroundings, UnitMismatch,
    separates_tokens,
};
use crate::text::excerpt::{TrailingWhitespace, preview};
use crate::text::prompt::{Divergence, MAX_PROMPT_BYTES};

/// Returns the first difference between two outputs, or `None` if they match.
///
/// A number of more than 64 KiB is compared as text, even if there is a tolerance.
pub fn compare(
    comparison: &Comparison,
    expected: impl Read + Seek,
    actual: impl Read + Seek,
) -> io::Result<Option<Difference>> {
    Outputs::new(expected, actual)?.compare(comparison)
}

/// Returns a hint if the first difference between two outputs is one that a tolerance would allow.
/// There is none if `comparison` has a tolerance already.
pub fn tolerance_hint(
    comparison: &Comparison,
    expected: impl Read + Seek,
    actual: impl Read + Seek,
) -> io::Result<Option<String>> {
    Outputs::new(expected, actual)?.tolerance_hint(comparison)
}

impl Difference {
    /// Describes how an expected output that is known to be wrong differs from the correct
    /// `answer`. Both must be in clean form, with one number on each line.
    pub fn from_correct_answer(expected: &[u8], answer: &[u8]) -> io::Result<Option<Difference>> {
        let found = compare(&Comparison::default(), Cursor::new(expected), Cursor::new(answer))?;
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
            expected: excerpt_around(&mut Stream::new(expected)?, 0, TrailingWhitespace::Trim)?,
            actual: excerpt_around(&mut Stream::new(actual)?, 0, TrailingWhitespace::Trim)?,
        })
    }
}

/// The two outputs that are compared.
pub(super) struct Outputs<'a> {
    pub expected: Stream<'a>,
    pub actual: Stream<'a>,
}

impl<'a> Outputs<'a> {
    fn new(expected: impl Read + Seek + 'a, actual: impl Read + Seek + 'a) -> io::Result<Self> {
        Ok(Outputs { expected: Stream::new(expected)?, actual: Stream::new(actual)? })
    }

    pub fn compare(&mut self, comparison: &Comparison) -> io::Result<Option<Difference>> {
        let Some(mismatch) = self.find_mismatch(comparison)? else { return Ok(None) };
        // A wrong token matters more than any whitespace before it.
        let by_tokens = &comparison.by_tokens();
        let wrong_token =
            if comparison == by_tokens { None } else { self.find_mismatch(by_tokens)? };
        let (comparison, mismatch) = match wrong_token {
            Some(tokens) => (by_tokens, tokens),
            None => (comparison, mismatch),
        };
        let is_at_prompt = comparison == by_tokens && self.is_at_prompt(&mismatch)?;
        let common_length = self.common_prefix_length(&mismatch)?;
        let Outputs { expected, actual } = self;

        let offset_in = |output: &Stream, unit: &Option<Range<usize>>| {
            unit.as_ref().map_or(output.len(), |unit| unit.start + common_length)
        };
        let expected_offset = offset_in(expected, &mismatch.expected);
        let actual_offset = offset_in(actual, &mismatch.actual);
        let surroundings = Surroundings {
            line: actual.line_number_at(actual_offset)?,
            is_output_blank: actual.trim_end(0..actual.len())?.is_empty(),
            is_at_prompt,
        };
        let matched_units = match &mismatch.expected {
            Some(unit) => count_units(expected, unit.start, comparison.mode)?,
            None => count_units(actual, actual_offset, comparison.mode)?,
        };
        let units = UnitMismatch {
            expected: examined_part(expected, mismatch.expected, common_length)?,
            actual: examined_part(actual, mismatch.actual, common_length)?,
        };
        let whitespace = comparison.mode.trailing_whitespace();
        Ok(Some(Difference {
            message: units.message(comparison, surroundings),
            matched_units,
            expected: excerpt_around(expected, expected_offset, whitespace)?,
            actual: excerpt_around(actual, actual_offset, whitespace)?,
        }))
    }

    pub fn tolerance_hint(&mut self, comparison: &Comparison) -> io::Result<Option<String>> {
        if comparison.tolerance.is_some() {
            return Ok(None);
        }
        let mut first = None;
        let mut largest = 0.0;
        let mismatch = Mismatch::find_with(
            &comparison.by_tokens(),
            &mut self.expected,
            &mut self.actual,
            &mut |expected, actual| {
                let Some(bound) = smallest_bound(expected, actual) else { return false };
                first.get_or_insert(bound);
                largest = bound.max(largest);
                true
            },
        )?;
        Ok(first.map(|first| describe_bounds(first, mismatch.is_none().then_some(largest))))
    }

    fn find_mismatch(&mut self, comparison: &Comparison) -> io::Result<Option<Mismatch>> {
        Mismatch::find(comparison, &mut self.expected, &mut self.actual)
    }

    /// Returns the number of leading bytes that the two units have in common.
    fn common_prefix_length(&mut self, mismatch: &Mismatch) -> io::Result<usize> {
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

    /// Returns true if the actual one of two tokens that do not match is the start of a prompt.
    fn is_at_prompt(&mut self, tokens: &Mismatch) -> io::Result<bool> {
        let Outputs { expected, actual } = self;
        let Some(token) = &tokens.actual else { return Ok(false) };
        let divergence = Divergence {
            expected_token: examined_part(expected, tokens.expected.clone(), 0)?,
            remaining_output: actual.prefix(token.start..actual.len(), MAX_PROMPT_BYTES)?,
        };
        match divergence.first_word_of_prompt() {
            Some(word) => Ok(!contains_word(expected, word.as_bytes())?),
            None => Ok(false),
        }
    }
}

/// Returns all of a unit that a message can depend on, if it first differs `center` bytes after
/// its start.
fn examined_part<'a>(
    output: &'a mut Stream,
    unit: Option<Range<usize>>,
    center: usize,
) -> io::Result<Option<&'a [u8]>> {
    let Some(unit) = unit else { return Ok(None) };
    Ok(Some(output.window(unit, center, EXAMINED_BYTES)?.bytes))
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
