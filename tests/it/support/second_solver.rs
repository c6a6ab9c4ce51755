//! A solver and a validator that share no code with snakejudge, so that each can check the other.
//!
//! snakejudge searches forwards from square 1. This solver works backwards from square 100, and
//! repeats that until no square's distance improves.

use std::collections::BTreeSet;

const LAST_SQUARE: usize = 100;
const DIE_FACES: usize = 6;

/// The most ladders that a valid board has, and also the most snakes.
const MAX_JUMPS_OF_A_KIND: usize = 15;

/// A ladder or a snake, as its start square and its end square.
pub type JumpPair = (usize, usize);

/// Reads the jumps of a board that has only numbers and white space.
pub fn parse_jumps(board: &str) -> Vec<JumpPair> {
    let numbers: Vec<usize> = board.split_whitespace().map(|word| word.parse().unwrap()).collect();
    // The first two numbers are the counts of ladders and snakes.
    numbers[2..].chunks(2).map(|pair| (pair[0], pair[1])).collect()
}

/// Returns the square on which a move ends after landing on `square`.
pub fn follow_jump(jumps: &[JumpPair], square: usize) -> usize {
    jumps.iter().find(|&&(start, _)| start == square).map_or(square, |&(_, end)| end)
}

/// Returns the fewest rolls that reach the last square, or -1 if it cannot be reached.
pub fn solve(jumps: &[JumpPair]) -> i64 {
    let mut rolls_left: [Option<i64>; LAST_SQUARE + 1] = [None; LAST_SQUARE + 1];
    rolls_left[LAST_SQUARE] = Some(0);
    loop {
        let previous = rolls_left;
        for square in (1..LAST_SQUARE).rev() {
            let landings = (square + 1..=LAST_SQUARE).take(DIE_FACES);
            let best = landings.filter_map(|landing| rolls_left[follow_jump(jumps, landing)]).min();
            rolls_left[square] = best.map(|rolls| rolls + 1);
        }
        if rolls_left == previous {
            return rolls_left[1].unwrap_or(-1);
        }
    }
}

/// Returns true if the board is in canonical form and follows every rule of the problem.
pub fn is_valid(board: &str) -> bool {
    let jumps = parse_jumps(board);
    let (ladders, snakes): (Vec<_>, Vec<_>) = jumps.iter().partition(|(start, end)| start < end);
    let used_squares: BTreeSet<usize> =
        jumps.iter().flat_map(|&(start, end)| [start, end]).collect();

    board == canonical_text(&ladders, &snakes)
        && (1..=MAX_JUMPS_OF_A_KIND).contains(&ladders.len())
        && (1..=MAX_JUMPS_OF_A_KIND).contains(&snakes.len())
        && used_squares.len() == 2 * jumps.len()
        && used_squares.iter().all(|square| (2..LAST_SQUARE).contains(square))
        && solve(&jumps) > 0
}

fn canonical_text(ladders: &[JumpPair], snakes: &[JumpPair]) -> String {
    let mut text = format!("{} {}\n", ladders.len(), snakes.len());
    for (start, end) in ladders.iter().chain(snakes) {
        text += &format!("{start} {end}\n");
    }
    text
}
