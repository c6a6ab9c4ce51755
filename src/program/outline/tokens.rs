//! Splits source code into tokens, well enough to find its imports and declarations.

use std::path::Path;

use crate::suite::{SizeLimit, open_regular, read_limited};
use crate::text::decode;

/// It is near enough for the languages that resemble C too.
pub const C_SYNTAX: Syntax =
    Syntax { line_comment: "//", has_block_comments: true, multiline_quotes: &[] };

const SIZE_LIMIT: SizeLimit = SizeLimit { bytes: 16 << 20, help: "" };

/// How a language writes its comments and its quoted literals.
pub struct Syntax {
    pub line_comment: &'static str,
    pub has_block_comments: bool,
    /// The quotes of the literals that may span lines. Any other `'` or `"` literal ends with its
    /// line at the latest, so that a stray quote cannot hide the rest of the file.
    pub multiline_quotes: &'static [&'static str],
}

impl Syntax {
    /// Splits `source` into words, punctuation marks, line ends and literals with their quotes.
    /// Comments and other whitespace are left out.
    pub fn tokenize<'a>(&self, source: &'a str) -> Vec<&'a str> {
        let mut tokens = Vec::new();
        let mut rest = source;
        while let Some(first_char) = rest.chars().next() {
            if let Some(length) = self.comment_length(rest) {
                rest = &rest[length..];
                continue;
            }

            let length = if is_word(rest) {
                rest.find(|character| !is_word_char(character)).unwrap_or(rest.len())
            } else {
                self.literal_length(rest).unwrap_or(first_char.len_utf8())
            };
            if first_char == '\n' || !first_char.is_whitespace() {
                tokens.push(&rest[..length]);
            }
            rest = &rest[length..];
        }
        tokens
    }

    /// Whether a comment or a literal that may span lines is never closed, and so hides the
    /// rest of `source`.
    pub fn has_unclosed_text(&self, source: &str) -> bool {
        // Anything else ends with its line at the latest, so the added word would be a token.
        const LAST_WORD: &str = "end";
        self.tokenize(&format!("{source}\n\n{LAST_WORD}")).last() != Some(&LAST_WORD)
    }

    fn comment_length(&self, source: &str) -> Option<usize> {
        let end = if source.starts_with(self.line_comment) {
            source.find('\n')
        } else if self.has_block_comments && source.starts_with("/*") {
            source[2..].find("*/").map(|inside| inside + "/**/".len())
        } else {
            return None;
        };
        Some(end.unwrap_or(source.len()))
    }

    fn literal_length(&self, source: &str) -> Option<usize> {
        let mut quotes = self.multiline_quotes.iter().chain(&["\"", "'"]);
        let quote = quotes.find(|quote| source.starts_with(**quote))?;
        let is_multiline = self.multiline_quotes.contains(quote);

        let mut chars = source[quote.len()..].chars();
        loop {
            let rest = chars.as_str();
            if let Some(after) = rest.strip_prefix(quote) {
                return Some(source.len() - after.len());
            }
            match chars.next() {
                // The character after a backslash is never the closing quote.
                Some('\\') => drop(chars.next()),
                Some(character) if character != '\n' || is_multiline => {}
                _ => return Some(source.len() - rest.len()),
            }
        }
    }
}

pub fn read_text(path: &Path) -> Option<String> {
    Some(decode(&read_limited(open_regular(path), SIZE_LIMIT).ok()?).0.into_owned())
}

/// `token` must be a part of `source`.
pub fn text_before<'a>(source: &'a str, token: &str) -> &'a str {
    &source[..token.as_ptr().addr() - source.as_ptr().addr()]
}

/// Keywords and numbers are words too.
pub fn is_word(token: &str) -> bool {
    token.starts_with(is_word_char)
}

/// The text between the quotes, if the token is a literal.
pub fn unquote(token: &str) -> Option<&str> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    token.starts_with(QUOTES).then(|| token.trim_matches(QUOTES))
}

/// The tokens before the first of the `terminators`, or all of them if there is none.
pub fn tokens_before<'t, 'a>(tokens: &'t [&'a str], terminators: &[&str]) -> &'t [&'a str] {
    let end = tokens.iter().position(|token| terminators.contains(token));
    &tokens[..end.unwrap_or(tokens.len())]
}

fn is_word_char(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}
