//! The game as the harness sees it: bytes in, bytes out.

use snakejudge::{Board, Jump};

use super::read::{answer_of, read_board, read_boards};
use super::route::proof;
use crate::text::Parsed;
use crate::text::words::count;

/// What one input file holds.
#[derive(Clone, Debug)]
pub enum BoardFile {
    One(Board),
    /// In HackerRank's layout. There is at least one.
    Several(Vec<Board>),
}

impl BoardFile {
    /// The value is `None` exactly when a finding is of the kind that gives no answer.
    pub fn read(bytes: &[u8]) -> Parsed<Option<BoardFile>> {
        let ours = read_board(bytes);
        match ours.value.is_none().then(|| read_boards(bytes)).flatten() {
            Some(theirs) => theirs.map(|boards| boards.map(BoardFile::Several)),
            None => ours.map(|board| board.map(BoardFile::One)),
        }
    }

    pub fn boards(&self) -> &[Board] {
        match self {
            BoardFile::One(board) => std::slice::from_ref(board),
            BoardFile::Several(boards) => boards,
        }
    }

    /// The file in clean form.
    pub fn text(&self) -> Vec<u8> {
        let list = |jumps: &[Jump]| {
            let lines = jumps.iter().map(|jump| format!("{} {}\n", jump.start(), jump.end()));
            format!("{}\n{}", jumps.len(), lines.collect::<String>())
        };
        let text = match self {
            BoardFile::One(board) => board.to_string(),
            BoardFile::Several(boards) => {
                let lists = boards.iter().flat_map(|board| [board.ladders(), board.snakes()]);
                format!("{}\n{}", boards.len(), lists.map(list).collect::<String>())
            }
        };
        text.into_bytes()
    }

    /// What a right solution prints.
    pub fn answer(&self) -> Vec<u8> {
        let mut answer = Vec::with_capacity(8);
        for number in self.boards().iter().map(answer_of) {
            answer.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            answer.push(b'\n');
        }
        answer
    }

    /// What a message about the answer at `index` starts with, such as "board 2: ".
    pub fn place(&self, index: usize) -> String {
        match self {
            BoardFile::Several(boards) if index < boards.len() => format!("board {}: ", index + 1),
            _ => String::new(),
        }
    }

    /// For the answer at `index`.
    pub fn proof(&self, index: usize) -> Option<String> {
        match self {
            BoardFile::One(board) => Some(proof(board)),
            BoardFile::Several(boards) => Some(self.place(index) + &proof(boards.get(index)?)),
        }
    }

    /// Such as "3 jumps".
    pub fn size(&self) -> String {
        count(self.boards().iter().map(|board| board.jumps().len()).sum(), "jump")
    }

    pub fn fingerprint(&self) -> Box<[u8]> {
        self.boards().iter().map(fingerprint).collect::<Vec<_>>().join(&0).into()
    }
}

/// What two boards share if they have the same jumps, in any order.
pub(super) fn fingerprint(board: &Board) -> Box<[u8]> {
    let mut jumps = board.jumps().to_vec();
    jumps.sort_unstable();
    jumps.dedup();
    jumps.iter().flat_map(|jump| [jump.start().get(), jump.end().get()]).collect()
}
