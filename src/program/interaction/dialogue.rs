//! Keeps the end of what a solution and an interactor have said to each other.

use std::collections::VecDeque;

use bstr::ByteSlice;

use super::referee::Side;

const MAX_LINES: usize = 40;
const MAX_LINE_BYTES: usize = 300;

#[derive(Default)]
pub struct Dialogue {
    lines: VecDeque<Line>,
}

struct Line {
    speaker: Side,
    text: Vec<u8>,
    is_complete: bool,
}

impl Dialogue {
    pub fn record(&mut self, speaker: Side, bytes: &[u8]) {
        // A flood of lines must not slow the dialogue down, and only its end is kept anyway.
        let start = bytes.rfind_iter("\n").nth(MAX_LINES).unwrap_or(0);
        for part in bytes[start..].lines_with_terminator() {
            let continues = |line: &mut Line| line.speaker == speaker && !line.is_complete;
            let new_line = Line { speaker, text: Vec::new(), is_complete: false };
            let mut line = self.lines.pop_back_if(continues).unwrap_or(new_line);

            line.is_complete = part.ends_with(b"\n");
            let free_bytes = MAX_LINE_BYTES - line.text.len();
            line.text.extend(part.iter().take(free_bytes));
            self.lines.push_back(line);
            if self.lines.len() > MAX_LINES {
                self.lines.pop_front();
            }
        }
    }

    pub fn to_text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for line in &self.lines {
            text.extend(match line.speaker {
                Side::Solution => b"solution:   ",
                Side::Interactor => b"interactor: ",
            });
            text.extend(line.text.trim_ascii_end());
            if !line.is_complete {
                text.extend(b" (no newline)");
            }
            text.push(b'\n');
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_a_line_are_joined_and_a_missing_newline_is_pointed_out() {
        let mut dialogue = Dialogue::default();
        dialogue.record(Side::Solution, b"? 1");
        dialogue.record(Side::Solution, b"2\r\n");
        dialogue.record(Side::Interactor, b"no\nmore");
        assert_eq!(
            dialogue.to_text().as_bstr(),
            "solution:   ? 12\ninteractor: no\ninteractor: more (no newline)\n"
        );
    }

    #[test]
    fn only_the_end_of_a_flood_is_kept() {
        let mut dialogue = Dialogue::default();
        let flood: String = (1..=1000).map(|number| format!("{number}\n")).collect();
        dialogue.record(Side::Solution, flood.as_bytes());
        dialogue.record(Side::Solution, &[b'x'; 9000]);
        let text = dialogue.to_text();
        assert!(text.starts_with(b"solution:   962\n"), "{}", text.as_bstr());
        assert!(text.len() < 2000);
    }
}
