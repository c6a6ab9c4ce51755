//! The short way through the reader, for files with nothing to report. It allocates nothing, and
//! declines whatever it does not recognise: the full reader then says why.

use snakejudge::{Board, Jump, Square};

/// A valid board in clean form.
pub fn board(mut bytes: &[u8]) -> Option<Board> {
    let mut jumps = [Jump::new(Square::START, Square::START); 2 * Board::MAX_PER_KIND];
    let ladders = usize::from(number(&mut bytes, b' ')?);
    let snakes = usize::from(number(&mut bytes, b'\n')?);
    let jumps = jumps.get_mut(..ladders + snakes)?;
    for jump in jumps.iter_mut() {
        let start = Square::new(number(&mut bytes, b' ')?)?;
        *jump = Jump::new(start, Square::new(number(&mut bytes, b'\n')?)?);
    }
    let board = Board::new(&jumps[..ladders], &jumps[ladders..]).ok()?;
    (bytes.is_empty() && board.violations().is_empty()).then_some(board)
}

/// An answer from 1 to 99 in clean form.
pub fn answer(mut bytes: &[u8]) -> Option<u8> {
    number(&mut bytes, b'\n').filter(|_| bytes.is_empty())
}

/// Takes a number from 1 to 99, and the byte `then`, off the front of `bytes`.
fn number(bytes: &mut &[u8], then: u8) -> Option<u8> {
    let (value, rest) = match *bytes {
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9', end, rest @ ..] if *end == then => {
            ((tens - b'0') * 10 + (ones - b'0'), rest)
        }
        [ones @ b'1'..=b'9', end, rest @ ..] if *end == then => (ones - b'0', rest),
        _ => return None,
    };
    *bytes = rest;
    Some(value)
}
