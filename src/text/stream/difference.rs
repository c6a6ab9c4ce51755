//! Describes how two streams differ. The message comes from the code for slices, which is given
//! the bytes around the mismatch.

use std::io::{self, Read, Seek};
use std::ops::Range;

use super::excerpt::excerpt_around;
use super::mismatch::{Mismatch, common_prefix_length};
use super::reader::Stream;
use crate::text::close_numbers::{describe_bounds, smallest_bound};
use crate::text::compare::{
    Comparison, ComparisonMode, Difference, EXAMINED_BYTES, Surroundings, UnitMismatch,
    separates_tokens,
};
use crate::text::excerpt::TrailingWhitespace;
use crate::text::prompt::{Divergence, MAX_PROMPT_BYTES};
use crate::text::tolerance::Tolerance;

/// The counterpart of [`compare`](crate::text::compare::compare).
pub fn compare_streams(
    comparison: &Comparison,
    expected: impl Read + Seek,
    actual: impl Read + Seek,
) -> io::Result<Option<Difference>> {
    Outputs::new(expected, actual)?.compare(comparison)
}

/// The counterpart of [`tolerance_hint`](crate::text::tolerance_hint).
pub fn tolerance_hint_for_streams(
    comparison: &Comparison,
    expected: impl Read + Seek,
    actual: impl Read + Seek,
) -> io::Result<Option<String>> {
    Outputs::new(expected, actual)?.tolerance_hint(comparison)
}

impl Difference {
    /// The counterpart of [`Difference::from_checker_message`] for streams.
    pub fn from_checker_message_and_streams(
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
        let is_at_prompt = match comparison.mode {
            ComparisonMode::Tokens => self.is_at_prompt(&mismatch)?,
            _ => match self.find_mismatch(&comparison.by_tokens())? {
                Some(tokens) => self.is_at_prompt(&tokens)?,
                None => false,
            },
        };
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
            index: matched_units,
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
        let Some(first) = first else { return Ok(None) };

        let tolerant = Comparison { tolerance: Some(Tolerance::new(largest)), ..*comparison };
        let accepts_everything = mismatch.is_none() && self.find_mismatch(&tolerant)?.is_none();
        Ok(Some(describe_bounds(first, accepts_everything.then_some(largest))))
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
