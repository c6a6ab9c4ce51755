//! Parses an input file that may be in either the standard layout or HackerRank's.

use super::board::parse_board;
use super::formatting::mention_unknown_encoding;
use super::hackerrank::parse_hackerrank_boards;
use crate::snakes::board_file::BoardFile;
use crate::text::{Category, Parsed};

impl BoardFile {
    /// Parses an input file and reports everything that is wrong with it.
    ///
    /// The value is `None` exactly when one of the diagnostics is in the `Unusable` category.
    pub fn parse(bytes: &[u8]) -> Parsed<Option<BoardFile>> {
        let mut parsed = BoardFile::parse_either_layout(bytes);
        let mut diagnostics = parsed.diagnostics.iter_mut();
        if let Some(error) = diagnostics.find(|found| found.code.category() == Category::Unusable) {
            mention_unknown_encoding(error, bytes);
        }
        parsed
    }

    /// Tries HackerRank's layout only if the file is not a board in the standard layout.
    fn parse_either_layout(bytes: &[u8]) -> Parsed<Option<BoardFile>> {
        let standard = parse_board(bytes);
        if standard.value.is_none()
            && let Some(hackerrank) = parse_hackerrank_boards(bytes)
        {
            return hackerrank.map(|boards| boards.map(BoardFile::HackerRank));
        }
        standard.map(|board| board.map(BoardFile::Standard))
    }
}
