//! The scores that guide the search for a board.

/// How well a board suits a purpose. Higher is better.
///
/// A score is a fixed-point number rather than a float, so that a seed gives the same boards on
/// every platform.
pub type Score = i64;

/// One whole point. An objective gives one for each unit of what it measures, such as a roll.
pub const POINT: Score = 16;

/// The score gap between a board that passes a yes-or-no test and a board that fails it. It is so
/// large that annealing practically never steps back from the first to the second.
pub const PASS_FAIL_GAP: Score = 8 * POINT;

/// Returns one point for each unit of `count`.
pub fn points(count: usize) -> Score {
    count as Score * POINT
}

/// Returns the base-2 logarithm of `count` in points, interpolated linearly between powers of two.
/// A count of 0 is treated as 1.
pub fn log2_points(count: u64) -> Score {
    let count = count.max(1);
    let exponent = count.ilog2();
    // This is `count / 2^exponent`, which is at least one point and less than two.
    let mantissa = ((u128::from(count) * POINT as u128) >> exponent) as Score;
    Score::from(exponent) * POINT + mantissa - POINT
}
