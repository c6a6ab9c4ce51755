//! Text handling that the rest of the program shares: decoding files, comparing outputs, escaping
//! and styling text for display, and the diagnostics that describe what is wrong with a file.

pub mod chars;
pub mod compare;
mod decode;
mod diagnostic;
pub mod escape;
mod excerpt;
pub mod shell;
pub mod style;
mod tolerance;
pub mod words;

pub use decode::{Encoding, clean_text, decode, lines, normalize, path_to_name};
pub use diagnostic::{
    Category, Code, Diagnostic, Label, MAX_DIAGNOSTICS, Parsed, Severity, SourceContext, Span,
};
pub use tolerance::Tolerance;

#[cfg(test)]
pub mod tests;
