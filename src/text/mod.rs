//! Text handling that the rest of the program shares: decoding files, comparing outputs, escaping
//! and styling text for display, and the diagnostics that describe what is wrong with a file.

pub mod chars;
mod close_numbers;
pub mod compare;
mod decimal;
mod decode;
mod diagnostic;
pub mod escape;
pub mod excerpt;
mod prompt;
pub mod shell;
pub mod stream;
pub mod style;
mod tolerance;
pub mod words;

pub use decode::{
    Encoding, decode, lines_with_endings, normalize_for_judging, path_to_name, to_utf8_with_lf,
};
pub use diagnostic::{
    Category, Code, Diagnostic, Label, MAX_DIAGNOSTICS, Parsed, Severity, SourceContext, Span,
    first_error,
};
pub use stream::{compare, tolerance_hint};
pub use tolerance::Tolerance;

#[cfg(test)]
pub mod tests;
