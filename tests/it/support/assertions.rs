//! Assertions about text that show the whole text when they fail.

/// Asserts that `text` contains `part`.
#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(!part.is_empty(), "every text contains the empty string");
    assert!(text.contains(part), "{part:?} is missing from:\n{text}");
}

/// Asserts that `text` does not contain `part`.
///
/// Such an assertion can no longer fail once the message that it looks for is reworded. So also
/// assert that `part` does appear where it should.
#[track_caller]
pub fn assert_not_contains(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} should not be in:\n{text}");
}
