//! Compares a solution's output with the expected output, and describes the first difference.
//!
//! Both outputs are split into *units*, which are tokens or lines depending on the
//! [`ComparisonMode`], and the units are compared in order.

use bstr::ByteSlice;

use super::chars;
use super::excerpt::{
    BYTES_BEFORE, Excerpt, TrailingWhitespace, line_number_at, preview, truncate_around,
};
use super::prompt::Divergence;
use super::tolerance::{MAX_NUMBER_BYTES, NumericError, Tolerance};

/// The maximum number of characters of a token or line that a message quotes.
const MAX_QUOTED_CHARS: usize = 2 * BYTES_BEFORE;

/// A message depends only on this many bytes of a unit on each side of the first difference. That
/// is enough to tell whether the unit is a number.
pub(super) const EXAMINED_BYTES: usize = MAX_NUMBER_BYTES + 1;

/// C's `isspace` counts this byte as whitespace, but Rust's `is_ascii_whitespace` does not.
const VERTICAL_TAB: u8 = 0x0b;

/// Which differences in whitespace are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ComparisonMode {
    /// Any run of whitespace, including line breaks, matches any other.
    #[default]
    Tokens,
    /// Only whitespace at the end of a line or of the whole output is ignored.
    Lines,
    /// All whitespace must match exactly.
    Exact,
}

impl ComparisonMode {
    pub(super) fn trailing_whitespace(self) -> TrailingWhitespace {
        match self {
            ComparisonMode::Tokens | ComparisonMode::Lines => TrailingWhitespace::Trim,
            ComparisonMode::Exact => TrailingWhitespace::Show,
        }
    }
}

/// The options that say how an output may differ from the expected output and still be accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: ComparisonMode,
    /// The error allowed in numbers. If it is `None`, numbers are compared as text.
    pub tolerance: Option<Tolerance>,
    /// If true, upper-case and lower-case ASCII letters match each other.
    pub ignore_case: bool,
}

impl Comparison {
    /// Returns the same options with every difference in whitespace ignored.
    pub(super) fn by_tokens(&self) -> Comparison {
        Comparison { mode: ComparisonMode::Tokens, ..*self }
    }

    fn units_match(&self, expected: &[u8], actual: &[u8]) -> bool {
        if expected == actual {
            return true;
        }
        if self.mode == ComparisonMode::Tokens {
            return self.tokens_match(expected, actual);
        }
        // The units are lines. Their whitespace must be equal, but their tokens need only match.
        tokens_and_gaps(expected).count() == tokens_and_gaps(actual).count()
            && tokens_and_gaps(expected)
                .zip(tokens_and_gaps(actual))
                .all(|(expected, actual)| self.tokens_match(expected, actual))
    }

    pub(super) fn tokens_match(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual
            || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
            || self.tolerance.is_some_and(|tolerance| tolerance.allows(expected, actual))
    }
}

/// Describes where two outputs first differ. It stays small however large the outputs are.
#[derive(Clone, Debug)]
pub struct Difference {
    /// A one-line description for the user.
    pub message: String,
    /// The number of tokens or lines that match before the first difference.
    pub matched_units: usize,
    pub expected: Excerpt,
    pub actual: Excerpt,
}

impl Difference {
    /// Describes how an expected output that is known to be wrong differs from the correct
    /// `answer`.
    pub fn from_correct_answer(expected: &[u8], answer: &[u8]) -> Difference {
        let mut equal_lines = 0;
        let mut offset = 0;
        let line_pairs = expected.lines_with_terminator().zip(answer.lines_with_terminator());
        for (expected_line, answer_line) in line_pairs {
            if expected_line != answer_line {
                break;
            }
            equal_lines += 1;
            offset += expected_line.len();
        }

        Difference {
            message: format!("the answer is {}", preview(answer)),
            matched_units: equal_lines,
            expected: Excerpt::around(expected, offset, TrailingWhitespace::Trim),
            actual: Excerpt::around(answer, offset, TrailingWhitespace::Trim),
        }
    }

