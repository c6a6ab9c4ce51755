//! A second solver that shares nothing with the product's: it reads plain numbers, and works
//! backwards from square 100 until no square improves.

pub fn pairs(board: &str) -> Vec<(usize, usize)> {
    let numbers: Vec<usize> = board.split_whitespace().map(|word| word.parse().unwrap()).collect();
    numbers[2..].chunks(2).map(|pair| (pair[0], pair[1])).collect()
}

pub fn answer(jumps: &[(usize, usize)]) -> i64 {
    let end = |landed| jumps.iter().find(|jump| jump.0 == landed).map_or(landed, |jump| jump.1);
    let mut left: [Option<i64>; 101] = [None; 101];
    left[100] = Some(0);
    loop {
        let before = left;
        for at in (1..100).rev() {
            left[at] = (at + 1..=100)
                .take(6)
                .filter_map(|landed| left[end(landed)])
                .min()
                .map(|rolls| rolls + 1);
        }
        if left == before {
            return left[1].unwrap_or(-1);
        }
    }
}

/// The clean form of these jumps, ladders first.
pub fn text(jumps: &[(usize, usize)]) -> String {
    let (up, down): (Vec<_>, Vec<_>) = jumps.iter().copied().partition(|jump| jump.0 < jump.1);
    let counts = [(up.len(), down.len())];
    counts.iter().chain(&up).chain(&down).map(|(a, b)| format!("{a} {b}\n")).collect()
}

/// Whether the text is in clean form and keeps every rule.
pub fn is_valid(board: &str) -> bool {
    let jumps = pairs(board);
    let squares: std::collections::BTreeSet<usize> =
        jumps.iter().flat_map(|&(a, b)| [a, b]).collect();
    let ladders = jumps.iter().filter(|jump| jump.0 < jump.1).count();
    board == text(&jumps)
        && [ladders, jumps.len() - ladders].iter().all(|count| (1..=15).contains(count))
        && squares.len() == 2 * jumps.len()
        && squares.iter().all(|square| (2..=99).contains(square))
        && answer(&jumps) > 0
}
