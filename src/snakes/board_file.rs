//! The parsed contents of an input file, and what the judge needs to know about them: the text to
//! give to a solution, the correct answer, and the reason why that answer is correct.

use snakejudge::{Board, Jump};

use super::route::{correct_answer, justify_answer};
use crate::suite::SizeLimit;
use crate::text::words::pluralize;

/// The size limit for an input file or an expected output file of this problem.
pub const SIZE_LIMIT: SizeLimit =
    SizeLimit { bytes: 1 << 20, help: "a valid board is smaller than 200 bytes" };

/// The boards in one input file. [`BoardFile::parse`] parses one.
#[derive(Clone, Debug)]
pub enum BoardFile {
    /// A single board in the standard layout: `N M`, then N ladders and M snakes.
    Standard(Board),
    /// One or more boards in HackerRank's layout, which starts with the number of boards.
    HackerRank(Vec<Board>),
}

impl BoardFile {
    /// Returns the boards in the order of the file. There is always at least one.
    pub fn boards(&self) -> &[Board] {
        match self {
            BoardFile::Standard(board) => std::slice::from_ref(board),
            BoardFile::HackerRank(boards) => boards,
        }
    }

    /// Returns the text of the file in its own layout, with no formatting issues.
    pub fn to_clean_text(&self) -> Vec<u8> {
        let text = match self {
            BoardFile::Standard(board) => board.to_string(),
            BoardFile::HackerRank(boards) => hackerrank_text(boards),
        };
        text.into_bytes()
    }

    /// Returns what a correct solution prints: one line for each board.
    pub fn expected_output(&self) -> Vec<u8> {
        let mut output = Vec::with_capacity(8);
        for answer in self.boards().iter().map(correct_answer) {
            output.extend_from_slice(itoa::Buffer::new().format(answer).as_bytes());
            output.push(b'\n');
        }
        output
    }

    /// Returns the start of a message about the board at `index`, such as "board 2: ". It is
    /// empty for a file in the standard layout, or if there is no such board.
    pub fn message_prefix(&self, index: usize) -> String {
        match self {
            BoardFile::HackerRank(boards) if index < boards.len() => {
                format!("board {}: ", index + 1)
            }
            _ => String::new(),
        }
    }

    /// Returns a sentence that shows why the answer for the board at `index` is correct, or
    /// `None` if there is no such board. A file in the standard layout ignores `index`.
    pub fn justify_answer(&self, index: usize) -> Option<String> {
        match self {
            BoardFile::Standard(board) => Some(justify_answer(board)),
            BoardFile::HackerRank(boards) => {
                let board = boards.get(index)?;
                Some(self.message_prefix(index) + &justify_answer(board))
            }
        }
    }

    /// Describes the total size of the boards for a message, such as "3 jumps".
    pub fn describe_size(&self) -> String {
        let jump_count = self.boards().iter().map(|board| board.jumps().len()).sum();
        pluralize(jump_count, "jump")
    }

    /// Returns a key for finding duplicate inputs. Two files have the same key if their boards
    /// have the same jumps, however those jumps are ordered within each board.
    pub fn fingerprint(&self) -> Box<[u8]> {
        // No square has the number 0, so that byte can separate the boards.
        self.boards().iter().map(fingerprint).collect::<Vec<_>>().join(&0).into()
    }
}

/// Returns a key that is equal for two boards exactly when they have the same set of jumps.
pub(super) fn fingerprint(board: &Board) -> Box<[u8]> {
    let mut jumps = board.jumps().to_vec();
    jumps.sort_unstable();
    jumps.dedup();
    jumps.iter().flat_map(|jump| [jump.start().get(), jump.end().get()]).collect()
}

/// Formats boards in HackerRank's layout.
fn hackerrank_text(boards: &[Board]) -> String {
    let mut text = format!("{}\n", boards.len());
    for board in boards {
        push_jump_list(&mut text, board.ladders());
        push_jump_list(&mut text, board.snakes());
    }
    text
}

/// Appends a line with the number of jumps, and then one line for each jump.
fn push_jump_list(text: &mut String, jumps: &[Jump]) {
    *text += &format!("{}\n", jumps.len());
    for jump in jumps {
        *text += &format!("{} {}\n", jump.start(), jump.end());
    }
}
