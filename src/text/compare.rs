//! The options for comparing two outputs, and the wording of their first difference.
//!
//! A difference is between two *units*, which are tokens, or lines if only whitespace differs. The
//! `stream` module finds it.

use bstr::ByteSlice;

use super::chars;
use super::excerpt::{BYTES_BEFORE, Excerpt, TrailingWhitespace, truncate_around};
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
    Tokens,
    /// Only whitespace at the end of a line or of the whole output is ignored.
    #[default]
    Lines,
    /// Whitespace at the end of the output is ignored. Either each line break is read as a space,
    /// or one space before each line break is ignored.
    Baekjoon,
    /// All whitespace must match exactly.
    Exact,
}

impl ComparisonMode {
    pub(super) fn trailing_whitespace(self) -> TrailingWhitespace {
        match self {
            ComparisonMode::Tokens | ComparisonMode::Lines => TrailingWhitespace::Trim,
            ComparisonMode::Baekjoon | ComparisonMode::Exact => TrailingWhitespace::Show,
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
    /// The expected unit, or `None` if the expected output has ended.
    pub expected: Option<&'a [u8]>,
    /// The actual unit, or `None` if the actual output has ended.
    pub actual: Option<&'a [u8]>,
}

impl UnitMismatch<'_> {
    /// Returns the number of leading bytes that the two units have in common.
    fn common_prefix_length(&self) -> usize {
        let (Some(expected), Some(actual)) = (self.expected, self.actual) else {
            return 0;
        };
        expected.iter().zip(actual).take_while(|(left, right)| left == right).count()
    }

    /// Builds the message for the user.
    pub fn message(&self, comparison: &Comparison, surroundings: Surroundings) -> String {
        let description = self.describe(surroundings);
        if surroundings.is_at_prompt {
            description + "; do not print prompts or labels, only the answer"
        } else if comparison.mode == ComparisonMode::Tokens {
            description + &self.note(comparison)
        } else {
            description + "; only whitespace differs, which `--compare tokens` ignores"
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

/// Returns true if `byte` is whitespace in [`ComparisonMode::Tokens`].
pub(super) fn separates_tokens(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == VERTICAL_TAB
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
