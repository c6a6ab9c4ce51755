//! Decides whether a number in a solution's output is close enough to the expected number.
//!
//! The answer is the one that exact decimal arithmetic gives. Floating-point arithmetic is faster,
//! so it decides whenever its rounding errors are too small to matter.

use super::decimal::{Decimal, Sum, Term};

/// A longer token does not count as a number, so that it never has to be held in memory.
pub const MAX_NUMBER_BYTES: usize = 64 << 10;

/// The largest errors that are accepted. A number matches if it is within either bound. Both bounds
/// must be finite.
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
    /// A token of more than [`MAX_NUMBER_BYTES`] is not a number.
    pub fn allows(self, expected: &[u8], actual: &[u8]) -> bool {
        let (Some(expected), Some(actual)) = (Number::parse(expected), Number::parse(actual))
        else {
            return false;
        };
        self.decide_with_floats(expected.rounded, actual.rounded).unwrap_or_else(|| {
            self.decide_exactly(Decimal::new(expected.text), Decimal::new(actual.text))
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
        let is_within = |bound: Term| {
            !Sum::of(&[bound, expected.times(1), actual.times(-1)]).is_negative()
                && !Sum::of(&[bound, expected.times(-1), actual.times(1)]).is_negative()
        };
        is_within(Decimal::ONE.times_float(self.absolute))
            || is_within(expected.abs().times_float(self.relative))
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
        let expected = Number::parse(expected_token)?;
        let actual = Number::parse(actual_token)?;

        let terms = [Decimal::new(expected.text).times(1), Decimal::new(actual.text).times(-1)];
        let absolute = Sum::of(&terms).to_f64().abs();
        let relative = if absolute == 0.0 { 0.0 } else { absolute / expected.rounded.abs() };
        Some(NumericError { absolute, relative })
    }
}

/// A token that is a finite number.
struct Number<'a> {
    text: &'a str,
    rounded: f64,
}

impl Number<'_> {
    fn parse(token: &[u8]) -> Option<Number<'_>> {
        if token.len() > MAX_NUMBER_BYTES {
            return None;
        }
        let text = str::from_utf8(token).ok()?;
        let rounded: f64 = text.parse().ok()?;
        rounded.is_finite().then_some(Number { text, rounded })
    }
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
        let error = NumericError::between(b"2", b"2.00000000000000000001").unwrap();
        assert_eq!((error.absolute, error.relative), (1e-20, 5e-21));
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
