//! Text handling that the rest of the program shares: decoding files, comparing outputs, escaping
//! and styling text for display, and the diagnostics that describe what is wrong with a file.

pub mod chars;
pub mod compare;
mod decode;
mod diagnostic;
pub mod escape;
pub mod excerpt;
mod mismatch;
pub mod shell;
pub mod stream;
pub mod style;
mod tolerance;
pub mod words;

pub use decode::{Encoding, decode, lines_with_endings, path_to_name, to_utf8_with_lf};
pub use diagnostic::{
    Category, Code, Diagnostic, Label, MAX_DIAGNOSTICS, Parsed, Severity, SourceContext, Span,
    first_error,
};
pub use stream::normalize_for_judging;
pub use tolerance::Tolerance;

#[cfg(test)]
pub mod tests;
