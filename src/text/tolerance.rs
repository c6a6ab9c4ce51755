//! Decides whether a number in a solution's output is close enough to the expected number.
//!
//! The answer is the one that exact decimal arithmetic gives. Floating-point arithmetic is faster,
//! so it decides whenever its rounding errors are too small to matter.

/// A longer token does not count as a number, so that it never has to be held in memory.
pub const MAX_NUMBER_BYTES: usize = 64 << 10;

/// The tolerances that a hint may suggest, in increasing order. A larger error is a wrong answer.
const SUGGESTED_BOUNDS: [f64; 6] = [1e-9, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];

/// Exponents are clamped to this size, so that arithmetic on places cannot overflow.
const MAX_EXPONENT: i64 = 10_i64.pow(18);

/// Once a sum has this many units, its remaining digits cannot change its sign or its first 12
/// digits. That holds while every [`Decimal::factor`] has at most 17 digits.
const DECISIVE_SIZE: i128 = 10_i128.pow(30);

/// The largest errors that are accepted. A number matches if it is within either bound. Both bounds
/// must be finite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// This bound is a fraction of the expected number.
    pub relative: f64,
}

impl Tolerance {
    pub fn new(bound: f64) -> Tolerance {
        Tolerance { absolute: bound, relative: bound }
    }

    /// Both tokens must be finite numbers.
    pub fn allows(self, expected: &[u8], actual: &[u8]) -> bool {
        let Some((expected_text, expected)) = parse_number(expected) else { return false };
        let Some((actual_text, actual)) = parse_number(actual) else { return false };
        self.decide_with_floats(expected, actual).unwrap_or_else(|| {
            self.decide_exactly(Decimal::new(expected_text), Decimal::new(actual_text))
        })
    }

    /// Returns `None` if the error is so close to the bound that rounding could change the answer.
    fn decide_with_floats(self, expected: f64, actual: f64) -> Option<bool> {
        let error = (expected - actual).abs();
        let bound = self.absolute.max(self.relative * expected.abs());

        // The second part covers numbers that underflow. If anything overflows, this is infinite.
        let max_rounding_error = 4.0 * f64::EPSILON * (expected.abs() + actual.abs() + bound)
            + f64::MIN_POSITIVE * (1.0 + self.relative);
        ((error - bound).abs() > max_rounding_error).then_some(error < bound)
    }

    fn decide_exactly(self, expected: Decimal, actual: Decimal) -> bool {
        let is_within = |bound| {
            sum(&[bound, expected, actual.negated()]).0 >= 0
                && sum(&[bound, expected.negated(), actual]).0 >= 0
        };
        is_within(Decimal::new("1").times(self.absolute))
            || is_within(Decimal { factor: 1, ..expected }.times(self.relative))
    }
}

/// The absolute and the relative error. The latter is infinite if only `expected` is zero.
pub fn numeric_error(expected: &[u8], actual: &[u8]) -> Option<(f64, f64)> {
    let (expected_text, expected) = parse_number(expected)?;
    let (actual_text, _) = parse_number(actual)?;
    let (units, place) = sum(&[Decimal::new(expected_text), Decimal::new(actual_text).negated()]);
    let absolute: f64 = format!("{}e{place}", units.abs()).parse().ok()?;
    Some((absolute, if absolute == 0.0 { 0.0 } else { absolute / expected.abs() }))
}

/// Two integers must be equal, because rounding does not explain a difference between them.
pub fn smallest_suggested_bound(expected: &[u8], actual: &[u8]) -> Option<f64> {
    let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
    if is_integer(expected) && is_integer(actual) && !Tolerance::new(0.0).allows(expected, actual) {
        return None;
    }
    SUGGESTED_BOUNDS.into_iter().find(|&bound| Tolerance::new(bound).allows(expected, actual))
}

fn parse_number(token: &[u8]) -> Option<(&str, f64)> {
    let text = str::from_utf8(token).ok().filter(|text| text.len() <= MAX_NUMBER_BYTES)?;
    let rounded: f64 = text.parse().ok()?;
    rounded.is_finite().then_some((text, rounded))
}

/// An exact number of any length that borrows its digits. The digit in *place* `n` counts multiples
/// of 10^n.
#[derive(Clone, Copy)]
struct Decimal<'a> {
    /// What the digits are multiplied by. It includes the sign.
    factor: i64,
    whole: &'a str,
    fraction: &'a str,
    exponent: i64,
}

impl<'a> Decimal<'a> {
    /// `text` must be a finite number that `f64` can parse.
    fn new(text: &'a str) -> Decimal<'a> {
        let unsigned = text.trim_start_matches(['+', '-']);
        let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));

        let overflowed = if exponent.starts_with('-') { i64::MIN } else { i64::MAX };
        let exponent = exponent.parse().unwrap_or(overflowed).clamp(-MAX_EXPONENT, MAX_EXPONENT);
        Decimal { factor: if text.starts_with('-') { -1 } else { 1 }, whole, fraction, exponent }
    }

    fn negated(self) -> Decimal<'a> {
        Decimal { factor: -self.factor, ..self }
    }

    /// Multiplies by the shortest decimal number that parses to `value`. That is the number that a
    /// user typed, unless it had more than 15 significant digits.
    fn times(self, value: f64) -> Decimal<'a> {
        let text = format!("{value:e}");
        let other = Decimal::new(&text);
        let digits = other.whole.bytes().chain(other.fraction.bytes());
        let size = digits.fold(0, |size, digit| 10 * size + i64::from(digit - b'0'));
        let factor = self.factor * other.factor * size;
        Decimal { factor, exponent: self.exponent + other.lowest_place(), ..self }
    }

    fn lowest_place(&self) -> i64 {
        self.exponent - self.fraction.len() as i64
    }

    /// Returns the highest place below `place` in which a digit is written, if there is one.
    fn next_place_below(&self, place: i64) -> Option<i64> {
        let highest_place = self.exponent + self.whole.len() as i64 - 1;
        (place > self.lowest_place()).then(|| highest_place.min(place - 1))
    }

    /// Returns the digit in `place`, which is zero if none is written there.
    fn digit_at(&self, place: i64) -> i64 {
        let digit = if place >= self.exponent {
            self.whole.as_bytes().iter().nth_back((place - self.exponent) as usize)
        } else {
            self.fraction.as_bytes().get((self.exponent - place - 1) as usize)
        };
        digit.map_or(0, |digit| i64::from(digit - b'0'))
    }
}

