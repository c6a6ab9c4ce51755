//! Splits a file name into words, and recognises the words that mean "input" or "output".

const INPUT_WORDS: [&str; 3] = ["in", "inp", "input"];
const OUTPUT_WORDS: [&str; 10] =
    ["out", "output", "ans", "answer", "exp", "expected", "res", "result", "sol", "ok"];

/// The part that a file plays in a case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseSide {
    Input,
    Output,
}

impl CaseSide {
    /// Returns the side that one of the [`words`] of a name stands for.
    pub fn named_by(word: &[u8]) -> Option<CaseSide> {
        let is_among = |list: &[&str]| list.iter().any(|known| known.as_bytes() == word);
        if is_among(&INPUT_WORDS) {
            Some(CaseSide::Input)
        } else {
            is_among(&OUTPUT_WORDS).then_some(CaseSide::Output)
        }
    }
}

/// Returns the runs of letters and of digits in `name`, in lower case and without leading zeros.
pub fn words(name: &[u8]) -> Vec<Vec<u8>> {
    name.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
        .flat_map(|part| {
            part.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit())
        })
        .map(|word| {
            let zeros = word.iter().take_while(|&&byte| byte == b'0').count();
            word[zeros..].to_ascii_lowercase()
        })
        .collect()
}
