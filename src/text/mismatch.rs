//! Finds the first *units* of two outputs that do not match. A unit is a token or a line.
//!
//! The outputs are not split into units. Equal bytes are skipped in bulk, and the rules of the
//! comparison are applied only where the bytes differ.

use std::io::{self, Read, Seek};
use std::ops::Range;

use super::stream::Stream;
use super::tolerance::{MAX_NUMBER_BYTES, Tolerance};

/// C's `isspace` counts this byte as whitespace, but Rust's `is_ascii_whitespace` does not.
const VERTICAL_TAB: u8 = 0x0b;

/// Which differences in whitespace are ignored.
///
/// - `Tokens`: any run of whitespace, including line breaks, matches any other.
/// - `Lines`: only whitespace at the end of a line or of the whole output is ignored.
/// - `Baekjoon`: whitespace at the end of the output is ignored. Either each line break is read as
///   a space, or one space before each line break is ignored.
/// - `Exact`: none.
// A doc comment on a variant would become help text, and make clap use its long layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ComparisonMode {
    Tokens,
    #[default]
    Lines,
    Baekjoon,
    Exact,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: ComparisonMode,
    /// The error allowed in numbers. If it is `None`, numbers are compared as text.
    pub tolerance: Option<Tolerance>,
    /// If true, upper-case and lower-case ASCII letters match each other.
    pub ignore_case: bool,
}

impl Comparison {
    pub(super) fn tokens_match(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual
            || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
            || self.tolerance.is_some_and(|tolerance| tolerance.allows(expected, actual))
    }
}

pub struct Outputs<'a> {
    pub expected: Stream<'a>,
    pub actual: Stream<'a>,
}

/// Where the first pair of units that do not match is. A side is `None` if its output has ended.
pub struct Mismatch {
    pub expected: Option<Range<usize>>,
    pub actual: Option<Range<usize>>,
}

/// The differences in whitespace that one pass over the outputs accepts.
#[derive(Clone, Copy, PartialEq)]
enum Ignored {
    AnyWhitespace,
    WhitespaceAtLineEnds,
    OneSpaceAtLineEnds,
    BreakInsteadOfSpace,
    Nothing,
}

/// Decides whether an expected and an actual token that differ as text match as numbers.
pub type NumberMatcher<'a> = &'a mut dyn FnMut(&[u8], &[u8]) -> bool;

impl<'a> Outputs<'a> {
    pub fn new(expected: impl Read + Seek + 'a, actual: impl Read + Seek + 'a) -> io::Result<Self> {
        Ok(Outputs { expected: Stream::new(expected)?, actual: Stream::new(actual)? })
    }

    pub fn find_mismatch(
        &mut self,
        mode: ComparisonMode,
        ignore_case: bool,
        numbers_match: NumberMatcher,
    ) -> io::Result<Option<Mismatch>> {
        let mut find = |rule| self.mismatch_under(rule, ignore_case, numbers_match);
        match mode {
            ComparisonMode::Tokens => find(Ignored::AnyWhitespace),
            ComparisonMode::Lines => find(Ignored::WhitespaceAtLineEnds),
            ComparisonMode::Exact => find(Ignored::Nothing),
            ComparisonMode::Baekjoon => {
                let Some(first) = find(Ignored::OneSpaceAtLineEnds)? else { return Ok(None) };
                // The rule that held for longer is the one that the output tried to follow.
                let reach =
                    |found: &Mismatch| found.actual.as_ref().map_or(usize::MAX, |at| at.end);
                let second = find(Ignored::BreakInsteadOfSpace)?;
                Ok(second.map(|second| std::cmp::max_by_key(second, first, reach)))
            }
        }
    }

    fn mismatch_under(
        &mut self,
        rule: Ignored,
        ignore_case: bool,
        numbers_match: NumberMatcher,
    ) -> io::Result<Option<Mismatch>> {
        let expected = &mut Cursor::new(&mut self.expected, rule)?;
        let actual = &mut Cursor::new(&mut self.actual, rule)?;
        loop {
            let left = expected.stream.first_block(expected.rest.clone())?;
            let right = actual.stream.first_block(actual.rest.clone())?;
            let comparable = left.len().min(right.len());
            let equal = common_prefix_length(left, right, ignore_case);
            let next = [left.get(equal).copied(), right.get(equal).copied()];
            expected.rest.start += equal;
            actual.rest.start += equal;
            if equal == comparable && equal > 0 {
                continue;
            }

            // The bytes before this place are part of a token on both sides or on neither.
            let is_in_token =
                match next.map(|byte| byte.is_some_and(|byte| !separates_tokens(byte))) {
                    [true, true] => true,
                    [false, false] => false,
                    _ => expected.follows_token()?,
                };
            if is_in_token {
                let (left, right) = (expected.token()?, actual.token()?);
                let (left_end, right_end) = (left.end, right.end);
                if left.len().max(right.len()) > MAX_NUMBER_BYTES
                    || !numbers_match(expected.stream.get(left)?, actual.stream.get(right)?)
                {
                    break;
                }
                expected.rest.start = left_end;
                actual.rest.start = right_end;
                continue;
            }

            match (rule, expected.skip_ignored_whitespace()?, actual.skip_ignored_whitespace()?) {
                (_, None, None) => return Ok(None),
                (Ignored::AnyWhitespace, Some(_), Some(_)) => {}
                (_, Some(b'\n'), Some(b'\n'))
                | (Ignored::BreakInsteadOfSpace, Some(b' ' | b'\n'), Some(b' ' | b'\n')) => {
                    expected.rest.start += 1;
                    actual.rest.start += 1;
                }
                (Ignored::AnyWhitespace, Some(_), None)
                | (Ignored::WhitespaceAtLineEnds, Some(b'\n'), None) => {
                    let expected = expected.extra_unit(actual)?;
                    return Ok(Some(Mismatch { expected, actual: None }));
                }
                (Ignored::AnyWhitespace, None, Some(_))
                | (Ignored::WhitespaceAtLineEnds, None, Some(b'\n')) => {
                    let actual = actual.extra_unit(expected)?;
                    return Ok(Some(Mismatch { expected: None, actual }));
                }
                _ => break,
            }
        }
        Ok(Some(Mismatch { expected: expected.unit()?, actual: actual.unit()? }))
    }
}

