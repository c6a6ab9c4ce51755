//! Bytes and text: decoding, comparing, showing, and what can be wrong with a file.

pub mod chars;
pub mod compare;
mod decode;
pub mod escape;
mod finding;
pub mod shell;
pub mod style;
mod tolerance;
pub mod words;

pub use decode::{Encoding, clean_text, decode, lines, name_of, normalize};
pub use finding::{Code, Finding, Kind, MAX_FINDINGS, Mark, Quote, Reading, Severity, Span};
pub use tolerance::Tolerance;

#[cfg(test)]
pub mod tests;
