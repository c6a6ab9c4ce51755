//! Notes that a source file in a legacy encoding loses text when it is converted to UTF-8.
//!
//! The loss is harmless in a comment, and a compile error in a name. In a string it silently
//! changes what the program prints, so the user must be told.

use std::path::Path;

use super::language::{Language, Recipe};
use crate::suite::read_prefix;
use crate::text::{Encoding, decode, escape};

/// The number of bytes that are searched at the start of the file.
const MAX_BYTES_SEARCHED: u64 = 1 << 20;

/// Returns a note if the build of `source` seems to lose text from a string.
pub fn lost_text_note(source: &Path, language: &Language) -> Option<String> {
    // The other languages receive the bytes of the file as they are.
    if !matches!(language.recipe, Recipe::Go | Recipe::Java | Recipe::Kotlin | Recipe::CSharp) {
        return None;
    }
    let bytes = read_prefix(source, MAX_BYTES_SEARCHED);
    let (text, Encoding::Unknown) = decode(&bytes) else { return None };
    let line = text.lines().position(has_lost_text_in_quotes)? + 1;
    Some(format!(
        "{} is not valid UTF-8, so the quoted text on line {line} is compiled with wrong \
         characters; save the file as UTF-8",
        escape::path(source)
    ))
}

fn has_lost_text_in_quotes(line: &str) -> bool {
    // The parts alternate between code and quoted text.
    let parts: Vec<&str> = line.split(['"', '\'', '`']).collect();
    let (pairs, _) = parts.as_chunks();
    pairs
        .iter()
        .take_while(|[code, _]| !code.contains("//"))
        .any(|[_, quoted]| quoted.contains(char::REPLACEMENT_CHARACTER))
}
