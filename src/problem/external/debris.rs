//! Finds what a web page or a chat leaves in pasted text, such as no-break spaces and code fences.
//!
//! The format of the file is unknown, so any of these may be intended. They are only reported, and
//! never removed.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::text::{Code, Diagnostic, Span, chars, lines_with_endings};

const FENCE: &str = "```";
const HTML_SPACE: &str = "&nbsp;";

/// The length of the longest markup that [`is_plain`] looks for.
pub const MAX_MARKUP_BYTES: usize = HTML_SPACE.len();

/// A diagnostic that quotes its file keeps a copy of it, so a larger file is not quoted.
const MAX_QUOTED_FILE_BYTES: usize = 1 << 20;

const NOT_FIXED: &str = "it may have been pasted from a web page; the format of this file is \
                         unknown, so `--fix` leaves it alone";

/// One piece of debris in a line.
struct Debris {
    code: Code,
    /// A noun phrase that says what it is.
    description: String,
    advice: &'static str,
    /// The position in the line, counted in characters from 1.
    column: usize,
    width: usize,
}

/// Returns a diagnostic for the first piece of debris of each kind in `text`.
pub fn diagnostics(text: &str) -> Vec<Diagnostic> {
    // Every case passes through here, so the usual file must not be split into lines.
    if is_plain(text.as_bytes()) {
        return Vec::new();
    }
    let mut diagnostics = Vec::new();
    let quoted_file = (text.len() <= MAX_QUOTED_FILE_BYTES).then_some(text);
    search_lines(text, 1, quoted_file, &mut diagnostics);
    diagnostics
}

/// Returns true if `bytes` are ASCII without any markup, so that they have no debris.
pub fn is_plain(bytes: &[u8]) -> bool {
    let has_markup = |start| {
        let rest: &[u8] = &bytes[start..];
        rest.contains_str(FENCE) || rest.contains_str(HTML_SPACE)
    };
    bytes.is_ascii() && !memchr::memchr2(b'`', b'&', bytes).is_some_and(has_markup)
}

/// Adds a diagnostic for the first piece of debris of each kind that `diagnostics` lacks.
fn search_lines(
    text: &str,
    first_line_number: usize,
    quoted_file: Option<&str>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for (line_number, (line, _)) in (first_line_number..).zip(lines_with_endings(text)) {
        for debris in find_markup(line).into_iter().chain(find_characters(line)) {
            if diagnostics.iter().all(|earlier| earlier.code != debris.code) {
                diagnostics.push(debris.to_diagnostic(quoted_file, line_number));
            }
        }
    }
}

/// Finds what [`diagnostics`] finds, in a text that arrives in pieces. A line of more
/// than [`MAX_QUOTED_FILE_BYTES`] is examined in parts, as if each were a line with that number.
#[derive(Default)]
pub struct DebrisFinder {
    /// The text that has not been searched yet.
    pending: String,
    /// The number of line endings before `pending`, or `None` if it is the start of the text.
    searched_lines: Option<usize>,
    diagnostics: Vec<Diagnostic>,
}

impl DebrisFinder {
    /// Takes the next piece of the text.
    pub fn push(&mut self, piece: &str) {
        self.pending += piece;
        if self.pending.len() > MAX_QUOTED_FILE_BYTES {
            self.search_pending(self.end_of_whole_lines());
        }
    }

    /// Returns the diagnostics for the whole text.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        if self.searched_lines.is_none() {
            return diagnostics(&self.pending);
        }
        self.search_pending(self.pending.len());
        self.diagnostics
    }

    /// Returns the end of the last whole line that is pending. If there is none, it returns an
    /// offset near the end that divides neither a CRLF nor an HTML entity.
    fn end_of_whole_lines(&self) -> usize {
        // An LF may still follow a CR at the end.
        let text = self.pending.strip_suffix('\r').unwrap_or(&self.pending);
        if let Some(line_ending) = memchr::memrchr2(b'\n', b'\r', text.as_bytes()) {
            return line_ending + 1;
        }
        let tail = text.floor_char_boundary(text.len() - HTML_SPACE.len());
        text[tail..].rfind('&').map_or(text.len(), |index| tail + index)
    }

    /// Searches the first `length` bytes that are pending, and discards them.
    fn search_pending(&mut self, length: usize) {
        let text = &self.pending[..length];
        let searched_lines = self.searched_lines.get_or_insert(0);
        if !is_plain(text.as_bytes()) {
            search_lines(text, *searched_lines + 1, None, &mut self.diagnostics);
        }
        *searched_lines += count_line_endings(text.as_bytes());
        self.pending.drain(..length);
    }
}