    /// Describes an output that a checker rejected with `message`. A checker does not report a
    /// position, so the excerpts show the start of each output.
    pub fn from_checker_message(message: String, expected: &[u8], actual: &[u8]) -> Difference {
        Difference {
            message,
            matched_units: 0,
            expected: Excerpt::around(expected, 0, TrailingWhitespace::Trim),
            actual: Excerpt::around(actual, 0, TrailingWhitespace::Trim),
        }
    }
}

/// Returns the first difference between two outputs, or `None` if they match.
///
/// A number of more than [`MAX_NUMBER_BYTES`] is compared as text, even if there is a tolerance.
pub fn compare(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Difference> {
    if expected == actual {
        return None;
    }
    let mismatch = UnitMismatch::find(comparison, expected, actual)?;

    let expected_offset = mismatch.offset_in(expected, mismatch.expected);
    let actual_offset = mismatch.offset_in(actual, mismatch.actual);
    let whitespace = comparison.mode.trailing_whitespace();
    let surroundings = Surroundings {
        line: line_number_at(actual, actual_offset),
        is_output_blank: actual.trim_ascii().is_empty(),
        is_at_prompt: differs_at_prompt(comparison, expected, actual),
    };
    Some(Difference {
        message: mismatch.message(comparison, surroundings),
        matched_units: mismatch.index,
        expected: Excerpt::around(expected, expected_offset, whitespace),
        actual: Excerpt::around(actual, actual_offset, whitespace),
    })
}

/// Returns true if the first token of `actual` that does not match is the start of a prompt.
fn differs_at_prompt(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    let by_tokens = comparison.by_tokens();
    let Some(mismatch) = UnitMismatch::find(&by_tokens, expected, actual) else { return false };
    let token_start = mismatch.offset_in(actual, mismatch.actual) - mismatch.common_prefix_length();
    let divergence =
        Divergence { expected_token: mismatch.expected, remaining_output: &actual[token_start..] };
    divergence.first_word_of_prompt().is_some_and(|word| {
        !expected
            .split(u8::is_ascii_whitespace)
            .any(|token| token.eq_ignore_ascii_case(word.as_bytes()))
    })
}

/// What a message says about the actual output, apart from the unit that does not match.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    /// The number of the line that has the first difference.
    pub line: usize,
    pub is_output_blank: bool,
    /// True if the first token that does not match is the start of a prompt.
    pub is_at_prompt: bool,
}

/// The first pair of units that do not match.
pub(super) struct UnitMismatch<'a> {
    /// The number of units that matched before this pair.
    pub index: usize,
    /// The expected unit, or `None` if the expected output has ended.
    pub expected: Option<&'a [u8]>,
    /// The actual unit, or `None` if the actual output has ended.
    pub actual: Option<&'a [u8]>,
}

