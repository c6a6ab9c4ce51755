//! The fast parser for files that have nothing to report. It runs once for every case, so it does
//! not allocate. It rejects anything unusual, and the full parser then finds out why.

use snakejudge::{Board, Jump, Square};

pub fn parse_clean_board(mut bytes: &[u8]) -> Option<Board> {
    let ladder_count = usize::from(take_number(&mut bytes, b' ')?);
    let snake_count = usize::from(take_number(&mut bytes, b'\n')?);

    let mut buffer = [Jump::new(Square::START, Square::START); 2 * Board::MAX_PER_KIND];
    let jumps = buffer.get_mut(..ladder_count + snake_count)?;
    for jump in jumps.iter_mut() {
        let start = Square::new(take_number(&mut bytes, b' ')?)?;
        let end = Square::new(take_number(&mut bytes, b'\n')?)?;
        *jump = Jump::new(start, end);
    }

    let board = Board::new(&jumps[..ladder_count], &jumps[ladder_count..]).ok()?;
    (bytes.is_empty() && board.violations().is_empty()).then_some(board)
}

/// Returns true if the file is clean and holds a single number from 1 to 99.
pub fn is_clean_answer(mut bytes: &[u8]) -> bool {
    take_number(&mut bytes, b'\n').is_some() && bytes.is_empty()
}

/// Removes a number from 1 to 99, and the `terminator` after it, from the front of `bytes`.
fn take_number(bytes: &mut &[u8], terminator: u8) -> Option<u8> {
    let (value, rest) = match *bytes {
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', next, rest @ ..] if *next == terminator => {
            ((tens - b'0') * 10 + (ones - b'0'), rest)
        }
        [ones @ b'1'..=b'9', next, rest @ ..] if *next == terminator => (ones - b'0', rest),
        _ => return None,
    };
    *bytes = rest;
    Some(value)
}
