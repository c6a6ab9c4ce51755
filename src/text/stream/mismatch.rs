//! Finds the first tokens or lines of two streams that do not match.
//!
//! The streams are not split into units. Equal bytes are skipped in bulk, and the rules of the
//! comparison are applied only where the bytes differ.

use std::io;
use std::ops::Range;

use super::reader::Stream;
use crate::text::compare::{Comparison, ComparisonMode, separates_tokens};
use crate::text::tolerance::MAX_NUMBER_BYTES;

/// Where the first pair of units that do not match is. A side is `None` if its output has ended.
pub struct Mismatch {
    pub expected: Option<Range<usize>>,
    pub actual: Option<Range<usize>>,
}

/// Decides whether an expected and an actual token that differ as text match as numbers.
pub type NumberMatcher<'a> = &'a mut dyn FnMut(&[u8], &[u8]) -> bool;

impl Mismatch {
    /// Returns the first mismatch between two outputs, or `None` if all their units match.
    pub fn find(
        comparison: &Comparison,
        expected: &mut Stream,
        actual: &mut Stream,
    ) -> io::Result<Option<Mismatch>> {
        Mismatch::find_with(comparison, expected, actual, &mut |expected, actual| {
            comparison.tokens_match(expected, actual)
        })
    }

    /// Works like [`Mismatch::find`], but asks `numbers_match` instead of applying the tolerance.
    pub fn find_with(
        comparison: &Comparison,
        expected: &mut Stream,
        actual: &mut Stream,
        numbers_match: NumberMatcher,
    ) -> io::Result<Option<Mismatch>> {
        let mode = comparison.mode;
        let expected = &mut Cursor::new(expected, mode)?;
        let actual = &mut Cursor::new(actual, mode)?;
        loop {
            let left = expected.stream.first_block(expected.rest.clone())?;
            let right = actual.stream.first_block(actual.rest.clone())?;
            let comparable = left.len().min(right.len());
            let equal = common_prefix_length(left, right, comparison.ignore_case);
            let next = [left.get(equal).copied(), right.get(equal).copied()];
            expected.rest.start += equal;
            actual.rest.start += equal;
            if equal == comparable && equal > 0 {
                continue;
            }

            // The bytes before this place are part of a token on both sides or on neither.
            let is_in_token = match next.map(|byte| byte.is_some_and(|byte| is_token(mode, byte))) {
                [true, true] => true,
                [false, false] => false,
                _ => expected.follows_token()?,
            };
            if is_in_token {
                let (left, right) = (expected.token()?, actual.token()?);
                if left.len().max(right.len()) > MAX_NUMBER_BYTES
                    || !numbers_match(
                        expected.stream.get(left.clone())?,
                        actual.stream.get(right.clone())?,
                    )
                {
                    return Ok(Some(Mismatch {
                        expected: expected.unit()?,
                        actual: actual.unit()?,
                    }));
                }
                expected.rest.start = left.end;
                actual.rest.start = right.end;
                continue;
            }

            let next = (expected.skip_ignored_whitespace()?, actual.skip_ignored_whitespace()?);
            return Ok(Some(match (mode, next) {
                (_, (None, None)) => return Ok(None),
                (ComparisonMode::Tokens, (Some(_), Some(_)))
                | (ComparisonMode::Lines, (Some(b'\n'), Some(b'\n'))) => continue,
                (ComparisonMode::Tokens, (Some(_), None))
                | (ComparisonMode::Lines, (Some(b'\n'), None)) => {
                    Mismatch { expected: expected.extra_unit(actual)?, actual: None }
                }
                (ComparisonMode::Tokens, (None, Some(_)))
                | (ComparisonMode::Lines, (None, Some(b'\n'))) => {
                    Mismatch { expected: None, actual: actual.extra_unit(expected)? }
                }
                _ => Mismatch { expected: expected.unit()?, actual: actual.unit()? },
            }));
        }
    }
}

/// A position in one of the two outputs.
struct Cursor<'a, 'r> {
    stream: &'a mut Stream<'r>,
    mode: ComparisonMode,
    /// The bytes that are still to be compared.
    rest: Range<usize>,
}

