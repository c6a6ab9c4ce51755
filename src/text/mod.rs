//! Bytes to text, to numbers with places, to boards and findings. Also comparing and showing text.

mod answer;
mod board;
mod chars;
mod clean;
pub mod compare;
mod count;
mod decode;
pub mod escape;
mod finding;
mod form;
mod mend;
mod rules;
mod scan;
pub mod words;

pub use answer::{Expected, answer_of, read_answer, wrong_output};
pub use board::read_board;
pub use decode::{decode, normalize};
pub use finding::{Code, Finding, Kind, Mark, Quote, Reading, Span};
pub use mend::{mend_answer, mend_board};
pub use rules::wall;
pub use scan::lines;

#[cfg(test)]
pub mod tests;