impl<'a> UnitMismatch<'a> {
    /// Returns the first mismatch between two outputs, or `None` if all their units match.
    fn find(
        comparison: &Comparison,
        expected: &'a [u8],
        actual: &'a [u8],
    ) -> Option<UnitMismatch<'a>> {
        let mut expected_units = split_units(comparison.mode, expected);
        let mut actual_units = split_units(comparison.mode, actual);
        let mut index = 0;
        loop {
            match (expected_units.next(), actual_units.next()) {
                (None, None) => return None,
                (Some(expected), Some(actual)) if comparison.units_match(expected, actual) => {
                    index += 1;
                }
                (expected, actual) => return Some(UnitMismatch { index, expected, actual }),
            }
        }
    }

    /// Returns the number of leading bytes that the two units have in common.
    fn common_prefix_length(&self) -> usize {
        let (Some(expected), Some(actual)) = (self.expected, self.actual) else {
            return 0;
        };
        expected.iter().zip(actual).take_while(|(left, right)| left == right).count()
    }

    /// Returns the offset of the first differing byte in `output`. `unit` is the side of this
    /// mismatch that is a slice of `output`.
    fn offset_in(&self, output: &[u8], unit: Option<&[u8]>) -> usize {
        let Some(unit) = unit else {
            return output.len();
        };
        let unit_start = unit.as_ptr().addr() - output.as_ptr().addr();
        unit_start + self.common_prefix_length()
    }

    /// Builds the message for the user.
    pub fn message(&self, comparison: &Comparison, surroundings: Surroundings) -> String {
        let description = self.describe(surroundings);
        if surroundings.is_at_prompt {
            description + "; do not print prompts or labels, only the answer"
        } else {
            description + &self.note(comparison)
        }
    }

    /// Says where the mismatch is, and quotes the two units.
    fn describe(&self, surroundings: Surroundings) -> String {
        let quote = |unit: &[u8]| {
            format!("`{}`", truncate_around(unit, self.common_prefix_length(), MAX_QUOTED_CHARS))
        };
        let line = surroundings.line;
        let location = if line > 1 { format!("line {line}: ") } else { String::new() };

        match (self.expected, self.actual) {
            (Some(expected), None) if surroundings.is_output_blank => {
                format!("expected {}, got no output", quote(expected))
            }
            (Some(expected), None) => {
                format!("the output ends early: expected {} next", quote(expected))
            }
            (None, actual) => {
                format!("{location}extra output: {}", quote(actual.unwrap_or_default()))
            }
            (Some(expected), Some(actual)) => {
                format!("{location}expected {}, got {}", quote(expected), quote(actual))
            }
        }
    }

    /// Returns the text that follows the message if the difference is hard to see.
    fn note(&self, comparison: &Comparison) -> String {
        let (Some(expected), Some(actual)) = (self.expected, self.actual) else {
            return String::new();
        };
        let end = self.common_prefix_length() + EXAMINED_BYTES;
        let [expected, actual] = [expected, actual].map(|unit| &unit[..end.min(unit.len())]);
        let mut note = lookalike_note(expected, actual);
        if comparison.tolerance.is_some() {
            note += &numeric_error_note(expected, actual);
        }
        note
    }
}

/// Splits an output into the tokens or lines that `mode` compares. Each is a slice of `output`.
pub(super) fn split_units(
    mode: ComparisonMode,
    output: &[u8],
) -> Box<dyn Iterator<Item = &[u8]> + '_> {
    match mode {
        ComparisonMode::Tokens => {
            Box::new(output.split(|&byte| separates_tokens(byte)).filter(|token| !token.is_empty()))
        }
        ComparisonMode::Lines => {
            Box::new(output.trim_ascii_end().lines().map(<[u8]>::trim_ascii_end))
        }
        ComparisonMode::Exact => Box::new(output.lines_with_terminator()),
    }
}

/// Returns true if `byte` is whitespace in [`ComparisonMode::Tokens`].
pub(super) fn separates_tokens(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == VERTICAL_TAB
}

/// Splits a line into its tokens and the runs of whitespace between them, in order.
fn tokens_and_gaps(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.chunk_by(|left, right| left.is_ascii_whitespace() == right.is_ascii_whitespace())
}

/// Returns a note that names the first differing characters if either is not ASCII, because such
/// characters can look identical on screen. Otherwise it returns an empty string.
fn lookalike_note(expected: &[u8], actual: &[u8]) -> String {
    let first_difference = expected.chars().zip(actual.chars()).find(|(left, right)| left != right);
    let Some((expected_char, actual_char)) = first_difference else {
        return String::new();
    };

    let both_ascii = expected_char.is_ascii() && actual_char.is_ascii();
    let is_invalid_utf8 = actual_char == char::REPLACEMENT_CHARACTER;
    if both_ascii || is_invalid_utf8 {
        return String::new();
    }
    format!(
        "; the output has the {} where U+{:04X} is expected",
        chars::describe(actual_char),
        u32::from(expected_char)
    )
}

/// Returns a note that says how far apart two numbers are, or an empty string if either token is
/// not a finite number.
fn numeric_error_note(expected: &[u8], actual: &[u8]) -> String {
    let Some(NumericError { absolute, relative }) = NumericError::between(expected, actual) else {
        return String::new();
    };
    if relative.is_finite() {
        format!(": off by {absolute:.2e}, or {relative:.2e} relative to the expected value")
    } else {
        format!(": off by {absolute:.2e}")
    }
}
