//! Recognises a prompt, such as `Enter a number:`, in the output of a solution.

use bstr::ByteSlice;

/// The number of bytes that are searched for the answer. A program may prompt once for each line of
/// its input before it prints anything else.
pub const MAX_PROMPT_BYTES: usize = 4096;

/// The characters that end a prompt or a label.
const END_MARKS: [char; 6] = [':', '?', '>', '=', '\u{ff1a}', '\u{ff1f}'];

/// Text, in lower case, that asks the user to type something.
const REQUESTS: [&str; 7] = ["enter ", "please ", "press ", "input ", "입력", "输入", "入力"];

/// The place where an output first differs from the expected output.
pub struct Divergence<'a> {
    /// The token that should come next, or `None` if the output should have ended.
    pub expected_token: Option<&'a [u8]>,
    /// The actual output, from the first token that does not match.
    pub remaining_output: &'a [u8],
}

impl Divergence<'_> {
    /// Returns the next word if the output seems to go on with a prompt or a label. It is a wrong
    /// answer after all if the expected output contains that word.
    pub fn first_word_of_prompt(&self) -> Option<String> {
        let length = self.remaining_output.len().min(MAX_PROMPT_BYTES);
        let text = self.remaining_output[..length].to_str_lossy();
        let first_word = text.split_whitespace().next()?;
        let starts_like_prompt =
            text.starts_with(|c: char| c.is_alphabetic() || END_MARKS.contains(&c));
        (starts_like_prompt && (asks_for_input(&text) || self.has_answer_after_label(&text)))
            .then(|| first_word.to_owned())
    }

    /// Returns true if the expected token does come, after words that only introduce it.
    fn has_answer_after_label(&self, text: &str) -> bool {
        let Some(token) = self.expected_token.and_then(|token| token.to_str().ok()) else {
            return false;
        };
        let is_number = token.parse::<f64>().is_ok();
        text.match_indices(token).any(|(start, _)| {
            let before = &text[..start];
            let after = &text[start + token.len()..];
            let ends_token = after.is_empty() || after.starts_with(char::is_whitespace);
            let continues_number = before.ends_with(|c: char| c.is_ascii_digit() || c == '-');
            let is_phrase = before.lines().next().is_some_and(|line| {
                line.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count()
                    > 1
            });
            ends_token
                && (before.trim_end().ends_with(END_MARKS)
                    || (is_number && is_phrase && !continues_number))
        })
    }
}

/// Returns true if the first line of `text` is a request for input, whatever answer follows it.
fn asks_for_input(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default().to_lowercase();
    REQUESTS
        .iter()
        .any(|request| line.starts_with(request) || (!request.is_ascii() && line.contains(request)))
}