/// Returns the leading digits of a sum, as a number of units and their place. The sign is exact.
///
/// It adds from the highest place down, so that equal leading digits cancel. The time that it takes
/// depends on the number of digits, and not on the exponents.
fn sum(terms: &[Decimal]) -> (i128, i64) {
    let (mut units, mut place) = (0_i128, i64::MAX);
    while units.abs() < DECISIVE_SIZE
        && let Some(next) = terms.iter().filter_map(|term| term.next_place_below(place)).max()
    {
        // Empty places can be skipped only while there is nothing to carry through them.
        place = if units == 0 { next } else { place - 1 };
        let column: i64 = terms.iter().map(|term| term.factor * term.digit_at(place)).sum();
        units = 10 * units + i128::from(column);
    }
    (units, place)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::tests::fixed_seed_config;

    #[test]
    fn extreme_numbers_are_compared_exactly() {
        let just_over_the_bound = format!("1.000000001{}1", "0".repeat(500));
        let just_under_the_bound = format!("1.000000000{}", "9".repeat(500));
        for (bound, expected, actual, is_allowed) in [
            (1e-9, "1", just_over_the_bound.as_str(), false),
            (1e-9, "1", just_under_the_bound.as_str(), true),
            (1e-9, "1e-9", "1e-99999999999999999999", true),
            (1e-9, "1e-9", "-1e-99999999999999999999", false),
            (0.0, "0", "1e-400", false),
            (0.0, "0e99999999999999999999", "-.0", true),
            (-0.0, "1.", "1.0", true),
            (5e-324, "0", "5e-324", true),
            (5e-324, "0", "5.1e-324", false),
            (2.0, "1.7e308", "-1.7e308", true),
            (2.0, "1.7e308", "-1.70000000000000000001e308", false),
            (0.30000000000000004, "0", "0.30000000000000004", true),
            (0.30000000000000004, "0", "0.300000000000000041", false),
        ] {
            let allows = Tolerance::new(bound).allows(expected.as_bytes(), actual.as_bytes());
            assert_eq!(allows, is_allowed, "{bound:e} {expected} {actual}");
        }
    }

    #[test]
    fn error_too_small_for_a_float_is_still_measured() {
        assert_eq!(numeric_error(b"2", b"2.00000000000000000001"), Some((1e-20, 5e-21)));
    }

    /// Writes `units` * 10^`place` with up to `fraction_digits` digits after the decimal point.
    fn write_number(units: i128, place: i32, fraction_digits: usize) -> String {
        let sign = if units < 0 { "-" } else { "" };
        let digits = format!("{:0fraction_digits$}", units.abs());
        let (whole, fraction) = digits.split_at(digits.len() - fraction_digits);
        match place + fraction_digits as i32 {
            0 => format!("{sign}{whole}.{fraction}"),
            exponent => format!("{sign}{whole}.{fraction}E{exponent:+}"),
        }
    }

    /// Generates an integer of up to `max_digits` digits. Every length is equally likely.
    fn integer(max_digits: u32) -> impl Strategy<Value = i128> {
        (0..=max_digits).prop_flat_map(|digits| 1 - 10_i128.pow(digits)..10_i128.pow(digits))
    }

    proptest! {
        #![proptest_config(fixed_seed_config(30_000))]

        /// Every number is a whole multiple of 10^`place`, so integers give the exact answer.
        #[test]
        fn tolerance_agrees_with_integer_arithmetic_around_the_bound(
            place in prop_oneof![-40..0, -300..260],
            (expected_digits, relative_digits, relative_places) in (integer(12), integer(4), 0..20_u32),
            (absolute_digits, absolute_zeros) in (integer(15), 0..16_u32),
            distance_from_bound in prop_oneof![-1..=1_i128, integer(30)],
            direction in prop_oneof![Just(1), Just(-1)],
            fraction_digits in [0..40_usize, 0..40_usize],
        ) {
            let expected = expected_digits * 10_i128.pow(relative_places);
            let absolute_bound = absolute_digits.abs() * 10_i128.pow(absolute_zeros);
            let relative_bound = (relative_digits * expected_digits).abs();
            let bound = absolute_bound.max(relative_bound);
            let actual = expected + direction * (bound + distance_from_bound);

            let tolerance = Tolerance {
                absolute: format!("{absolute_bound}e{place}").parse().unwrap(),
                relative: format!("{}e-{relative_places}", relative_digits.abs()).parse().unwrap(),
            };
            let expected_text = write_number(expected, place, fraction_digits[0]);
            let actual_text = write_number(actual, place, fraction_digits[1]);
            prop_assert_eq!(
                tolerance.allows(expected_text.as_bytes(), actual_text.as_bytes()),
                (expected - actual).abs() <= bound,
                "{:?} {} {}", tolerance, expected_text, actual_text
            );
        }
    }
}
