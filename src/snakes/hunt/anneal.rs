//! Random valid boards, and simulated annealing from one to a harder one.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use snakejudge::{Board, Jump, Square};

use super::objectives::POINT;

pub type Random = Pcg64Mcg;

/// The board with these jumps, each a ladder or a snake by its direction, if it is valid.
pub fn valid_board(jumps: &[Jump]) -> Option<Board> {
    let mut jumps = jumps.to_vec();
    let is_snake = |jump: &Jump| jump.start() > jump.end();
    jumps.sort_by_key(is_snake);
    let (ladders, snakes) = jumps.split_at(jumps.partition_point(|jump| !is_snake(jump)));
    Board::new(ladders, snakes).ok().filter(|board| board.violations().is_empty())
}

/// N, M and the squares are drawn evenly, and again if 100 cannot be reached.
pub fn uniform(random: &mut Random) -> Board {
    let mut squares: Vec<Square> = (2..100).filter_map(Square::new).collect();
    loop {
        let [ladders, snakes] = [(); 2].map(|()| random.random_range(1..=Board::MAX_PER_KIND));
        let (drawn, _) = squares.partial_shuffle(random, 2 * (ladders + snakes));
        let jump = |(index, pair): (usize, &[Square])| {
            let (low, high) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            if index < ladders { Jump::new(low, high) } else { Jump::new(high, low) }
        };
        if let Some(board) = valid_board(&drawn.chunks(2).enumerate().map(jump).collect::<Vec<_>>())
        {
            return board;
        }
    }
}

/// The best board met in `effort` small changes from `start`, and of equals the last. So a score
/// that is capped makes the search wander among the boards that reach the cap.
///
/// It takes steps down too, fewer as it cools: climbing alone gets stuck below the hardest boards.
pub fn anneal(
    start: Board,
    effort: u32,
    random: &mut Random,
    score: impl Fn(&Board) -> i64,
) -> Board {
    let mut current = (score(&start), start);
    let mut best = current.clone();
    for step in 0..effort {
        let Some(board) = changed(&current.1, random) else { continue };
        let warmth = POINT * i64::from(effort - step) / i64::from(effort);
        let luck = i64::from(random.random::<u32>().leading_zeros());
        let points = score(&board);
        if points >= current.0 - warmth * luck / 7 {
            current = (points, board);
            if points >= best.0 {
                best = current.clone();
            }
        }
    }
    best.1
}

/// The board with one small random change, if it is still valid.
fn changed(board: &Board, random: &mut Random) -> Option<Board> {
    let mut jumps = board.jumps().to_vec();
    let [this, other] = [(); 2].map(|()| random.random_range(..jumps.len()));
    let (start, end) = (jumps[this].start(), jumps[this].end());
    let anywhere = Square::new(random.random_range(2..100))?;
    let offset = random.random_range(-6..=6);
    let near = |square: Square| Square::new(square.get().checked_add_signed(offset)?);
    // Starts beside other starts make walls, and starts just past an end make chains.
    let beside = near(if random.random() { jumps[other].start() } else { jumps[other].end() })?;
    match random.random_range(0..11) {
        0 => jumps[this] = Jump::new(anywhere, end),
        1 => jumps[this] = Jump::new(start, anywhere),
        2 => jumps[this] = Jump::new(near(start)?, end),
        3 => jumps[this] = Jump::new(start, near(end)?),
        4 => jumps[this] = Jump::new(near(start)?, near(end)?),
        5 => jumps[this] = Jump::new(beside, end),
        6 => {
            jumps[this] = Jump::new(start, jumps[other].end());
            jumps[other] = Jump::new(jumps[other].start(), end);
        }
        7 => jumps.insert(this, Jump::new(beside, anywhere)),
        8 => {
            // Slides a whole stretch of the board by one square, keeping its pattern.
            let stretch = start.min(anywhere)..=start.max(anywhere);
            let slide = |square: Square| {
                if stretch.contains(&square) {
                    Square::new(square.get().checked_add_signed(offset.signum())?)
                } else {
                    Some(square)
                }
            };
            jumps = jumps
                .iter()
                .map(|jump| Some(Jump::new(slide(jump.start())?, slide(jump.end())?)))
                .collect::<Option<_>>()?;
        }
        9 => jumps.swap(this, other),
        _ => drop(jumps.remove(this)),
    }
    valid_board(&jumps)
}
