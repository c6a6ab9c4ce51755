//! Decides whether a number in a solution's output is close enough to the expected number.

/// Widens each bound slightly. Decimal numbers are rounded when they are parsed, which could
/// otherwise push an error that is exactly on the bound just outside it.
const ROUNDING_MARGIN: f64 = 1.0 + 1e-9;

/// This is just under 2^53, above which different integers can round to the same `f64`.
const MAX_EXACT_INTEGER: f64 = 9e15;

/// The largest errors that are accepted. A number matches if it is within either bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// This bound is a fraction of the expected number.
    pub relative: f64,
}

impl Tolerance {
    /// Creates a tolerance that uses `bound` for both the absolute and the relative error.
    pub fn new(bound: f64) -> Tolerance {
        Tolerance { absolute: bound, relative: bound }
    }

    /// Returns true if both tokens are finite numbers and `actual` is close enough to `expected`.
    pub fn allows(self, expected: &[u8], actual: &[u8]) -> bool {
        NumericError::between(expected, actual).is_some_and(|error| {
            error.absolute / ROUNDING_MARGIN <= self.absolute
                || error.relative / ROUNDING_MARGIN <= self.relative
        })
    }
}

/// How far a number is from the expected number.
pub struct NumericError {
    pub absolute: f64,
    /// This is infinite if zero was expected and the actual number is not zero.
    pub relative: f64,
}

impl NumericError {
    /// Measures the error of `actual_token`. Returns `None` unless both tokens are finite numbers.
    pub fn between(expected_token: &[u8], actual_token: &[u8]) -> Option<NumericError> {
        let expected = parse_finite(expected_token)?;
        let actual = parse_finite(actual_token)?;

        let mut absolute = (expected - actual).abs();
        if expected.abs() > MAX_EXACT_INTEGER
            && expected.signum() == actual.signum()
            && let Some(distance) = integer_distance(expected_token, actual_token)
        {
            absolute = distance;
        }

        let relative = if absolute == 0.0 { 0.0 } else { absolute / expected.abs() };
        Some(NumericError { absolute, relative })
    }
}

fn parse_finite(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

/// Returns the distance between two integers of any length that have the same sign, or `None` if
/// either token is not an integer.
///
/// It subtracts digit by digit, so that equal leading digits cancel before anything is rounded.
fn integer_distance(left: &[u8], right: &[u8]) -> Option<f64> {
    let left = strip_sign(left);
    let right = strip_sign(right);
    if !left.iter().chain(right).all(u8::is_ascii_digit) {
        return None;
    }

    let mut difference: f64 = 0.0;
    for place in (1..=left.len().max(right.len())).rev() {
        difference = difference * 10.0 + (digit_at(left, place) - digit_at(right, place));
    }
    Some(difference.abs())
}

fn strip_sign(token: &[u8]) -> &[u8] {
    match token {
        [b'-' | b'+', digits @ ..] => digits,
        _ => token,
    }
}

/// Returns the digit at `place`, where the last digit is place 1. Missing leading digits are zero.
fn digit_at(digits: &[u8], place: usize) -> f64 {
    match digits.len().checked_sub(place) {
        Some(index) => f64::from(digits[index] - b'0'),
        None => 0.0,
    }
}