/// Counts each LF, CRLF and CR once.
fn count_line_endings(text: &[u8]) -> usize {
    let pairs = text.iter().zip(text.iter().skip(1));
    let crlf_count = pairs.filter(|&(&byte, &next)| (byte == b'\r') & (next == b'\n')).count();
    memchr::memchr_iter(b'\n', text).count() + memchr::memchr_iter(b'\r', text).count() - crlf_count
}

impl Debris {
    fn to_diagnostic(&self, quoted_file: Option<&str>, line: usize) -> Diagnostic {
        let Debris { code, description, advice, column, width } = self;
        let message = format!("line {line} has {description}, which most programs cannot read");
        let mut diagnostic = Diagnostic::new(*code, message, format!("{advice}\n{NOT_FIXED}"));
        diagnostic.affects_judging = true;
        let Some(text) = quoted_file else { return diagnostic };
        let span = Span { line, column: *column, width: *width };
        diagnostic.with_location(&Arc::from(text), span.label(""))
    }
}

/// Finds a Markdown code fence, which may name a language, or HTML's name for a no-break space.
fn find_markup(line: &str) -> Option<Debris> {
    let is_fence = (line.trim().strip_prefix(FENCE))
        .is_some_and(|language| language.bytes().all(|byte| byte.is_ascii_lowercase()));
    let (markup, description, advice) = if is_fence {
        (FENCE, "a Markdown code fence", "delete the lines that open and close the block")
    } else {
        (HTML_SPACE, "the HTML entity `&nbsp;`", "replace it with an ordinary space")
    };
    let column = line[..line.find(markup)?].chars().count() + 1;
    let description = description.to_owned();
    Some(Debris { code: Code::ExtraText, description, advice, column, width: markup.len() })
}

/// Finds the first unusual space and the first unusual character of a number.
fn find_characters(line: &str) -> Vec<Debris> {
    if line.is_ascii() {
        return Vec::new();
    }
    // Japanese uses full-width digits and spaces, and Persian and emoji use joiners. Such
    // characters are debris only in a line that would be ASCII without them.
    let is_ordinary_text =
        line.chars().any(|c| !c.is_ascii() && !is_odd_blank(c) && !is_odd_in_number(c));
    let first = |is_debris: &dyn Fn(usize, char) -> bool| {
        (1..).zip(line.char_indices()).find(|&(_, (offset, c))| is_debris(offset, c))
    };

    let mut found = Vec::new();
    let is_stray_blank = |_, c| is_odd_blank(c) && !(is_ordinary_text && is_part_of_a_script(c));
    if let Some((column, (_, c))) = first(&is_stray_blank) {
        let is_visible = c.is_whitespace();
        found.push(Debris {
            code: Code::Spacing,
            description: format!("the {}", chars::describe(c)),
            advice: if is_visible { "replace it with an ordinary space" } else { "delete it" },
            column,
            width: 1,
        });
    }

    let is_in_number = |offset: usize, c: char| {
        let (before, after) = (&line[..offset], &line[offset + c.len_utf8()..]);
        let is_sign =
            after.starts_with(char::is_numeric) && !before.ends_with(char::is_alphanumeric);
        !is_ordinary_text && is_odd_in_number(c) && (c.is_numeric() || is_sign)
    };
    if let Some((column, (_, c))) = first(&is_in_number) {
        let name = if c.is_numeric() { "a full-width digit" } else { "an unusual minus sign" };
        found.push(Debris {
            code: Code::NumberForm,
            description: format!("{name} (U+{:04X})", u32::from(c)),
            advice: "type the number again in ASCII characters",
            column,
            width: 1,
        });
    }
    found
}

/// Returns true for a space or an invisible character that is not ASCII.
fn is_odd_blank(c: char) -> bool {
    !c.is_ascii() && (chars::is_blank(c) || c == '\u{ad}')
}

/// Returns true for the blanks that some writing systems need: the joiners, the marks of direction,
/// and the ideographic space.
fn is_part_of_a_script(c: char) -> bool {
    matches!(c, '\u{200c}'..='\u{200f}' | '\u{3000}')
}

/// Returns true for a full-width digit, and for the characters that look like a minus sign.
fn is_odd_in_number(c: char) -> bool {
    matches!(c, '\u{ff10}'..='\u{ff19}' | '\u{2013}' | '\u{2212}' | '\u{ff0d}')
}