impl<'a, 'r> Cursor<'a, 'r> {
    fn new(stream: &'a mut Stream<'r>, mode: ComparisonMode) -> io::Result<Cursor<'a, 'r>> {
        let whole = 0..stream.len();
        let rest = if mode == ComparisonMode::Lines { stream.trim_end(whole)? } else { whole };
        Ok(Cursor { stream, mode, rest })
    }

    /// Returns true if the byte before this position is part of a token.
    #[inline]
    fn follows_token(&mut self) -> io::Result<bool> {
        let Some(previous) = self.rest.start.checked_sub(1) else { return Ok(false) };
        Ok(is_token(self.mode, self.stream.get(previous..self.rest.start)?[0]))
    }

    /// Moves past the whitespace that may be ignored here, and returns the byte that follows it.
    #[inline(always)]
    fn skip_ignored_whitespace(&mut self) -> io::Result<Option<u8>> {
        let is_ignored = |byte: u8| match self.mode {
            ComparisonMode::Tokens => separates_tokens(byte),
            ComparisonMode::Lines => byte.is_ascii_whitespace() && byte != b'\n',
            ComparisonMode::Exact => false,
        };
        let mut next = None;
        self.rest.start = self.stream.find(self.rest.clone(), |block| {
            let index = block.iter().position(|&byte| !is_ignored(byte))?;
            next = Some(block[index]);
            Some(index)
        })?;
        Ok(next)
    }

    /// Returns the token that contains this position or ends at it.
    fn token(&mut self) -> io::Result<Range<usize>> {
        let is_token = |&byte: &u8| is_token(self.mode, byte);
        let start = self.stream.skip_backwards(0..self.rest.start, is_token)?;
        Ok(start..self.stream.skip(self.rest.clone(), is_token)?)
    }

    /// Returns the token or line at this position, or `None` if the output has ended before it.
    fn unit(&mut self) -> io::Result<Option<Range<usize>>> {
        if self.mode == ComparisonMode::Tokens {
            return self.token().map(Some);
        }
        let start = self.stream.line_start(self.rest.start)?;
        let end = self.stream.line_end(self.rest.start)?;
        Ok(if start == self.rest.end {
            None
        } else if self.mode == ComparisonMode::Lines {
            Some(self.stream.trim_end(start..end)?)
        } else {
            Some(start..self.rest.end.min(end + 1))
        })
    }

    /// Returns the first unit that has no counterpart in `ended`, which has been read to its end.
    fn extra_unit(&mut self, ended: &Cursor) -> io::Result<Option<Range<usize>>> {
        // The line that ends here has matched the other output's last line, if that has any lines.
        if self.mode == ComparisonMode::Lines && ended.rest.end > 0 {
            self.rest.start += 1;
        }
        self.unit()
    }
}

/// Returns true if `byte` is part of a token in this mode.
#[inline]
fn is_token(mode: ComparisonMode, byte: u8) -> bool {
    match mode {
        ComparisonMode::Tokens => !separates_tokens(byte),
        ComparisonMode::Lines | ComparisonMode::Exact => !byte.is_ascii_whitespace(),
    }
}

/// Returns the number of leading bytes that are equal in two slices.
#[inline]
pub fn common_prefix_length(left: &[u8], right: &[u8], ignore_case: bool) -> usize {
    /// Where one byte has differed, the next difference is often too near for `memcmp` to pay off.
    const NEARBY_BYTES: usize = 64;

    let length = left.len().min(right.len());
    let mut equal = 0;
    for (left_word, right_word) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        let different_bits = u64::from_le_bytes(*left_word) ^ u64::from_le_bytes(*right_word);
        if different_bits != 0 {
            equal += different_bits.trailing_zeros() as usize / 8;
            break;
        }
        equal += left_word.len();
        if equal == NEARBY_BYTES && left[..length] == right[..length] {
            return length;
        }
    }
    let is_equal = |(left, right): &(&u8, &u8)| {
        left == right || (ignore_case && left.eq_ignore_ascii_case(right))
    };
    equal + left[equal..].iter().zip(&right[equal..]).take_while(is_equal).count()
}