/// A position in one of the two outputs.
struct Cursor<'a, 'r> {
    stream: &'a mut Stream<'r>,
    rule: Ignored,
    /// The bytes that are still to be compared.
    rest: Range<usize>,
}

impl<'a, 'r> Cursor<'a, 'r> {
    fn new(stream: &'a mut Stream<'r>, rule: Ignored) -> io::Result<Cursor<'a, 'r>> {
        let whole = 0..stream.len();
        let keeps_end = matches!(rule, Ignored::AnyWhitespace | Ignored::Nothing);
        let rest = if keeps_end { whole } else { stream.trim_end(whole)? };
        Ok(Cursor { stream, rule, rest })
    }

    #[inline]
    fn follows_token(&mut self) -> io::Result<bool> {
        let Some(previous) = self.rest.start.checked_sub(1) else { return Ok(false) };
        Ok(!separates_tokens(self.stream.get(previous..self.rest.start)?[0]))
    }

    /// Moves past the whitespace that may be ignored here, and returns the byte that follows it.
    #[inline(always)]
    fn skip_ignored_whitespace(&mut self) -> io::Result<Option<u8>> {
        if matches!(self.rule, Ignored::OneSpaceAtLineEnds | Ignored::BreakInsteadOfSpace) {
            self.skip_to_line_feed()?;
        }
        let is_ignored = |byte: u8| match self.rule {
            Ignored::AnyWhitespace => separates_tokens(byte),
            Ignored::WhitespaceAtLineEnds => byte.is_ascii_whitespace() && byte != b'\n',
            _ => false,
        };
        let mut next = None;
        self.rest.start = self.stream.find(self.rest.clone(), |block| {
            let index = block.iter().position(|&byte| !is_ignored(byte))?;
            next = Some(block[index]);
            Some(index)
        })?;
        Ok(next)
    }

    /// Moves past the CR of a line break, and past a space before it that the rule ignores.
    fn skip_to_line_feed(&mut self) -> io::Result<()> {
        // If the outputs share a space before this place, that one has been ignored already.
        let previous = self.rest.start.saturating_sub(1)..self.rest.start;
        let may_skip_space =
            self.rule == Ignored::OneSpaceAtLineEnds && self.stream.get(previous)? != b" ";
        self.rest.start += match self.stream.prefix(self.rest.clone(), 3)? {
            [b' ', b'\r', b'\n'] if may_skip_space => 2,
            [b' ', b'\n', ..] if may_skip_space => 1,
            [b'\r', b'\n', ..] => 1,
            _ => 0,
        };
        Ok(())
    }

    /// Returns the token that contains this position or ends at it.
    fn token(&mut self) -> io::Result<Range<usize>> {
        let is_token = |&byte: &u8| !separates_tokens(byte);
        let start = self.stream.skip_backwards(0..self.rest.start, is_token)?;
        Ok(start..self.stream.skip(self.rest.clone(), is_token)?)
    }

    /// Returns the token or line at this position, or `None` if the output has ended before it.
    fn unit(&mut self) -> io::Result<Option<Range<usize>>> {
        if self.rule == Ignored::AnyWhitespace {
            return self.token().map(Some);
        }
        let start = self.stream.line_start(self.rest.start)?;
        let end = self.stream.line_end(self.rest.start)?;
        let line = match self.rule {
            Ignored::WhitespaceAtLineEnds => self.stream.trim_end(start..end)?,
            Ignored::Nothing => start..self.rest.end.min(end + 1),
            _ => start..end,
        };
        Ok((start != self.rest.end).then_some(line))
    }

    /// Returns the first unit that has no counterpart in `ended`, which has been read to its end.
    fn extra_unit(&mut self, ended: &Cursor) -> io::Result<Option<Range<usize>>> {
        // The line that ends here has matched the other output's last line, if that has any lines.
        if self.rule == Ignored::WhitespaceAtLineEnds && ended.rest.end > 0 {
            self.rest.start += 1;
        }
        self.unit()
    }
}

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

pub fn separates_tokens(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == VERTICAL_TAB
}
