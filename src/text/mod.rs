//! Bytes and text: decoding, comparing, showing, and what can be wrong with a file.

pub mod chars;
pub mod compare;
mod decode;
mod diagnostic;
pub mod escape;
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
