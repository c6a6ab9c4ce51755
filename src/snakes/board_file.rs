//! The parsed contents of an input file.

use snakejudge::Board;

use super::route::correct_answer;
use crate::suite::SizeLimit;

/// It applies to an expected output too.
pub const SIZE_LIMIT: SizeLimit =
    SizeLimit { bytes: 1 << 20, help: "a valid board is smaller than 200 bytes" };

#[derive(Debug, PartialEq)]
pub enum BoardFile {
    Standard(Board),
    /// There is at least one board.
    HackerRank(Vec<Board>),
}

impl BoardFile {
    pub fn boards(&self) -> &[Board] {
        match self {
            BoardFile::Standard(board) => std::slice::from_ref(board),
            BoardFile::HackerRank(boards) => boards,
        }
    }

    /// The text keeps the layout of the file.
    pub fn to_clean_text(&self) -> Vec<u8> {
        let boards = match self {
            BoardFile::Standard(board) => return clean_text(board),
            BoardFile::HackerRank(boards) => boards,
        };
        let mut text = format!("{}\n", boards.len());
        for jumps in boards.iter().flat_map(|board| [board.ladders(), board.snakes()]) {
            text += &format!("{}\n", jumps.len());
            text.extend(jumps.iter().map(|jump| format!("{} {}\n", jump.start(), jump.end())));
        }
        text.into_bytes()
    }

    pub fn expected_output(&self) -> Vec<u8> {
        let mut output = Vec::with_capacity(8);
        for answer in self.boards().iter().map(correct_answer) {
            output.extend_from_slice(itoa::Buffer::new().format(answer).as_bytes());
            output.push(b'\n');
        }
        output
    }

    /// A message names its board only in a file that can have several.
    pub fn message_prefix(&self, index: usize) -> String {
        match self {
            BoardFile::HackerRank(boards) if index < boards.len() => {
                format!("board {}: ", index + 1)
            }
            _ => String::new(),
        }
    }
}

pub fn clean_text(board: &Board) -> Vec<u8> {
    board.to_string().into_bytes()
}

/// Two boards have the same fingerprint exactly when they have the same set of jumps.
pub fn fingerprint(board: &Board) -> Box<[u8]> {
    let mut jumps = board.jumps().to_vec();
    jumps.sort_unstable();
    jumps.dedup();
    jumps.iter().flat_map(|jump| [jump.start().get(), jump.end().get()]).collect()
}
