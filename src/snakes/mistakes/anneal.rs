//! Searches for a board with a high score by simulated annealing.

use rand::RngExt;
use snakejudge::Board;

use super::random_board::{BoardRng, mutate};
use super::score::{POINT, Score};

/// Scales down the loss of score that a step may cause. A higher value makes the search greedier.
const TOLERANCE_DIVISOR: Score = 7;

/// Tries `iterations` random changes, starting from `start`, and returns the best board seen.
///
/// The search also accepts some changes that lower the score, and fewer of them as it goes on,
/// because pure hill climbing gets stuck well below the hardest boards.
///
/// Of several equally good boards, the last one wins. If the score has an upper limit, the search
/// therefore wanders among the boards that reach it, which gives more varied results.
pub fn anneal(
    start: Board,
    iterations: u32,
    rng: &mut BoardRng,
    score: impl Fn(&Board) -> Score,
) -> Board {
    let mut current_score = score(&start);
    let mut current = start;
    let mut best_score = current_score;
    let mut best = current.clone();

    for iteration in 0..iterations {
        let Some(candidate) = mutate(&current, rng) else { continue };

        // The temperature falls steadily from one point to zero. The count of leading zeros is
        // geometrically distributed, which stands in for the usual exponential without floats.
        let temperature = POINT * Score::from(iterations - iteration) / Score::from(iterations);
        let random_factor = Score::from(rng.random::<u32>().leading_zeros());
        let tolerated_loss = temperature * random_factor / TOLERANCE_DIVISOR;

        let candidate_score = score(&candidate);
        if candidate_score < current_score - tolerated_loss {
            continue;
        }
        current = candidate;
        current_score = candidate_score;
        if current_score >= best_score {
            best = current.clone();
            best_score = current_score;
        }
    }
    best
}
